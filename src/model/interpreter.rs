//! Runs a model of integer and `float` operations directly, so that tests can compare it before and after a rewrite.

use std::collections::{BTreeMap, HashMap};

use super::{Check, Node, Scop, Storage};
use crate::algebra::{
    Access, ArrayId, Condition, Expr, ExprKind, Factor, IndexExpr, IntPredicate, LoopId, Op, Packed, make_low_mask,
    sign_extend,
};

/// The observable result of a run.
pub struct Trace {
    /// The bytes of the program's memory that have changed.
    pub memory: BTreeMap<(ArrayId, i64), u8>,
    pub store_count: usize,
}

struct Interpreter<'a> {
    scop: &'a Scop,
    params: Vec<i64>,
    induction_variables: HashMap<LoopId, i64>,
    /// All arrays in scratch space share one address space, whose key is `None`.
    bytes: HashMap<(Option<ArrayId>, i64), u8>,
    temporaries: HashMap<(ArrayId, Vec<i64>), u64>,
    store_count: usize,
}

/// The bound of a loop that no constraint on the outer loops bounds.
const MAX_INDEX: i64 = 200;

fn get_initial_byte(array: ArrayId, offset: i64) -> u8 {
    fastrand::Rng::with_seed((offset as u64).wrapping_mul(64) + u64::from(array.0)).u8(..)
}

fn evaluate_packed(op: Packed, operands: &[u64]) -> u64 {
    let get_field = |operand: usize, bits: u32, index: u32| operands[operand] >> (bits * index) & make_low_mask(bits);
    let get_signed = |operand: usize, bits: u32, index: u32| sign_extend(get_field(operand, bits, index), bits) as u64;
    let join_halves = |get_half: &dyn Fn(u32) -> u64| get_half(0) & 0xffff | get_half(1) << 16;
    let sum_fields = |count: u32, get_term: &dyn Fn(u32) -> u64| (0..count).map(get_term).fold(0, u64::wrapping_add);
    match op {
        Packed::Widen { signed: true } => join_halves(&|index| get_signed(0, 8, index)),
        Packed::Widen { signed: false } => join_halves(&|index| get_field(0, 8, index)),
        Packed::Add => join_halves(&|index| get_field(0, 16, index) + get_field(1, 16, index)),
        Packed::Subtract => join_halves(&|index| get_field(0, 16, index).wrapping_sub(get_field(1, 16, index))),
        Packed::DotHalves => sum_fields(2, &|index| get_signed(0, 16, index).wrapping_mul(get_signed(1, 16, index))),
        Packed::DotBytes => sum_fields(4, &|index| get_field(0, 8, index).wrapping_mul(get_signed(1, 8, index))),
        Packed::Differences => sum_fields(8, &|index| get_field(0, 8, index).abs_diff(get_field(1, 8, index))),
    }
}

/// `bits` is the width of the first operand.
fn evaluate_operation(op: Op, bits: u32, operands: &[u64]) -> u64 {
    let (a, b) = (operands[0], operands.get(1).copied().unwrap_or(0));
    let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
    let compare = |signed: bool| if signed { signed_a.cmp(&signed_b) } else { a.cmp(&b) };
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::FAdd => (f32::from_bits(a as u32) + f32::from_bits(b as u32)).to_bits().into(),
        Op::FMul => (f32::from_bits(a as u32) * f32::from_bits(b as u32)).to_bits().into(),
        Op::UDiv => a / b,
        Op::Shl => a << b,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::UMin => a.min(b),
        Op::SMax => signed_a.max(signed_b) as u64,
        Op::Abs => signed_a.unsigned_abs(),
        Op::ZExt | Op::Trunc | Op::Freeze | Op::BitCast => a,
        Op::SExt => signed_a as u64,
        Op::Select => operands[if a == 1 { 1 } else { 2 }],
        Op::ICmp(IntPredicate::Ne) => (a != b).into(),
        Op::ICmp(IntPredicate::Less { signed, or_equal: false }) => compare(signed).is_lt().into(),
        Op::ICmp(IntPredicate::Greater { signed, or_equal: false }) => compare(signed).is_gt().into(),
        Op::Intrinsic("ctlz") => a.leading_zeros().into(),
        Op::Intrinsic("bswap") => a.swap_bytes() >> (64 - bits),
        Op::Intrinsic("fshl") => a << operands[2] | b >> (u64::from(bits) - operands[2]),
        Op::Packed(op) => evaluate_packed(op, operands),
        _ => panic!("the interpreter has no rule for {op:?}"),
    }
}

