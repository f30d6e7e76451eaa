//! Loads and stores, to registers and to memory.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::exceptions::Filler;
use super::{Emitter, LaneMask, ValueKey};
use crate::algebra::{Access, Expr, ExprKind, IndexExpr, LoopId, Op, Ty};
use crate::cost::{LaneLayout as Layout, LoadStrategy};
use crate::llvm::{Type, Value};
use crate::lower::{LoadPlan, get_lane_layout as layout};
use crate::model::{MAX_BUFFERS, Storage};

struct AvailableValue {
    access: Access,
    lanes: i64,
    mask: Option<Value>,
    value: Value,
    /// The store that put it there, while nothing else can have seen it.
    unread_store: Option<Value>,
}

/// What memory and registers are known to hold at the insertion point.
#[derive(Default)]
pub struct AvailableValues {
    memory: Vec<AvailableValue>,
    registers: FxHashMap<Value, Value>,
}

impl AvailableValues {
    pub fn clear(&mut self) {
        *self = AvailableValues::default();
    }
}

/// Sees through the remainders that number swapped buffers.
fn is_never_zero(distance: &IndexExpr) -> bool {
    let is_nonzero = |offset_difference: &IndexExpr| {
        offset_difference.as_constant().is_some_and(|offset_difference| offset_difference != 0)
    };
    let [loop_id] = distance.collect_loop_ids()[..] else { return is_nonzero(distance) };
    let period = (1..=MAX_BUFFERS as i64)
        .find(|period| distance.substitute(loop_id, &(loop_id.to_index() + *period)) == *distance);
    period.is_some_and(|period| (0..period).all(|index| is_nonzero(&distance.substitute(loop_id, &index.into()))))
}

/// The element as whole bytes, if it is narrower. LLVM would pack a vector of such elements bit by bit.
fn pad_to_bytes(access: &Access) -> Option<Access> {
    let bits = access.ty.bytes() as u32 * 8;
    (bits != access.ty.bits()).then(|| Access { ty: Ty::Int(bits), ..access.clone() })
}

fn get_lane_access(access: &Access, lane: i64) -> Access {
    access.substitute(LoopId::LANE, &lane.into())
}

