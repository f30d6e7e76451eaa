//! Relations between statement instances, and isl's dataflow analysis of them.

use std::fmt;

use isl_rs::{UnionAccessInfo, UnionMap};

use super::Solver;
use super::notation::format_isl_union;
use crate::rejection::Result;

pub struct Relation(UnionMap);

/// The accesses of a dataflow problem, each as a relation from instances to elements.
pub struct Flow<'a> {
    pub sinks: &'a Relation,
    /// These hide earlier sources.
    pub must_sources: &'a Relation,
    pub may_sources: &'a Relation,
    /// These hide earlier sources without being sources.
    pub kills: &'a Relation,
}

impl Solver {
    pub fn parse_relation(&self, entries: impl IntoIterator<Item = String>) -> Result<Relation> {
        Ok(Relation(UnionMap::read_from_str(&self.isl, &format_isl_union(entries))?))
    }
}

impl Flow<'_> {
    /// The sources that may reach each sink in the order of `schedule`, and those that surely do.
    pub fn solve(&self, schedule: &Relation) -> Result<[Relation; 2]> {
        let problem = UnionAccessInfo::from_sink(self.sinks.0.copy()?)?.set_must_source(self.must_sources.0.copy()?)?;
        let problem = problem.set_may_source(self.may_sources.0.copy()?)?.set_kill(self.kills.0.copy()?)?;
        let flow = problem.set_schedule_map(schedule.0.copy()?)?.compute_flow()?;
        Ok([Relation(flow.get_may_dependence()?), Relation(flow.get_must_dependence()?)])
    }
}

macro_rules! operations {
    ($($name:ident => $isl:ident),*) => {$(
        pub fn $name(&self, other: &Relation) -> Result<Relation> {
            Ok(Relation(self.0.copy()?.$isl(other.0.copy()?)?.coalesce()?))
        }
    )*};
}

impl Relation {
    operations!(union => union, intersection => intersect, without => subtract, then => apply_range);

    pub fn reverse(&self) -> Result<Relation> {
        Ok(Relation(self.0.copy()?.reverse()?))
    }

    /// The transitive closure, or a superset of it.
    pub fn transitive_closure(&self) -> Result<Relation> {
        unsafe extern "C" {
            fn isl_union_map_transitive_closure(map: usize, exact: *mut i32) -> usize;
        }
        let mut map = self.0.copy()?;
        map.do_not_free_on_drop();
        // SAFETY: isl takes over the live handle, and accepts a null flag.
        let ptr = unsafe { isl_union_map_transitive_closure(map.ptr, std::ptr::null_mut()) };
        if ptr == 0 {
            Err(crate::rejection::Reason::Budget.into())
        } else {
            Ok(Relation(UnionMap { ptr, should_free_on_drop: true }))
        }
    }
}

/// One line for each pair of statements, sorted, since isl's own order is that of a hash table.
impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = || -> Result<Vec<String>> {
            let maps = self.0.get_map_list()?;
            (0..maps.size()?).map(|index| Ok(maps.get_at(index)?.drop_unused_params()?.to_str()?.to_string())).collect()
        };
        let mut lines = lines().unwrap_or_else(|rejection| vec![rejection.reason.to_string()]);
        lines.sort_by_key(|line| line.split_once('{').map(|parts| parts.1.to_string()));
        lines.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}
