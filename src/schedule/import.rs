//! Applies the schedule that `-polyfold-schedule` names.

use std::fs::File;
use std::io::Read;

use itertools::Itertools;

use crate::algebra::{Condition, Factor, IndexExpr, LoopId, ParamId};
use crate::analysis::dependence::{find_memory_dependences, lex_less_than};
use crate::model::{FlatStatement, Node, Scop, TYPICAL_SIZE, TripCount};
use crate::presburger::{Mapping, Solver};
use crate::rejection::{Reason, Rejection, Result};
use crate::rewrite::ScopRewriter;

const MAX_DIMENSIONS: usize = 12;
const MAX_BYTES: usize = 1 << 16;
/// isl's parser has no budget, so an entry must be modest before it gets there.
const MAX_ENTRY_BYTES: usize = 600;
const MAX_DIVISIONS: usize = 4;
/// The loops would walk through a wider gap in time one step after another.
const MAX_COEFFICIENT: u64 = 4096;

/// The text of a well-formed schedule file.
pub fn read_schedule_file(path: &str) -> std::result::Result<String, String> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_string(&mut text))
        .map_err(|error| format!("-polyfold-schedule: cannot read {path}: {error}"))?;
    let solver = Solver::new().map_err(|rejection| rejection.reason.to_string())?;
    parse_schedule(&text, &solver).map_err(|problem| format!("{path}:{problem}"))?;
    Ok(text)
}

/// The entries of a schedule file, or the line of the first that is malformed.
fn parse_schedule(text: &str, solver: &Solver) -> std::result::Result<Vec<Mapping>, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("1: the file is larger than {MAX_BYTES} bytes"));
    }
    let text = text.trim_start_matches('\u{feff}').lines().map(|line| line.split('#').take(1).join("")).join("\n");
    let malformed = |part: &str, what: &str| {
        let start = part.trim_start().as_ptr().addr() - text.as_ptr().addr();
        format!("{}: {what}", text[..start].matches('\n').count() + 1)
    };
    let mut mappings = Vec::new();
    for block in text.split_inclusive('}').filter(|block| !block.trim().trim_matches(';').is_empty()) {
        let (head, body) = block
            .strip_suffix('}')
            .and_then(|open| open.split_once('{'))
            .ok_or_else(|| malformed(block, "expected a map in braces"))?;
        for entry in body.split(';').filter(|entry| !entry.trim().is_empty()) {
            let divisions = ["mod", "%", "/", "floord", "ceild", "exists"].map(|word| entry.matches(word).count());
            if head.split_whitespace().chain(entry.split_whitespace()).map(str::len).sum::<usize>() > MAX_ENTRY_BYTES
                || divisions.iter().sum::<usize>() > MAX_DIVISIONS
            {
                return Err(malformed(
                    entry,
                    &format!("an entry may have {MAX_ENTRY_BYTES} characters and {MAX_DIVISIONS} divisions"),
                ));
            }
            let parsed = solver.parse_mappings(&format!("{} {{ {entry} }}", head.trim_start().trim_start_matches(';')));
            mappings.extend(parsed.ok_or_else(|| {
                malformed(entry, "expected an entry such as S0[i, j] -> [j, i], with its parameters declared")
            })?);
        }
    }
    if mappings.is_empty() { Err("1: the file has no schedule".into()) } else { Ok(mappings) }
}

fn make_illegal_schedule(why: String) -> Rejection {
    Reason::IllegalSchedule(why).into()
}

