//! Shows that distinct arrays do not overlap: by LLVM's alias analysis, or else in the guard.

use itertools::Itertools;

use super::Lifter;
use super::guard::{Invariance, Scan};
use super::indices::some;
use super::indirect_bounds::compute_hull;
use crate::algebra::{Access, ArrayId, Condition, Expr, Factor, IndexExpr, Op, Ty};
use crate::llvm::Value;
use crate::model::{AddressRange, Check, Node, Statement, Storage};
use crate::rejection::{Reason, Result};

const MAX_CHECKS: usize = 120;

/// Some memory that the region touches.
struct Footprint {
    /// `None` for memory that only the guard reads, or that only a call writes.
    array: Option<ArrayId>,
    uses: Vec<(Value, Value)>,
    is_written: bool,
    /// Whether the guard has loaded it, to stand for the whole region.
    is_hoisted: bool,
    accesses: Vec<(Access, Condition)>,
}

impl Lifter<'_> {
    /// The first offset of an access, and the one after its last.
    fn compute_offset_range(&mut self, access: &Access, source: &Condition) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let (mut offset, mut domain) = (access.offset.clone(), source.clone());
        for value in (Access { row: None, ..access.clone() }).get_operands().into_iter().unique() {
            let (low, high) = some!(self.compute_indirect_range(&value, source)?);
            let induction_variable = self.scop.add_loop_up_to(high.clone());
            domain = domain & induction_variable.to_index().between(low, high);
            offset = offset.replace_factors(&mut |factor| {
                (*factor == Factor::Value(value.clone())).then(|| induction_variable.to_index())
            });
        }
        Ok(self.solver.compute_range(&offset, &domain)?.map(|(low, high)| (low, high + access.ty.bytes())))
    }

    fn compute_address_range(&mut self, footprint: &Footprint) -> Result<Option<AddressRange>> {
        let mut offsets = Vec::new();
        for (access, domain) in &footprint.accesses {
            offsets.push(some!(self.compute_offset_range(access, domain)?));
        }
        let (low, high) = some!(offsets.into_iter().unique().reduce(compute_hull));
        let array = footprint.accesses[0].0.array;
        let (first, last) = match self.origins[&array].rows.as_ref().map(|rows| (rows.pointer_array, rows.count)) {
            None => Default::default(),
            Some((None, count)) => (0.into(), (count - 1).into()),
            Some((Some(table), _)) => {
                let numbers =
                    footprint.accesses.iter().map(|(access, domain)| (access.subscripts[0].clone(), domain.clone()));
                some!((!self.predicated_pointer_arrays.contains(&table)).then_some(()));
                some!(self.compute_readable_range(&numbers.collect_vec())?)
            }
        };
        let (induction_variable, base) = match (&self.scop.get_array(array).storage, &self.origins[&array].rows) {
            (Storage::Memory(base), _) => (None, base.clone()),
            (_, rows) => some!(rows.as_ref().map(|rows| (Some(rows.number), rows.pointer.clone()))),
        };
        let base = IndexExpr::from(Factor::Value(base));
        Ok(Some(AddressRange {
            row_loop: induction_variable,
            first,
            last,
            start: &base + low,
            end: base + high,
            is_written: footprint.is_written,
        }))
    }

    fn collect_footprints(&self, statements: &[std::rc::Rc<Statement>]) -> Vec<Footprint> {
        let arrays = self.origins.iter().map(|(array, origin)| {
            let current = |s: &std::rc::Rc<Statement>| {
                s.collect_accesses()
                    .into_iter()
                    .filter(|access| access.array == *array)
                    .map(|access| (access, s.domain.clone()))
                    .collect_vec()
            };
            let written = statements.iter().any(|statement| statement.target.array == *array);
            Footprint {
                array: Some(*array),
                uses: origin.uses.iter().copied().unique().collect(),
                is_written: written,
                is_hoisted: false,
                accesses: statements.iter().flat_map(current).unique().collect(),
            }
        });
        let tables = arrays.filter(|footprint| !footprint.accesses.is_empty()).flat_map(|footprint| {
            // Rows are told apart by their numbers, so their table must not change under any name.
            let is_table = self
                .origins
                .values()
                .any(|origin| origin.rows.as_ref().is_some_and(|rows| rows.pointer_array == footprint.array));
            let fixed = is_table.then(|| Footprint {
                array: None,
                uses: footprint.uses.clone(),
                is_written: false,
                is_hoisted: false,
                accesses: footprint.accesses.clone(),
            });
            [Some(footprint).filter(|footprint| footprint.is_written || !is_table), fixed].into_iter().flatten()
        });
        let hoisted = self
            .hoisted
            .iter()
            .map(|(access, _)| (access.clone(), Condition::TRUE))
            .chain(self.inspected_accesses.iter().cloned());
        let by_array = hoisted.sorted().dedup().chunk_by(|entry| entry.0.array);
        let guarded = by_array.into_iter().map(|(array, elements)| {
            let accesses = elements.collect_vec();
            let is_hoisted = |entry: &&(Value, Value)| {
                self.hoisted.iter().any(|current| current.1 == entry.1)
                    || accesses.iter().any(|current| !current.1.is_true())
            };
            Footprint {
                array: None,
                uses: self.origins[&array].uses.iter().filter(is_hoisted).copied().collect(),
                is_written: false,
                is_hoisted: true,
                accesses,
            }
        });
        tables.chain(guarded).collect()
    }

    /// Makes the guard check that no row which `written` stores to overlaps `hoisted_span`. The scan follows the
    /// source's order, so it stops at the first row whose store may change how far the source goes.
    fn require_disjoint_rows(
        &mut self,
        written: &Footprint,
        hoisted_span: &AddressRange,
        invariance: Invariance,
    ) -> Result<Option<()>> {
        let statements = Node::collect_statements(&self.scop.body);
        let stores = statements.iter().filter(|store| Some(store.target.array) == written.array).collect_vec();
        let row = some!(stores.iter().map(|store| store.target.row.clone()).all_equal_value().ok().flatten());
        let induction_variable =
            some!(stores[0].target.subscripts[0].collect_loop_ids().into_iter().exactly_one().ok());
        let first_store = some!(invariance.stores.iter().copied().min_by_key(|store| self.region.get_position(*store)));
        let domain = self.solver.simplify(&Condition::any_of(stores.iter().map(|store| store.domain.clone())))?;
        let mut scan = some!(self.create_scan(induction_variable, &domain, first_store)?);
        some!(scan.execution.repeated_loop.is_none_or(|outermost| outermost == scan.loop_id).then_some(()));
        let mut offsets = Vec::new();
        for store in stores {
            offsets.push(some!(self.compute_offset_range(&store.target, &store.domain)?));
        }
        let ((low, high), base) =
            (some!(offsets.into_iter().unique().reduce(compute_hull)), IndexExpr::from(Factor::Value(row)));
        scan.execution.clobbering_stores = self.region.iter_writes().collect();
        let condition = (&base + high).at_most(&hoisted_span.start) | (base + low).at_least(&hoisted_span.end);
        self.guard.add_scan(Scan { condition, ..scan }, Some(invariance));
        Ok(Some(()))
    }

    pub(super) fn require_disjoint_arrays(&mut self) -> Result<()> {
        let statements = Node::collect_statements(&self.scop.body);
        let footprints = self.collect_footprints(&statements);
        let may_alias = |a: &Footprint, b: &Footprint| {
            a.uses.iter().cartesian_product(&b.uses).any(|(a, b)| self.host.may_alias(*a, *b))
        };
        let mut pairs = (0..footprints.len())
            .array_combinations()
            .map(|[a, b]| (a, b))
            .filter(|&(a, b)| {
                (footprints[a].is_written || footprints[b].is_written) && may_alias(&footprints[a], &footprints[b])
            })
            .collect_vec();
        let has_rows = |index: &usize| footprints[*index].accesses[0].0.row.is_some();
        pairs.extend(
            (0..footprints.len())
                .filter(|index| has_rows(index) && footprints[*index].is_written)
                .map(|index| (index, index)),
        );
        if pairs.len() > MAX_CHECKS {
            return Err(Reason::TooLarge("arrays that may overlap").into());
        }
        let sets_errno = statements.iter().any(|statement| statement.sets_errno());
        let may_be_errno = |index: &usize| {
            sets_errno && footprints[*index].accesses.iter().any(|(access, _)| matches!(access.ty, Ty::Int(8 | 32)))
        };
        let mut spans = Vec::new();
        for (index, footprint) in footprints.iter().enumerate() {
            let is_needed = pairs.iter().any(|pair| pair.0 == index || pair.1 == index) || may_be_errno(&index);
            spans.push(if is_needed { self.compute_address_range(footprint)? } else { None });
        }
        let apart = |a: &AddressRange, b: &AddressRange| a.end.at_most(&b.start) | b.end.at_most(&a.start);
        let errno = IndexExpr::from(Factor::Value(Expr::apply(Op::ErrnoAddress, Ty::I64, [])));
        for span in (0..spans.len())
            .filter(may_be_errno)
            .filter_map(|index| spans[index].as_ref())
            .filter(|span| span.row_loop.is_none())
        {
            self.guard.require(&(span.end.at_most(&errno) | span.start.at_least(&errno + 4)));
        }
        let mut sorted = Vec::new();
        for (a, b) in pairs {
            let has_table =
                |index: usize| footprints[index].array.is_some_and(|array| self.origins[&array].has_pointer_table());
            let (reads_table, is_invariance) = (has_table(a) || has_table(b), footprints[b].is_hoisted);
            let stores =
                self.region.iter_writes().filter(|store| footprints[a].uses.iter().any(|entry| entry.1 == *store));
            let stores = stores.collect_vec();
            let accesses = footprints[b].accesses.iter().map(|entry| entry.0.clone()).collect_vec();
            let invariance = || Invariance { stores: stores.clone(), accesses: accesses.clone() };
            match (&spans[a], &spans[b], footprints[a].array.zip(footprints[b].array)) {
                (Some(_), Some(hoisted_span), _) if is_invariance && reads_table => self
                    .require_disjoint_rows(&footprints[a], hoisted_span, invariance())?
                    .ok_or(Reason::UnsafeHoist)?,
                (Some(first), Some(second), _) if let Some(rows) = first.split_rows().zip(second.split_rows()) => {
                    let row_pairs = rows.0.iter().enumerate().flat_map(|(index, row)| {
                        rows.1[if a == b { index + 1 } else { 0 }..].iter().map(move |other| apart(row, other))
                    });
                    for condition in row_pairs {
                        match () {
                            _ if is_invariance => self.guard.require_invariance(condition, invariance()),
                            _ if reads_table => self.guard.add_final_check(Check::Assumption(condition)),
                            _ => self.guard.require(&condition),
                        }
                    }
                }
                (Some(_), Some(_), _) if !is_invariance => sorted.extend([a, b]),
                (_, _, Some((x, y))) if a != b => self.scop.may_alias.push((x.min(y), x.max(y))),
                _ => return Err(Reason::UnsafeHoist.into()),
            }
        }
        if self.scop.may_alias.iter().any(|pair| self.scanned.contains(&pair.0) || self.scanned.contains(&pair.1)) {
            return Err(Reason::UnsafeHoist.into());
        }
        let sorted = sorted.into_iter().unique().filter_map(|index| spans[index].clone()).collect_vec();
        if !sorted.is_empty() {
            self.guard.add_final_check(Check::Disjoint(sorted));
        }
        Ok(())
    }
}
