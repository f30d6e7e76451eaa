//! What the cost model needs to know about a statement, worked out once.

use indexmap::IndexSet;
use itertools::Itertools;
use typed_index_collections::TiVec;

use crate::algebra::{Access, Expr, ExprKind, Factor, IndexExpr, LoopId, Op, Packed, Ty};
use crate::analysis::dependence::LoopSet;
use crate::model::{NestedStatement, Scop, TYPICAL_SIZE};

/// What estimates take the width of a window or filter to be.
pub const TYPICAL_WINDOW: f64 = 12.0;
/// The width at which a plan is tried if it is not profitable at the typical one.
pub const LONG_WINDOW: f64 = 48.0;
const TYPICAL_SQUARE_WINDOW: f64 = 5.0;
/// A smaller step is that of a strided window or a wavefront.
const MIN_STRIP_SIZE: i64 = 8;

/// The cycles for which an operation occupies the arithmetic units, and the cycles until its result.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub scalar: f64,
    pub vector: f64,
    /// Added for each lane, where the processor has no vector form.
    pub per_lane: f64,
    pub latency: f64,
    /// Whether it is two operations on a target without FMA.
    pub is_fused: bool,
    /// The accesses that would take as much code as its rare path.
    pub code_size: f64,
}

fn get_timing(op: Op, ty: Ty, operands: &[Expr]) -> Timing {
    let timing = |scalar, vector, per_lane, latency| Timing {
        scalar,
        vector,
        per_lane,
        latency,
        code_size: 0.0,
        is_fused: op == Op::MulAdd,
    };
    match op {
        Op::FAdd | Op::FSub => timing(0.5, 0.5, 0.0, 3.0),
        Op::FMul | Op::MulAdd | Op::Intrinsic("fma") => timing(0.5, 0.5, 0.0, 4.0),
        Op::FDiv => timing(4.0, if ty == Ty::F32 { 5.0 } else { 7.0 }, 0.0, 13.0),
        Op::Intrinsic("sqrt") | Op::Libm("sqrt") => timing(7.0, if ty == Ty::F32 { 8.0 } else { 11.0 }, 0.0, 18.0),
        _ if op.is_transcendental() => timing(25.0, 4.0, 27.0, 40.0),
        _ if op.is_integer_division() && operands[1].as_constant().is_some() && ty.bits() <= 32 => {
            timing(1.5, 3.0, 0.0, 6.0)
        }
        _ if op.is_integer_division() => timing(6.0, 0.0, 8.0, 14.0),
        Op::Mul => timing(0.5, if ty.bits() > 32 { 1.5 } else { 0.7 }, 0.0, 3.0),
        Op::Packed(Packed::Widen { .. } | Packed::Add | Packed::Subtract) => timing(1.0, 0.25, 0.0, 2.0),
        Op::Packed(_) => timing(0.7, 0.3, 0.0, 4.0),
        Op::ComplexProduct(_) => Timing { code_size: 30.0, ..timing(0.5, 1.0, 0.0, 0.0) },
        Op::Freeze | Op::BitCast | Op::FENCE => Timing::default(),
        Op::Trunc | Op::ZExt | Op::SExt => timing(0.05, 0.5, 0.0, 0.0),
        _ if ty.is_float() || operands[0].ty().is_float() => timing(0.5, 0.5, 0.0, 2.0),
        Op::SMin | Op::SMax | Op::UMin | Op::UMax | Op::Abs => timing(0.5, 0.35, 0.0, 2.0),
        _ => timing(0.25, 0.35, 0.0, 1.0),
    }
}

/// One distinct operation or access.
pub struct OperationCost {
    /// Equal in all statements for equal expressions.
    pub id: usize,
    pub loop_ids: LoopSet,
    pub timing: Timing,
    /// Whether scalar code skips it where the predicate fails.
    pub is_conditional: bool,
    /// Whether vector code needs a mask for it.
    pub is_masked: bool,
    /// Whether it is a floating-point value from outside the nest, which occupies a vector register.
    pub is_float_live_in: bool,
    pub memory: Option<AccessCost>,
}

