//! Pointers as arrays and offsets.

use itertools::Itertools;

use super::jagged_arrays::Rows;
use super::{Lifter, UseContext};
use crate::algebra::{Access, ArrayId, Expr, IndexExpr, Op, Ty};
use crate::llvm::{Kind, Value};
use crate::model::{Loop, LoopSchedule, Node, Storage};
use crate::rejection::{Reason, Result};

/// Where an array comes from in the IR.
#[derive(Default)]
pub struct Origin {
    /// The base pointer and the instruction of each access.
    pub uses: Vec<(Value, Value)>,
    pub rows: Option<Rows>,
}

impl Origin {
    pub fn has_pointer_table(&self) -> bool {
        self.rows.as_ref().is_some_and(|rows| rows.pointer_array.is_some())
    }
}

impl Lifter<'_> {
    /// The pointer that `pointer` is an offset from.
    fn find_base_pointer(&mut self, pointer: Value) -> Value {
        match pointer.kind() {
            Kind::Address => self.find_base_pointer(pointer.operand(0)),
            _ if !self.region.defines(pointer) => pointer,
            _ if self.is_fixed(pointer) => self.region.predicates.invariants[&pointer],
            Kind::Phi => {
                let scev = self.evolution.get_scev(pointer);
                let is_opaque = self.evolution.is_unknown_for(scev, pointer);
                let first = self.evolution.match_header_phi(pointer).map(|header| header.1);
                match first.or_else(|| self.cfg.get_incoming(pointer).first().map(|entry| entry.1)) {
                    Some(first) if !is_opaque => self.find_base_pointer(first),
                    _ => pointer,
                }
            }
            _ => pointer,
        }
    }

    pub(super) fn get_or_add_array(
        &mut self,
        key: Value,
        storage: impl FnOnce(&mut Self) -> Result<(Storage, Option<Rows>)>,
    ) -> Result<ArrayId> {
        if let Some(known) = self.bases.get(&key) {
            return Ok(*known);
        }
        let (storage, rows) = storage(self)?;
        let array = self.scop.add_array(key.get_source_name(), storage);
        self.bases.insert(key, array);
        self.origins.insert(array, Origin { uses: Vec::new(), rows });
        Ok(array)
    }

    pub(super) fn lift_access(
        &mut self,
        instruction: Value,
        pointer: Value,
        ty: Ty,
        use_context: &UseContext,
    ) -> Result<Access> {
        if !pointer.ty().is_pointer() || ty.bits() != ty.bytes() as u32 * 8 {
            return Err(self
                .reject_at(Reason::Unsupported("an access to a bit field or to another address space"), instruction));
        }
        let base = self.find_base_pointer(pointer);
        let (array, number) = if self.is_fixed(base) {
            let memory = |lifter: &mut Self| Ok((Storage::Memory(lifter.lift_base_pointer(base)?), None));
            let array = self.get_or_add_array(base, memory)?;
            self.scop.arrays[array].is_local_allocation = self.region.local_allocations.contains(&base);
            (array, None)
        } else {
            let row = if self.find_pointer_rotation(base).is_some() {
                self.lift_rotated_row(base, use_context)?
            } else {
                self.lift_jagged_row(base, use_context)?
            };
            let (array, number) = row.ok_or_else(|| self.reject_at(Reason::UnknownBase, instruction))?;
            (array, Some(number))
        };
        let objects =
            self.find_pointer_rotation(base).map_or(vec![base], |ring| ring.into_iter().map(|pair| pair.1).collect());
        self.origins[&array].uses.extend(objects.into_iter().map(|object| (object, instruction)));
        let (address, start) = (
            self.evolution.get_scev_at_scope(pointer, use_context.scope),
            self.evolution.get_scev_at_scope(base, use_context.scope),
        );
        let offset = self.evolution.arena.sub(address, start);
        let offset = self.lift_offset(offset, use_context)?;
        let row = number.as_ref().and_then(|number| self.get_row_pointer(array, number));
        Ok(Access { array, ty, row, offset, subscripts: number.into_iter().collect(), width: 1 })
    }

    fn lift_base_pointer(&mut self, base: Value) -> Result<Expr> {
        if self.region.defines(base) {
            Ok(Expr::index(Ty::I64, self.lift_param(base)?))
        } else {
            self.lift_invariant_expr(base)
        }
    }

    pub(super) fn lift_load(&mut self, load: Value, use_context: &UseContext) -> Result<Expr> {
        let ty = self.lift_type(load, load)?;
        Ok(Expr::load(self.lift_access(load, load.get_pointer_operand(), ty, use_context)?))
    }

    /// A `memset` or `memcpy` as a loop over elements.
    pub(super) fn lift_memory_intrinsic(&mut self, call: Value, use_context: &UseContext) -> Result<Node> {
        let length = self.evolution.get_scev_at_scope(call.operand(2), use_context.scope);
        let length = self
            .lift_exact_value(length, false, use_context)?
            .map(|length| self.parameterize(&length))
            .transpose()?
            .filter(IndexExpr::is_affine);
        let length = length
            .filter(|_| use_context.condition.predicate.is_none())
            .ok_or_else(|| self.reject_at(Reason::TripCount, call))?;
        let mut target = self.lift_access(call, call.get_pointer_operand(), Ty::Int(8), use_context)?;
        let unit = num_integer::gcd(num_integer::gcd(length.coefficient_gcd(), target.offset.coefficient_gcd()), 8);
        let neighbors = self
            .region
            .iter_instructions()
            .filter(|value| matches!(value.kind(), Kind::Load | Kind::Store))
            .collect_vec();
        let base = self.find_base_pointer(call.get_pointer_operand());
        let types = neighbors
            .into_iter()
            .filter(|value| self.find_base_pointer(value.get_pointer_operand()) == base)
            .filter_map(|value| {
                if value.kind() == Kind::Load { value } else { value.operand(0) }
                    .ty()
                    .as_scalar()
                    .filter(|ty| unit % ty.bytes() == 0 && ty.bits() >= 8)
            });
        let ty = types.into_iter().next().unwrap_or(Ty::Int(unit as u32 * 8));
        let last = length.floor(ty.bytes()) - 1;
        let induction_variable = self.scop.add_loop_up_to(last.clone());
        target = Access { ty, offset: &target.offset + induction_variable.to_index() * ty.bytes(), ..target };
        let value = if call.kind() == Kind::MemCopy {
            let source = self.lift_access(call, call.operand(1), ty, use_context)?;
            Expr::load(Access { offset: &source.offset + induction_variable.to_index() * ty.bytes(), ..source })
        } else {
            let (byte, whole) = (self.lift_value(call.operand(1), use_context)?, Ty::Int(ty.bits()));
            let repeated =
                Expr::binary(Op::Mul, byte.clone().cast(Op::ZExt, whole), Expr::constant(whole, u64::MAX / 255));
            byte.as_constant()
                .map_or(repeated.cast(Op::BitCast, ty), |byte| Expr::constant(ty, byte * (u64::MAX / 255)))
        };
        let path = super::BlockCondition {
            domain: &use_context.condition.domain & induction_variable.to_index().between(0, last),
            predicate: None,
        };
        Ok(Loop::new(induction_variable, LoopSchedule::Sequential).with_body(vec![path.make_store(target, value)]))
    }
}
