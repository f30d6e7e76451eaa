//! The model of a region: arrays, and a tree of loops over statements that each store one value.

#[cfg(test)]
pub mod builder;
#[cfg(test)]
pub mod interpreter;
mod lines;
mod nest;
mod print;
mod scratch;
mod statement;
mod validate;

use itertools::Itertools;
use typed_index_collections::TiVec;

pub use lines::FlatStatement;
pub use nest::{Execution, Loop, LoopSchedule, NestedStatement, Node, Parallelism};
pub use print::{format_name_list, format_scop};
pub use scratch::get_stack_bytes;
pub use statement::{Statement, VectorLowering};
pub use validate::validate;

use crate::algebra::{
    Access, ArrayId, Condition, Expr, Factor, IndexExpr, InputId, LoopId, ParamId, ReductionOperator, Ty,
};
use crate::target::CACHE_LINE_BYTES;

/// What estimates take a size to be that only the running program knows.
pub const TYPICAL_SIZE: i64 = 1000;
/// How many pointers a loop may pass round.
pub const MAX_BUFFERS: usize = 4;
/// The elements in one tile of fused sweeps over one dimension.
pub const LINE_TILE: i64 = 2048;

#[derive(Clone, Debug)]
pub enum Storage {
    /// The program's own memory, at this base address.
    Memory(Expr),
    /// The program's own memory, reached through the `row` of each access.
    Rows,
    /// A value that only the region sees, with an element for every iteration that has its own.
    Temporary,
    /// A temporary held in registers: one for each copy or lane of a block whose induction variable is a subscript.
    Register,
    /// The partial results of a reduction: `interleave_count` vectors and one scalar. Outside the vector loop, a store
    /// sets them all and a load combines them.
    Accumulator { operator: ReductionOperator, width: i64, interleave_count: i64 },
    /// A temporary in the region's scratch space.
    Scratch,
}

#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub storage: Storage,
    /// Whether it is the program's memory, but starts undefined and is never read after the region.
    pub is_local_allocation: bool,
}

impl Array {
    pub fn is_program_memory(&self) -> bool {
        matches!(self.storage, Storage::Memory(_) | Storage::Rows)
    }

    pub fn is_in_registers(&self) -> bool {
        matches!(self.storage, Storage::Register | Storage::Accumulator { .. })
    }
}

/// The addresses that the rows of one access cover, for each value of `row_loop` in `first..=last`.
#[derive(Clone, Debug, PartialEq)]
pub struct AddressRange {
    /// `None` for an array without row pointers.
    pub row_loop: Option<LoopId>,
    pub first: IndexExpr,
    pub last: IndexExpr,
    pub start: IndexExpr,
    pub end: IndexExpr,
    pub is_written: bool,
}

impl AddressRange {
    /// One span for each row, if there are few enough to compare in pairs.
    pub fn split_rows(&self) -> Option<Vec<AddressRange>> {
        let Some(loop_id) = self.row_loop else { return Some(vec![self.clone()]) };
        let (first, last) = (self.first.as_constant()?, self.last.as_constant()?);
        let row = |number: i64| {
            let [start, end] = [&self.start, &self.end].map(|address| address.substitute(loop_id, &number.into()));
            AddressRange { row_loop: None, start, end, ..self.clone() }
        };
        (last - first < 4).then(|| (first..=last).map(row).collect())
    }
}

/// One step of the run-time guard. A step runs only if every earlier one passed.
#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    Define(ParamId, Expr),
    Assumption(Condition),
    /// The problem is large enough to gain. Nothing else depends on it.
    Profitability(Condition),
    /// For each value of `loop_id` in `first..=last`, each of `conditions` holds. The first that fails ends the scan.
    ForAll {
        loop_id: LoopId,
        first: IndexExpr,
        last: IndexExpr,
        conditions: Vec<Condition>,
    },
    /// Defines the least and the greatest value that `indirect_index` has for any values of some induction variables,
    /// from first to last.
    IndexRange {
        ends: [ParamId; 2],
        loops: Vec<(LoopId, IndexExpr, IndexExpr)>,
        indirect_index: Expr,
    },
    /// No written span overlaps another span.
    Disjoint(Vec<AddressRange>),
}

