//! Value-based dependences, split into plain, reduction and privatization dependences.

use itertools::Itertools;

use crate::algebra::{Access, IndexExpr};
use crate::analysis::reduction::Reduction;
use crate::model::{NestedStatement, Node, Scop};
use crate::options::Granularity;
use crate::presburger::{Flow, Relation, Solver};
use crate::rejection::Result;

pub struct Dependences {
    pub plain: Relation,
    /// From one update of an element to the next, where nothing sees the value in between.
    pub reduction: Relation,
    /// What the plain ones become when the updates may run in any order.
    pub privatization: Relation,
}

/// The entries of the relations that dataflow analysis starts from.
#[derive(Default)]
struct Entries {
    reads: Vec<String>,
    must_writes: Vec<String>,
    may_writes: Vec<String>,
    schedule: Vec<String>,
    /// From each tagged instance to its statement's.
    untag: Vec<String>,
    /// All pairs of instances of the accesses that make one reduction.
    updates: Vec<String>,
}

impl Entries {
    fn add_statement(
        &mut self,
        solver: &Solver,
        nested: &NestedStatement,
        depth: usize,
        granularity: Granularity,
    ) -> Result<()> {
        let (statement, loop_ids) = (&nested.statement, nested.get_loop_ids());
        let (name, element, domain) = (statement.name(), &statement.target, solver.format_for_isl(&statement.domain)?);
        let is_update = Reduction::recognize(statement).is_some_and(|reduction| reduction.is_reorderable);
        let reads = statement.collect_reads();
        let instance = |access: &Access| {
            let index = reads.iter().position(|read| read == access).unwrap_or(reads.len());
            let is_tagged = granularity == Granularity::Access
                || granularity == Granularity::Hybrid && is_update && access == element;
            format!(
                "{name}{}[{}]",
                if is_tagged { format!("_{index}") } else { String::new() },
                loop_ids.iter().format(", ")
            )
        };
        let touch = |access: &Access| {
            let is_plain = |subscript: &IndexExpr| {
                subscript.is_affine() && !subscript.any_factor(&mut |factor| factor.as_piecewise().is_some())
            };
            let accesses = (0..access.subscripts.len()).map(|index| format!("x{index}")).join(", ");
            let bounds =
                access.subscripts.iter().enumerate().filter(|entry| is_plain(entry.1)).map(|(index, subscript)| {
                    let width = if index + 1 == access.subscripts.len() { access.width } else { 1 };
                    format!(" and 0 <= x{index} - ({subscript}) < {width}")
                });
            (
                format!("{} -> {}[{accesses}] : {domain}{}", instance(access), access.array, bounds.format("")),
                access.subscripts.iter().all(is_plain),
            )
        };
        self.reads.extend(reads.iter().map(|read| touch(read).0));
        let (write, is_exact) = touch(element);
        if is_exact && statement.predicate.is_none() { &mut self.must_writes } else { &mut self.may_writes }
            .push(write);
        let time = (0..=depth)
            .map(|index| {
                format!(
                    "{}, {}",
                    nested.path.get(index).unwrap_or(&0),
                    loop_ids.get(index).map_or("0".into(), ToString::to_string)
                )
            })
            .join(", ");
        for tagged in statement.collect_accesses().iter().map(instance).unique() {
            self.schedule.push(format!("{tagged} -> [{time}]"));
            self.untag.push(format!("{tagged} -> {name}[{}]", loop_ids.iter().format(", ")));
        }
        // Without tags, a second access to the array cannot be told from the update.
        if is_update
            && reads
                .iter()
                .all(|read| read == element || read.array != element.array || granularity != Granularity::Statement)
        {
            let tag = instance(element).split('[').take(1).join("");
            self.updates.push(format!(
                "{} -> {tag}[{}]",
                instance(element),
                loop_ids.iter().map(|loop_id| loop_id.primed()).format(", ")
            ));
        }
        Ok(())
    }
}

pub fn compute_value_based_dependences(scop: &Scop, solver: &Solver, granularity: Granularity) -> Result<Dependences> {
    let (nested_statements, mut entries) = (Node::collect_nested_statements(&scop.body), Entries::default());
    let depth = nested_statements.iter().map(|nested| nested.loops.len()).max().unwrap_or(0);
    nested_statements.iter().try_for_each(|nested| entries.add_statement(solver, nested, depth, granularity))?;
    let Entries { reads, must_writes: sure_writes, may_writes: possible_writes, schedule, untag, updates } = entries;
    let [reads, unconditional, possible, schedule, untag, updates, none] =
        [reads, sure_writes, possible_writes, schedule, untag, updates, Vec::new()]
            .map(|entries| solver.parse_relation(entries));
    let (reads, sure, possible, schedule, untag, none) = (reads?, unconditional?, possible?, schedule?, untag?, none?);
    let writes = sure.union(&possible)?;
    let solve = |sinks, sure_sources, possible_sources, kills| {
        Flow { sinks, must_sources: sure_sources, may_sources: possible_sources, kills }.solve(&schedule)
    };
    let [flow, _] = solve(&reads, &sure, &possible, &none)?;
    let [output, _] = solve(&writes, &sure, &possible, &none)?;
    let [anti, _] = solve(&writes, &none, &reads, &sure)?;
    let [_, unobserved] = solve(&writes, &writes, &reads, &none)?;

    let reduction = updates?.intersection(&flow)?.intersection(&unobserved)?;
    let plain = flow.union(&output)?.union(&anti)?.without(&reduction)?;
    let chains = reduction.transitive_closure()?;
    let reduction_pairs = chains.union(&chains.reverse()?)?;
    let widened = reduction_pairs.then(&plain)?;
    let privatization = widened.union(&plain.union(&widened)?.then(&reduction_pairs)?)?;
    let untagged = |relation: &Relation| untag.reverse()?.then(relation)?.then(&untag);
    let plain = untagged(&plain)?;
    Ok(Dependences {
        reduction: untagged(&reduction)?,
        privatization: untagged(&privatization)?.without(&plain)?,
        plain,
    })
}
