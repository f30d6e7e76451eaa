//! What a code generator can do with a nest. The search and the cost model serve LLVM and Polyfold through it.

use crate::options::{Options, Stage};
use crate::target::Target;

#[derive(Clone, Copy)]
pub struct Capabilities {
    pub can_reorder: bool,
    pub can_unroll_and_jam: bool,
    pub can_vectorize: bool,
    pub can_vectorize_outer_loops: bool,

    pub can_vectorize_complex_products: bool,
    pub can_interleave: bool,
    /// Whether some statements of a vector loop may run lane by lane.
    pub can_scalarize_statements: bool,
    pub can_privatize: bool,
    /// Whether it also privatizes an accumulator in memory, and a minimum or maximum that must skip NaNs.
    pub can_privatize_any_reduction: bool,
    /// Prefix scans and speculative extremum searches.
    pub can_vectorize_recurrences: bool,
    pub can_pack: bool,
    pub can_spill_temporaries: bool,
    pub can_splice_loads: bool,
    /// Whether it combines strided loads, and strided stores, into wide accesses with shuffles.
    pub can_interleave_accesses: bool,
    /// Otherwise the remainder of a vector loop runs in narrower vectors and as scalars.
    pub can_mask_remainders: bool,
    /// Whether the statements under one predicate share one branch.
    pub can_share_branches: bool,
}

impl Capabilities {
    /// LLVM's loop vectorizer and unroller.
    pub const LLVM: Capabilities = Capabilities {
        can_reorder: false,
        can_unroll_and_jam: false,
        can_vectorize: true,
        can_vectorize_outer_loops: false,

        can_vectorize_complex_products: false,
        can_interleave: true,
        can_scalarize_statements: false,
        can_privatize: true,
        can_privatize_any_reduction: false,
        can_vectorize_recurrences: false,
        can_pack: false,
        can_spill_temporaries: false,
        can_splice_loads: false,
        can_interleave_accesses: true,
        can_mask_remainders: false,
        can_share_branches: true,
    };

    pub fn for_polyfold(options: &Options, target: Target) -> Capabilities {
        Capabilities {
            can_reorder: options.allows(Stage::Reorder),
            can_unroll_and_jam: options.allows(Stage::Jam),
            can_vectorize: options.allows(Stage::Vectorize),
            can_vectorize_outer_loops: true,
            can_vectorize_complex_products: true,

            can_interleave: options.allows(Stage::Interleave),
            can_scalarize_statements: true,
            can_privatize: options.allows(Stage::Privatize),
            can_privatize_any_reduction: true,
            can_vectorize_recurrences: options.allows(Stage::Idioms),
            can_pack: options.allows(Stage::Pack) && target.can_map_memory,
            can_spill_temporaries: target.can_map_memory,
            can_splice_loads: options.allows(Stage::Systolize),
            can_interleave_accesses: false,
            can_mask_remainders: true,
            can_share_branches: false,
        }
    }
}
