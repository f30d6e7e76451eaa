//! The expression of each value of a function.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::algebra::{MinMaxKind, Scev, ScevArena, ScevKind};
use crate::algebra::{Op, make_low_mask};
use crate::llvm::{Cfg, Kind, NaturalLoopId, NoWrapFlags, Value};

const MAX_SIZE: usize = 120;
const MAX_DEPTH: usize = 96;

/// What a caller will check at run time, so that the analysis may take it for granted. Induction variables are taken
/// not to wrap.
pub struct ScevPredicates {
    /// Values in the region that never change, each with the one that stands for all that are equal.
    pub invariants: FxHashMap<Value, Value>,
    /// Loads of a row's size, which is the same for all rows. The end of a row comes with the load of its start, and
    /// its unknown stands for the distance.
    pub sizes: FxHashMap<Value, Option<Value>>,
}

pub struct ScalarEvolution<'a> {
    pub arena: ScevArena,
    pub cfg: &'a Cfg,
    pub(super) predicates: Option<&'a ScevPredicates>,
    unknowns: IndexSet<Value>,
    known: FxHashMap<Value, Scev>,
    pub(super) counts: FxHashMap<NaturalLoopId, Option<Scev>>,
    pub(super) max_counts: FxHashMap<NaturalLoopId, Option<u64>>,
    pub(super) no_wrap_flags: FxHashMap<Scev, NoWrapFlags>,
    /// The values in `known`, oldest first.
    trail: Vec<Value>,
    depth: usize,
}

