//! Uniqued, canonical expressions in wrapping arithmetic.
//!
//! Products are multiplied out, and whatever a loop leaves unchanged folds into its recurrence. An
//! expression names only the loops around the place where it is used.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::algebra::{Op, make_low_mask, sign_extend};
use crate::llvm::NaturalLoopId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scev(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MinMaxKind {
    pub signed: bool,
    pub is_max: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ScevKind {
    /// The bits, zero-extended.
    Const(u64),
    /// A value by its number, with the innermost loop in which it changes.
    Unknown(usize, Option<NaturalLoopId>),
    Add(Vec<Scev>),
    Mul(Vec<Scev>),
    UDiv(Scev, Scev),
    Trunc(Scev),
    Extend {
        signed: bool,
        operand: Scev,
    },
    MinMax(MinMaxKind, Vec<Scev>),
    /// `step` may itself be a recurrence of the same loop.
    AddRec {
        start: Scev,
        step: Scev,
        loop_id: NaturalLoopId,
    },
}

impl ScevKind {
    /// The operation that joins the operands; for a recurrence, its start and the sum of its steps.
    pub fn op(&self) -> Op {
        match self {
            ScevKind::Const(_) | ScevKind::Unknown(..) | ScevKind::Add(_) | ScevKind::AddRec { .. } => Op::Add,
            ScevKind::Mul(_) => Op::Mul,
            ScevKind::UDiv(..) => Op::UDiv,
            ScevKind::Trunc(_) => Op::Trunc,
            ScevKind::Extend { signed, .. } => [Op::ZExt, Op::SExt][usize::from(*signed)],
            ScevKind::MinMax(kind, _) => {
                [[Op::UMin, Op::UMax], [Op::SMin, Op::SMax]][usize::from(kind.signed)][usize::from(kind.is_max)]
            }
        }
    }

    pub fn operands(&self) -> Vec<Scev> {
        match self {
            ScevKind::Const(_) | ScevKind::Unknown(..) => Vec::new(),
            ScevKind::Add(parts) | ScevKind::Mul(parts) | ScevKind::MinMax(_, parts) => parts.clone(),
            ScevKind::UDiv(a, b) | ScevKind::AddRec { start: a, step: b, .. } => vec![*a, *b],
            ScevKind::Trunc(scev) | ScevKind::Extend { operand: scev, .. } => vec![*scev],
        }
    }
}

pub struct ScevArena {
    /// Each form and width, with the number of nodes in it.
    nodes: IndexMap<(ScevKind, u32), usize, FxBuildHasher>,
    /// The parent of each loop. A loop comes after those around it.
    parents: Vec<Option<NaturalLoopId>>,
}

impl ScevArena {
    pub fn new(parents: Vec<Option<NaturalLoopId>>) -> ScevArena {
        ScevArena { nodes: IndexMap::default(), parents }
    }

    fn intern(&mut self, kind: ScevKind, bits: u32) -> Scev {
        let size = kind.operands().iter().fold(1usize, |size, scev| size.saturating_add(self.get_size(*scev)));
        Scev(self.nodes.insert_full((kind, bits), size).0 as u32)
    }

    fn get_key(&self, scev: Scev) -> &(ScevKind, u32) {
        self.nodes.get_index(scev.0 as usize).expect("the expression is from this algebra").0
    }

    pub fn get_kind(&self, scev: Scev) -> &ScevKind {
        &self.get_key(scev).0
    }

    pub fn get_bit_width(&self, scev: Scev) -> u32 {
        self.get_key(scev).1
    }

    pub fn get_size(&self, scev: Scev) -> usize {
        self.nodes[scev.0 as usize]
    }

    pub fn get_constant(&mut self, value: i64, bits: u32) -> Scev {
        self.intern(ScevKind::Const(value as u64 & make_low_mask(bits)), bits)
    }

    pub fn get_unknown(&mut self, number: usize, changes_in: Option<NaturalLoopId>, bits: u32) -> Scev {
        self.intern(ScevKind::Unknown(number, changes_in), bits)
    }

    pub fn as_signed(&self, scev: Scev) -> Option<i64> {
        self.as_unsigned(scev).map(|value| sign_extend(value, self.get_bit_width(scev)))
    }

    pub fn as_unsigned(&self, scev: Scev) -> Option<u64> {
        if let ScevKind::Const(value) = self.get_kind(scev) { Some(*value) } else { None }
    }

    pub fn any_subexpression(&self, scev: Scev, test: &mut dyn FnMut(Scev) -> bool) -> bool {
        test(scev) || self.get_kind(scev).operands().into_iter().any(|scev| self.any_subexpression(scev, test))
    }

    pub fn is_invariant(&self, scev: Scev, within: NaturalLoopId) -> bool {
        !self.any_subexpression(scev, &mut |scev| match self.get_kind(scev) {
            ScevKind::Unknown(_, Some(loop_id)) | ScevKind::AddRec { loop_id, .. } => {
                std::iter::successors(Some(*loop_id), |inner| self.parents[inner.0]).any(|outer| outer == within)
            }
            _ => false,
        })
    }

    pub fn get_add_rec(&mut self, start: Scev, step: Scev, loop_id: NaturalLoopId) -> Scev {
        if self.as_signed(step) == Some(0) {
            start
        } else {
            self.intern(ScevKind::AddRec { start, step, loop_id }, self.get_bit_width(start))
        }
    }

    /// The first value and the step of `scev` in a loop, if it has them.
    pub fn as_rec(&mut self, scev: Scev, within: NaturalLoopId) -> Option<(Scev, Scev)> {
        match *self.get_kind(scev) {
            ScevKind::AddRec { start, step, loop_id } if loop_id == within => Some((start, step)),
            _ => self.is_invariant(scev, within).then(|| (scev, self.get_constant(0, self.get_bit_width(scev)))),
        }
    }

    fn find_innermost_add_rec(&self, parts: &[Scev]) -> Option<NaturalLoopId> {
        parts
            .iter()
            .filter_map(
                |part| if let ScevKind::AddRec { loop_id, .. } = self.get_kind(*part) { Some(*loop_id) } else { None },
            )
            .max()
    }

    fn get_terms(&self, scev: Scev) -> Vec<Scev> {
        if let ScevKind::Add(terms) = self.get_kind(scev) { terms.clone() } else { vec![scev] }
    }

    pub fn get_constant_term(&self, scev: Scev) -> i64 {
        self.as_signed(self.get_terms(scev)[0]).unwrap_or(0)
    }

    /// A term as its coefficient and its other factors.
    fn split_coefficient(&self, term: Scev) -> (i64, Vec<Scev>) {
        let all = if let ScevKind::Mul(factors) = self.get_kind(term) { factors.clone() } else { vec![term] };
        self.as_signed(all[0]).map_or((1, all.clone()), |coefficient| (coefficient, all[1..].to_vec()))
    }

    fn build_term(&mut self, coefficient: i64, factors: Vec<Scev>, bits: u32) -> Scev {
        let scale = self.get_constant(coefficient, bits);
        match (self.as_unsigned(scale), factors.as_slice()) {
            (Some(0), _) | (_, []) => scale,
            (Some(1), [only]) => *only,
            (Some(1), _) => self.intern(ScevKind::Mul(factors), bits),
            _ => self.intern(ScevKind::Mul([vec![scale], factors].concat()), bits),
        }
    }

    pub fn add_all(&mut self, parts: Vec<Scev>) -> Scev {
        let bits = self.get_bit_width(parts[0]);
        let mut terms: Vec<_> = parts.into_iter().flat_map(|part| self.get_terms(part)).collect();
        if let Some(loop_id) = self.find_innermost_add_rec(&terms) {
            let (recs, varying): (Vec<_>, Vec<_>) =
                terms.into_iter().map(|term| self.as_rec(term, loop_id).ok_or(term)).partition_result();
            let (starts, steps) = recs.into_iter().unzip();
            let (start, step) = (self.add_all(starts), self.add_all(steps));
            let rec = self.get_add_rec(start, step, loop_id);
            terms = [varying, vec![rec]].concat();
            if rec == start {
                return self.add_all(terms);
            }
        }
        let like = terms
            .into_iter()
            .map(|term| self.split_coefficient(term))
            .map(|(k, factors)| (factors, k))
            .sorted()
            .collect_vec();
        let like =
            like.into_iter().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.wrapping_add(b.1))) } else { Err((a, b)) });
        let mut terms = like.map(|(factors, k)| self.build_term(k, factors, bits)).collect_vec();
        terms.retain(|term| self.as_signed(*term) != Some(0));
        match terms.len() {
            0 => self.get_constant(0, bits),
            1 => terms[0],
            _ => self.intern(ScevKind::Add(terms), bits),
        }
    }

    pub fn add(&mut self, a: Scev, b: Scev) -> Scev {
        self.add_all(vec![a, b])
    }

    pub fn add_constant(&mut self, scev: Scev, by: i64) -> Scev {
        let by = self.get_constant(by, self.get_bit_width(scev));
        self.add(scev, by)
    }

    pub fn mul_constant(&mut self, scev: Scev, by: i64) -> Scev {
        let by = self.get_constant(by, self.get_bit_width(scev));
        self.mul(scev, by)
    }

    pub fn sub(&mut self, a: Scev, b: Scev) -> Scev {
        let negated = self.mul_constant(b, -1);
        self.add(a, negated)
    }

    pub fn mul(&mut self, a: Scev, b: Scev) -> Scev {
        let pairs = self.get_terms(a).into_iter().cartesian_product(self.get_terms(b));
        let products = pairs.map(|(a, b)| self.mul_terms(a, b)).collect_vec();
        if let [only] = products[..] { only } else { self.add_all(products) }
    }

    fn mul_terms(&mut self, a: Scev, b: Scev) -> Scev {
        let ((j, left), (k, right)) = (self.split_coefficient(a), self.split_coefficient(b));
        if j != 0
            && k != 0
            && let Some(loop_id) = self.find_innermost_add_rec(&[a, b])
            && let (Some((a_start, a_step)), Some((b_start, b_step))) =
                (self.as_rec(a, loop_id), self.as_rec(b, loop_id))
        {
            let steps = vec![self.mul(a, b_step), self.mul(b, a_step), self.mul(a_step, b_step)];
            let (start, step) = (self.mul(a_start, b_start), self.add_all(steps));
            return self.get_add_rec(start, step, loop_id);
        }
        self.build_term(j.wrapping_mul(k), left.into_iter().chain(right).sorted().collect(), self.get_bit_width(a))
    }

    pub fn udiv(&mut self, a: Scev, b: Scev) -> Scev {
        match (self.as_unsigned(a), self.as_unsigned(b)) {
            (_, Some(1)) | (Some(0), _) => a,
            (Some(x), Some(y)) if y != 0 => self.get_constant((x / y) as i64, self.get_bit_width(a)),
            _ => self.intern(ScevKind::UDiv(a, b), self.get_bit_width(a)),
        }
    }

    pub fn udiv_constant(&mut self, scev: Scev, by: u64) -> Scev {
        let by = self.get_constant(by as i64, self.get_bit_width(scev));
        self.udiv(scev, by)
    }

    /// Truncates or extends.
    pub fn resize(&mut self, scev: Scev, signed: bool, bits: u32) -> Scev {
        let (index, kind) = (self.get_bit_width(scev), self.get_kind(scev).clone());
        match kind {
            _ if index == bits => scev,
            ScevKind::Const(value) => {
                self.get_constant(if signed { sign_extend(value, index) } else { value as i64 }, bits)
            }
            ScevKind::Extend { signed: inner, operand } if bits < index || signed || !inner => {
                self.resize(operand, inner, bits)
            }
            _ if bits > index => self.intern(ScevKind::Extend { signed, operand: scev }, bits),
            ScevKind::Trunc(operand) => self.resize(operand, signed, bits),
            ScevKind::Add(_) | ScevKind::Mul(_) | ScevKind::AddRec { .. } => {
                let operands = kind.operands().into_iter().map(|operand| self.resize(operand, signed, bits)).collect();
                self.rebuild(&kind, operands, bits)
            }
            _ => self.intern(ScevKind::Trunc(scev), bits),
        }
    }

    pub fn get_min_max(&mut self, kind: MinMaxKind, parts: Vec<Scev>) -> Scev {
        let bits = self.get_bit_width(parts[0]);
        let flat = parts.into_iter().flat_map(|part| match self.get_kind(part) {
            ScevKind::MinMax(current, inner) if *current == kind => inner.clone(),
            _ => vec![part],
        });
        let (constants, others): (Vec<_>, Vec<_>) =
            flat.sorted().dedup().partition(|part| self.as_signed(*part).is_some());
        // Ranks run from zero, for the value that never wins, to all ones.
        let flip = (u64::from(kind.signed) << (bits - 1)) ^ if kind.is_max { 0 } else { make_low_mask(bits) };
        let rank = |constant: &Scev| self.as_unsigned(*constant).unwrap_or(0) ^ flip;
        let parts = match constants.into_iter().max_by_key(rank) {
            Some(best) if rank(&best) == make_low_mask(bits) || others.is_empty() => vec![best],
            Some(best) if rank(&best) != 0 => [vec![best], others].concat(),
            _ => others,
        };
        if let [only] = parts[..] { only } else { self.intern(ScevKind::MinMax(kind, parts), bits) }
    }

    /// The same operation as `kind` on other operands.
    fn rebuild(&mut self, kind: &ScevKind, operands: Vec<Scev>, bits: u32) -> Scev {
        match *kind {
            ScevKind::Const(_) | ScevKind::Unknown(..) => self.intern(kind.clone(), bits),
            ScevKind::Add(_) => self.add_all(operands),
            ScevKind::Mul(_) => operands.into_iter().reduce(|a, b| self.mul(a, b)).expect("a product has factors"),
            ScevKind::UDiv(..) => self.udiv(operands[0], operands[1]),
            ScevKind::Trunc(_) => self.resize(operands[0], false, bits),
            ScevKind::Extend { signed, .. } => self.resize(operands[0], signed, bits),
            ScevKind::MinMax(kind, _) => self.get_min_max(kind, operands),
            ScevKind::AddRec { loop_id, .. } => self.get_add_rec(operands[0], operands[1], loop_id),
        }
    }

    /// The value in iteration `count` of a loop, where there is a closed form.
    pub fn evaluate_at_iteration(&mut self, scev: Scev, within: NaturalLoopId, count: Scev) -> Option<Scev> {
        let (kind, bits) = (self.get_kind(scev).clone(), self.get_bit_width(scev));
        match kind {
            _ if self.is_invariant(scev, within) => Some(scev),
            ScevKind::Unknown(..) => None,
            ScevKind::AddRec { start, step, loop_id } if loop_id == within => {
                let (linear, quadratic) = self.as_rec(step, within).filter(|rec| self.is_invariant(rec.1, within))?;
                let (steps, pairs) = (self.resize(count, false, bits), self.choose_two(count, bits));
                let terms = vec![start, self.mul(linear, steps), self.mul(quadratic, pairs)];
                Some(self.add_all(terms))
            }
            _ => {
                let operands = kind
                    .operands()
                    .into_iter()
                    .map(|scev| self.evaluate_at_iteration(scev, within, count))
                    .collect::<Option<_>>()?;
                Some(self.rebuild(&kind, operands, bits))
            }
        }
    }

    /// `n(n-1)/2`, as `(n/2)·(n - 1 + n mod 2)`, which needs no wider type.
    fn choose_two(&mut self, count: Scev, bits: u32) -> Scev {
        let count = self.resize(count, false, bits.max(self.get_bit_width(count)).max(2));
        let half = self.udiv_constant(count, 2);
        let rounded_up = self.sub(count, half);
        let doubled = self.mul_constant(rounded_up, 2);
        let odd = self.add_constant(doubled, -1);
        let product = self.mul(half, odd);
        self.resize(product, false, bits)
    }
}