/// For each statement, the basic sets of its domain, each with its time in terms of `schedule_dimensions`.
fn compute_scheduled_domains(
    rewriter: &ScopRewriter,
    mappings: &[Mapping],
    schedule_dimensions: &[LoopId],
) -> Result<Vec<Vec<Condition>>> {
    let parameter = |name: String| {
        let known = rewriter
            .scop
            .params
            .iter()
            .enumerate()
            .position(|(index, text)| *text == name || format!("p{index}") == name);
        known
            .map(|index| Factor::Param(ParamId(index as u32)).into())
            .ok_or_else(|| make_illegal_schedule(format!("the nest has no parameter {name}")))
    };
    if let Some(stray) = mappings.iter().find(|mapping| {
        !rewriter
            .statements
            .iter()
            .any(|flat| flat.statement.name() == mapping.statement && flat.loop_ids.len() == mapping.inputs)
    }) {
        return Err(make_illegal_schedule(format!(
            "the nest has no statement {} in {} loops",
            stray.statement, stray.inputs
        )));
    }
    let pieces = |FlatStatement { statement, loop_ids: induction_variables, .. }: &FlatStatement| {
        let mut basic_sets = Vec::new();
        for mapping in mappings.iter().filter(|current| current.statement == statement.name()) {
            let params: Vec<IndexExpr> = mapping.get_parameter_names()?.into_iter().map(parameter).try_collect()?;
            let (loop_ids, padding) = schedule_dimensions.split_at(mapping.outputs);
            let padding = Condition::all_of(padding.iter().map(|loop_id| loop_id.to_index().equals(0)));
            basic_sets.extend(
                mapping
                    .get_basic_sets(&[induction_variables, loop_ids].concat(), &params)?
                    .into_iter()
                    .map(|basic_set| basic_set & &padding & &statement.domain),
            );
        }
        let is_sparse = |index: &IndexExpr| {
            schedule_dimensions.iter().any(|loop_id| index.uses(*loop_id))
                && index.terms().iter().any(|term| term.1.unsigned_abs() > MAX_COEFFICIENT)
        };
        if basic_sets.iter().any(|basic_set| basic_set.any_index(&mut |index| is_sparse(index))) {
            return Err(Reason::TooLarge("the numbers in a schedule").into());
        }
        let (all, solver) = (Condition::any_of(basic_sets.iter().cloned()), rewriter.solver);
        let is_ambiguous = solver.is_satisfiable(
            &(&all
                & all.replace_factors(&mut LoopId::make_primed_substitution(schedule_dimensions))
                & lex_less_than(schedule_dimensions, false)),
        )? || basic_sets
            .iter()
            .array_combinations()
            .map(|[a, b]| solver.is_satisfiable(&(a & b)))
            .process_results(|mut overlaps| overlaps.contains(&true))?;
        if is_ambiguous
            || !solver
                .implies(&statement.domain, &solver.project(&all, &|loop_id| induction_variables.contains(&loop_id))?)?
        {
            return Err(make_illegal_schedule(format!(
                "it must give each instance of {} exactly one time",
                statement.name()
            )));
        }
        Ok(basic_sets)
    };
    rewriter.statements.iter().map(pieces).collect()
}

fn check_dependences(rewriter: &ScopRewriter, pieces: &[Vec<Condition>], schedule_dimensions: &[LoopId]) -> Result<()> {
    for dependence in find_memory_dependences(rewriter.scop, &Node::collect_nested_statements(&rewriter.scop.body))
        .into_iter()
        .filter(|conflict| !conflict.is_reduction)
    {
        let ([first, second], [a, b]) =
            (dependence.statements, dependence.statements.map(|index| &rewriter.statements[index]));
        let times = Condition::any_of(pieces[first].clone())
            & Condition::any_of(pieces[second].clone())
                .replace_factors(&mut LoopId::make_primed_substitution(&[&b.loop_ids, schedule_dimensions].concat()));
        let forward = lex_less_than(a.get_common_loops(b), first < second) & !lex_less_than(schedule_dimensions, false);
        let backward = !lex_less_than(a.get_common_loops(b), true) & lex_less_than(schedule_dimensions, true);
        for (is_backward, broken) in [(false, forward), (true, backward)] {
            let asked = [a.loop_ids.clone(), b.loop_ids.iter().map(|loop_id| loop_id.primed()).collect()].concat();
            if let Some(point) = rewriter.solver.find_sample_point(&(&dependence.pairs & &times & broken), &asked)? {
                let (coordinates, other) = point.split_at(a.loop_ids.len());
                let mut names = [(a, coordinates), (b, other)].map(|(flat, coordinates)| {
                    format!("{}[{}]", flat.statement.name(), coordinates.iter().format(", "))
                });
                names.rotate_left(usize::from(is_backward));
                return Err(make_illegal_schedule(format!("{} must run before {}", names[0], names[1])));
            }
        }
    }
    Ok(())
}

