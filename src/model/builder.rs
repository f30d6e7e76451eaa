//! Builds small models for tests.

use super::{FlatStatement, Scop, Statement, Storage};
use crate::algebra::{Access, ArrayId, Condition, Expr, Factor, IndexExpr, LoopId, Ty};

pub const WORD: Ty = Ty::Int(32);

/// A model with two size parameters, and three arrays that do not overlap.
pub struct ScopBuilder {
    pub scop: Scop,
    pub sizes: [IndexExpr; 2],
    pub arrays: [ArrayId; 3],
    lines: Vec<FlatStatement>,
}

pub fn create_access(array: ArrayId, ty: Ty, subscripts: &[IndexExpr]) -> Access {
    const ROW_LENGTH: i64 = 4096;
    let offset =
        subscripts.iter().fold(IndexExpr::default(), |offset, subscript| offset * ROW_LENGTH + subscript) * ty.bytes();
    Access { offset, ..Access::temporary(array, ty, subscripts.to_vec()) }
}

pub fn create_load(array: ArrayId, ty: Ty, subscripts: &[IndexExpr]) -> Expr {
    Expr::load(create_access(array, ty, subscripts))
}

impl ScopBuilder {
    pub fn new() -> ScopBuilder {
        let mut scop = Scop::default();
        let sizes = ["n", "m"].map(|name| Factor::Param(scop.add_param(name.into())).into());
        let arrays = ["x", "y", "z"].map(|name| scop.add_array(name, Storage::Memory(Expr::constant(Ty::I64, 0))));
        ScopBuilder { scop, sizes, arrays, lines: Vec::new() }
    }

    pub fn add_loops<const N: usize>(&mut self) -> [LoopId; N] {
        [(); N].map(|()| self.scop.add_loop_up_to(self.sizes[0].clone()))
    }

    pub fn add_statement(
        &mut self,
        loop_ids: &[LoopId],
        domain: &Condition,
        target: &Access,
        value: Expr,
    ) -> &mut Statement {
        self.lines.push(FlatStatement::new(Statement::new(domain.clone(), target.clone(), value), loop_ids));
        &mut self.lines.last_mut().expect("a line has been pushed").statement
    }

    pub fn finish(mut self) -> Scop {
        self.scop.body = FlatStatement::build_tree(&self.lines);
        self.scop.number_statements();
        self.scop.assign_timestamps();
        self.scop
    }
}
