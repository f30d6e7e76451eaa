//! The order of execution: loops and sequences. Bounds are not stored; the domains imply them.

use std::rc::Rc;

use super::Statement;
use crate::algebra::LoopId;
use crate::target::Target;

/// Wider vectors would leave too much to a scalar remainder.
const TAIL_LANES: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopSchedule {
    Sequential,
    /// The iterations are distributed to threads.
    Threads,
    /// This many consecutive iterations run the whole body in lock step, as unrolled copies.
    UnrollAndJam(i64),
    /// `width * count` consecutive iterations run the whole body in lock step, as `count` vectors.
    Vector {
        width: i64,
        interleave_count: i64,
    },
}

impl LoopSchedule {
    /// How many iterations run in lock step.
    pub fn step_size(self) -> i64 {
        match self {
            LoopSchedule::UnrollAndJam(copies) => copies,
            LoopSchedule::Vector { width, interleave_count: count } => width * count,
            LoopSchedule::Sequential | LoopSchedule::Threads => 1,
        }
    }

    /// The shapes for the iterations that do not fill a block: whole vectors, if they are profitable, and then the
    /// remainder. With `keeps_width`, the vectors must be as wide as the block's.
    pub fn get_remainder_schedules(
        self,
        target: Target,
        can_mask: bool,
        keeps_width: bool,
    ) -> (Option<LoopSchedule>, LoopSchedule) {
        let single = |width: i64| LoopSchedule::Vector { width, interleave_count: 1 };
        match self {
            LoopSchedule::Sequential | LoopSchedule::Threads => (None, LoopSchedule::Sequential),
            LoopSchedule::UnrollAndJam(_) => (None, LoopSchedule::UnrollAndJam(1)),
            LoopSchedule::Vector { width, interleave_count: count } if can_mask => {
                ((count >= 4 && !target.has_mask_registers()).then(|| single(width)), single(width))
            }
            LoopSchedule::Vector { width, .. } => {
                let lanes = if keeps_width { width } else { width.min(TAIL_LANES) };
                ((self.step_size() >= 2 * lanes.max(4)).then(|| single(lanes)), single(1))
            }
        }
    }

    pub fn has_lockstep_block(self) -> bool {
        self.step_size() > 1
    }

    pub fn is_vector(self) -> bool {
        matches!(self, LoopSchedule::Vector { .. })
    }
}

/// What passes from one iteration of a loop to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parallelism {
    Parallel,
    /// Only updates that may run in any order.
    ReductionParallel,
    /// Also for a loop that has not been analyzed.
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    InOrder,
    /// A vector block is skipped unless one of its lanes finds a new extremum, and otherwise runs as scalars.
    Speculative,
    /// Its iterations will be cut into chunks for threads.
    Threaded,
}

/// A loop without its body.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub id: LoopId,
    pub schedule: LoopSchedule,
    pub parallelism: Parallelism,
    pub execution: Execution,
    /// Unrolling by this leaves no value to move between registers.
    pub unroll_count: Option<i64>,
}

impl Loop {
    pub fn new(loop_id: LoopId, schedule: LoopSchedule) -> Loop {
        Loop {
            id: loop_id,
            schedule,
            parallelism: Parallelism::Sequential,
            execution: Execution::InOrder,
            unroll_count: None,
        }
    }

    pub fn is_speculative(&self) -> bool {
        self.execution == Execution::Speculative
    }

    /// Whether its iterations may run in any order.
    pub fn is_concurrent(&self) -> bool {
        self.execution == Execution::Threaded || self.schedule == LoopSchedule::Threads
    }

    pub fn with_body(self, body: Vec<Node>) -> Node {
        Node::Loop(self, body)
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Loop(Loop, Vec<Node>),
    Statement(Rc<Statement>),
}

/// A statement with the loops around it, outermost first.
#[derive(Clone, Debug)]
pub struct NestedStatement {
    pub statement: Rc<Statement>,
    pub loops: Vec<Loop>,
    /// The position of each of those loops among its siblings, then that of the statement.
    pub path: Vec<usize>,
}

impl NestedStatement {
    pub fn get_loop_ids(&self) -> Vec<LoopId> {
        self.loops.iter().map(|header| header.id).collect()
    }

