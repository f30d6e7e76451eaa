//! Pure expressions over memory, inputs and induction variables.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    Condition, Factor, FastMath, IndexExpr, InputId, IntPredicate, LoopId, Op, Ty, make_low_mask, sign_extend,
};
use crate::budget::{check_expression_size, consume_budget};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArrayId(pub u32);

/// One element of an array. The offset gives its address; the subscripts serve dependence analysis.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Access {
    pub array: ArrayId,
    pub ty: Ty,
    /// The pointer that takes the place of the array's base, for arrays of row pointers.
    pub row: Option<Expr>,
    /// In bytes.
    pub offset: IndexExpr,
    /// One that is not affine may take any value.
    pub subscripts: Vec<IndexExpr>,
    /// How many steps of the last subscript the element covers.
    pub width: i64,
}

impl Access {
    /// An element of a temporary, which has no address until storage is allocated.
    pub fn temporary(array: ArrayId, ty: Ty, subscripts: Vec<IndexExpr>) -> Access {
        Access { array, ty, row: None, offset: IndexExpr::default(), subscripts, width: 1 }
    }

    pub fn any_factor(&self, test: &mut dyn FnMut(&Factor) -> bool) -> bool {
        self.offset.any_factor(test)
            || self.subscripts.iter().any(|subscript| subscript.any_factor(test))
            || self.row.as_ref().is_some_and(|row| row.any_factor(test))
    }

    pub fn uses(&self, loop_id: LoopId) -> bool {
        self.any_factor(&mut |factor| *factor == Factor::Loop(loop_id))
    }

    pub fn is_exact(&self) -> bool {
        self.subscripts.iter().all(IndexExpr::is_affine)
    }

    /// The expressions that the address is computed from.
    pub fn get_operands(&self) -> Vec<Expr> {
        self.row.iter().cloned().chain(self.offset.collect_data_values()).collect()
    }

    fn map_indices(&self, row: Option<Expr>, change: &mut dyn FnMut(&IndexExpr) -> IndexExpr) -> Access {
        Access { row, offset: change(&self.offset), subscripts: self.subscripts.iter().map(change).collect(), ..*self }
    }

    pub fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> Access {
        let row = self.row.as_ref().map(|row| row.replace_factors(with));
        self.map_indices(row, &mut |index| index.replace_factors(with))
    }

    pub fn substitute(&self, loop_id: LoopId, value: &IndexExpr) -> Access {
        self.replace_factors(&mut loop_id.make_substitution(value))
    }

    /// The element this many elements further along its row.
    pub fn offset_by(&self, elements: i64) -> Access {
        let mut subscripts = self.subscripts.clone();
        subscripts.last_mut().into_iter().for_each(|last| *last = &*last + elements * self.width);
        Access { offset: &self.offset + elements * self.ty.bytes(), subscripts, ..self.clone() }
    }