impl Emitter<'_> {
    fn get_register_slot(&mut self, access: &Access) -> (Value, Type) {
        let (key, ty) = (
            (access.array, access.subscripts.clone(), access.width),
            self.builder.get_type(access.ty).to_vector(access.width),
        );
        if !self.registers.contains_key(&key) {
            let slot = self.create_slot(ty);
            self.registers.insert(key.clone(), (slot, ty));
        }
        self.registers[&key]
    }

    fn load_register(&mut self, access: &Access) -> Value {
        let (slot, ty) = self.get_register_slot(access);
        *self.contents.registers.entry(slot).or_insert_with(|| self.builder.build_load(ty, slot))
    }

    fn store_register(&mut self, access: &Access, value: Value, lane_mask: LaneMask) {
        let value = match access.offset.as_constant().filter(|_| access.width > 1) {
            Some(lane) => {
                let old = self.load_register(access);
                self.builder.insert_lane(old, lane, value)
            }
            None if lane_mask.mask.is_none() => self.splat(value, access.width),
            None => {
                let old = self.load_register(access);
                self.select_active_lanes(value, old, access.ty, lane_mask)
            }
        };
        let (slot, _) = self.get_register_slot(access);
        self.builder.build_store(value, slot);
        self.contents.registers.insert(slot, value);
    }

    /// Keeps to the program's own pointers where it can, so that LLVM still knows their objects.
    fn emit_pointer(&mut self, expr: &Expr, lane_mask: LaneMask) -> Value {
        match expr.kind() {
            ExprKind::Input(input) if self.live_ins.get_value(*input).ty().is_pointer() => self.get_live_in(*input),
            ExprKind::Apply(Op::Select, _, operands) if !expr.uses(LoopId::LANE) => {
                let (test, then, otherwise) = (
                    self.emit_expr(&operands[0], lane_mask),
                    self.emit_pointer(&operands[1], lane_mask),
                    self.emit_pointer(&operands[2], lane_mask),
                );
                self.builder.build_select(test, then, otherwise)
            }
            _ => {
                let address = self.emit_expr(expr, lane_mask);
                self.builder
                    .build_bitcast(address, self.builder.get_pointer_type().to_vector(address.ty().lane_count()))
            }
        }
    }

    pub(super) fn emit_address(&mut self, access: &Access, lane_mask: LaneMask) -> Value {
        let mut pointer = match (&self.scop.get_array(access.array).storage, &access.row) {
            (Storage::Memory(base), _) | (_, Some(base)) => self.emit_pointer(base, lane_mask),
            _ => self.scratch.expect("the guard has made the scratch space"),
        };
        // The part that the innermost loop changes comes after the rest, and the constant last.
        let innermost = self.induction_variables.keys().last().copied();
        let moving = access.offset.filter_terms(|factors| {
            factors
                .iter()
                .any(|factor| factor.uses(LoopId::LANE) || innermost.is_some_and(|loop_id| factor.uses(loop_id)))
        });
        let constant = IndexExpr::from(access.offset.constant_term());
        let invariant_part = access.offset.without_constant() - &moving;
        // LLVM's strength reduction would try every way to take the outer induction variables apart, for seconds.
        let is_hidden = !invariant_part.is_invariant() && !invariant_part.depends_on_data() && !moving.is_zero();
        for (part, is_hidden) in [(invariant_part, is_hidden), (moving, false), (constant, false)] {
            if part.is_zero() {
                continue;
            }
            let mut bytes = self.emit_index(&part, lane_mask);
            if is_hidden {
                bytes = self.emit_barrier(bytes);
            }
            pointer =
                self.get_or_emit(ValueKey::Offset(pointer, bytes), |emitter| emitter.builder.build_gep(pointer, bytes));
        }
        pointer
    }

    fn reverse_lanes(&mut self, value: Value, lanes: i64) -> Value {
        let vector = self.splat(value, lanes);
        self.builder.build_shuffle(vector, vector, (0..lanes).rev())
    }

    fn may_overlap(&self, (a, a_lanes): (&Access, i64), (b, b_lanes): (&Access, i64)) -> bool {
        if a.array != b.array {
            return self.scop.may_overlap(a.array, b.array);
        }
        let extent = |access: &Access, lanes: i64| {
            let reach = access.offset.get_constant_stride(LoopId::LANE)? * (lanes - 1);
            Some((reach.min(0), reach.max(0) + access.ty.bytes()))
        };
        let distance = (get_lane_access(b, 0).offset - get_lane_access(a, 0).offset)
            .as_constant()
            .filter(|_| a.row == b.row && !a.offset.depends_on_data());
        let is_apart =
            distance.zip(extent(a, a_lanes).zip(extent(b, b_lanes))).is_some_and(|(distance, (current, other))| {
                distance + other.0 >= current.1 || distance + other.1 <= current.0
            });
        let rows = a.subscripts.iter().zip(&b.subscripts).take(a.subscripts.len().saturating_sub(1));
        let in_other_row =
            rows.into_iter().any(|(index, other)| !index.uses(LoopId::LANE) && is_never_zero(&(index - other)));
        !(is_apart && layout(a) != Layout::Scattered || in_other_row)
    }

    fn emit_prefetch(&mut self, pointer: Value, distance: i64) {
        let [read, keep, data] = [0, 3, 1].map(|flag| self.builder.get_constant(Ty::Int(32), flag));
        let ahead = self.builder.build_gep(pointer, self.builder.get_int64(distance));
        self.builder.call_intrinsic("prefetch", &[pointer.ty()], &[ahead, read, keep, data]);
    }

    fn load_memory(&mut self, access: &Access, plan: LoadPlan, lane_mask: LaneMask) -> Value {
        if let Some(whole) = pad_to_bytes(access) {
            let value = self.load_memory(&whole, plan, lane_mask);
            return self.apply(Op::Trunc, access.ty, &[value]);
        }
        let (scalar, lanes) = (self.builder.get_type(access.ty), lane_mask.lane_count);
        let vector = scalar.to_vector(lanes);
        let contiguous = |emitter: &mut Self, first: i64, ty: Type, mask: Option<Value>| {
            let pointer = emitter.emit_address(&get_lane_access(access, first), lane_mask);
            plan.prefetch.into_iter().for_each(|distance| emitter.emit_prefetch(pointer, distance));
            match mask.map(|mask| emitter.splat(mask, lanes)) {
                Some(mask) => {
                    emitter.builder.call_intrinsic("masked.load", &[ty, pointer.ty()], &[pointer, mask, ty.zero()])
                }
                None => emitter.builder.build_load(ty, pointer),
            }
        };
        let mask = lane_mask.mask;
        match if mask.is_some() { plan.masked } else { plan.unmasked } {
            LoadStrategy::Broadcast => {
                let mut pointer = self.emit_address(access, lane_mask);
                if let Some(needed) = self.emit_any_active(lane_mask) {
                    let dummy_slot = *self
                        .dummy_slot
                        .get_or_insert_with(|| self.builder.build_alloca(self.builder.get_type(Ty::I64), 1));
                    pointer = self.builder.build_select(needed, pointer, dummy_slot);
                }
                self.builder.build_load(scalar, pointer)
            }
            LoadStrategy::Spliced { low, high } => self.emit_spliced_load(access, low, high, lane_mask),
            LoadStrategy::Contiguous => contiguous(self, 0, vector, mask),
            LoadStrategy::Reversed => {
                let mask = mask.map(|mask| self.reverse_lanes(mask, lanes));
                let backwards = contiguous(self, lanes - 1, vector, mask);
                self.reverse_lanes(backwards, lanes)
            }
            LoadStrategy::Deinterleaved { stride, field } => {
                let first =
                    Access { offset: get_lane_access(access, 0).offset - field * access.ty.bytes(), ..access.clone() };
                let pointer = self.emit_address(&first, lane_mask);
                let wide = self.builder.build_load(scalar.to_vector(stride * lanes), pointer);
                self.builder.build_shuffle(wide, wide, (0..lanes).map(|lane| lane * stride + field))
            }
            LoadStrategy::SparseContiguous { stride } => {
                let span = (stride as u64).next_power_of_two() as i64 * lanes;
                let expected = self.builder.get_constant_vector(
                    Ty::BOOL,
                    (0..span).map(|index| (index % stride == 0 && index < stride * lanes).into()),
                );
                let wide = contiguous(self, 0, scalar.to_vector(span), Some(expected));
                self.builder.build_shuffle(wide, wide, (0..lanes).map(|lane| lane * stride))
            }
            LoadStrategy::Overlapping { step } => self.emit_overlapping_load(access, step, lane_mask),
            LoadStrategy::MaskedGather => {
                let (pointers, mask) = (
                    self.emit_address(access, lane_mask),
                    self.splat(mask.expect("only a masked load gathers"), lanes),
                );
                self.builder.call_intrinsic("masked.gather", &[vector, pointers.ty()], &[pointers, mask, vector.zero()])
            }
            LoadStrategy::Scalarized => {
                let values = (0..lanes)
                    .map(|lane| self.emit_load(&get_lane_access(access, lane), LaneMask::SCALAR))
                    .collect_vec();
                self.builder.build_vector(lanes, |lane| values[lane as usize])
            }
        }
    }

    pub(super) fn emit_load(&mut self, access: &Access, lane_mask: LaneMask) -> Value {
        if self.scop.get_array(access.array).is_in_registers() {
            let whole = self.load_register(access);
            return access.offset.as_constant().map_or(whole, |lane| self.builder.extract_lane(whole, lane));
        }
        let plan = if layout(access) == Layout::Uniform { LoadPlan::SCALAR } else { self.load_plans[access] };
        self.emit_planned_load(access, plan, lane_mask)
    }

    pub(super) fn emit_planned_load(&mut self, access: &Access, plan: LoadPlan, lane_mask: LaneMask) -> Value {
        let lanes = if layout(access) == Layout::Uniform { 1 } else { lane_mask.lane_count };
        let serves = |known: &&AvailableValue| {
            known.access == *access && known.lanes == lanes && (known.mask.is_none() || known.mask == lane_mask.mask)
        };
        if let Some(known) = self.contents.memory.iter().find(serves) {
            return known.value;
        }
        let value = self.load_memory(access, plan, lane_mask);
        if lanes > 1 && access.ty.is_float() && matches!(layout(access), Layout::Strided(_)) {
            self.record_filler(value, lane_mask, Filler::Zero);
        }
        let mut memory = std::mem::take(&mut self.contents.memory);
        for known in memory.iter_mut().filter(|known| {
            known.unread_store.is_some() && self.may_overlap((&known.access, known.lanes), (access, lanes))
        }) {
            known.unread_store = None;
        }
        let mask = lane_mask.mask.filter(|_| lanes > 1 || !lane_mask.is_nonempty);
        memory.push(AvailableValue { access: access.clone(), lanes, mask, value, unread_store: None });
        self.contents.memory = memory;
        value
    }

    /// Returns the instruction, if one does the whole store.
    fn store_memory(&mut self, access: &Access, value: Value, lane_mask: LaneMask) -> Option<Value> {
        if let Some(whole) = pad_to_bytes(access) {
            let value = self.apply(Op::ZExt, whole.ty, &[value]);
            return self.store_memory(&whole, value, lane_mask);
        }
        let lanes = lane_mask.lane_count;
        let (first, value, mask) = match (layout(access), lane_mask.mask.map(|mask| self.splat(mask, lanes))) {
            (_, mask) if lanes == 1 => (0, value, mask),
            (Layout::Strided(1), mask) => (0, value, mask),
            (Layout::Strided(-1), mask) => {
                (lanes - 1, self.reverse_lanes(value, lanes), mask.map(|mask| self.reverse_lanes(mask, lanes)))
            }
            (_, Some(mask)) => {
                let pointers = self.emit_address(access, lane_mask);
                let pointers = self.splat(pointers, lanes);
                return Some(self.builder.call_intrinsic(
                    "masked.scatter",
                    &[value.ty(), pointers.ty()],
                    &[value, pointers, mask],
                ));
            }
            (_, None) => {
                let pointers = (0..lanes)
                    .map(|lane| self.emit_address(&get_lane_access(access, lane), LaneMask::SCALAR))
                    .collect_vec();
                pointers.into_iter().zip(0..).for_each(|(pointer, lane)| {
                    _ = self.builder.build_store(self.builder.extract_lane(value, lane), pointer)
                });
                return None;
            }
        };
        let pointer = self.emit_address(&get_lane_access(access, first), lane_mask);
        Some(match mask {
            Some(mask) => {
                self.builder.call_intrinsic("masked.store", &[value.ty(), pointer.ty()], &[value, pointer, mask])
            }
            None => self.builder.build_store(value, pointer),
        })
    }

    pub(super) fn emit_store(&mut self, access: &Access, value: Value, lane_mask: LaneMask) {
        let is_register = self.scop.get_array(access.array).is_in_registers();
        let value = if is_register { value } else { self.splat(value, lane_mask.lane_count) };
        let instruction = if is_register {
            self.store_register(access, value, lane_mask);
            None
        } else {
            self.store_memory(access, value, lane_mask)
        };
        let mut memory = std::mem::take(&mut self.contents.memory);
        let moves = |element: &Access| {
            element
                .get_operands()
                .iter()
                .flat_map(Expr::collect_loads)
                .any(|load| self.scop.may_overlap(load.array, access.array))
        };
        memory.retain(|known| {
            let is_replaced =
                known.access == *access && (known.lanes, known.mask) == (lane_mask.lane_count, lane_mask.mask);
            if let Some(dead) =
                known.unread_store.filter(|store| is_replaced && store.block() == Some(self.builder.get_insert_block()))
            {
                dead.erase();
            }
            !moves(&known.access) && !self.may_overlap((&known.access, known.lanes), (access, lane_mask.lane_count))
        });
        // Scattered lanes may overwrite one another.
        if !is_register && !moves(access) && (lane_mask.lane_count == 1 || matches!(layout(access), Layout::Strided(_)))
        {
            memory.push(AvailableValue {
                access: access.clone(),
                lanes: lane_mask.lane_count,
                mask: lane_mask.mask,
                value,
                unread_store: instruction,
            });
        }
        self.contents.memory = memory;
    }
}