    /// How many loops are around both statements.
    pub fn get_common_depth(&self, other: &NestedStatement) -> usize {
        self.path
            .iter()
            .zip(&other.path)
            .take(self.loops.len().min(other.loops.len()))
            .take_while(|(a, b)| a == b)
            .count()
    }
}

impl From<Statement> for Node {
    fn from(statement: Statement) -> Node {
        Node::Statement(Rc::new(statement))
    }
}

impl Node {
    /// The statements of `nodes` in textual order.
    pub fn collect_nested_statements(nodes: &[Node]) -> Vec<NestedStatement> {
        fn visit_nodes(
            nodes: &[Node],
            loops: &mut Vec<Loop>,
            path: &mut Vec<usize>,
            nested_statements: &mut Vec<NestedStatement>,
        ) {
            for (position, node) in nodes.iter().enumerate() {
                path.push(position);
                match node {
                    Node::Statement(statement) => {
                        nested_statements.push(NestedStatement {
                            statement: statement.clone(),
                            loops: loops.clone(),
                            path: path.clone(),
                        });
                    }
                    Node::Loop(header, body) => {
                        loops.push(header.clone());
                        visit_nodes(body, loops, path, nested_statements);
                        loops.pop();
                    }
                }
                path.pop();
            }
        }
        let mut nested_statements = Vec::new();
        visit_nodes(nodes, &mut Vec::new(), &mut Vec::new(), &mut nested_statements);
        nested_statements
    }

    pub fn collect_statements(nodes: &[Node]) -> Vec<Rc<Statement>> {
        let nested = nodes.iter().flat_map(|node| match node {
            Node::Statement(statement) => vec![statement.clone()],
            Node::Loop(_, body) => Node::collect_statements(body),
        });
        nested.collect()
    }

    pub fn collect_loops(nodes: &[Node]) -> Vec<Loop> {
        let nested = nodes.iter().flat_map(|node| match node {
            Node::Statement(_) => Vec::new(),
            Node::Loop(header, body) => [vec![header.clone()], Node::collect_loops(body)].concat(),
        });
        nested.collect()
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Node::Loop(..))
    }

    /// Replaces each statement, given its textual position, by any nodes. Loops left empty go.
    pub fn replace_statements(nodes: &[Node], change: &mut dyn FnMut(usize, &Rc<Statement>) -> Vec<Node>) -> Vec<Node> {
        fn visit_nodes(
            nodes: &[Node],
            next: &mut usize,
            change: &mut dyn FnMut(usize, &Rc<Statement>) -> Vec<Node>,
        ) -> Vec<Node> {
            let mut result = Vec::new();
            for node in nodes {
                match node {
                    Node::Statement(statement) => {
                        result.extend(change(*next, statement));
                        *next += 1;
                    }
                    Node::Loop(header, body) => {
                        let body = visit_nodes(body, next, change);
                        result.extend((!body.is_empty()).then(|| header.clone().with_body(body)));
                    }
                }
            }
            result
        }
        visit_nodes(nodes, &mut 0, change)
    }

    pub fn map_statements(nodes: &[Node], change: &mut dyn FnMut(&Statement) -> Statement) -> Vec<Node> {
        Node::replace_statements(nodes, &mut |_, statement| vec![change(statement).into()])
    }

    /// Only the statements whose textual position satisfies `keep`.
    pub fn filter_statements(nodes: &[Node], keep: impl Fn(usize) -> bool) -> Vec<Node> {
        Node::replace_statements(nodes, &mut |index, statement| {
            keep(index).then(|| Node::Statement(statement.clone())).into_iter().collect()
        })
    }

    /// `nodes` inside `loops`, given outermost first.
    pub fn wrap_in_loops(loops: &[Loop], nodes: Vec<Node>) -> Vec<Node> {
        loops.iter().rev().fold(nodes, |body, header| vec![header.clone().with_body(body)])
    }
}