pub struct AccessCost {
    pub access: Access,
    pub is_store: bool,
    /// Whether some statement stores it one iteration of the innermost loop before it is read.
    pub is_carried: bool,
    /// The distances in elements to the loads of the same row in its statement, in ascending order.
    pub neighbors: Vec<i64>,
    /// If data picks the element, the induction variables that pick the table.
    pub tables: LoopSet,
    /// In bytes, with typical values for sizes; `None` where it is not regular.
    pub strides: Vec<(LoopId, Option<i64>)>,
}

impl AccessCost {
    pub fn get_stride(&self, loop_id: LoopId) -> Option<i64> {
        self.strides.iter().find(|entry| entry.0 == loop_id).map_or(Some(0), |entry| entry.1)
    }
}

pub struct StatementCost {
    /// The pairs of induction variables of which the second reduces over a window that moves with the first.
    pub bands: Vec<[LoopId; 2]>,
    pub loop_ids: Vec<LoopId>,
    /// The store comes last.
    pub operations: Vec<OperationCost>,
    /// The share of the iterations in which it runs.
    pub execution_frequency: f64,
    /// The widest data that it handles.
    pub bits: u32,
    /// The loops that run over strips of an inner one.
    pub strip_loops: LoopSet,
    pub has_complex_product: bool,
    /// The loops that change its predicate, if it has one.
    pub predicate_loops: Option<LoopSet>,
    /// How often its predicate is assumed to hold.
    pub taken_probability: f64,
}

impl StatementCost {
    pub fn get_store(&self) -> &OperationCost {
        self.operations.last().expect("a statement stores")
    }

    pub fn iter_accesses(&self) -> impl Iterator<Item = &AccessCost> {
        self.operations.iter().filter_map(|operation| operation.memory.as_ref())
    }
}

/// The cycles from the loads that satisfy `is_source` to the value of `expr`.
pub fn compute_latency(expr: &Expr, is_source: &dyn Fn(&Access) -> bool) -> Option<f64> {
    let inner =
        || expr.get_operands().iter().filter_map(|operand| compute_latency(operand, is_source)).reduce(f64::max);
    match expr.kind() {
        ExprKind::Load(access) if is_source(access) => Some(0.0),
        ExprKind::Load(_) => Some(inner()? + 5.0),
        ExprKind::Apply(op, _, operands) => Some(inner()? + get_timing(*op, expr.ty(), operands).latency),
        _ => None,
    }
}

/// The cycles that the operations of `expr` take as scalars.
pub fn estimate_scalar_cycles(expr: &Expr) -> f64 {
    expr.as_apply().map_or(0.0, |(op, operands)| {
        get_timing(op, expr.ty(), operands).scalar + operands.iter().map(estimate_scalar_cycles).sum::<f64>()
    })
}

fn describe_access(
    access: &Access,
    is_store: bool,
    loop_ids: &[LoopId],
    reads: &[Access],
    all: &[NestedStatement],
) -> AccessCost {
    let typical = |index: IndexExpr| {
        index.evaluate(&|factor| {
            if let Factor::Param(param) = factor { TYPICAL_SIZE + i64::from(param.0) } else { TYPICAL_SIZE / 2 }
        })
    };
    let stride = |loop_id: LoopId| match () {
        _ if access.row.as_ref().is_some_and(|row| row.uses(loop_id)) => Some(1 << 20),
        _ if access.offset.depends_on_data() => typical(access.offset.get_stride(loop_id)?),
        _ if access.offset.is_affine() => access.offset.get_constant_stride(loop_id),
        _ => typical(access.offset.forward_difference(loop_id)),
    };
    let strides =
        loop_ids.iter().filter(|loop_id| access.uses(**loop_id)).map(|loop_id| (*loop_id, stride(*loop_id))).collect();
    let next = loop_ids
        .last()
        .filter(|loop_id| access.uses(**loop_id))
        .map(|loop_id| access.substitute(*loop_id, &(loop_id.to_index() + 1)));
    let is_carried = all.iter().any(|nested| Some(&nested.statement.target) == next.as_ref());
    let neighbors = if is_store { Vec::new() } else { super::find_neighbors(access, reads) };
    let table = access.offset.filter_terms(|factors| !factors.iter().any(|factor| matches!(factor, Factor::Value(_))));
    let innermost =
        loop_ids.last().filter(|loop_id| access.offset.collect_data_values().iter().any(|key| key.uses(**loop_id)));
    let tables = innermost.map_or(LoopSet::default(), |_| table.collect_loop_ids().into_iter().collect());
    AccessCost { access: access.clone(), is_store, is_carried, neighbors, tables, strides }
}

