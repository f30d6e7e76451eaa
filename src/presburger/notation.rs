//! isl's textual notation for relations between statement instances.

use std::collections::BTreeSet;

use isl_rs::{DimType, UnionMap};
use itertools::Itertools;

use super::Solver;
use super::matrix::read_set;
use crate::algebra::{Condition, IndexExpr, LoopId};
use crate::rejection::Result;

/// Wraps the entries of a set or map in braces, and declares the parameters that they name.
pub fn format_isl_union(entries: impl IntoIterator<Item = String>) -> String {
    let body = entries.into_iter().join("; ");
    let is_parameter = |word: &&str| word.strip_prefix('p').is_some_and(|number| number.parse::<u32>().is_ok());
    let params: BTreeSet<_> = body.split(|c: char| !c.is_ascii_alphanumeric()).filter(is_parameter).collect();
    format!("[{}] -> {{ {body} }}", params.into_iter().format(", "))
}

/// One entry of a map from statement instances to points.
pub struct Mapping {
    pub statement: String,
    pub inputs: usize,
    pub outputs: usize,
    map: isl_rs::Map,
}

impl Mapping {
    pub fn get_parameter_names(&self) -> Result<Vec<String>> {
        let space = self.map.get_space()?;
        (0..space.dim(DimType::Param)?)
            .map(|index| Ok(space.get_dim_name(DimType::Param, index as u32)?.to_string()))
            .collect()
    }

    /// The basic sets of the map, given what its dimensions and parameters stand for.
    pub fn get_basic_sets(&self, loop_ids: &[LoopId], params: &[IndexExpr]) -> Result<Vec<Condition>> {
        let set = self.map.copy()?.wrap()?.flatten()?.make_disjoint()?.compute_divs()?;
        read_set(&set, &loop_ids.iter().map(|loop_id| loop_id.to_index()).collect_vec(), params)
    }
}

impl Solver {
    /// `condition` in a form that isl's parser accepts, without the parts that are not affine.
    pub fn format_for_isl(&self, condition: &Condition) -> Result<String> {
        let other_condition = condition.filter_conjuncts(Condition::is_affine);
        let is_plain = !other_condition.any_factor(&mut |factor| factor.as_piecewise().is_some());
        Ok(if is_plain {
            other_condition.to_string()
        } else {
            Condition::any_of(self.split_into_basic_sets(&other_condition)?).to_string()
        })
    }

    /// `None` if `text` is not a map from named tuples.
    pub fn parse_mappings(&self, text: &str) -> Option<Vec<Mapping>> {
        let parse = || {
            let maps = UnionMap::read_from_str(&self.isl, text).ok()?.get_map_list().ok()?;
            let mapping = |index| {
                let map =
                    maps.get_at(index).ok().filter(|map| map.has_tuple_name(DimType::In).is_ok_and(|named| named))?;
                let (live_ins, outputs) = (map.dim(DimType::In).ok()? as usize, map.dim(DimType::Out).ok()? as usize);
                Some(Mapping {
                    statement: map.get_tuple_name(DimType::In).ok()?.to_string(),
                    inputs: live_ins,
                    outputs,
                    map,
                })
            };
            (0..maps.size().ok()?).map(mapping).collect()
        };
        let parsed = (!text.contains('\0')).then(parse).flatten();
        self.isl.reset_error();
        parsed
    }
}