impl<'a> ScalarEvolution<'a> {
    pub fn new(cfg: &'a Cfg, speculation: Option<&'a ScevPredicates>) -> ScalarEvolution<'a> {
        let arena = ScevArena::new(cfg.loops().map(|loop_id| cfg[loop_id].parent).collect());
        let (known, counts, max_counts, promises) = Default::default();
        ScalarEvolution {
            arena,
            cfg,
            predicates: speculation,
            unknowns: IndexSet::new(),
            known,
            counts,
            max_counts,
            no_wrap_flags: promises,
            trail: Vec::new(),
            depth: 0,
        }
    }

    pub fn get_unknown_value(&self, number: usize) -> Value {
        self.unknowns[number]
    }

    pub fn is_unknown_for(&self, scev: Scev, value: Value) -> bool {
        matches!(self.arena.get_kind(scev), ScevKind::Unknown(number, _) if self.unknowns[*number] == value)
    }

    /// The one pointer that an address is an offset from.
    pub fn get_pointer_base(&self, scev: Scev) -> Option<Value> {
        match self.arena.get_kind(scev) {
            ScevKind::Unknown(number, _) => Some(self.unknowns[*number]).filter(|value| value.ty().is_pointer()),
            ScevKind::AddRec { start, .. } => self.get_pointer_base(*start),
            ScevKind::Add(parts) => parts
                .iter()
                .filter_map(|part| self.get_pointer_base(*part))
                .exactly_one()
                .ok()
                .filter(|_| self.count_pointers(scev) == 1),
            _ => None,
        }
    }

    fn count_pointers(&self, scev: Scev) -> usize {
        let kind = self.arena.get_kind(scev);
        let current = matches!(kind, ScevKind::Unknown(number, _) if self.unknowns[*number].ty().is_pointer());
        usize::from(current) + kind.operands().into_iter().map(|scev| self.count_pointers(scev)).sum::<usize>()
    }

    /// The innermost analyzed loop in which `value` is defined.
    pub fn get_defining_loop(&self, value: Value) -> Option<NaturalLoopId> {
        self.cfg.get_loop_for(value.block()?)
    }

    fn get_unknown(&mut self, value: Value) -> Scev {
        let is_fixed = self
            .predicates
            .is_some_and(|given| given.invariants.contains_key(&value) || given.sizes.contains_key(&value));
        let (number, scope) = (self.unknowns.insert_full(value).0, self.get_defining_loop(value).filter(|_| !is_fixed));
        self.arena.get_unknown(number, scope, value.int_bits().expect("only integers and pointers are analyzed"))
    }

    /// The expression of an integer or pointer where it is defined.
    pub fn get_scev(&mut self, value: Value) -> Scev {
        if let Some(known) = self.known.get(&value) {
            return *known;
        }
        self.depth += 1;
        let built = (self.depth < MAX_DEPTH).then(|| self.create_scev(value)).flatten();
        self.depth -= 1;
        let scev =
            built.filter(|scev| self.arena.get_size(*scev) <= MAX_SIZE).unwrap_or_else(|| self.get_unknown(value));
        self.known.insert(value, scev);
        self.trail.push(value);
        scev
    }

    /// The expression of `value` for a use in `scope`, after the loops that end on the way there.
    pub fn get_scev_at_scope(&mut self, value: Value, scope: Option<NaturalLoopId>) -> Scev {
        let (mut scev, cfg) = (self.get_scev(value), self.cfg);
        for left in
            cfg.iter_enclosing_loops(self.get_defining_loop(value)).take_while(|loop_id| !cfg.encloses(*loop_id, scope))
        {
            if self.arena.is_invariant(scev, left) {
                continue;
            }
            match self
                .compute_backedge_count(left)
                .and_then(|count| self.arena.evaluate_at_iteration(scev, left, count))
            {
                Some(last) if self.arena.get_size(last) <= MAX_SIZE => scev = last,
                _ => return self.get_unknown(value),
            }
        }
        scev
    }

    fn create_scev(&mut self, value: Value) -> Option<Scev> {
        let (bits, scope) = (value.int_bits()?, self.get_defining_loop(value));
        if let Some(constant) = value.as_constant() {
            return Some(self.arena.get_constant(constant as i64, bits));
        }
        if let Some(leader) =
            self.predicates.and_then(|given| given.invariants.get(&value)).filter(|leader| **leader != value)
        {
            return Some(self.get_scev(*leader));
        }
        if let Some(start) = self.predicates.and_then(|given| *given.sizes.get(&value)?) {
            let (start, distance) = (self.get_scev_at_scope(start, scope), self.get_unknown(value));
            return Some(self.arena.add(start, distance));
        }
        match value.kind() {
            Kind::Phi if self.predicates.is_none() || scope.is_some() => self.create_for_phi(value),
            // A pointer made from an integer has a provenance of its own.
            Kind::Reinterpret if self.predicates.is_some() || !value.ty().is_pointer() => {
                Some(self.get_scev_at_scope(value.operand(0), scope))
            }
            Kind::Address => {
                let (constant, scaled) = value.get_gep_offsets(self.cfg.function)?;
                let mut terms =
                    vec![self.get_scev_at_scope(value.operand(0), scope), self.arena.get_constant(constant, bits)];
                for (index, scale) in scaled {
                    let index = self.get_extension(index, scope, true, bits, 0);
                    terms.push(self.arena.mul_constant(index, scale));
                }
                Some(self.arena.add_all(terms))
            }
            Kind::Pure(op) if value.operands().iter().all(|operand| operand.int_bits().is_some()) => {
                self.create_for_pure_op(value, op, bits)
            }
            _ => None,
        }
    }

    fn create_for_pure_op(&mut self, value: Value, op: Op, bits: u32) -> Option<Scev> {
        let (scope, operands) = (self.get_defining_loop(value), value.operands());
        match op {
            Op::ZExt | Op::SExt => {
                return Some(self.get_extension(
                    operands[0],
                    scope,
                    op == Op::SExt || value.get_no_wrap_flags().signed,
                    bits,
                    0,
                ));
            }
            Op::Freeze if scope.is_some() && self.predicates.is_some() => {
                return Some(self.get_scev_at_scope(operands[0], scope));
            }
            Op::Intrinsic("usub.sat") => {}
            Op::Select | Op::ICmp(_) | Op::Freeze | Op::Intrinsic(_) | Op::Abs | Op::SDiv | Op::SRem => return None,
            _ => {}
        }
        let a = self.get_scev_at_scope(operands[0], scope);
        let Some(&right) = operands.get(1) else {
            return (op == Op::Trunc).then(|| self.arena.resize(a, false, bits));
        };
        let b = self.get_scev_at_scope(right, scope);
        if let Some(result) = self.create_for_arithmetic(value, op, a, b) {
            return Some(result);
        }
        let (arena, constant) = (&mut self.arena, right.as_constant());
        let shift = constant.filter(|shift| *shift < u64::from(bits));
        Some(match op {
            Op::UDiv => arena.udiv(a, b),
            Op::URem => {
                let quotient = arena.udiv(a, b);
                let multiple = arena.mul(quotient, b);
                arena.sub(a, multiple)
            }
            Op::Intrinsic("usub.sat") => {
                let greater = arena.get_min_max(MinMaxKind { signed: false, is_max: true }, vec![a, b]);
                arena.sub(greater, b)
            }
            Op::LShr => arena.udiv_constant(a, 1 << shift?),
            Op::Xor if constant == Some(make_low_mask(bits)) => arena.sub(b, a),
            Op::And => {
                let ones = constant.filter(|ones| *ones != 0)?;
                let (low, width) = (ones.trailing_zeros(), ones.count_ones());
                let shifted = (ones >> low == make_low_mask(width)).then(|| arena.udiv_constant(a, 1 << low))?;
                let field = if low + width == bits { shifted } else { arena.resize(shifted, false, width) };
                let field = arena.resize(field, false, bits);
                arena.mul_constant(field, 1 << low)
            }
            // A shift left and back again extends the sign of the low bits.
            Op::AShr => {
                let (Op::Shl, inner) = operands[0].as_pure()? else { return None };
                let (down, up) =
                    (shift?, inner[1].as_constant().filter(|up| (shift.unwrap_or(0)..u64::from(bits)).contains(up))?);
                let whole = self.get_scev_at_scope(inner[0], scope);
                let low = self.arena.resize(whole, true, bits - up as u32);
                let extended = self.arena.resize(low, true, bits);
                self.arena.mul_constant(extended, 1 << (up - down))
            }
            Op::SMin | Op::SMax | Op::UMin | Op::UMax => arena.get_min_max(
                MinMaxKind { signed: matches!(op, Op::SMin | Op::SMax), is_max: matches!(op, Op::SMax | Op::UMax) },
                vec![a, b],
            ),
            _ => return None,
        })
    }

    /// The operations that commute with an extension when they do not wrap.
    fn create_for_arithmetic(&mut self, value: Value, op: Op, a: Scev, b: Scev) -> Option<Scev> {
        Some(match op {
            Op::Add => self.arena.add(a, b),
            Op::Or if value.get_no_wrap_flags().signed => self.arena.add(a, b),
            Op::Sub => self.arena.sub(a, b),
            Op::Mul => self.arena.mul(a, b),
            Op::Shl => self.arena.mul_constant(
                a,
                1 << value.operand(1).as_constant().filter(|shift| Some(*shift) < value.int_bits().map(u64::from))?,
            ),
            _ => return None,
        })
    }

    /// `value` extended, as deep inside its expression as the instructions' no-wrap flags allow.
    pub(super) fn get_extension(
        &mut self,
        value: Value,
        scope: Option<NaturalLoopId>,
        signed: bool,
        bits: u32,
        depth: u32,
    ) -> Scev {
        let narrow = self.get_scev_at_scope(value, scope);
        let same_loop = self.get_defining_loop(value).is_none_or(|loop_id| self.cfg.encloses(loop_id, scope));
        let is_open = !matches!(self.arena.get_kind(narrow), ScevKind::Unknown(..) | ScevKind::Const(_));
        let pushed = (self.arena.get_bit_width(narrow) < bits && same_loop && is_open && depth < 8)
            .then(|| self.distribute_extension(value, signed, bits, depth + 1));
        pushed
            .flatten()
            .filter(|wide| self.arena.get_size(*wide) <= MAX_SIZE)
            .unwrap_or_else(|| self.arena.resize(narrow, signed, bits))
    }

    fn distribute_extension(&mut self, value: Value, signed: bool, bits: u32, depth: u32) -> Option<Scev> {
        let holds =
            |value: Value| if signed { value.get_no_wrap_flags().signed } else { value.get_no_wrap_flags().unsigned };
        let scope = self.get_defining_loop(value);
        if let Some((within, first, next)) = self.match_header_phi(value) {
            let (Op::Add, operands) = next.as_pure().filter(|_| holds(next))? else { return None };
            let step = *operands.iter().find(|operand| **operand != value).filter(|_| operands.contains(&value))?;
            let (start, step) = (
                self.get_extension(first, self.cfg[within].parent, signed, bits, depth),
                self.get_extension(step, scope, signed, bits, depth),
            );
            return self.arena.as_rec(step, within).map(|_| self.arena.get_add_rec(start, step, within));
        }
        let (op, operands) = value.as_pure().filter(|pure| holds(value) && pure.1.len() == 2)?;
        let [a, b] = [0, 1].map(|index| self.get_extension(operands[index], scope, signed, bits, depth));
        self.create_for_arithmetic(value, op, a, b)
    }

    /// The loop of a phi in a header, the value that it enters with, and the value that it continues with.
    pub fn match_header_phi(&self, phi: Value) -> Option<(NaturalLoopId, Value, Value)> {
        let within = self
            .cfg
            .get_loop_with_header(phi.block()?)
            .filter(|_| phi.is_phi() && self.get_defining_loop(phi).is_some())?;
        let incoming = self.cfg.get_incoming(phi);
        let only = |inside: bool| {
            let mut values =
                incoming.iter().filter(|entry| self.cfg.contains(within, entry.0) == inside).map(|entry| entry.1);
            values.next().filter(|first| values.all(|other| other == *first))
        };
        let next = only(true)?;
        Some((
            within,
            only(false)?,
            Some(self.cfg.strip_trivial_phis(next))
                .filter(|source| self.get_defining_loop(*source) == Some(within) && self.predicates.is_none())
                .unwrap_or(next),
        ))
    }

    fn create_for_phi(&mut self, phi: Value) -> Option<Scev> {
        // A cycle through an outer loop must meet that loop's phi first, and pass the phis that merge nothing.
        if let (&[(_, only)], Some(_)) = (&self.cfg.get_incoming(phi)[..], self.predicates) {
            return Some(self.get_scev_at_scope(only, self.get_defining_loop(phi)));
        }
        if let Some((within, first, _)) = self.match_header_phi(phi).filter(|_| self.predicates.is_some()) {
            self.get_scev_at_scope(first, self.cfg[within].parent);
            if let Some(known) = self.known.get(&phi) {
                return Some(*known);
            }
        }
        // While its operands are analyzed the phi stands for itself, which also ends every cycle.
        let (itself, scope, mark) = (self.get_unknown(phi), self.get_defining_loop(phi), self.trail.len());
        self.known.insert(phi, itself);
        let result = match self.match_header_phi(phi) {
            Some((within, first, next)) => self.create_add_rec(itself, within, first, next),
            None if self.cfg.get_loop_with_header(phi.block()?).is_some() => None,
            None => {
                let mut incoming =
                    self.cfg.get_incoming(phi).into_iter().map(|entry| self.get_scev_at_scope(entry.1, scope));
                incoming.next().filter(|first| incoming.all(|other| other == *first))
            }
        }?;
        let mentions = |arena: &ScevArena, scev: Scev| arena.any_subexpression(scev, &mut |scev| scev == itself);
        for value in self.trail.split_off(mark) {
            match self.known.get(&value) {
                Some(scev)
                    if !mentions(&self.arena, *scev)
                        && !matches!(self.arena.get_kind(*scev), ScevKind::Unknown(_, Some(_))) =>
                {
                    self.trail.push(value)
                }
                Some(_) if value.is_phi() && self.get_defining_loop(value) != scope && self.is_opaque(value) => {
                    self.trail.push(value)
                }
                _ => drop(self.known.remove(&value)),
            }
        }
        self.counts.retain(|_, count| count.is_some_and(|count| !mentions(&self.arena, count)));
        (!mentions(&self.arena, result)).then_some(result)
    }

    /// Whether the analysis has found nothing better for `value` than itself.
    fn is_opaque(&self, value: Value) -> bool {
        self.known.get(&value).is_some_and(|scev| self.is_unknown_for(*scev, value))
    }

    fn create_add_rec(&mut self, itself: Scev, within: NaturalLoopId, first: Value, next: Value) -> Option<Scev> {
        let (start, next) =
            (self.get_scev_at_scope(first, self.cfg[within].parent), self.get_scev_at_scope(next, Some(within)));
        let step = self.arena.sub(next, itself);
        if self.arena.as_rec(step, within).is_some() {
            return Some(self.arena.get_add_rec(start, step, within));
        }
        // The phi may trail another recurrence by one iteration, or an extension of one.
        if let ScevKind::Extend { signed, operand: scev } = *self.arena.get_kind(next) {
            let (_, step) = self.arena.as_rec(scev, within).filter(|rec| self.arena.is_invariant(rec.1, within))?;
            let (earlier, bits) = (self.arena.sub(scev, step), self.arena.get_bit_width(next));
            let (first, _) = self.arena.as_rec(earlier, within)?;
            return (self.arena.resize(first, signed, bits) == start).then(|| self.arena.resize(earlier, signed, bits));
        }
        let (second, step) = self.arena.as_rec(next, within).filter(|rec| self.arena.is_invariant(rec.1, within))?;
        (self.arena.add(start, step) == second).then(|| self.arena.get_add_rec(start, step, within))
    }
}
