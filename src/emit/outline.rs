//! Emits the fast path as its own function, and the call that tries it before the original loop.
//!
//! The caller holds only the size checks, so its frame and registers stay those of the original.

use itertools::Itertools;

use super::lifetimes::Lifetimes;
use super::runtime::SLOTS_NAME;
use super::{Emitter, LaneMask};
use crate::algebra::{Access, Ty};
use crate::budget::catch_panic;
use crate::lift::{LiveIns, Region};
use crate::llvm::{Block, Builder, Function, LoopMetadata, Value};
use crate::lower::{AstNode, Kernel};
use crate::options::Options;
use crate::rejection::{Reason, Result};
use crate::target::Target;

impl Emitter<'_> {
    fn emit_trace(&self, is_fast_path: bool) {
        if self.options.trace_arms {
            let flag = self.builder.get_constant(Ty::Int(32), is_fast_path.into());
            self.builder.call_external("polyfold_trace", self.builder.get_void_type(), &[flag]);
        }
    }

    /// The body of the fast path. It returns whether the guard passed, followed by the live-out values.
    /// The result says whether the guard can fail.
    fn emit_fast_path(&mut self, trees: &[AstNode]) -> bool {
        let [entry, failure] = [c"", c"polyfold.fallback"].map(|name| self.builder.create_block(name));
        self.builder.position_at_end(failure);
        self.builder.return_fields(&[self.builder.get_constant(Ty::BOOL, 0)]);
        self.builder.position_at_end(entry);
        let mapping = self.emit_guard(failure);
        self.emit_trace(true);
        self.emit_nodes(trees);
        mapping.into_iter().for_each(|mapping| self.release_scratch(mapping));
        let mut fields = vec![self.builder.get_constant(Ty::BOOL, 1)];
        for (input, access) in &self.scop.live_outs {
            let value =
                self.emit_load(&Access { subscripts: vec![0.into(), 0.into()], ..access.clone() }, LaneMask::SCALAR);
            fields.push(self.builder.build_bitcast(value, self.live_ins.get_value(*input).ty()));
        }
        self.builder.return_fields(&fields);
        self.finish_function();
        !failure.predecessors().is_empty()
    }

    /// Creates the fast path, and returns it with the arguments of its call and whether its guard can fail.
    fn outline_fast_path(&mut self, region: &Region, trees: &[AstNode]) -> (Function, Vec<Value>, bool) {
        let is_argument =
            |value: Value| !value.is_constant() && !region.defines(value) && value.ty().as_scalar().is_some();
        let (ids, values): (Vec<_>, Vec<_>) = self.live_ins.iter().filter(|entry| is_argument(entry.1)).unzip();
        let live_out_types = self.scop.live_outs.iter().map(|result| self.live_ins.get_value(result.0).ty());
        let result = self
            .builder
            .get_struct_type(&[self.builder.get_type(Ty::BOOL)].into_iter().chain(live_out_types).collect_vec());
        let builder =
            self.builder.create_function("polyfold", result, &values.iter().map(|value| value.ty()).collect_vec());
        let (function, parameters) = (builder.function, builder.function.get_parameters());
        function.preserve_caller_registers();
        let mut emitter = Emitter::new(builder, self.scop, self.live_ins, self.target, self.options);
        emitter.arguments = ids.into_iter().zip(parameters.iter().copied()).collect();
        let can_fail = emitter.emit_fast_path(trees);
        let get_argument =
            |(value, parameter): (Value, Value)| if parameter.users().is_empty() { value.ty().poison() } else { value };
        (function, values.into_iter().zip(parameters).map(get_argument).collect(), can_fail)
    }

    /// Fills the blocks from `start`, which leave for `fallback` unless the fast path runs. Returns its live-outs.
    fn emit_dispatch(
        &mut self,
        region: &Region,
        trees: &[AstNode],
        lifetimes: &Lifetimes,
        [start, fallback]: [Block; 2],
    ) -> Vec<Value> {
        let (function, arguments, can_fail) = self.outline_fast_path(region, trees);
        self.builder.position_at_end(fallback);
        self.emit_trace(false);
        self.builder.position_at_end(start);
        if let Some(is_profitable) = self.emit_size_checks(fallback) {
            // The fast path amortizes a spill or a taken branch, and a short original loop does not.
            let branch_block = self.builder.get_insert_block();
            self.continue_if(is_profitable, fallback);
            branch_block.mark_branch_unlikely();
        }
        lifetimes.emit_before_call(&self.builder);
        let result = self.builder.call_function(function, &arguments);
        let has_run =
            if can_fail { self.builder.extract_field(result, 0) } else { self.builder.get_constant(Ty::BOOL, 1) };
        self.continue_if(has_run, fallback);
        lifetimes.emit_after_success(&self.builder);
        (1..=self.scop.live_outs.len() as u32).map(|index| self.builder.extract_field(result, index)).collect()
    }

    pub(super) fn finish_function(&self) {
        self.builder.function.promote_allocas(&self.slots);
        self.builder.function.configure_vectors(self.target);
    }
}

pub fn emit_kernel(
    region: &Region,
    Kernel { scop, body: trees, max_code_bytes, .. }: &Kernel,
    live_ins: &LiveIns,
    target: Target,
    options: &Options,
) -> Result<()> {
    let (function, (entering, header), (leaving, after)) = (region.cfg.function, region.entry, region.exit);
    let lifetimes = Lifetimes::analyze(region)?;
    let mut emitter = Emitter::new(Builder::new(function, region.get_location()), scop, live_ins, target, options);
    let [start, fallback] = [c"polyfold.guard", c"polyfold.original"].map(|name| emitter.builder.create_block(name));
    // Until the new blocks are linked in, a failure can be undone by dropping them.
    let live_outs = catch_panic(|| {
        let live_outs = emitter.emit_dispatch(region, trees, &lifetimes, [start, fallback]);
        let code_bytes: usize =
            emitter.builder.functions.borrow().iter().map(|created| created.estimate_code_bytes(target)).sum();
        log::debug!("about {code_bytes} bytes of code");
        if code_bytes > *max_code_bytes {
            return Err(Reason::CodeSize.into());
        }
        options.inject_fault("emit").map(|()| live_outs)
    });
    let Emitter { builder, slots, .. } = emitter;
    let live_outs = live_outs.inspect_err(|_| {
        Block::erase_all(&builder.blocks);
        slots.iter().for_each(|slot| slot.erase());
        builder.functions.take().into_iter().for_each(Function::erase);
        function.erase_unused_global(SLOTS_NAME);
    })?;

    let (end, join) = (builder.get_insert_block(), after.split_predecessors(&[leaving]));
    builder.build_jump(join);
    let original = header.split_predecessors(&[entering]);
    original.split_predecessors(&[entering]).replace_successor(original, start);
    builder.position_at_end(fallback);
    builder.build_jump(original);
    for (result, live_out) in scop.live_outs.iter().zip(live_outs) {
        live_ins.get_value(result.0).add_definition(end, live_out);
    }
    function.promote_allocas(&slots);
    function.remove_inferred_attributes();
    region
        .latches
        .iter()
        .for_each(|latch| LoopMetadata::from_latch(*latch).add_properties([(LoopMetadata::DONE, None)]));
    lifetimes.erase_ambiguous_markers();
    Ok(())
}
