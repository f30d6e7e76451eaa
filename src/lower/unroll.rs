//! Writes out a run of statements for each copy, vector and serial lane of the enclosing blocks.

use std::rc::Rc;

use itertools::Itertools;

use super::loops::{Lowering, LoweringContext, VectorShape, append_guarded};
use super::{AstNode, Store};
use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId, Op};
use crate::model::{Statement, Storage, VectorLowering};
use crate::rejection::{Reason, Result};

const MAX_OPERATIONS: usize = 60_000;

/// One copy and one vector, or one lane of it.
#[derive(Clone, Copy)]
pub struct Position {
    pub copy: i64,
    pub vector: i64,
    pub lane: Option<i64>,
}

fn make_register_access(access: &Access, copy: i64, vector: i64, width: i64, lane: IndexExpr) -> Access {
    Access {
        subscripts: vec![copy.into(), vector.into()],
        width,
        offset: if width > 1 { lane } else { IndexExpr::default() },
        ..access.clone()
    }
}

impl Lowering<'_> {
    /// `statement` at one position in its blocks.
    pub(super) fn instantiate(
        &self,
        statement: &Statement,
        context: &LoweringContext,
        position: Position,
    ) -> Statement {
        let width = context.vector.map_or(1, |lanes| lanes.width);
        let lane = position.lane.map_or(LoopId::LANE.to_index(), IndexExpr::from);
        let (in_jam, in_vector) = (IndexExpr::from(position.copy), &lane + position.vector * width);
        let (jam, vector) = (context.jam.map(|jam| jam.0), context.vector.map(|lanes| lanes.loop_id));
        let named = statement.map_accesses(&mut |access| {
            let copy = if jam.is_some_and(|loop_id| access.uses(loop_id)) { position.copy } else { 0 };
            match self.scop.get_array(access.array).storage {
                Storage::Register if !vector.is_some_and(|loop_id| access.uses(loop_id)) => {
                    make_register_access(&access, copy, 0, 1, lane.clone())
                }
                Storage::Register | Storage::Accumulator { .. } => {
                    make_register_access(&access, copy, position.vector, width, lane.clone())
                }
                _ => access,
            }
        });
        named.replace_factors(&mut |factor| match factor {
            Factor::Loop(loop_id) if Some(*loop_id) == jam => Some(&in_jam + *loop_id),
            Factor::Loop(loop_id) if Some(*loop_id) == vector => Some(&in_vector + *loop_id),
            Factor::LaneOf(loop_id) => Some(if Some(*loop_id) == jam { in_jam.clone() } else { in_vector.clone() }),
            _ => None,
        })
    }

    /// Outside its vector loop, a store to a private element fills all its registers and a load merges them.
    fn expand_accumulators(&self, statement: Statement) -> Vec<(Statement, i64)> {
        let registers = |access: &Access| {
            let Storage::Accumulator { operator, width, interleave_count: count } =
                self.scop.get_array(access.array).storage
            else {
                return None;
            };
            let copy = access.subscripts[0].constant_term();
            Some((
                operator,
                (0..count)
                    .map(|vector| make_register_access(access, copy, vector, width, LoopId::LANE.to_index()))
                    .collect_vec(),
            ))
        };
        if let Some((_, vectors)) = registers(&statement.target) {
            let all = vectors.into_iter().chain([statement.target.clone()]);
            return all
                .map(|target| (target.width, target))
                .map(|(lanes, target)| (Statement { target, ..statement.clone() }, lanes))
                .collect();
        }
        let merged = statement.rewrite(&mut |expr| {
            let (operator, vectors) = registers(expr.as_load()?)?;
            let lanes = vectors.into_iter().map(Expr::load).tree_reduce(|a, b| operator.combine(a, b))?;
            Some(operator.combine(Expr::apply(Op::Across(operator), expr.ty(), [lanes]), expr.clone()))
        });
        vec![(merged, 1)]
    }

    /// Appends one instance. `rest` is what is left to test of the domain, in terms of copy and lane.
    fn append_instance(
        &self,
        statement: &Statement,
        rest: &Condition,
        context: &LoweringContext,
        position: Position,
        trees: &mut Vec<AstNode>,
    ) -> Result<()> {
        self.size.set(self.size.get() + statement.value.size());
        if self.size.get() > MAX_OPERATIONS {
            return Err(Reason::CodeSize.into());
        }
        let width = context.vector.map_or(1, |lanes| lanes.width);
        let lane = position.lane.map_or(LoopId::LANE.to_index(), IndexExpr::from) + position.vector * width;
        let rest = rest.substitute(LoopId::COPY, &position.copy.into()).substitute(LoopId::LANE, &lane);
        let (mask, guard) = (
            rest.filter_conjuncts(|part| part.uses(LoopId::LANE)),
            rest.filter_conjuncts(|part| !part.uses(LoopId::LANE)),
        );
        let is_nonempty = mask.is_true()
            || self.solver.implies(&(&context.known & &guard), &mask.substitute(LoopId::LANE, &0.into()))?;
        let statement = Statement {
            domain: mask,
            ..self.instantiate(&Statement { domain: Condition::TRUE, ..statement.clone() }, context, position)
        };
        let is_unrolled = context.jam.is_some_and(|jam| jam.1 > 1) || width > 1;
        let stores = if context.vector.is_some() {
            vec![(statement, if position.lane.is_some() { 1 } else { width })]
        } else {
            self.expand_accumulators(statement)
        };
        append_guarded(
            trees,
            guard,
            stores
                .into_iter()
                .map(|(statement, lanes)| {
                    AstNode::Store(Box::new(Store {
                        statement,
                        lane_count: lanes,
                        is_nonempty,
                        is_unrolled,
                        load_plans: Default::default(),
                    }))
                })
                .collect(),
        );
        Ok(())
    }

    pub(super) fn unroll_run(
        &self,
        run: &[Rc<Statement>],
        context: &LoweringContext,
        trees: &mut Vec<AstNode>,
    ) -> Result<()> {
        let mut live = Vec::new();
        for statement in run {
            let (domain, range) = context.expand_over_block(&statement.domain);
            let known = range & &context.known;
            if self.solver.is_satisfiable(&(&domain & &known))? {
                live.push((
                    statement,
                    if self.solver.implies(&known, &domain)? {
                        Condition::TRUE
                    } else {
                        self.solver.gist(&domain, &known)?
                    },
                ));
            }
        }
        let VectorShape { width, interleave_count: count, .. } =
            context.vector.unwrap_or(VectorShape { loop_id: LoopId::LANE, width: 1, interleave_count: 1 });
        let ignores = |statement: &Statement, induction_variable: Option<LoopId>| {
            statement.lowering == VectorLowering::Uniform
                && induction_variable.is_none_or(|loop_id| !statement.target.uses(loop_id))
        };
        for (copy, vector) in (0..context.jam.map_or(1, |jam| jam.1)).cartesian_product(0..count) {
            for group in live
                .chunk_by(|a, b| a.0.lowering == VectorLowering::Scalarize && b.0.lowering == VectorLowering::Scalarize)
            {
                let leader = group[0].0;
                let is_uniform = ignores(leader, context.vector.map(|lanes| lanes.loop_id));
                if vector > 0 && is_uniform || copy > 0 && ignores(leader, context.jam.map(|jam| jam.0)) {
                    continue;
                }
                let lanes = match leader.lowering {
                    VectorLowering::Scalarize => (0..width).map(Some).collect(),
                    _ => vec![(width == 1 || is_uniform).then_some(0)],
                };
                for (lane, (statement, rest)) in lanes.into_iter().cartesian_product(group) {
                    self.append_instance(statement, rest, context, Position { copy, vector, lane }, trees)?;
                }
            }
        }
        Ok(())
    }
}
