//! Shrinks each local array to the rows that are live at once, in scratch space.

use itertools::Itertools;

use crate::algebra::{Access, ArrayId, Condition, Expr, IndexExpr, LoopId};
use crate::analysis::dependence::{AccessInstance, build_conflict_relation, can_precede};
use crate::model::{LINE_TILE, Loop, LoopSchedule, NestedStatement, Node, Scop, Statement, Storage};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::target::CACHE_LINE_BYTES;

const MAX_ROWS: i64 = 128;

/// How far outside its tile a one-dimensional sweep may reach.
const HALO: i64 = 32;

/// Each access to one array, with the position of its statement.
type Uses = Vec<(usize, Access)>;

fn collect_uses(nested_statements: &[NestedStatement], array: ArrayId) -> Uses {
    let current = |(index, nested): (usize, &NestedStatement)| {
        nested.statement.collect_accesses().into_iter().map(move |access| (index, access))
    };
    nested_statements.iter().enumerate().flat_map(current).filter(|entry| entry.1.array == array).unique().collect()
}

/// Leaves out the stores that no load can see, as after their values have gone into registers.
fn remove_unread_stores(scop: &mut Scop, solver: &Solver, array: ArrayId) -> Result<bool> {
    let nested_statements = Node::collect_nested_statements(&scop.body);
    let mut domains = nested_statements.iter().map(|nested| nested.statement.domain.clone()).collect_vec();
    for (writer, domain) in nested_statements.iter().zip(&mut domains) {
        let (store, loop_ids) = (&writer.statement, writer.get_loop_ids());
        if store.target.array != array
            || store.value.as_load().is_none_or(|held| !scop.get_array(held.array).is_in_registers())
        {
            continue;
        }
        let mut seen = Vec::new();
        for (reader, induction_variables) in
            nested_statements.iter().map(|nested| (&nested.statement, nested.get_loop_ids()))
        {
            for read in reader.collect_reads().iter().filter(|read| read.array == array) {
                let pairs = build_conflict_relation(
                    AccessInstance { access: &store.target, domain, loop_ids: &loop_ids },
                    AccessInstance { access: read, domain: &reader.domain, loop_ids: &induction_variables },
                );
                seen.push(solver.project_approximately(&pairs, &|loop_id| loop_ids.contains(&loop_id))?);
            }
        }
        let seen = solver.simplify(&Condition::any_of(seen))?;
        if (seen.is_convex() || seen.is_false()) && !solver.implies(domain, &seen)? {
            *domain = &*domain & seen;
        }
    }
    scop.body = Node::replace_statements(&scop.body, &mut |index, statement| {
        let is_border = statement.is_border || statement.domain != domains[index];
        let kept = Statement { domain: domains[index].clone(), is_border, ..(**statement).clone() };
        (!kept.domain.is_false()).then(|| kept.into()).into_iter().collect()
    });
    Ok(nested_statements.iter().zip(domains).any(|(nested, domain)| nested.statement.domain != domain))
}