impl Check {
    pub fn defines(&self, factor: &Factor) -> bool {
        match (self, factor) {
            (Check::Define(current, _), Factor::Param(param)) => current == param,
            (Check::IndexRange { ends, .. }, Factor::Param(param)) => ends.contains(param),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TripCount {
    Constant(i64),
    /// The mean that the build's profile data gives.
    Profiled(f64),
    /// The value if every size is [`TYPICAL_SIZE`].
    Assumed(f64),
}

impl TripCount {
    /// Whether nothing suggests that the loop is shorter than an arbitrary size.
    pub fn is_arbitrary(self) -> bool {
        matches!(self, TripCount::Assumed(count) if count >= TYPICAL_SIZE as f64 - 2.0)
    }
}

/// What is known about a loop before it is scheduled.
#[derive(Clone, Debug)]
pub struct LoopInfo {
    pub trip_count: TripCount,
    /// What remarks call the loop, if the source has it.
    pub label: Option<String>,
}

impl LoopInfo {
    pub fn get_expected_trip_count(&self) -> f64 {
        match self.trip_count {
            TripCount::Constant(count) => count as f64,
            TripCount::Profiled(count) | TripCount::Assumed(count) => count,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scop {
    pub arrays: TiVec<ArrayId, Array>,
    pub loops: TiVec<LoopId, LoopInfo>,
    /// The source name of each parameter.
    pub params: TiVec<ParamId, String>,
    pub body: Vec<Node>,
    pub guard: Vec<Check>,
    /// Pairs of arrays that may overlap although the guard passes.
    pub may_alias: Vec<(ArrayId, ArrayId)>,
    /// The values that the code after the region uses, and the temporaries that hold them.
    pub live_outs: Vec<(InputId, Access)>,
    pub scratch_bytes: IndexExpr,
    /// The most chunks, each with its own scratch space, that a loop on threads has; zero without threads.
    pub chunk_count: IndexExpr,
    /// What the stages have done, for the remark.
    pub applied_transforms: Vec<String>,
}

impl Scop {
    pub fn get_array(&self, array: ArrayId) -> &Array {
        &self.arrays[array]
    }

    pub fn has_local_allocations(&self) -> bool {
        self.arrays.iter().any(|array| array.is_local_allocation)
    }

    pub fn is_live_out(&self, array: ArrayId) -> bool {
        self.live_outs.iter().any(|result| result.1.array == array)
    }

    pub fn add_array(&mut self, name: impl Into<String>, storage: Storage) -> ArrayId {
        self.arrays.push_and_get_key(Array { name: name.into(), storage, is_local_allocation: false })
    }

    pub fn add_temporary(&mut self, name: &str, ty: Ty, loop_ids: &[LoopId]) -> Access {
        Access::temporary(
            self.add_array(name, Storage::Temporary),
            ty,
            loop_ids.iter().map(|loop_id| loop_id.to_index()).collect(),
        )
    }

    pub fn get_loop(&self, loop_id: LoopId) -> &LoopInfo {
        &self.loops[loop_id]
    }

    /// A new induction variable that runs from zero to `last`.
    pub fn add_loop_up_to(&mut self, last: IndexExpr) -> LoopId {
        let estimate = last.evaluate(&|factor| match factor {
            Factor::Loop(loop_id) => self.get_loop(*loop_id).get_expected_trip_count() as i64 / 2,
            _ => TYPICAL_SIZE,
        });
        let has_params = last.any_factor(&mut |factor| matches!(factor, Factor::Param(_)));
        // A difference of two sizes is not small merely because both have the same estimate.
        let trip_count = estimate
            .map(|last| last.saturating_add(1))
            .filter(|trip_counts| *trip_counts > 2 || !has_params)
            .unwrap_or(TYPICAL_SIZE / 4);
        let count = trip_count.clamp(1, 1 << 24);
        self.add_loop(if last.as_constant().is_some() {
            TripCount::Constant(count)
        } else {
            TripCount::Assumed(count as f64)
        })
    }

    pub fn add_loop(&mut self, trip_count: TripCount) -> LoopId {
        self.loops.push_and_get_key(LoopInfo { trip_count, label: None })
    }

    pub fn assume_trip_count(&mut self, loop_id: LoopId, count: f64) {
        self.loops[loop_id].trip_count = TripCount::Assumed(count.max(1.0));
    }

    pub fn clone_loop(&mut self, other: LoopId) -> LoopId {
        self.loops.push_and_get_key(self.get_loop(other).clone())
    }

    /// Whether the array has no address yet, and an element for each value of the induction variables that are its
    /// subscripts.
    pub fn is_temporary(&self, array: ArrayId) -> bool {
        matches!(self.get_array(array).storage, Storage::Temporary)
    }

    /// `statement` with a new induction variable for the loop of `loop_id`, in terms of which the old one is `old`.
    pub fn substitute_induction_variable(&self, statement: &Statement, loop_id: LoopId, old: &IndexExpr) -> Statement {
        // The elements of a temporary only need to differ, so they follow the new induction variable.
        statement.substitute(loop_id, old).map_accesses(&mut |mut access| {
            let is_temporary = self.is_temporary(access.array);
            access
                .subscripts
                .iter_mut()
                .filter(|subscript| is_temporary && *subscript == old)
                .for_each(|subscript| *subscript = loop_id.to_index());
            access
        })
    }

    /// Reserves scratch space, and returns its offset.
    pub fn reserve_scratch(&mut self, bytes: IndexExpr) -> IndexExpr {
        let total = &self.scratch_bytes + bytes.ceil(CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
        std::mem::replace(&mut self.scratch_bytes, total)
    }

    /// The statement that is expected to take longest.
    pub fn find_hottest_statement<'a>(&self, nested_statements: &'a [NestedStatement]) -> Option<&'a NestedStatement> {
        let weight = |nested: &NestedStatement| {
            nested.loops.iter().map(|header| self.get_loop(header.id).get_expected_trip_count()).product::<f64>()
                * nested.statement.value.size() as f64
        };
        nested_statements
            .iter()
            .filter(|nested| !nested.statement.runs_rarely() && !nested.statement.domain.is_true())
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))
    }

    /// Makes the guard test that a problem is large enough, as early as its parameters allow.
    pub fn add_profitability_condition(&mut self, condition: Condition) {
        for part in condition.get_conjuncts().iter().rev() {
            let is_needed = |check: &Check| part.any_factor(&mut |factor| check.defines(factor));
            let index = self.guard.iter().rposition(is_needed).map_or(0, |last| last + 1);
            self.guard.insert(index, Check::Profitability(part.clone()));
        }
    }

    pub fn add_assumption(&mut self, condition: Condition) {
        for part in condition.get_conjuncts() {
            let check = Check::Assumption(part.clone());
            if !self.guard.contains(&check) {
                self.guard.push(check);
            }
        }
    }

    /// A parameter for a check to define.
    pub fn add_param(&mut self, name: String) -> ParamId {
        self.params.push_and_get_key(name)
    }

    /// A new parameter: `value`, extended by its sign.
    pub fn define_param(&mut self, name: String, value: Expr) -> IndexExpr {
        let param = self.add_param(name);
        self.guard.push(Check::Define(param, value));
        Factor::Param(param).into()
    }

    /// `value` as a constant or as one parameter.
    pub fn materialize_index(&mut self, name: &str, value: IndexExpr) -> IndexExpr {
        if value.as_constant().is_some() { value } else { self.define_param(name.into(), Expr::index(Ty::I64, value)) }
    }

    pub fn may_overlap(&self, a: ArrayId, b: ArrayId) -> bool {
        a == b || self.may_alias.contains(&(a.min(b), a.max(b)))
    }

    /// Whether the target of `statement` may be read and written back outside its predicate, and its address computed.
    pub fn may_speculate_update(&self, statement: &Statement) -> bool {
        statement.predicate.is_none()
            || !self.get_array(statement.target.array).is_program_memory() && statement.target.get_operands().is_empty()
    }

    pub fn number_statements(&mut self) {
        self.body = Node::replace_statements(&self.body, &mut |number, statement| {
            vec![Statement { number, ..(**statement).clone() }.into()]
        });
    }

    /// Makes the current order the one that the verifier compares with. Each node gets a free position on either side.
    pub fn assign_timestamps(&mut self) {
        let nested_statements = Node::collect_nested_statements(&self.body);
        self.body = Node::replace_statements(&self.body, &mut |index, statement| {
            let positions = nested_statements[index].path.iter().map(|position| IndexExpr::from(*position as i64 * 3));
            let timestamp = positions
                .interleave(nested_statements[index].get_loop_ids().into_iter().map(LoopId::to_index))
                .collect();
            vec![Statement { timestamp, ..(**statement).clone() }.into()]
        });
    }

    /// Whether `nodes`, a part of some schedule of the body, hold every access to `array`.
    pub fn is_local_to(&self, nodes: &[Node], array: ArrayId) -> bool {
        let users = |nodes: &[Node]| {
            Node::collect_statements(nodes)
                .iter()
                .filter(|statement| statement.collect_accesses().iter().any(|access| access.array == array))
                .count()
        };
        users(nodes) >= users(&self.body)
    }

    /// `statement` with `loop_id` as one more subscript of the temporaries that satisfy `test`.
    pub fn add_temporary_subscript(
        &self,
        statement: &Statement,
        loop_id: LoopId,
        test: impl Fn(&Access) -> bool,
    ) -> Statement {
        statement.map_accesses(&mut |mut access| {
            if self.is_temporary(access.array) && test(&access) {
                access.subscripts.push(loop_id.to_index());
            }
            access
        })
    }
}
