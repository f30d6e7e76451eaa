//! Predicts which statements LLVM's SLP vectorizer packs together, as it does after a loop has been unrolled
//! completely.

use itertools::Itertools;

use crate::algebra::{Access, ArrayId, Expr, IndexExpr};
use crate::model::{NestedStatement, Scop};

/// For each of `statements`, how many isomorphic ones in its loop, itself included, access adjacent elements.
pub fn compute_group_sizes(scop: &Scop, statements: &[NestedStatement]) -> Vec<usize> {
    let describe = |nested: &NestedStatement| {
        let mut offsets = Vec::new();
        let pattern = nested.statement.map_accesses(&mut |access| {
            if scop.is_temporary(access.array) {
                return Access::temporary(ArrayId(u32::MAX), access.ty, Vec::new());
            }
            offsets.push(access.offset.constant_term() / access.ty.bytes());
            Access { offset: access.offset.without_constant(), subscripts: Vec::<IndexExpr>::new(), ..access }
        });
        (
            (
                nested.get_loop_ids(),
                pattern.predicate.is_none(),
                pattern.domain,
                Expr::load(pattern.target),
                pattern.value,
            ),
            offsets,
        )
    };
    let mut sizes = vec![1; statements.len()];
    let groups = statements.iter().map(describe).enumerate().map(|(index, (key, offsets))| (key, (index, offsets)));
    for (_, members) in groups.into_group_map().into_iter().filter(|(key, _)| key.1) {
        let count_steps = |position: usize| {
            let offsets = members.iter().map(|member| member.1[position]).sorted().dedup().collect_vec();
            (offsets[offsets.len() - 1] - offsets[0] + 1 == offsets.len() as i64).then_some(offsets.len())
        };
        // Each access must be a broadcast or a run of adjacent elements, and one must be a run.
        let step_counts: Option<Vec<_>> = (0..members[0].1.len()).map(count_steps).collect();
        let is_independent = members.iter().map(|member| &statements[member.0].statement.target).all_unique();
        if let Some(size) = step_counts.into_iter().flatten().max().filter(|_| is_independent) {
            members.iter().for_each(|member| sizes[member.0] = size);
        }
    }
    sizes
}
