//! Sums of narrow products and absolute differences, several terms to one instruction.
//!
//! Neighboring elements are loaded as one wider integer, so the rest of the compiler sees an ordinary sum with fewer
//! terms, and tiles it like any other.

use itertools::Itertools;

use crate::algebra::{Access, Expr, ExprKind, Op, Packed, ReductionOperator, Ty};
use crate::analysis::reduction::Reduction;
use crate::cost::CostModel;
use crate::model::{FlatStatement, Scop, Statement};
use crate::rejection::Result;
use crate::rewrite::{ScopRewriter, Strip, is_in_remainder};
use crate::target::Target;

/// The sum of two bytes or offsets up to this still fits in sixteen bits.
const MAX_OFFSET: i64 = (1 << 14) - 1;
const MIN_TRIPS: f64 = 8.0;
const WORD: Ty = Ty::Int(32);

struct Packer<'a> {
    target: Target,
    /// The bytes by which a load moves from one term to the next.
    step: &'a dyn Fn(&Access) -> Option<i64>,
    /// The offsets that must be small.
    offsets: Vec<Expr>,
}

fn make_packed_op(op: Packed, ty: Ty, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::apply(Op::Packed(op), ty, operands)
}

/// The load inside an extension, and whether that extends its sign.
fn match_extension(expr: &Expr, bits: u32) -> Option<(&Expr, bool)> {
    let (op @ (Op::ZExt | Op::SExt), [inner]) = expr.as_apply()? else { return None };
    (inner.ty() == Ty::Int(bits)).then_some((inner, op == Op::SExt))
}

impl Packer<'_> {
    /// What `load` gives for `count` terms, the first in the lowest bits.
    fn widen_load(&self, load: &Expr, count: i64) -> Option<Expr> {
        let access = load.as_load()?;
        let (step, ty) = ((self.step)(access)?, Ty::Int(access.ty.bits() * count as u32));
        let start = (step.abs() == access.ty.bytes()).then(|| access.offset_by(step.signum().min(0) * (count - 1)))?;
        let wide = Expr::load(Access { ty, width: access.width * count, ..start });
        Some(match step {
            1.. => wide,
            -1 => Expr::apply(Op::Intrinsic("bswap"), ty, [wide]),
            _ => Expr::apply(Op::Intrinsic("fshl"), ty, [wide.clone(), wide, Expr::constant(ty, 16)]),
        })
    }

    /// An extended byte or an invariant offset for two terms, as halves of a word.
    fn pack_byte_pair(&mut self, expr: &Expr) -> Option<Expr> {
        if let Some((load, signed)) = match_extension(expr, 8)
            && let Some(bytes) = self.widen_load(load, 2)
        {
            return Some(make_packed_op(Packed::Widen { signed }, WORD, [bytes]));
        }
        let is_index = expr.any_subexpression(&mut |inner| {
            matches!(inner.kind(), ExprKind::Index(_) | ExprKind::Test(_))
                && inner.any_factor(&mut |factor| !factor.is_invariant())
        });
        (!is_index && expr.collect_loads().iter().all(|access| (self.step)(access) == Some(0))).then_some(())?;
        self.offsets.extend(match_extension(expr, 8).is_none().then(|| expr.clone()));
        let low = expr.clone().cast(Op::Trunc, Ty::Int(16)).cast(Op::ZExt, WORD);
        Some(Expr::binary(Op::Mul, low, Expr::constant(WORD, 0x10001)))
    }

    fn pack_pair(&mut self, expr: &Expr) -> Option<Expr> {
        match expr.as_apply()? {
            (Op::Sub, [a, b]) => {
                Some(make_packed_op(Packed::Subtract, WORD, [self.pack_byte_pair(a)?, self.pack_byte_pair(b)?]))
            }
            (Op::Add, [a, b]) => {
                Some(make_packed_op(Packed::Add, WORD, [self.pack_byte_pair(a)?, self.pack_byte_pair(b)?]))
            }
            _ if let Some((load, true)) = match_extension(expr, 16) => self.widen_load(load, 2),
            _ => self.pack_byte_pair(expr).filter(|_| match_extension(expr, 8).is_some()),
        }
    }

    /// The sum of `term` and those after it, and how many that is.
    fn pack_terms(&mut self, term: &Expr) -> Option<(Expr, i64)> {
        let unsigned = |expr: &Expr| {
            match_extension(expr, 8).filter(|extension| !extension.1).map(|extension| extension.0.clone())
        };
        let differences = |a: Expr, b: Expr| {
            Some((make_packed_op(Packed::Differences, Ty::I64, [a, b]).cast(Op::Trunc, term.ty()), 8))
        };
        match term.as_apply()? {
            (Op::Abs, [inner]) if let Some((Op::Sub, [a, b])) = inner.as_apply() => {
                differences(self.widen_load(&unsigned(a)?, 8)?, self.widen_load(&unsigned(b)?, 8)?)
            }
            (Op::ZExt, [inner]) if inner.ty().bits() == 8 => {
                differences(self.widen_load(inner, 8)?, Expr::constant(Ty::I64, 0))
            }
            (op @ (Op::ZExt | Op::SExt), [inner])
                if inner.ty() == WORD && inner.collect_loads().iter().all(|access| access.ty.bits() == 8) =>
            {
                // A few products of bytes cannot overflow a word, but their offsets could make them.
                let is_natural = op == Op::SExt
                    || matches!(inner.as_apply(), Some((Op::Abs, _)))
                    || matches!(inner.as_apply(), Some((Op::Mul, [a, b])) if a == b);
                let (sum, count) = self.pack_terms(inner).filter(|_| is_natural && self.offsets.is_empty())?;
                Some((sum.cast(op, term.ty()), count))
            }
            (Op::Mul, [a, b]) if term.ty() == WORD => {
                let mixed =
                    [(a, b), (b, a)].into_iter().filter(|_| self.target.has_byte_products).find_map(|(a, b)| {
                        Some([
                            self.widen_load(&unsigned(a)?, 4)?,
                            self.widen_load(match_extension(b, 8).filter(|extension| extension.1)?.0, 4)?,
                        ])
                    });
                match mixed {
                    Some(bytes) => Some((make_packed_op(Packed::DotBytes, WORD, bytes), 4)),
                    None => {
                        Some((make_packed_op(Packed::DotHalves, WORD, [self.pack_pair(a)?, self.pack_pair(b)?]), 2))
                    }
                }
            }
            _ => None,
        }
    }
}