pub fn describe_statements(all: &[NestedStatement]) -> Vec<StatementCost> {
    let mut known = IndexSet::new();
    let summary = |nested: &NestedStatement| {
        let (statement, loop_ids, reads) = (&nested.statement, nested.get_loop_ids(), nested.statement.collect_reads());
        let mut exprs = IndexSet::new();
        for operand in statement.get_operands() {
            operand.any_subexpression(&mut |expr| {
                exprs.insert(expr.clone());
                false
            });
        }
        let stored = Expr::load(statement.target.clone());
        let mut item = |expr: &Expr, is_store: bool| {
            let timing = match expr.kind() {
                ExprKind::Apply(op, _, operands) => get_timing(*op, expr.ty(), operands),
                ExprKind::Index(_) | ExprKind::Test(_) => Timing { scalar: 0.25, vector: 0.8, ..Timing::default() },
                _ => Timing::default(),
            };
            let id = known.insert_full((expr.clone(), is_store)).0;
            // What is computed from a running value changes with it.
            let is_running = |load: &Access, loop_id: &LoopId| {
                all.iter().any(|nested| {
                    nested.statement.target == *load && nested.loops.last().is_some_and(|header| header.id == *loop_id)
                })
            };
            let follows = |loop_id: &LoopId| {
                !is_store
                    && expr.get_operands().iter().flat_map(Expr::collect_loads).any(|load| is_running(&load, loop_id))
            };
            let used = loop_ids.iter().copied().filter(|loop_id| expr.uses(*loop_id) || follows(loop_id)).collect();
            let is_outside = |test: &Expr| is_store || !test.any_subexpression(&mut |inner| inner == expr);
            OperationCost {
                id,
                loop_ids: used,
                timing,
                is_float_live_in: expr.ty().is_float() && expr.as_input().is_some(),
                is_conditional: statement.predicate.as_ref().is_some_and(is_outside),
                is_masked: statement.predicate.as_ref().is_some_and(|test| is_outside(&test.strip_guarded_operands())),
                memory: expr.as_load().map(|access| describe_access(access, is_store, &loop_ids, &reads, all)),
            }
        };
        let mut items = exprs
            .iter()
            .filter(|expr| !matches!(expr.kind(), ExprKind::Const(_)))
            .map(|expr| item(expr, false))
            .collect_vec();
        items.push(item(&stored, true));
        let is_data = |expr: &&Expr| {
            expr.ty().is_float()
                || matches!(expr.as_apply(), Some((Op::Packed(_), _)))
                || expr.as_load().is_some() && expr.ty().bits() < 64
        };
        let bits = exprs.iter().filter(is_data).chain([&stored]).map(|expr| expr.ty().bits()).max().unwrap_or(0).max(8);
        let is_band = |&[outer, inner]: &[LoopId; 2]| {
            let mut bounds = statement.domain.get_conjuncts().iter().filter(|part| part.uses(inner)).peekable();
            statement.target.uses(outer)
                && !statement.target.uses(inner)
                && bounds.peek().is_some()
                && bounds.all(|part| part.uses(outer))
        };
        let bands = loop_ids.iter().copied().array_combinations().filter(is_band).collect();
        let constraints = statement.domain.get_inequalities();
        let is_strip = |&[outer, inner]: &[LoopId; 2]| {
            [1, -1].iter().all(|sign| {
                constraints.iter().any(|constraint| {
                    constraint.get_constant_stride(inner) == Some(*sign)
                        && constraint.get_constant_stride(outer).is_some_and(|stride| stride * -sign >= MIN_STRIP_SIZE)
                })
            })
        };
        let strip_loops = loop_ids.iter().copied().array_combinations().filter(is_strip).map(|pair| pair[0]).collect();
        let has_complex_product = exprs.iter().any(|expr| matches!(expr.as_apply(), Some((Op::ComplexProduct(_), _))));
        let predicate_loops = statement.predicate.as_ref().map(|predicate| {
            let position = exprs.iter().filter(|expr| expr.as_constant().is_none()).position(|expr| expr == predicate);
            position.map_or(LoopSet::default(), |position| items[position].loop_ids)
        });
        // A test of bounds, or one that guards a whole loop, usually holds. One on each element selects a few.
        let is_element = |load: &Access| loop_ids.last().is_some_and(|innermost| load.uses(*innermost));
        let filters_elements = statement.predicate.iter().flat_map(Expr::collect_loads).any(|load| is_element(&load));
        StatementCost {
            strip_loops,
            has_complex_product,
            predicate_loops,
            taken_probability: if filters_elements { 0.2 } else { 0.9 },
            bands,
            loop_ids,
            operations: items,
            execution_frequency: if statement.runs_rarely() { 0.02 } else { 1.0 },
            bits,
        }
    };
    all.iter().map(summary).collect()
}