    /// Applies [`Expr::rewrite`] to the expressions in the address.
    pub fn rewrite(&self, with: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Access {
        let row = self.row.as_ref().map(|row| row.rewrite(with));
        if !self.offset.depends_on_data() {
            return Access { row, ..self.clone() };
        }
        self.map_indices(row, &mut |index| {
            index.replace_factors(&mut |factor| {
                if let Factor::Value(e) = factor { Some(Factor::Value(e.rewrite(with)).into()) } else { None }
            })
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ExprKind {
    /// The bits of the value, zero-extended.
    Const(u64),
    Input(InputId),
    /// Truncated to the expression's type.
    Index(IndexExpr),
    Test(Condition),
    Load(Access),
    Apply(Op, FastMath, Vec<Expr>),
}

/// The hash leads, so that unequal expressions compare at once.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ExprNode {
    hash: u64,
    ty: Ty,
    size: usize,
    kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Expr(Rc<ExprNode>);

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Expr {
    pub fn new(ty: Ty, term: ExprKind) -> Expr {
        let inner = match &term {
            ExprKind::Apply(_, _, operands) => operands.iter().map(Expr::size).sum(),
            ExprKind::Load(access) => access.get_operands().iter().map(Expr::size).sum(),
            ExprKind::Index(index) if index.depends_on_data() => {
                index.collect_data_values().iter().map(Expr::size).sum()
            }
            _ => 0,
        };
        check_expression_size(inner);
        consume_budget(2);
        Expr(Rc::new(ExprNode { hash: FxBuildHasher.hash_one((ty, &term)), ty, size: inner + 1, kind: term }))
    }

    pub fn constant(ty: Ty, bits: u64) -> Expr {
        Expr::new(ty, ExprKind::Const(bits & make_low_mask(ty.bits())))
    }

    pub fn float(ty: Ty, value: f64) -> Expr {
        Expr::constant(ty, if ty == Ty::F32 { (value as f32).to_bits().into() } else { value.to_bits() })
    }

    pub fn index(ty: Ty, index: IndexExpr) -> Expr {
        index.as_constant().map_or_else(|| Expr::new(ty, ExprKind::Index(index)), |k| Expr::constant(ty, k as u64))
    }

    pub fn test(condition: Condition) -> Expr {
        Expr::new(Ty::BOOL, ExprKind::Test(condition))
    }

    pub fn load(access: Access) -> Expr {
        Expr::new(access.ty, ExprKind::Load(access))
    }

    pub fn apply(op: Op, ty: Ty, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::new(ty, ExprKind::Apply(op, FastMath::default(), operands.into()))
    }

    pub fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        Expr::apply(op, left.ty(), [left, right])
    }

    pub fn select(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::apply(Op::Select, then.ty(), [condition, then, otherwise])
    }

    pub fn negate(self) -> Expr {
        match self.as_apply() {
            Some((Op::Xor, [inner, one])) if one.as_constant() == Some(1) => inner.clone(),
            _ => Expr::binary(Op::Xor, self, Expr::constant(Ty::BOOL, 1)),
        }
    }

    /// `self` where `earlier` holds, and false elsewhere.
    pub fn guard_by(self, earlier: Option<Expr>) -> Expr {
        earlier.map_or_else(|| self.clone(), |earlier| Expr::binary(Op::AndThen, earlier, self.clone()))
    }

    /// Without the operands that are evaluated only under a predicate.
    pub fn strip_guarded_operands(&self) -> Expr {
        self.rewrite(&mut |expr| {
            expr.as_apply().filter(|parts| parts.0 == Op::AndThen).map(|parts| parts.1[0].strip_guarded_operands())
        })
    }

    /// Whether the two have different bits.
    pub fn differs_from(self, other: Expr) -> Expr {
        let bits = Ty::Int(self.ty().bits());
        // The source may never branch on these values, so they may be uninitialized.
        let operands = [self, other].map(|operand| Expr::apply(Op::Freeze, bits, [operand.cast(Op::BitCast, bits)]));
        Expr::apply(Op::ICmp(IntPredicate::Ne), Ty::BOOL, operands)
    }

    /// The same floating-point value, which LLVM cannot fold or fuse into its user.
    pub fn add_fence(self) -> Expr {
        Expr::apply(Op::FENCE, self.ty(), [self])
    }

    pub fn cast(self, op: Op, ty: Ty) -> Expr {
        if self.ty() == ty { self } else { Expr::apply(op, ty, [self]) }
    }

    pub fn ty(&self) -> Ty {
        self.0.ty
    }

    pub fn kind(&self) -> &ExprKind {
        &self.0.kind
    }

    /// The number of nodes, counting a shared one at each use.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn as_constant(&self) -> Option<u64> {
        if let ExprKind::Const(bits) = self.kind() { Some(*bits) } else { None }
    }

    pub fn as_input(&self) -> Option<InputId> {
        if let ExprKind::Input(input) = self.kind() { Some(*input) } else { None }
    }

    pub fn as_load(&self) -> Option<&Access> {
        if let ExprKind::Load(access) = self.kind() { Some(access) } else { None }
    }

    pub fn as_apply(&self) -> Option<(Op, &[Expr])> {
        if let ExprKind::Apply(op, _, operands) = self.kind() { Some((*op, operands)) } else { None }
    }

    /// The operands of a chain of `op` that may be regrouped.
    pub fn flatten_chain(&self, op: Op) -> Vec<Expr> {
        match self.as_apply() {
            Some((other_op, operands))
                if other_op == op && (!self.ty().is_float() || self.fast_math().allows_reassociation()) =>
            {
                operands.iter().flat_map(|operand| operand.flatten_chain(op)).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// Whether evaluating it early could trap on a zero divisor.
    pub fn has_division(&self) -> bool {
        self.any_subexpression(&mut |inner| inner.as_apply().is_some_and(|parts| parts.0.is_integer_division()))
    }

    /// A bound on the value, read as unsigned, that its operations show.
    pub fn compute_upper_bound(&self) -> Option<u64> {
        let current = self.as_apply().and_then(|(op, operands)| {
            let bounds = || operands.iter().map(Expr::compute_upper_bound);
            match op {
                Op::ZExt | Op::Freeze => operands[0].compute_upper_bound(),
                Op::SExt => operands[0]
                    .compute_upper_bound()
                    .filter(|maximum| *maximum <= make_low_mask(operands[0].ty().bits()) >> 1),
                Op::And | Op::UMin => bounds().flatten().min(),
                Op::URem => operands[1].as_constant()?.checked_sub(1),
                Op::UDiv => operands[0].compute_upper_bound()?.checked_div(operands[1].as_constant()?),
                Op::LShr => operands[0].compute_upper_bound()?.checked_shr(operands[1].as_constant()? as u32),
                _ => None,
            }
        });
        self.as_constant().or(current).or((!self.ty().is_float()).then(|| make_low_mask(self.ty().bits())))
    }

    pub fn fast_math(&self) -> FastMath {
        if let ExprKind::Apply(_, flags, _) = self.kind() { *flags } else { FastMath::default() }
    }

    pub fn get_operands(&self) -> Vec<Expr> {
        match self.kind() {
            ExprKind::Apply(_, _, operands) => operands.clone(),
            ExprKind::Load(access) => access.get_operands(),
            _ => Vec::new(),
        }
    }

    /// Whether this expression or one inside it, addresses included, satisfies `test`.
    pub fn any_subexpression(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        consume_budget(1);
        test(self) || (self.size() > 1 && self.get_operands().iter().any(|operand| operand.any_subexpression(test)))
    }

    pub fn collect_loads(&self) -> Vec<Access> {
        let mut loads = Vec::new();
        self.any_subexpression(&mut |expr| {
            loads.extend(expr.as_load().filter(|access| !loads.contains(*access)).cloned());
            false
        });
        loads
    }

    pub fn reads_array(&self, array: ArrayId) -> bool {
        self.any_subexpression(&mut |expr| expr.as_load().is_some_and(|access| access.array == array))
    }

    pub fn any_factor(&self, test: &mut dyn FnMut(&Factor) -> bool) -> bool {
        match self.kind() {
            ExprKind::Const(_) | ExprKind::Input(_) => false,
            ExprKind::Index(index) => index.any_factor(test),
            ExprKind::Test(condition) => condition.any_factor(test),
            ExprKind::Load(access) => access.any_factor(test),
            ExprKind::Apply(_, _, operands) => operands.iter().any(|operand| operand.any_factor(test)),
        }
    }

    pub fn uses(&self, loop_id: LoopId) -> bool {
        self.any_factor(&mut |factor| *factor == Factor::Loop(loop_id))
    }

    fn map_operands(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        match self.kind() {
            ExprKind::Apply(op, flags, operands) => {
                Expr::new(self.ty(), ExprKind::Apply(*op, *flags, operands.iter().map(change).collect()))
            }
            _ => self.clone(),
        }
    }

    pub fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> Expr {
        match self.kind() {
            ExprKind::Index(index) => Expr::index(self.ty(), index.replace_factors(with)),
            ExprKind::Test(condition) => Expr::test(condition.replace_factors(with)),
            ExprKind::Load(access) => Expr::load(access.replace_factors(with)),
            _ => self.map_operands(&mut |operand| operand.replace_factors(with)),
        }
    }

    pub fn substitute(&self, loop_id: LoopId, value: &IndexExpr) -> Expr {
        self.replace_factors(&mut loop_id.make_substitution(value))
    }

    /// Rebuilds the expression, outermost first, replacing the parts for which `with` answers.
    pub fn rewrite(&self, with: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        with(self).unwrap_or_else(|| match self.kind() {
            ExprKind::Load(access) if self.size() > 1 => Expr::load(access.rewrite(with)),
            _ => self.map_operands(&mut |operand| operand.rewrite(with)),
        })
    }

    /// Replaces accesses, inner ones first.
    pub fn map_loads(&self, change: &mut dyn FnMut(Access) -> Access) -> Expr {
        self.rewrite(&mut |expr| {
            let inner = expr.as_load()?.rewrite(&mut |operand| Some(operand.map_loads(change)));
            Some(Expr::load(change(inner)))
        })
    }
}

impl fmt::Display for ArrayId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "A{}", self.0)
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.array)?;
        self.subscripts.iter().try_for_each(|subscript| write!(f, "[{subscript}]"))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind() {
            ExprKind::Const(bits) => match self.ty() {
                Ty::Int(1) => write!(f, "{}", *bits != 0),
                Ty::Int(width) => write!(f, "{}", sign_extend(*bits, width)),
                Ty::F32 => write!(f, "{:?}", f32::from_bits(*bits as u32)),
                Ty::F64 => write!(f, "{:?}", f64::from_bits(*bits)),
            },
            ExprKind::Input(input) => write!(f, "in{}", input.0),
            ExprKind::Index(index) => write!(f, "({index})"),
            ExprKind::Test(condition) => write!(f, "({condition})"),
            ExprKind::Load(access) => write!(f, "{access}"),
            ExprKind::Apply(op, _, operands) => {
                let name = match op {
                    Op::Add | Op::FAdd => return write!(f, "({})", operands.iter().format(" + ")),
                    Op::Sub | Op::FSub => return write!(f, "({})", operands.iter().format(" - ")),
                    Op::Mul | Op::FMul => return write!(f, "({})", operands.iter().format(" * ")),
                    Op::FDiv => return write!(f, "({})", operands.iter().format(" / ")),
                    Op::Packed(op) => {
                        format!("{op:?}").to_lowercase().chars().take_while(char::is_ascii_alphabetic).collect()
                    }
                    Op::Intrinsic(name) | Op::Libm(name) => name.to_string(),
                    _ => format!("{op:?}").to_lowercase().chars().take_while(char::is_ascii_alphabetic).collect(),
                };
                write!(f, "{name}({})", operands.iter().format(", "))
            }
        }
    }
}