/// Nests `flat_statements` in loops over `schedule_dimensions`. A dimension that is constant for each statement becomes
/// a sequence.
fn nest_by_schedule(
    rewriter: &mut ScopRewriter,
    flat_statements: Vec<FlatStatement>,
    schedule_dimensions: &[LoopId],
    around: &[LoopId],
) -> Result<Vec<FlatStatement>> {
    let Some((&loop_id, inner)) = schedule_dimensions.split_first() else {
        let single = |flat: FlatStatement| {
            let (statement, left) = flat.statement.eliminate_degenerate_loops(&flat.loop_ids);
            rewriter.clone_with_fresh_ids(vec![FlatStatement::new(statement, [around, &left].concat())], around.len())
        };
        return Ok(flat_statements.into_iter().flat_map(single).collect());
    };
    let constant = |flat: &FlatStatement| {
        Ok(rewriter
            .solver
            .compute_range(&loop_id.to_index(), &flat.statement.domain)?
            .filter(|range| range.0 == range.1)
            .and_then(|range| range.0.as_constant()))
    };
    let moved =
        |flat: FlatStatement, to: IndexExpr| FlatStatement::new(flat.statement.substitute(loop_id, &to), flat.loop_ids);
    let Some(times) = flat_statements.iter().map(constant).collect::<Result<Option<Vec<_>>>>()? else {
        let other_id = rewriter.scop.clone_loop(loop_id);
        return nest_by_schedule(
            rewriter,
            flat_statements.into_iter().map(|flat| moved(flat, other_id.to_index())).collect(),
            inner,
            &[around, &[other_id]].concat(),
        );
    };
    let groups =
        times.into_iter().zip(flat_statements).map(|(time, flat)| (time, moved(flat, time.into()))).into_group_map();
    groups
        .into_iter()
        .sorted_by_key(|group| group.0)
        .map(|(_, flat_statements)| nest_by_schedule(rewriter, flat_statements, inner, around))
        .flatten_ok()
        .collect()
}

pub fn apply_schedule(scop: &mut Scop, solver: &Solver, text: &str) -> Result<()> {
    let mappings = &parse_schedule(text, solver).map_err(make_illegal_schedule)?;
    let dimensions = mappings.iter().map(|mapping| mapping.outputs).max().unwrap_or(0);
    if dimensions > MAX_DIMENSIONS {
        return Err(Reason::TooLarge("the dimensions of a schedule").into());
    }
    let schedule_dimensions =
        (0..dimensions).map(|_| scop.add_loop(TripCount::Assumed(TYPICAL_SIZE as f64))).collect_vec();
    let mut rewriter = ScopRewriter::new(scop, solver);
    let pieces = compute_scheduled_domains(&rewriter, mappings, &schedule_dimensions)?;
    check_dependences(&rewriter, &pieces, &schedule_dimensions)?;
    // The new loops do not follow the subscripts of the temporaries.
    let stores = rewriter.statements.iter().map(|flat| flat.statement.target.clone()).unique();
    for access in stores
        .filter(|element| rewriter.scop.is_temporary(element.array) && !element.subscripts.is_empty())
        .collect_vec()
    {
        rewriter.allocate_temporary(&access, &[], 0)?;
    }
    let mut flat_statements = Vec::new();
    for (flat, basic_set) in rewriter
        .statements
        .iter()
        .zip(pieces)
        .flat_map(|(line, conditions)| conditions.into_iter().map(move |piece| (line, piece)))
    {
        flat_statements.extend(
            solver
                .is_satisfiable(&basic_set)?
                .then(|| FlatStatement::new(flat.statement.restrict(&basic_set), flat.loop_ids.clone())),
        );
    }
    rewriter.statements = nest_by_schedule(&mut rewriter, flat_statements, &schedule_dimensions, &[])?;
    rewriter.scop.applied_transforms.push("followed the given schedule".into());
    rewriter.finish();
    scop.assign_timestamps();
    Ok(())
}