/// Whether every access to a row comes before all accesses to the rows that lie `rows` or more beyond it.
fn fits_circular_buffer(
    solver: &Solver,
    nested_statements: &[NestedStatement],
    uses: &Uses,
    rows: i64,
) -> Result<bool> {
    let starts = uses.iter().map(|(index, access)| (*index, &access.subscripts[0])).unique().collect_vec();
    for (&(a, index), &(b, other)) in starts.iter().cartesian_product(&starts) {
        let loop_ids = nested_statements[b].get_loop_ids();
        let is_beyond = ((index - other.replace_factors(&mut LoopId::make_primed_substitution(&loop_ids)))
            * rows.signum())
        .at_least(rows.abs());
        let both = &nested_statements[a].statement.domain
            & nested_statements[b].statement.domain.replace_factors(&mut LoopId::make_primed_substitution(&loop_ids));
        let order = if a == b {
            !can_precede(nested_statements, [a, b], &|loop_id| [loop_id.primed(), loop_id], true)
        } else {
            Condition::FALSE
        };
        let order = order | can_precede(nested_statements, [a, b], &|loop_id| [loop_id, loop_id.primed()], false);
        if solver.is_satisfiable(&(both & is_beyond & order))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Moves the array to `rows` rows of scratch space, of which `row` picks one for a first subscript.
fn move_to_scratch(
    scop: &mut Scop,
    solver: &Solver,
    uses: &Uses,
    rows: i64,
    row: &dyn Fn(&IndexExpr) -> IndexExpr,
) -> Result<Option<IndexExpr>> {
    let (nested_statements, sample) = (Node::collect_nested_statements(&scop.body), &uses[0].1);
    let (mut size, mut layout) = (IndexExpr::from(sample.ty.bytes() / sample.width), Vec::new());
    for dimension in (1..sample.subscripts.len()).rev() {
        let reached = uses.iter().map(|(index, access)| {
            let width = if layout.is_empty() { access.width } else { 1 };
            let graph = &nested_statements[*index].statement.domain
                & (LoopId::PROBE.primed().to_index() - &access.subscripts[dimension]).between(0, width - 1);
            solver.project_approximately(&graph, &|loop_id| loop_id == LoopId::PROBE.primed())
        });
        let reached = Condition::any_of(reached.collect::<Result<Vec<_>>>()?);
        let Some((first, last)) = solver.compute_range(&LoopId::PROBE.primed().to_index(), &reached)? else {
            return Ok(None);
        };
        let [first, last] = [first, last].map(|end| solver.simplify_in_context(&end, &Condition::TRUE));
        let (first, last) = (first?, last?);
        let bytes = ((last - &first + 1).max_with(0.into()) * &size).ceil(CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
        let [first, bytes] =
            [("first", first), ("pitch", bytes)].map(|(name, value)| scop.materialize_index(name, value));
        layout.push((dimension, first, std::mem::replace(&mut size, bytes)));
    }
    let start = scop.reserve_scratch(&size * rows);
    scop.arrays[sample.array].storage = Storage::Scratch;
    scop.body = Node::map_statements(&scop.body, &mut |statement| {
        statement.map_accesses(&mut |access| {
            if access.array != sample.array {
                return access;
            }
            let inner = layout.iter().map(|(dimension, first, step)| (&access.subscripts[*dimension] - first) * step);
            Access { offset: inner.fold(&start + row(&access.subscripts[0]) * &size, |sum, part| sum + part), ..access }
        })
    });
    Ok(Some(start))
}

/// A circular buffer would split vectors where it wraps, so a one-dimensional array keeps one tile, and moves its end
/// to the front for the next.
fn contract_to_tile(
    scop: &mut Scop,
    solver: &Solver,
    nested_statements: &[NestedStatement],
    uses: &Uses,
) -> Result<bool> {
    let [Node::Loop(Loop { id: tile, schedule: LoopSchedule::Sequential, .. }, _)] = scop.body[..] else {
        return Ok(false);
    };
    let (sample, length) = (&uses[0].1, LINE_TILE + 2 * HALO);
    let within = |subscript: &IndexExpr| subscript - tile.to_index() * LINE_TILE + HALO;
    for (index, access) in uses {
        if access.width > 1
            || !solver.implies(
                &nested_statements[*index].statement.domain,
                &within(&access.subscripts[0]).between(0, length - 1),
            )?
        {
            return Ok(false);
        }
    }
    let tiles = Condition::any_of(nested_statements.iter().map(|nested| nested.statement.domain.clone()));
    let Some((first, last)) = solver.compute_range(&tile.to_index(), &tiles)? else { return Ok(false) };
    let Some(start) = move_to_scratch(scop, solver, uses, length, &within)? else { return Ok(false) };
    let loop_id = scop.add_loop_up_to((2 * HALO - 1).into());
    let element = |index: IndexExpr| Access {
        offset: &start + index * sample.ty.bytes(),
        subscripts: vec![IndexExpr::unknown()],
        ..sample.clone()
    };
    let domain = tile.to_index().between(first, last) & loop_id.to_index().between(0, 2 * HALO - 1);
    let copy = Statement::new(domain, element(loop_id.to_index()), Expr::load(element(loop_id.to_index() + LINE_TILE)));
    if let [Node::Loop(_, body)] = &mut scop.body[..] {
        body.insert(
            0,
            Loop::new(loop_id, LoopSchedule::Vector { width: 8, interleave_count: HALO / 4 })
                .with_body(vec![copy.into()]),
        );
    }
    Ok(true)
}

fn contract_array(scop: &mut Scop, solver: &Solver, array: ArrayId) -> Result<Option<String>> {
    let was_thinned = remove_unread_stores(scop, solver, array)?.then(|| "registers".to_string());
    let nested_statements = Node::collect_nested_statements(&scop.body);
    let uses = collect_uses(&nested_statements, array);
    let is_moving = uses.iter().any(|entry| !entry.1.subscripts[0].is_invariant());
    if !is_moving || !uses.iter().all(|entry| entry.1.is_exact()) {
        return Ok(was_thinned);
    }
    let is_line = uses[0].1.subscripts.len() == 1;
    let has_lanes = |(index, access): &(usize, Access)| {
        nested_statements[*index].loops.iter().any(|header| header.schedule.is_vector() && access.uses(header.id))
    };
    if is_line && contract_to_tile(scop, solver, &nested_statements, &uses)? {
        return Ok(Some(format!("{} elements", LINE_TILE + 2 * HALO)));
    }
    let may_wrap = !is_line || uses.iter().all(|entry| entry.1.width == 1 && !has_lanes(entry));
    for sign in [1, -1].into_iter().filter(|_| may_wrap) {
        let mut rows = MAX_ROWS * 2;
        while rows > 1 && fits_circular_buffer(solver, &nested_statements, &uses, sign * rows / 2)? {
            rows /= 2;
        }
        if rows <= MAX_ROWS
            && move_to_scratch(scop, solver, &uses, rows, &|row| row - row.floor(rows) * rows)?.is_some()
        {
            return Ok(was_thinned.or(Some(format!("{rows} {}", if is_line { "elements" } else { "rows" }))));
        }
    }
    Ok(was_thinned)
}

/// Returns whether an array has shrunk.
pub fn contract_local_arrays(scop: &mut Scop, solver: &Solver) -> Result<bool> {
    let mut has_contracted = false;
    for array in
        scop.arrays.iter().positions(|array| array.is_local_allocation).map(|index| ArrayId(index as u32)).collect_vec()
    {
        let name =
            Some(scop.get_array(array).name.clone()).filter(|name| !name.is_empty()).unwrap_or("a local array".into());
        let size = contract_array(scop, solver, array)?;
        has_contracted |= size.is_some();
        scop.applied_transforms.extend(size.map(|size| format!("shrank {name} to {size}")));
    }
    Ok(has_contracted)
}