fn build_sum(terms: impl IntoIterator<Item = Expr>) -> Expr {
    terms.into_iter().reduce(|a, b| Expr::binary(Op::Add, a, b)).expect("a sum has terms")
}

/// `expr` with the terms packed that LLVM has unrolled into one sum.
fn pack_unrolled(scop: &Scop, expr: &Expr, target: Target) -> Option<Expr> {
    let (mut terms, mut packs) = (expr.flatten_chain(Op::Add), Vec::new());
    let start = |term: &Expr| term.collect_loads().first().map(|access| access.offset.constant_term());
    for first in terms.iter().sorted_by_key(|term| start(term)).cloned().collect_vec() {
        // A temporary has no neighbors to load with it.
        let step = |access: &Access| scop.get_array(access.array).is_program_memory().then_some(access.ty.bytes());
        let mut packer = Packer { target, step: &step, offsets: Vec::new() };
        let Some((pack, count)) = packer.pack_terms(&first).filter(|_| packer.offsets.is_empty()) else { continue };
        let mut remaining = terms.clone();
        let remove_member = |distance: i64| {
            let member = first.rewrite(&mut |inner| Some(Expr::load(inner.as_load()?.offset_by(distance))));
            remaining.iter().position(|term| *term == member).map(|index| remaining.remove(index)).is_some()
        };
        if (0..count).all(remove_member) {
            terms = remaining;
            packs.push(pack);
        }
    }
    (!packs.is_empty()).then(|| build_sum(packs.into_iter().chain(terms)))
}

