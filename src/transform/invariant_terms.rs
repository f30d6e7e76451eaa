//! Precomputes a factor that one loop of a deep nest does not change, such as `alpha * a[i][k]` in a matrix product.
//!
//! LLVM hoists it out of that loop, but a register tile has no such loop, and would compute it again for each tile.

use itertools::Itertools;

use crate::algebra::{Expr, Op};
use crate::cost::CostModel;
use crate::model::FlatStatement;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

/// With fewer loops there is no register tile.
const MIN_DEPTH: usize = 3;

/// The largest parts of the statement at `statement_index` that its innermost loop does not change, but others do.
fn find_invariant_terms(rewriter: &ScopRewriter, statement_index: usize) -> Vec<Expr> {
    let FlatStatement { statement, loop_ids, .. } = &rewriter.statements[statement_index];
    let (scop, mut terms) = (&rewriter.scop, Vec::new());
    if loop_ids.len() < MIN_DEPTH || statement.predicate.is_some() || statement.sets_errno() || statement.runs_rarely()
    {
        return terms;
    }
    let is_read_only =
        |array| rewriter.statements.iter().all(|flat| !scop.may_overlap(flat.statement.target.array, array));
    statement.value.rewrite(&mut |expr| {
        let Some((op, _)) = expr.as_apply() else { return Some(expr.clone()) };
        let used_count = loop_ids.iter().filter(|loop_id| expr.uses(**loop_id)).count();
        let is_invariant = expr.ty().is_float()
            && op != Op::FENCE
            && (1..loop_ids.len()).contains(&used_count)
            && !expr.uses(loop_ids[loop_ids.len() - 1])
            && expr.collect_loads().iter().all(|load| is_read_only(load.array));
        terms.extend(is_invariant.then(|| expr.clone()));
        // The operands of these are not evaluated in every iteration.
        (is_invariant || matches!(op, Op::AndThen | Op::Select)).then(|| expr.clone())
    });
    terms.into_iter().unique().collect()
}

pub fn precompute_invariant_terms(rewriter: &mut ScopRewriter, _: &CostModel) -> Result<bool> {
    let mut definitions = Vec::new();
    for statement_index in 0..rewriter.statements.len() {
        for term in find_invariant_terms(rewriter, statement_index) {
            let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
            let used_ids = loop_ids.iter().copied().filter(|loop_id| term.uses(*loop_id)).collect_vec();
            let table =
                rewriter.scop.allocate_table(rewriter.solver, term.ty(), &used_ids, &statement.domain, &|_| None)?;
            let definition = rewriter.make_store(&statement.domain, &used_ids, &table, term.clone())?;
            definitions.extend(rewriter.clone_with_fresh_ids(vec![definition], 0));
            let shortened = statement.rewrite(&mut |expr| (*expr == term).then(|| Expr::load(table.clone())));
            rewriter.statements[statement_index] = FlatStatement::new(shortened, loop_ids);
        }
    }
    let has_changed = !definitions.is_empty();
    rewriter.insert_statements(0, definitions);
    rewriter.scop.applied_transforms.push("precomputed an invariant factor".into());
    Ok(has_changed)
}
