//! The printers that show the model of each nest.

use itertools::Itertools;

use crate::algebra::LoopId;
use crate::analysis::dependence::{self, Dependence};
use crate::driver::plan_and_lower;
use crate::driver::region_detection::{Nest, for_each_nest};
use crate::llvm::Printer;

use crate::analysis::reduction::Reduction;
use crate::llvm::Host;
use crate::lower;
use crate::model::{Check, Node, format_scop};
use crate::options::Options;
use crate::rejection::Result;

/// Prints what `describe` says of each nest.
pub fn print_nests(host: &Host, options: &Options, describe: fn(Nest, &Host) -> Result<String>) -> bool {
    for_each_nest(host, options, &mut |nest| {
        let header = Printer::new(host.function).print_operand(nest.region.entry.1.as_value());
        eprintln!("Nest at {header} in {}:\n{}", host.function.name(), describe(nest, host)?);
        Ok(false)
    })
}

pub fn describe_scop(nest: Nest, host: &Host) -> Result<String> {
    let (scop, printer) = (&nest.scop, Printer::new(host.function));
    let checks = scop.guard.iter().map(|check| match check {
        Check::Define(param, value) => {
            let source = value.as_input().map_or_else(
                || scop.format_with_source_names(value),
                |input| printer.print_operand(nest.inputs.get_value(input)),
            );
            format!("p{} = {source}", param.0)
        }
        Check::Assumption(condition) | Check::Profitability(condition) => {
            format!("require {}", scop.format_with_source_names(condition))
        }
        Check::ForAll { loop_id, first, last, conditions } => scop.format_with_source_names(&format!(
            "require {} for {loop_id} from {first} to {last}",
            conditions.iter().format(" and ")
        )),
        Check::IndexRange { ends: [minimum, maximum], indirect_index: key, .. } => {
            format!("p{}, p{} = the extremes of {}", minimum.0, maximum.0, scop.format_with_source_names(key))
        }
        Check::Disjoint(spans) => format!("require the rows of {} arrays to be disjoint", spans.len()),
    });
    Ok(format!("Guard:\n  {}\n{}", checks.format("\n  "), format_scop(scop, &scop.body)))
}

pub fn describe_reductions(nest: Nest, _: &Host) -> Result<String> {
    let (scop, nested_statements) = (&nest.scop, Node::collect_nested_statements(&nest.scop.body));
    let dependences = dependence::compute_dependences(scop, nest.solver, &nested_statements)?;
    let lines = nested_statements.iter().enumerate().map(|(index, nested)| {
        let (statement, target) = (&nested.statement, scop.format_with_source_names(&nested.statement.target));
        let parallelism = |loop_id: &LoopId| {
            dependences.iter().any(|dependence| {
                (dependence.source, dependence.sink) == (index, index) && dependence.has_nonzero_distance(*loop_id)
            })
        };
        let loops = nested.get_loop_ids().into_iter().filter(parallelism).collect_vec();
        let is_inside = |dependence: &&Dependence| {
            loops.iter().any(|loop_id| dependence.has_nonzero_distance(*loop_id))
                && [dependence.source, dependence.sink].contains(&index)
        };
        let accesses_target = |dependence: &Dependence| {
            dependence.array == Some(statement.target.array)
                && dependence.source != dependence.sink
                && !dependence.is_reduction
        };
        let description = match Reduction::recognize(statement).filter(|_| !loops.is_empty()) {
            None => "not a reduction".into(),
            Some(_) if dependences.iter().filter(is_inside).any(accesses_target) => {
                format!("not a reduction: a partial value of {target} is observed")
            }
            Some(reduction) => {
                let order = if reduction.is_reorderable { "in any order" } else { "in source order" };
                format!(
                    "{} reduction into {target} over {}, {order}",
                    reduction.operator.name(),
                    loops.iter().format(", ")
                )
            }
        };
        format!("  {}: {description}", statement.name())
    });
    Ok(lines.format("\n").to_string())
}

pub fn describe_dependences(nest: Nest, _: &Host) -> Result<String> {
    let dependences = dependence::compute_value_based_dependences(&nest.scop, nest.solver, nest.options.granularity)?;
    Ok(format!(
        "  Plain dependences:{}\n  Reduction dependences:{}\n  Privatization dependences:{}",
        dependences.plain, dependences.reduction, dependences.privatization
    ))
}

pub fn describe_ast(mut nest: Nest, host: &Host) -> Result<String> {
    nest.options.force = true;
    let kernel = plan_and_lower(&nest, host.get_target())?;
    Ok(lower::format_ast(&kernel.scop, &kernel.body))
}
