//! Cuts a loop that runs over a whole matrix at once, such as a `memcpy`, into rows and columns.

use itertools::Itertools;

use super::Lifter;
use crate::algebra::{Factor, IndexExpr, LoopId};
use crate::model::FlatStatement;
use crate::rejection::Result;

impl Lifter<'_> {
    /// The number and the length of the rows that the loop of `induction_variable` covers, if other loops step by such
    /// rows.
    fn find_row_shape(
        &self,
        flat_statements: &[FlatStatement],
        induction_variable: LoopId,
    ) -> Option<(IndexExpr, IndexExpr)> {
        let inside = &flat_statements[FlatStatement::find_loop_body(flat_statements, induction_variable)];
        let bounds = inside
            .iter()
            .map(|flat| flat.statement.domain.filter_conjuncts(|part| part.uses(induction_variable)))
            .all_equal_value()
            .ok()?;
        let product =
            self.derived.iter().find(|entry| bounds == induction_variable.to_index().between(0, entry.1 - 1))?.0;
        let [(factors, 1)] = product.terms() else { return None };
        let arrays = inside
            .iter()
            .flat_map(|flat| flat.statement.collect_accesses())
            .filter(|access| access.uses(induction_variable))
            .map(|access| access.array)
            .collect_vec();
        let offsets = flat_statements
            .iter()
            .flat_map(|flat| flat.statement.collect_accesses())
            .filter(|access| arrays.contains(&access.array))
            .map(|access| access.offset)
            .collect_vec();
        let is_stride = |size: &Factor| {
            offsets
                .iter()
                .flat_map(IndexExpr::terms)
                .any(|term| matches!(&term.0[..], [Factor::Loop(_), factor] if factor == size))
        };
        let (a, b) = factors.iter().cloned().collect_tuple()?;
        let (count, length) = [(a.clone(), b.clone()), (b, a)].into_iter().find(|pair| is_stride(&pair.1))?;
        Some((count.into(), length.into()))
    }

    pub(super) fn uncollapse_loops(&mut self) -> Result<()> {
        let mut flat_statements = FlatStatement::flatten(&self.scop.body);
        for induction_variable in flat_statements.iter().flat_map(|flat| flat.loop_ids.clone()).unique().collect_vec() {
            let Some((count, length)) = self.find_row_shape(&flat_statements, induction_variable) else { continue };
            if !self.require(count.greater_than(0) & length.greater_than(0))? {
                continue;
            }
            let (row, extent) = (
                self.scop.add_loop_up_to(&count - 1),
                FlatStatement::find_loop_body(&flat_statements, induction_variable),
            );
            for flat in &mut flat_statements[extent] {
                flat.statement.domain = flat.statement.domain.filter_conjuncts(|part| !part.uses(induction_variable));
                let inside =
                    row.to_index().between(0, &count - 1) & induction_variable.to_index().between(0, &length - 1);
                let loop_ids = flat
                    .loop_ids
                    .iter()
                    .flat_map(|loop_id| (*loop_id == induction_variable).then_some(row).into_iter().chain([*loop_id]))
                    .collect_vec();
                *flat = FlatStatement::new(
                    flat.statement
                        .substitute(induction_variable, &(row.to_index() * &length + induction_variable))
                        .restrict(&inside),
                    loop_ids,
                );
            }
        }
        self.scop.body = FlatStatement::build_tree(&flat_statements);
        Ok(())
    }
}
