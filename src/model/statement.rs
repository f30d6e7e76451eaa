//! One store of a pure expression.

use std::rc::Rc;

use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId, Op};

/// Gives the subscripts and the width of an access.
type Subscripting<'a> = dyn FnMut(&Access) -> Option<(Vec<IndexExpr>, i64)> + 'a;

/// How a statement inside a vector loop treats the lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VectorLowering {
    /// All lanes at once: every load, then the store.
    #[default]
    Widen,
    /// One lane after another, in step with the neighboring serial statements.
    Scalarize,
    /// A reduction of all lanes into one element, which still needs private copies.
    Reduce,
    /// A running total that each lane sees, which still needs shifts across the lanes.
    Scan,
    /// Once for all the lanes and copies that it does not distinguish.
    Uniform,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// The pieces of a split statement share this number.
    pub number: usize,
    /// The induction variable values for which it runs.
    pub domain: Condition,
    /// Where this is false, nothing else of the statement is evaluated.
    pub predicate: Option<Expr>,
    pub target: Access,
    pub value: Expr,
    pub lowering: VectorLowering,
    /// The loads to serve from a contiguous copy, made once for each vector block.
    pub packed_loads: Vec<Access>,
    /// Whether it runs only near the ends of its loops.
    pub is_border: bool,
    /// Orders its instances as they were before any reordering. Empty for a statement that is newer than that.
    pub timestamp: Rc<[IndexExpr]>,
}

impl Statement {
    /// The number of statements that only move data for the generated code.
    pub const AUXILIARY: usize = usize::MAX;

    pub fn new(domain: Condition, target: Access, value: Expr) -> Statement {
        let number = Statement::AUXILIARY;
        Statement {
            number,
            domain,
            predicate: None,
            target,
            value,
            lowering: VectorLowering::Widen,
            packed_loads: Vec::new(),
            is_border: false,
            timestamp: Rc::default(),
        }
    }

    pub fn name(&self) -> String {
        if self.number == Statement::AUXILIARY { "copy".into() } else { format!("S{}", self.number) }
    }

    /// The expressions that it evaluates.
    pub fn get_operands(&self) -> Vec<Expr> {
        self.predicate.iter().chain([&self.value]).cloned().chain(self.target.get_operands()).collect()
    }

    pub fn collect_reads(&self) -> Vec<Access> {
        let mut reads: Vec<_> = self.get_operands().iter().flat_map(Expr::collect_loads).collect();
        reads.sort();
        reads.dedup();
        reads
    }

    /// The reads, then the target.
    pub fn collect_accesses(&self) -> Vec<Access> {
        let mut accesses = self.collect_reads();
        accesses.push(self.target.clone());
        accesses
    }

    /// Whether it runs in few of the iterations of its loops.
    pub fn runs_rarely(&self) -> bool {
        // An equation with a division is a stride.
        let divides = |index: &IndexExpr| {
            index.any_factor(&mut |factor| matches!(factor, Factor::Floor(..)) && !factor.is_invariant())
        };
        let pins_counter =
            |part: &Condition| matches!(part, Condition::Zero(index) if !index.is_invariant() && !divides(index));
        self.is_border || self.domain.get_conjuncts().iter().any(pins_counter)
    }

    pub fn sets_errno(&self) -> bool {
        matches!(self.value.as_apply(), Some((Op::Libm(_), _)))
    }

    pub fn restrict(&self, to: &Condition) -> Statement {
        Statement { domain: &self.domain & to, ..self.clone() }
    }

    pub fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> Statement {
        Statement {
            domain: self.domain.replace_factors(with),
            predicate: self.predicate.as_ref().map(|predicate| predicate.replace_factors(with)),
            target: self.target.replace_factors(with),
            value: self.value.replace_factors(with),
            timestamp: self.timestamp.iter().map(|time| time.replace_factors(with)).collect(),
            ..self.clone()
        }
    }

    pub fn substitute(&self, loop_id: LoopId, value: &IndexExpr) -> Statement {
        self.replace_factors(&mut loop_id.make_substitution(value))
    }

    /// Without those of `loop_ids` that an equality of the domain fixes, and the ones that are left.
    pub fn eliminate_degenerate_loops(mut self, loop_ids: &[LoopId]) -> (Statement, Vec<LoopId>) {
        let mut left = loop_ids.to_vec();
        for &loop_id in loop_ids.iter().rev() {
            if let Some(value) = self.domain.solve_for(loop_id) {
                self = self.substitute(loop_id, &value);
                left.retain(|other_id| *other_id != loop_id);
            }
        }
        (self, left)
    }

    pub fn rewrite(&self, with: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Statement {
        Statement {
            predicate: self.predicate.as_ref().map(|predicate| predicate.rewrite(with)),
            target: self.target.rewrite(with),
            value: self.value.rewrite(with),
            ..self.clone()
        }
    }

    pub fn map_accesses(&self, change: &mut dyn FnMut(Access) -> Access) -> Statement {
        let statement = self.rewrite(&mut |expr| Some(expr.map_loads(change)));
        Statement { target: change(statement.target.clone()), ..statement }
    }

    /// Sets the subscripts and width of each access, which `find` sees as it was.
    pub fn assign_subscripts(&self, find: &mut Subscripting) -> Statement {
        fn assign_to_access(access: &Access, find: &mut Subscripting) -> Access {
            let (subscripts, width) = find(access).unwrap_or_else(|| (access.subscripts.clone(), access.width));
            let known =
                subscripts.into_iter().map(|index| if index.depends_on_data() { IndexExpr::unknown() } else { index });
            let inner = access.rewrite(&mut |expr| Some(Expr::load(assign_to_access(expr.as_load()?, find))));
            Access { subscripts: known.collect(), width, ..inner }
        }
        let target = assign_to_access(&self.target, find);
        Statement { target, ..self.rewrite(&mut |expr| Some(Expr::load(assign_to_access(expr.as_load()?, find)))) }
    }

    pub fn replace_access(&self, from: &Access, to: &Access) -> Statement {
        self.map_accesses(&mut |access| if access == *from { to.clone() } else { access })
    }
}
