//! A nest of plain loops as a flat list, which suits rewrites that insert and move statements.

use std::ops::Range;

use super::{Loop, LoopSchedule, Node, Statement};
use crate::algebra::{Access, LoopId};

#[derive(Clone)]
pub struct FlatStatement {
    pub statement: Statement,
    /// The induction variables of the loops around it, outermost first. No two loops share an induction variable.
    pub loop_ids: Vec<LoopId>,
    pub reads: Vec<Access>,
}

impl FlatStatement {
    pub fn new(statement: Statement, loop_ids: impl Into<Vec<LoopId>>) -> FlatStatement {
        FlatStatement { reads: statement.collect_reads(), statement, loop_ids: loop_ids.into() }
    }

    pub fn flatten(nodes: &[Node]) -> Vec<FlatStatement> {
        Node::collect_nested_statements(nodes)
            .iter()
            .map(|nested| FlatStatement::new((*nested.statement).clone(), nested.get_loop_ids()))
            .collect()
    }

    pub fn build_tree(flat_statements: &[FlatStatement]) -> Vec<Node> {
        fn build_level(lines: &[FlatStatement], depth: usize) -> Vec<Node> {
            let groups = lines
                .chunk_by(|a, b| a.loop_ids.get(depth).is_some() && a.loop_ids.get(depth) == b.loop_ids.get(depth));
            let node = |group: &[FlatStatement]| match group[0].loop_ids.get(depth) {
                Some(loop_id) => Loop::new(*loop_id, LoopSchedule::Sequential).with_body(build_level(group, depth + 1)),
                None => group[0].statement.clone().into(),
            };
            groups.map(node).collect()
        }
        build_level(flat_statements, 0)
    }

    /// The statements inside the loop of `loop_id`.
    pub fn find_loop_body(flat_statements: &[FlatStatement], loop_id: LoopId) -> Range<usize> {
        let inside = |flat: &FlatStatement| flat.loop_ids.contains(&loop_id);
        flat_statements.iter().position(inside).unwrap_or(0)
            ..flat_statements.iter().rposition(inside).map_or(0, |last| last + 1)
    }

    /// The induction variables of the loops around both statements.
    pub fn get_common_loops<'a>(&'a self, other: &FlatStatement) -> &'a [LoopId] {
        &self.loop_ids[..self.loop_ids.iter().zip(&other.loop_ids).take_while(|(a, b)| a == b).count()]
    }
}