/// Makes the guard check that `offset`, which statement `statement_index` reads in every iteration, is small.
fn require_small(rewriter: &mut ScopRewriter, statement_index: usize, offset: Expr) -> Result<bool> {
    let is_written = |access: &Access| {
        rewriter.statements.iter().any(|flat| rewriter.scop.may_overlap(flat.statement.target.array, access.array))
    };
    if offset.has_division()
        || offset.any_factor(&mut |factor| !factor.is_invariant())
        || offset.collect_loads().iter().any(is_written)
    {
        return Ok(false);
    }
    rewriter
        .scop
        .add_assumption(rewriter.solver.project_onto(&rewriter.statements[statement_index].statement.domain, &[])?);
    let param = rewriter.scop.define_param("offset".into(), offset);
    rewriter.scop.add_assumption(param.between(-MAX_OFFSET, MAX_OFFSET));
    Ok(true)
}

fn pack_loop(rewriter: &mut ScopRewriter, statement_index: usize, model: &CostModel) -> Result<bool> {
    let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
    let is_sum = |reduction: &Reduction| reduction.operator == ReductionOperator::Add && statement.predicate.is_none();
    let (Some(reduction), Some((&loop_id, outer))) =
        (Reduction::recognize(&statement).filter(is_sum), loop_ids.split_last())
    else {
        return Ok(false);
    };
    let step = |access: &Access| {
        access.offset.get_constant_stride(loop_id).filter(|_| {
            !access.get_operands().iter().any(|accumulator| accumulator.uses(loop_id))
                && model.nest.scop.get_array(access.array).is_program_memory()
        })
    };
    let mut packer = Packer { target: model.target, step: &step, offsets: Vec::new() };
    let packs: Option<Vec<_>> =
        reduction.term.flatten_chain(Op::Add).iter().map(|term| packer.pack_terms(term)).collect();
    let is_long = !statement.target.uses(loop_id) && model.get_trip_count(loop_id) >= MIN_TRIPS;
    let Some((packs, Ok(size))) =
        packs.filter(|_| is_long).map(|packs| (packs.clone(), packs.iter().map(|pack| pack.1).all_equal_value()))
    else {
        return Ok(false);
    };
    let Some((_, first, count)) = rewriter.find_distributable_loop(statement_index)? else { return Ok(false) };
    for offset in packer.offsets.into_iter().unique() {
        if !require_small(rewriter, statement_index, offset)? {
            return Ok(false);
        }
    }
    let group = Strip::new(rewriter.scop, model.get_trip_count(loop_id), size);
    let term = build_sum(packs.into_iter().map(|pack| pack.0)).substitute(loop_id, &(&first + group.get_start()));
    let groups = rewriter.solver.project_onto(&statement.domain, outer)? & group.is_full(&count);
    let value = Expr::binary(Op::Add, term, Expr::load(statement.target.clone()));
    let mut flat_statements = vec![FlatStatement::new(
        Statement { domain: groups, value, ..statement.clone() },
        [outer, &[group.loop_id]].concat(),
    )];
    let rest = statement.restrict(&is_in_remainder(loop_id, &first, &count, size));
    if rewriter.solver.is_satisfiable(&rest.domain)? {
        flat_statements
            .extend(rewriter.clone_with_fresh_ids(vec![FlatStatement::new(rest, loop_ids.clone())], outer.len()));
        rewriter.scop.assume_trip_count(flat_statements[1].loop_ids[outer.len()], (size / 2) as f64);
    }
    rewriter.replace_after_loop(statement_index, outer.len(), flat_statements);
    Ok(true)
}

pub fn group_narrow_terms(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let is_narrow = |statement_index: &usize| {
        model.statement_costs[*statement_index].iter_accesses().any(|access_cost| access_cost.access.ty.bits() <= 16)
    };
    let mut changed = false;
    for number in (0..model.nest.statements.len()).filter(is_narrow) {
        let statement_index =
            rewriter.statements.iter().position(|flat| flat.statement.number == number).expect("each line is there");
        let FlatStatement { statement, loop_ids, .. } = &rewriter.statements[statement_index];
        let packed = statement.rewrite(&mut |expr| pack_unrolled(&model.nest.scop, expr, model.target));
        if packed.value != statement.value {
            (rewriter.statements[statement_index], changed) = (FlatStatement::new(packed, loop_ids.clone()), true);
        } else {
            changed |= pack_loop(rewriter, statement_index, model)?;
        }
    }
    rewriter.scop.applied_transforms.push("summed several narrow terms in one instruction".into());
    Ok(changed)
}
