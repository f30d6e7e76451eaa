//! The remark on a nest that has been changed.

use itertools::Itertools;

use crate::algebra::{Condition, Factor, ParamId};
use crate::model::{Check, LoopSchedule, Node, Scop, Storage, format_name_list};

fn format_transforms(scop: &Scop) -> String {
    let shapes = Node::collect_loops(&scop.body).into_iter().filter_map(|header| {
        let done = match header.schedule {
            LoopSchedule::Sequential | LoopSchedule::Threads => return None,
            LoopSchedule::UnrollAndJam(copies) => format!("unrolled and jammed by {copies}"),
            LoopSchedule::Vector { .. } if header.is_speculative() => "vectorized the search for a new extremum".into(),
            LoopSchedule::Vector { width, interleave_count: count } => format!("vectorized as {count} x {width} lanes"),
        };
        Some(scop.get_loop(header.id).label.as_ref().map_or(done.clone(), |label| format!("{done} over {label}")))
    });
    let copies = scop.arrays.iter().filter_map(|array| match array.storage {
        Storage::Accumulator { operator, .. } => {
            Some(format!("private accumulators for a {} reduction", operator.name()))
        }
        _ => None,
    });
    let done = scop.applied_transforms.iter().cloned().chain(shapes).chain(copies).unique().join(", ");
    if done.is_empty() { "generated its loops again in the source's order".into() } else { done }
}

/// The sizes that `checks` look at.
fn list_checked_sizes<'a>(scop: &'a Scop, checks: &[&Condition]) -> impl Iterator<Item = &'a str> {
    let is_checked = |index: usize| {
        checks
            .iter()
            .any(|condition| condition.any_factor(&mut |factor| *factor == Factor::Param(ParamId(index as u32))))
    };
    let is_input = |index: usize| {
        scop.guard.iter().any(|check| matches!(check, Check::Define(param, value) if param.0 as usize == index && value.as_input().is_some()))
    };
    scop.params
        .iter()
        .enumerate()
        .filter(move |(index, name)| is_checked(*index) && is_input(*index) && **name != format!("p{index}"))
        .map(|entry| entry.1.as_str())
}

fn format_check(scop: &Scop, check: &Check) -> Option<String> {
    let is_about_sizes =
        |condition: &Condition| !condition.any_factor(&mut |factor| matches!(factor, Factor::Value(_)));
    match check {
        Check::Define(..) | Check::IndexRange { .. } => None,
        Check::Profitability(condition) => (!condition.is_true()).then(|| "there is enough work".into()),
        Check::Assumption(condition) if is_about_sizes(condition) => {
            let all = scop
                .guard
                .iter()
                .filter_map(|check| if let Check::Assumption(condition) = check { Some(condition) } else { None });
            Some(format!(
                "sizes and subscripts are in range{}",
                format_name_list(list_checked_sizes(
                    scop,
                    &all.filter(|condition| is_about_sizes(condition)).collect_vec()
                ))
            ))
        }
        Check::ForAll { .. } => Some("every row passes its checks".into()),
        Check::Assumption(_) | Check::Disjoint(_) => {
            let written =
                Node::collect_statements(&scop.body).iter().map(|statement| statement.target.array).collect_vec();
            let seen = written.into_iter().filter(|array| scop.get_array(*array).is_program_memory());
            Some(format!("written arrays overlap no others{}", scop.format_array_names(seen)))
        }
    }
}

pub fn format_passed_remark(scop: &Scop) -> String {
    let conditions = scop.guard.iter().filter_map(|check| format_check(scop, check)).unique().join(", ");
    let provided = if conditions.is_empty() { "" } else { "; used where " };
    format!("optimized this loop nest: {}{provided}{conditions}", format_transforms(scop))
}
