//! How a vector of elements is loaded. The cost model and the lowering make this choice with the same function.

use itertools::Itertools;

use crate::algebra::{Access, Ty};
use crate::target::Target;

/// Up to this many elements apart, lanes are loaded as whole vectors and then shuffled.
const MAX_SHUFFLED_STRIDE: i64 = 4;

/// The addresses of consecutive lanes.
#[derive(Clone, Copy, PartialEq)]
pub enum LaneLayout {
    Uniform,
    /// This many elements apart.
    Strided(i64),
    /// This many bytes apart, which is less than an element.
    Overlapping(i64),
    Scattered,
}

impl LaneLayout {
    pub fn new(stride_bytes: Option<i64>, ty: Ty) -> LaneLayout {
        match stride_bytes {
            Some(0) => LaneLayout::Uniform,
            Some(stride) if stride % ty.bytes() == 0 => LaneLayout::Strided(stride / ty.bytes()),
            Some(stride @ 1..) if ty.bytes() % stride == 0 => LaneLayout::Overlapping(stride),
            _ => LaneLayout::Scattered,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoadStrategy {
    Broadcast,
    Contiguous,
    Reversed,
    /// Systolization: a shuffle of the vectors at these distances in elements, which are loaded anyway.
    Spliced {
        low: i64,
        high: i64,
    },
    /// One field of a group of `stride` elements that are all read.
    Deinterleaved {
        stride: i64,
        field: i64,
    },
    /// A wide load whose constant mask skips the other fields.
    SparseContiguous {
        stride: i64,
    },
    /// One load of the bytes that lanes this many bytes apart share.
    Overlapping {
        step: i64,
    },
    MaskedGather,
    /// Scalar loads beat the gather instructions of most processors.
    Scalarized,
}

pub struct LoadRequest<'a> {
    pub layout: LaneLayout,
    pub ty: Ty,
    pub lane_count: i64,
    pub is_masked: bool,
    /// The distances, in elements and ascending, to the vectors of the same row that are always loaded.
    pub neighbors: &'a [i64],
    pub can_splice: bool,
}

pub fn find_neighbors(access: &Access, unconditional_loads: &[Access]) -> Vec<i64> {
    let same_row = unconditional_loads
        .iter()
        .filter(|load| (load.array, load.ty, &load.row) == (access.array, access.ty, &access.row));
    let distances = same_row.filter_map(|load| (&load.offset - &access.offset).as_constant());
    let bytes = access.ty.bytes();
    distances.filter(|distance| distance % bytes == 0).map(|distance| distance / bytes).sorted().dedup().collect()
}

impl LoadRequest<'_> {
    /// Of the overlapping vectors of a row, only enough to cover it are loaded. Returns the two around this one.
    fn find_covering_loads(&self) -> Option<(i64, i64)> {
        let find_next = |start: &i64| {
            let mut later = self.neighbors.iter().copied().filter(|distance| distance > start);
            later.clone().rfind(|distance| *distance <= start + self.lane_count).or_else(|| later.next())
        };
        let mut cover = std::iter::successors(self.neighbors.first().copied(), find_next).tuple_windows();
        cover.find(|(low, high)| *low < 0 && 0 < *high && high - low <= self.lane_count)
    }

    pub fn select_strategy(&self, target: Target) -> LoadStrategy {
        let can_splice = self.can_splice && !self.is_masked && target.prefers_splicing(self.ty.bits(), self.lane_count);
        let find_field =
            |stride: i64| (0..stride).find(|field| (0..stride).all(|other| self.neighbors.contains(&(other - field))));
        match self.layout {
            LaneLayout::Uniform => LoadStrategy::Broadcast,
            LaneLayout::Strided(1) if can_splice && let Some((low, high)) = self.find_covering_loads() => {
                LoadStrategy::Spliced { low, high }
            }
            LaneLayout::Strided(1) => LoadStrategy::Contiguous,
            LaneLayout::Strided(-1) => LoadStrategy::Reversed,
            LaneLayout::Strided(stride @ 2..=MAX_SHUFFLED_STRIDE) if !self.is_masked => match find_field(stride) {
                Some(field) => LoadStrategy::Deinterleaved { stride, field },
                None if target.can_mask(self.ty.bits()) => LoadStrategy::SparseContiguous { stride },
                None => LoadStrategy::Scalarized,
            },
            LaneLayout::Overlapping(step) if !self.is_masked || target.can_mask(step as u32 * 8) => {
                LoadStrategy::Overlapping { step }
            }
            _ if self.is_masked => LoadStrategy::MaskedGather,
            _ => LoadStrategy::Scalarized,
        }
    }
}
