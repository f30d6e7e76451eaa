//! Arrays that are reached through row pointers, and the sizes that their rows carry.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::guard::Scan;
use super::indices::some;
use super::{Lifter, UseContext};
use crate::algebra::{Access, ArrayId, Condition, Expr, Factor, IndexExpr, IntPredicate, LoopId, Op, Ty};
use crate::llvm::{Cfg, Edge, Kind, NaturalLoopId, Value, find_reachable};
use crate::model::{MAX_BUFFERS, Storage};
use crate::rejection::{Reason, Result};

const MAX_INDIRECTIONS: usize = 4;

/// The row pointers of an array that has them.
#[derive(Clone)]
pub struct Rows {
    pub number: LoopId,
    /// The pointer to row `number`.
    pub pointer: Expr,
    /// The array that holds the pointers.
    pub pointer_array: Option<ArrayId>,
    /// How many there are, if no array holds them.
    pub count: i64,
}

/// The loads that bound an inner loop and that lie beside a row pointer, as
/// [`ScevPredicates`](crate::scev::ScevPredicates) takes them.
pub fn find_row_sizes(cfg: &Cfg, fixed: &FxHashMap<Value, Value>) -> FxHashMap<Value, Option<Value>> {
    let moves = |value: &Value| {
        !fixed.contains_key(value) && value.block().is_some_and(|block| cfg.get_loop_for(block).is_some())
    };
    let all = cfg[NaturalLoopId::REGION].blocks.iter().flat_map(|block| block.instructions());
    let pointers =
        all.filter(|value| value.kind() == Kind::Load && value.ty().is_pointer() && moves(value)).collect_vec();
    let mut sizes = FxHashMap::default();
    for loop_id in cfg.loops().skip(1).filter(|_| !pointers.is_empty()) {
        let tests = cfg.get_exit_edges(loop_id).into_iter().filter_map(|edge| edge.0.get_branch_condition());
        let slice = find_reachable(tests, |value| {
            value.operands().into_iter().filter(move |instruction| moves(instruction) && value.kind() != Kind::Load)
        });
        for load in slice.into_iter().filter(|value| {
            value.kind() == Kind::Load && value.block().is_some_and(|block| !cfg.contains(loop_id, block))
        }) {
            let (record, field) = load.get_pointer_operand().as_field(cfg.function);
            let distance = |pointer: &Value| {
                Some(pointer.get_pointer_operand().as_field(cfg.function))
                    .filter(|current| current.0 == record)
                    .map(|current| field - current.1)
            };
            if load.ty().is_pointer() {
                sizes.extend(
                    pointers
                        .iter()
                        .find(|start| distance(start) == Some(8) && start.block() == load.block())
                        .map(|start| (load, Some(*start))),
                );
            } else if pointers.iter().any(|start| distance(start).is_some()) {
                sizes.insert(load, None);
            }
        }
    }
    sizes
}

