//! The command-line options.

use itertools::Itertools;

use crate::rejection::{Reason, Result};

/// A transformation that `-polyfold-disable` can switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Simplify,
    Reorder,
    Jam,
    Vectorize,
    Interleave,
    Pack,
    Promote,
    Privatize,
    Skew,
    TimeTile,
    Idioms,
    Contract,
    Fuse,
    Systolize,
    Align,
    Prefetch,
    /// The part of `Reorder` that makes a second version.
    Version,
    /// Off unless `-polyfold-threads` is given.
    Threads,
}

const STAGES: [(&str, Stage); 16] = [
    ("simplify", Stage::Simplify),
    ("reorder", Stage::Reorder),
    ("jam", Stage::Jam),
    ("vectorize", Stage::Vectorize),
    ("interleave", Stage::Interleave),
    ("pack", Stage::Pack),
    ("promote", Stage::Promote),
    ("privatize", Stage::Privatize),
    ("skew", Stage::Skew),
    ("time-tile", Stage::TimeTile),
    ("idioms", Stage::Idioms),
    ("contract", Stage::Contract),
    ("fuse", Stage::Fuse),
    ("systolize", Stage::Systolize),
    ("align", Stage::Align),
    ("prefetch", Stage::Prefetch),
];

/// What one end of a value-based dependence is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Granularity {
    Statement,
    #[default]
    Hybrid,
    Access,
}

const GRANULARITIES: [(&str, Granularity); 3] =
    [("statement", Granularity::Statement), ("hybrid", Granularity::Hybrid), ("access", Granularity::Access)];

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub force: bool,
    pub threads: bool,
    pub trace_arms: bool,
    /// The text of the schedule file.
    pub schedule: Option<String>,
    pub granularity: Granularity,
    pub disabled: Vec<Stage>,
    /// A fault to raise, so that tests can see it contained.
    pub inject: String,
}

fn parse_choice<T: Copy>(option: &str, table: &[(&str, T)], word: &str) -> std::result::Result<T, String> {
    table.iter().find(|entry| entry.0 == word).map(|entry| entry.1).ok_or_else(|| {
        format!(
            "-polyfold-{option}: unknown value {word:?}; the valid values are {}",
            table.iter().map(|entry| entry.0).format(", ")
        )
    })
}

impl Options {
    pub fn parse(schedule: Option<String>, deps: &str, disable: &str) -> std::result::Result<Options, String> {
        let stages = disable.split(',').map(str::trim).filter(|word| !word.is_empty());
        Ok(Options {
            schedule,
            granularity: parse_choice("deps", &GRANULARITIES, deps)?,
            disabled: stages.map(|word| parse_choice("disable", &STAGES, word)).try_collect()?,
            ..Options::default()
        })
    }

    /// Raises the fault that `-polyfold-inject` asks for at `stage`.
    pub fn inject_fault(&self, stage: &str) -> Result<()> {
        match self.inject.split_once(':').filter(|parts| parts.1 == stage) {
            Some(("panic", _)) => panic!("injected at {stage}"),
            Some(_) => Err(Reason::Budget.into()),
            None => Ok(()),
        }
    }

    pub fn allows(&self, stage: Stage) -> bool {
        let would_reorder = matches!(
            stage,
            Stage::Simplify
                | Stage::Reorder
                | Stage::Skew
                | Stage::TimeTile
                | Stage::Idioms
                | Stage::Contract
                | Stage::Fuse
        );
        !(self.disabled.contains(&stage) || would_reorder && self.schedule.is_some())
            && (stage != Stage::Threads || self.threads)
    }
}