impl Interpreter<'_> {
    /// `None` while an induction variable has no value yet.
    fn evaluate_index(&self, index: &IndexExpr) -> Option<i64> {
        let evaluate_atom = |factor: &Factor| match factor {
            Factor::Loop(loop_id) => self.induction_variables.get(loop_id).copied(),
            Factor::Param(param) => Some(self.params[param.0 as usize]),
            Factor::Floor(inner, divisor) => Some(self.evaluate_index(inner)?.div_euclid(*divisor)),
            Factor::Power(exponent) => Some(1 << self.evaluate_index(exponent)?.clamp(0, 20)),
            Factor::Value(expr) => Some(self.evaluate_expr(expr) as i64),
            _ => factor
                .as_piecewise()
                .and_then(|(test, a, b)| self.evaluate_index(if self.evaluate_condition(&test)? { a } else { b })),
        };
        index
            .terms()
            .iter()
            .map(|(factors, k)| Some(k * factors.iter().map(evaluate_atom).product::<Option<i64>>()?))
            .sum()
    }

    fn evaluate_condition(&self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::NonNegative(index) => Some(self.evaluate_index(index)? >= 0),
            Condition::Zero(index) => Some(self.evaluate_index(index)? == 0),
            Condition::All(parts) => {
                parts.iter().try_fold(true, |all, part| Some(all & self.evaluate_condition(part)?))
            }
            Condition::Any(parts) => {
                parts.iter().try_fold(false, |any, part| Some(any | self.evaluate_condition(part)?))
            }
        }
    }

    fn locate_temporary(&self, access: &Access) -> (ArrayId, Vec<i64>) {
        (access.array, access.subscripts.iter().map(|subscript| self.evaluate_index(subscript).unwrap()).collect())
    }

    /// The address of each byte of `access`, lowest first.
    fn list_addresses(&self, access: &Access) -> Vec<(Option<ArrayId>, i64)> {
        let is_scratch = matches!(self.scop.get_array(access.array).storage, Storage::Scratch);
        let start = self.evaluate_index(&access.offset).unwrap();
        let end = start + access.ty.bytes();
        let is_in_bounds = || start >= 0 && end <= self.evaluate_index(&self.scop.scratch_bytes).unwrap();
        assert!(!is_scratch || is_in_bounds(), "{access} lies outside the scratch space");
        (start..end).map(|offset| ((!is_scratch).then_some(access.array), offset)).collect()
    }

    fn load(&self, access: &Access) -> Option<u64> {
        if self.scop.is_temporary(access.array) {
            return self.temporaries.get(&self.locate_temporary(access)).copied();
        }
        self.list_addresses(access).into_iter().rev().try_fold(0, |value, address| {
            let byte = self.bytes.get(&address).copied().or_else(|| Some(get_initial_byte(address.0?, address.1)))?;
            Some(value << 8 | u64::from(byte))
        })
    }

    fn store(&mut self, access: &Access, value: u64) {
        self.store_count += 1;
        if self.scop.is_temporary(access.array) {
            self.temporaries.insert(self.locate_temporary(access), value);
        } else {
            self.bytes.extend(self.list_addresses(access).into_iter().zip(value.to_le_bytes()));
        }
    }

    fn evaluate_expr(&self, expr: &Expr) -> u64 {
        let value = match expr.kind() {
            ExprKind::Const(bits) => *bits,
            ExprKind::Index(index) => self.evaluate_index(index).unwrap() as u64,
            ExprKind::Test(condition) => self.evaluate_condition(condition).unwrap().into(),
            ExprKind::Load(access) => {
                self.load(access).unwrap_or_else(|| panic!("{access} is read before it is written"))
            }
            ExprKind::Apply(op, _, operands) => {
                let values: Vec<_> = operands.iter().map(|operand| self.evaluate_expr(operand)).collect();
                evaluate_operation(*op, operands[0].ty().bits(), &values)
            }
            ExprKind::Input(_) => panic!("the interpreter has no host function"),
        };
        value & make_low_mask(expr.ty().bits())
    }

    /// A range that holds every value of `loop_id` in `domain`, given the outer induction variables.
    fn compute_range(&self, loop_id: LoopId, domain: &Condition) -> (i64, i64) {
        let (mut first, mut last) = (None, None);
        for constraint in domain.get_inequalities() {
            match (
                constraint.get_constant_stride(loop_id),
                self.evaluate_index(&constraint.substitute(loop_id, &0.into())),
            ) {
                (Some(stride @ 1..), Some(rest)) => first = first.max(Some(-rest.div_euclid(stride))),
                (Some(stride @ ..=-1), Some(rest)) => {
                    last = Some(rest.div_euclid(-stride).min(last.unwrap_or(i64::MAX)))
                }
                _ => {}
            }
        }
        (first.unwrap_or(-MAX_INDEX), last.unwrap_or(MAX_INDEX))
    }

    fn run_nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Statement(statement) => {
                    if self.evaluate_condition(&statement.domain).unwrap()
                        && statement.predicate.as_ref().is_none_or(|predicate| self.evaluate_expr(predicate) == 1)
                    {
                        self.store(&statement.target, self.evaluate_expr(&statement.value));
                    }
                }
                Node::Loop(header, body) => {
                    let may_hold = |part: &Condition| self.evaluate_condition(part) != Some(false);
                    let statements = Node::collect_statements(body);
                    let domains = statements.iter().map(|statement| &statement.domain);
                    let ranges = domains.filter(|domain| domain.get_conjuncts().iter().all(may_hold));
                    let ranges = ranges.map(|domain| self.compute_range(header.id, domain));
                    let (first, last) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1, 0));
                    for value in first..=last {
                        self.induction_variables.insert(header.id, value);
                        self.run_nodes(body);
                    }
                    self.induction_variables.remove(&header.id);
                }
            }
        }
    }
}

/// Runs `scop` on pseudo-random memory, with `sizes` for its first parameters. Returns `None` if its guard fails.
pub fn interpret(scop: &Scop, sizes: &[i64]) -> Option<Trace> {
    let mut interpreter = Interpreter {
        scop,
        params: sizes.to_vec(),
        induction_variables: HashMap::new(),
        bytes: HashMap::new(),
        temporaries: HashMap::new(),
        store_count: 0,
    };
    for check in &scop.guard {
        match check {
            Check::Define(_, value) => {
                interpreter.params.push(sign_extend(interpreter.evaluate_expr(value), value.ty().bits()))
            }
            Check::Assumption(condition) if interpreter.evaluate_condition(condition) == Some(false) => return None,
            _ => {}
        }
    }
    interpreter.run_nodes(&scop.body);
    let changed_bytes = interpreter.bytes.into_iter().filter_map(|((array, offset), byte)| {
        (byte != get_initial_byte(array?, offset)).then_some(((array?, offset), byte))
    });
    Some(Trace { memory: changed_bytes.collect(), store_count: interpreter.store_count })
}