impl Lifter<'_> {
    /// The phis of a header that pass fixed pointers round in each iteration, each with its first value.
    /// Each takes its next value from the one after it.
    pub(super) fn find_pointer_rotation(&self, phi: Value) -> Option<Vec<(Value, Value)>> {
        let next = |value: &Value| {
            self.evolution.match_header_phi(*value).map(|header| header.2).filter(|other| other.block() == phi.block())
        };
        let mut ring = std::iter::successors(Some(phi), next).take(MAX_BUFFERS + 1).collect_vec();
        ring.truncate(
            ring.iter().skip(1).position(|value| *value == phi).filter(|last| *last > 0 && phi.ty().is_pointer())? + 1,
        );
        let leader =
            phi.block()?.phis().into_iter().find_map(|value| ring.iter().position(|current| *current == value))?;
        ring.rotate_left(leader);
        ring.into_iter()
            .map(|value| {
                Some((value, self.evolution.match_header_phi(value).filter(|header| self.is_fixed(header.1))?.1))
            })
            .collect()
    }

    /// The array of a few rows that a swapped pointer points into, and the number of its row.
    pub(super) fn lift_rotated_row(
        &mut self,
        phi: Value,
        use_context: &UseContext,
    ) -> Result<Option<(ArrayId, IndexExpr)>> {
        let ring = some!(self.find_pointer_rotation(phi));
        let count = ring.len() as i64;
        let array = self.get_or_add_array(ring[0].0, |lifter| {
            let number = lifter.scop.add_loop_up_to((count - 1).into());
            let mut pointer = lifter.lift_invariant_expr(ring[0].1)?;
            for ((_, first), row) in ring[1..].iter().zip(1..) {
                pointer = Expr::select(
                    Expr::test(number.to_index().at_least(row)),
                    lifter.lift_invariant_expr(*first)?,
                    pointer,
                );
            }
            Ok((Storage::Rows, Some(Rows { number, pointer, pointer_array: None, count })))
        })?;
        let loop_id = some!(
            self.evolution.get_defining_loop(phi).filter(|loop_id| self.cfg.encloses(*loop_id, use_context.scope))
        );
        let turn = self.loop_ids[&loop_id].to_index() + some!(ring.iter().position(|pair| pair.0 == phi)) as i64;
        Ok(Some((array, &turn - turn.floor(count) * count)))
    }

    pub(super) fn get_row_pointer(&self, array: ArrayId, number: &IndexExpr) -> Option<Expr> {
        self.origins[&array].rows.as_ref().map(|rows| rows.pointer.substitute(rows.number, number))
    }

    pub(super) fn lift_rotated_pointer(&mut self, phi: Value, use_context: &UseContext) -> Result<Option<Expr>> {
        Ok(self.lift_rotated_row(phi, use_context)?.and_then(|(array, number)| self.get_row_pointer(array, &number)))
    }

    /// The element of a table that `pointer` was loaded from, in this iteration or in an earlier one.
    fn find_pointer_array_access(
        &mut self,
        pointer: Value,
        use_context: &UseContext,
        depth: usize,
    ) -> Result<Option<Access>> {
        if let Some((loop_id, first, next)) = self.evolution.match_header_phi(pointer).filter(|_| depth < MAX_BUFFERS) {
            some!(self.cfg.encloses(loop_id, use_context.scope).then_some(()));
            let (induction_variable, header) =
                (self.loop_ids[&loop_id], self.get_use_context(self.cfg[loop_id].header));
            let access = some!(self.find_pointer_array_access(next, &header, depth + 1)?)
                .substitute(induction_variable, &(induction_variable.to_index() - 1));
            let start = match first.kind() {
                Kind::Load if !self.region.defines(first) => {
                    Some(self.lift_access(first, first.get_pointer_operand(), Ty::I64, &UseContext::OUTSIDE)?)
                }
                _ => self.find_pointer_array_access(first, &header, depth + 1)?,
            };
            some!((start == Some(access.substitute(induction_variable, &0.into()))).then_some(()));
            if !self.region.defines(first) {
                self.require_unchanged(first, None)?;
            }
            return Ok(Some(access));
        }
        let (block, scope) = some!(
            pointer.block().zip(self.evolution.get_defining_loop(pointer)).filter(|_| pointer.kind() == Kind::Load)
        );
        let is_reached = match self.blocks.get(&block) {
            Some(_) => true,
            None => {
                use_context.condition.predicate.is_none()
                    && use_context.scope == Some(scope)
                    && self.cfg[scope].latches.iter().all(|latch| self.cfg.dominates(block, *latch))
            }
        };
        some!((is_reached && self.cfg.encloses(scope, use_context.scope)).then_some(()));
        let access = self.lift_access(pointer, pointer.get_pointer_operand(), Ty::I64, use_context)?;
        if self.blocks.get(&block).is_some_and(|path| path.predicate.is_some()) {
            some!((depth == 0).then_some(()));
            self.predicated_pointer_arrays.push(access.array);
        }
        Ok((access.row.is_none() && access.offset.is_affine()).then_some(access))
    }

    /// The array of rows that a pointer loaded from a table points into, and the number of its row.
    pub(super) fn lift_jagged_row(
        &mut self,
        load: Value,
        use_context: &UseContext,
    ) -> Result<Option<(ArrayId, IndexExpr)>> {
        // A pointer that leads to its own element is being chased.
        some!((!self.traced.contains(&load) && self.traced.len() < MAX_INDIRECTIONS).then_some(()));
        self.traced.push(load);
        let element = self.find_pointer_array_access(load, use_context, 0);
        self.traced.pop();
        let access = some!(element?);
        let table = access.array;
        let known = self.origins.iter().filter_map(|(array, origin)| {
            Some((*array, origin.rows.as_ref().filter(|rows| rows.pointer_array == Some(table))?))
        });
        for (array, rows) in known {
            let first = &some!(rows.pointer.as_load()).offset;
            let (stride, distance) = (
                some!(first.get_constant_stride(rows.number)),
                &access.offset - first.substitute(rows.number, &0.into()),
            );
            if distance.coefficient_gcd() % stride == 0 {
                return Ok(Some((array, distance.floor(stride))));
            }
        }
        let stride = num_integer::gcd(access.offset.without_constant().coefficient_gcd(), 24 * 8).max(8);
        let start = access.offset.constant_term().rem_euclid(stride);
        some!(((&access.offset - start).coefficient_gcd() % stride == 0).then_some(()));
        let number = self.scop.add_loop_up_to(0.into());
        let pointer = Expr::load(Access { offset: number.to_index() * stride + start, ..access.clone() });
        let array = self.get_or_add_array(load, |_| {
            Ok((Storage::Rows, Some(Rows { number, pointer, pointer_array: Some(table), count: 0 })))
        })?;
        Ok(Some((array, (access.offset - start).floor(stride))))
    }

    /// A scan over `induction_variable`, if the guard may read the `accesses` that `instruction` needs in `domain`.
    fn inspect_rows(
        &mut self,
        induction_variable: LoopId,
        accesses: &[Access],
        domain: &Condition,
        instruction: Value,
    ) -> Result<Option<Scan>> {
        let scan = some!(self.create_scan(induction_variable, domain, instruction)?);
        self.inspected_accesses.extend(accesses.iter().map(|access| (access.clone(), domain.clone())));
        Ok(Some(scan))
    }

    /// A parameter for the size that `load` gives, with a check that every row has it.
    pub(super) fn lift_row_size(&mut self, load: Value, start: Option<Value>) -> Result<IndexExpr> {
        let attempt = |lifter: &mut Self| {
            let block = some!(load.block().filter(|block| lifter.blocks.contains_key(block)));
            let use_context =
                some!(Some(lifter.get_use_context(block)).filter(|site| site.condition.predicate.is_none()));
            let mut size = some!(lifter.lift_inspected_value(load, &use_context, 0)?);
            if let Some(start) = start {
                size = Expr::binary(Op::Sub, size, some!(lifter.lift_inspected_value(start, &use_context, 0)?));
            }
            let induction_variable = size.collect_loads()[0].offset.collect_loop_ids()[0];
            let scan = some!(lifter.inspect_rows(
                induction_variable,
                &size.collect_loads(),
                &use_context.condition.domain,
                load
            )?);
            let (first_size, execution) =
                (size.substitute(induction_variable, &scan.first), lifter.require_execution(load)?);
            lifter.guard.permit_load(first_size.collect_loads(), execution);
            let param = lifter.new_param("row size".into(), first_size);
            some!(lifter.require(param.greater_than(0))?.then_some(()));
            let condition = param.equals(Factor::Value(size.cast(Op::SExt, Ty::I64)));
            lifter.guard.add_scan(Scan { condition, ..scan }, None);
            Result::Ok(Some(param))
        };
        attempt(self)?.ok_or_else(|| self.reject_at(Reason::TripCount, load))
    }

    /// A value computed from elements that the guard can read too, such as the size of one row.
    fn lift_inspected_value(&mut self, value: Value, use_context: &UseContext, depth: u32) -> Result<Option<Expr>> {
        let ty = some!(value.ty().as_scalar().filter(|ty| !ty.is_float() && depth < 6));
        if self.is_fixed(value) {
            return self.lift_invariant_expr(value).map(Some);
        }
        Ok(match value.kind() {
            Kind::Reinterpret => self.lift_inspected_value(value.operand(0), use_context, depth + 1)?,
            Kind::Load => {
                let access = self.lift_access(value, value.get_pointer_operand(), ty, use_context)?;
                some!(
                    (access.row.is_none() && access.offset.is_affine() && access.offset.collect_loop_ids().len() == 1)
                        .then_some(())
                );
                Some(Expr::load(access))
            }
            Kind::Pure(op) if !op.may_trap(value.operands().get(1).and_then(|divisor| divisor.as_constant()), ty) => {
                let operands = some!(value.as_pure())
                    .1
                    .into_iter()
                    .map(|value| self.lift_inspected_value(value, use_context, depth + 1));
                operands.collect::<Result<Option<Vec<_>>>>()?.map(|operands| Expr::apply(op, ty, operands))
            }
            _ => None,
        })
    }

    /// Makes the guard show, row by row, that a bounds check against a row's own size never takes `edge`.
    pub(super) fn inspect_bounds_check(&mut self, edge: Edge, use_context: &UseContext) -> Result<bool> {
        let Some((Op::ICmp(predicate), operands)) = edge.0.get_branch_condition().and_then(Value::as_pure) else {
            return Ok(false);
        };
        let (or_equal, index, size) =
            match if edge.0.successors()[0] == edge.1 { predicate.negate() } else { predicate } {
                IntPredicate::Less { or_equal, .. } => (or_equal, operands[0], operands[1]),
                IntPredicate::Greater { or_equal, .. } => (or_equal, operands[1], operands[0]),
                // LLVM tests an induction variable from zero for equality, and a smaller one passes that too.
                IntPredicate::Ne if operands[1].is_phi() => (false, operands[1], operands[0]),
                IntPredicate::Ne => (false, operands[0], operands[1]),
                _ => return Ok(false),
            };
        let (domain, scev) = (
            &use_context.condition.domain,
            index.int_bits().map(|_| self.evolution.get_scev_at_scope(index, use_context.scope)),
        );
        let index = scev.map(|scev| self.lift_exact_value(scev, true, use_context)).transpose()?.flatten();
        let (Some(index), Some(size), None) =
            (index, self.lift_inspected_value(size, use_context, 0)?, &use_context.condition.predicate)
        else {
            return Ok(false);
        };
        let accesses = size.collect_loads();
        let Ok(induction_variable) =
            accesses.iter().flat_map(|access| access.offset.collect_loop_ids()).all_equal_value()
        else {
            return Ok(false);
        };
        let scan = self.inspect_rows(induction_variable, &accesses, domain, edge.0.terminator())?;
        let (Some(scan), Some((_, maximum))) =
            (scan, self.solver.compute_range_within(&index, domain, &[induction_variable])?)
        else {
            return Ok(false);
        };
        if !self.assume(&index.at_least(0), domain)? {
            return Ok(false);
        }
        let size = IndexExpr::from(Factor::Value(size.cast(Op::SExt, Ty::I64)));
        let condition: Condition = size.at_least(maximum + i64::from(!or_equal));
        self.guard.add_scan(Scan { condition, ..scan }, None);
        Ok(true)
    }
}
