//! The passes and printers, by the names that `opt -passes` takes.

use super::printers;
use crate::driver::optimize;
use crate::llvm::Cfg;
use crate::llvm::Host;
use crate::options::Options;
use crate::{loop_passes, scev};

/// Returns whether it has changed the function.
pub type Pass = fn(&Host, &Options) -> bool;

pub fn find_pass(name: &str) -> Option<Pass> {
    Some(match name {
        "polyfold" => optimize,
        "polyfold-rotate" => |host, _| loop_passes::rotate_loops(host.function),
        "polyfold-indvars" => |host, _| loop_passes::canonicalize_induction_variables(host.function),
        "polyfold-lsr" => |host, _| loop_passes::reduce_strength(host.function),
        "print<polyfold-scev>" => |host, _| {
            eprintln!("{}", scev::format_report(&Cfg::from_function(host.function)));
            false
        },
        "print<polyfold-scops>" => |host, options| printers::print_nests(host, options, printers::describe_scop),
        "print<polyfold-reductions>" => {
            |host, options| printers::print_nests(host, options, printers::describe_reductions)
        }
        "print<polyfold-deps>" => |host, options| printers::print_nests(host, options, printers::describe_dependences),
        "print<polyfold-ast>" => |host, options| printers::print_nests(host, options, printers::describe_ast),
        _ => return None,
    })
}