/// The expected trip count of each induction variable, given that of a window.
pub fn estimate_trip_counts(scop: &Scop, summaries: &[StatementCost], window: Option<f64>) -> TiVec<LoopId, f64> {
    let mut trip_count: TiVec<LoopId, _> =
        scop.loops.iter().map(|induction_variable| induction_variable.get_expected_trip_count()).collect();
    let Some(window) = window else { return trip_count };
    let mut is_arbitrary: TiVec<LoopId, _> =
        scop.loops.iter().map(|induction_variable| induction_variable.trip_count.is_arbitrary()).collect();
    // An induction variable that slides along an outer one in a subscript scans a window, and windows are short.
    for access_cost in summaries
        .iter()
        .flat_map(StatementCost::iter_accesses)
        .filter(|memory_cost| !scop.is_temporary(memory_cost.access.array))
    {
        for [outer, inner] in access_cost.strides.iter().array_combinations() {
            let offset = &access_cost.access.offset;
            let shift = |loop_id: LoopId, step: i64| offset.substitute(loop_id, &(loop_id.to_index() + step));
            let slides = offset.uses(outer.0) && [1, -1].iter().any(|step| shift(outer.0, 1) == shift(inner.0, *step));
            if slides && std::mem::take(&mut is_arbitrary[inner.0]) {
                trip_count[inner.0] = window;
            }
        }
    }
    // A window in two dimensions with four more loops around it is a layer of a network, and narrower still.
    let is_window = |loop_id: &&LoopId| scop.get_loop(**loop_id).trip_count.is_arbitrary() && !is_arbitrary[**loop_id];
    for statement_cost in
        summaries.iter().filter(|statement_cost| window == TYPICAL_WINDOW && statement_cost.loop_ids.len() >= 6)
    {
        let windows = statement_cost.loop_ids.iter().filter(is_window).collect_vec();
        windows.iter().filter(|_| windows.len() > 1).for_each(|loop_id| trip_count[**loop_id] = TYPICAL_SQUARE_WINDOW);
    }
    // A program that ends in time cannot have many long loops inside one another.
    let is_guess = |loop_id: LoopId| is_arbitrary[loop_id] && trip_count[loop_id] <= TYPICAL_SIZE as f64 + 2.0;
    let depth = summaries
        .iter()
        .map(|statement_cost| statement_cost.loop_ids.iter().filter(|loop_id| is_guess(**loop_id)).count())
        .max()
        .unwrap_or(0);
    let maximum = [1000.0, 1000.0, 1000.0, 1000.0, 128.0].get(depth).copied().unwrap_or(16.0);
    trip_count.keys().map(|loop_id| if is_guess(loop_id) { maximum } else { trip_count[loop_id] }).collect()
}
