//! The whole optimizer: takes each region through the stages.

pub mod region_detection;
mod remark;

use crate::algebra::Condition;
use crate::budget::get_remaining_budget;
use crate::canonicalize::{StoreSinking, canonicalize, has_sinkable_conditional_store};
use crate::emit::emit_kernel;
use crate::lift::FusionOracle;
use crate::llvm::{Function, Host, Remark};
use crate::lower::{Kernel, format_ast, lower_to_ast};
use crate::model::{Scop, format_scop, validate};
use crate::options::{Options, Stage};
use crate::rejection::{Reason, Result};
use crate::schedule::{self, Baseline};
use crate::storage;
use crate::target::Target;
use crate::transform::{Candidate, Context, generate_candidates};
use region_detection::{Nest, for_each_nest};

/// Functions that must stay small, exact in their exceptions, or free of vector code.
const EXEMPTING_ATTRIBUTES: [&str; 7] =
    ["optnone", "optsize", "minsize", "strictfp", "noimplicitfloat", "presplitcoroutine", Function::GENERATED];

/// Runs one stage on `scop`, then logs and validates the result. Tests inject their faults here.
fn run_stage(
    name: &str,
    scop: &mut Scop,
    options: &Options,
    stage: impl FnOnce(&mut Scop) -> Result<()>,
) -> Result<()> {
    options.inject_fault(name)?;
    stage(scop)?;
    log::debug!("after {name}, with {} operations left:\n{}", get_remaining_budget(), format_scop(scop, &scop.body));
    validate(scop)
}

/// The stages between the canonical model and the IR.
pub fn plan_and_lower(nest: &Nest, target: Target) -> Result<Kernel> {
    let (solver, options, mut scop) = (nest.solver, &nest.options, nest.scop.clone());
    let context = &Context { solver, target, options };
    let mut candidate = Candidate::new(scop.clone(), Condition::TRUE);
    // Sinking a conditional store is the one step of canonicalization that LLVM does not take.
    let source = if !has_sinkable_conditional_store(&nest.lifted) {
        candidate.analyze(solver)?
    } else {
        let mut source = nest.lifted.clone();
        canonicalize(&mut source, solver, StoreSinking::Unconditional)?;
        Candidate::new(source, Condition::TRUE).analyze(solver)?
    };
    let baseline = Baseline::new(source, solver, target)?;
    if let Some(text) = &options.schedule {
        run_stage("import", &mut scop, options, |scop| schedule::import::apply_schedule(scop, solver, text))?;
        candidate = Candidate::new(scop, Condition::TRUE);
    }

    options.inject_fault("simplify")?;
    let candidates = generate_candidates(candidate, context)?;
    options.inject_fault("schedule")?;
    let plan = schedule::select_best_plan(&candidates, &baseline, context)?;
    let mut scop = plan.to_scheduled_scop();
    run_stage("verify", &mut scop, options, |scop| schedule::verify_plan(scop, solver))?;
    run_stage("threads", &mut scop, options, |scop| schedule::create_chunks(scop, context))?;
    run_stage("storage", &mut scop, options, |scop| {
        storage::assign_storage(scop, solver, options)?;
        storage::bound_scratch_space(scop, solver, &baseline.source.scop)
    })?;
    if !options.force {
        schedule::require_enough_work(&mut scop, solver, &plan, &baseline)?;
    }
    options.inject_fault("lower")?;
    let trees = lower_to_ast(&scop, solver, target, options)?;
    log::debug!("final loops:\n{}", format_ast(&scop, &trees));
    Ok(Kernel { scop, body: trees, version_count: plan.version_count, max_code_bytes: plan.get_code_size_limit() })
}

fn optimize_nest(host: &Host, nest: &mut Nest, fusion_oracle: &mut FusionOracle) -> Result<()> {
    let target = host.get_target();
    if target.vector_bits == 0 {
        return Err(Reason::Unsupported("a target without SSE2").into());
    }
    loop {
        let kernel = plan_and_lower(nest, target);
        let version_count = kernel.as_ref().map_or(1, |kernel| kernel.version_count);
        let result = kernel.and_then(|kernel| {
            let (location, message) = (nest.region.get_location(), remark::format_passed_remark(&kernel.scop));
            fusion_oracle.check_region(host, nest.region)?;
            emit_kernel(nest.region, &kernel, nest.inputs, target, &nest.options)?;
            host.emit_remark(Remark::Passed, location, &message);
            Ok(())
        });
        // A plan without these stages may stay within the limit.
        let stages: &[Stage] = match result.as_ref().map_err(|rejection| &rejection.reason) {
            Err(Reason::CodeSize) if version_count > 1 => &[Stage::Version],
            Err(Reason::CodeSize) => &[Stage::Jam, Stage::Interleave],
            Err(Reason::NoScratchSpace) => &[Stage::Simplify, Stage::Idioms, Stage::Skew],
            _ => &[],
        };
        if !stages.iter().any(|stage| nest.options.allows(*stage)) {
            return result;
        }
        nest.options.disabled.extend(stages);
    }
}

pub fn optimize(host: &Host, options: &Options) -> bool {
    let (function, triple) = (host.function, host.function.triple());
    let is_supported = triple.starts_with("x86_64") && !triple.ends_with("x32");
    if !is_supported || EXEMPTING_ATTRIBUTES.iter().any(|name| function.has_attribute(name)) {
        return false;
    }
    if options.threads && !function.has_module_flag("openmp") {
        host.emit_error("-polyfold-threads needs -fopenmp, when compiling and when linking");
        return false;
    }
    let mut fusion_oracle = FusionOracle::default();
    for_each_nest(host, options, &mut |mut nest| optimize_nest(host, &mut nest, &mut fusion_oracle).map(|()| true))
}
