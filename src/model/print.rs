//! The model as text.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::{LoopSchedule, Node, Parallelism, Scop, Statement, VectorLowering};
use crate::algebra::ArrayId;

/// Those of `names` that can come from the source, in brackets after a space.
pub fn format_name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let is_identifier =
        |name: &&str| !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || character == '_');
    let list = names.filter(is_identifier).unique().join(", ");
    if list.is_empty() { list } else { format!(" ({list})") }
}

impl Scop {
    /// The names that the source has for `arrays`, in brackets after a space.
    pub fn format_array_names(&self, arrays: impl IntoIterator<Item = ArrayId>) -> String {
        format_name_list(arrays.into_iter().map(|array| self.get_array(array).name.as_str()))
    }

    /// The text of `item`, with the source's names for arrays and parameters where it has them.
    pub fn format_with_source_names(&self, item: &impl Display) -> String {
        let text = item.to_string();
        let words = text.chars().chunk_by(char::is_ascii_alphanumeric);
        let rename = |word: String| {
            let number = |prefix: char| word.strip_prefix(prefix)?.parse::<usize>().ok();
            let array = number('A').and_then(|index| self.arrays.raw.get(index)).map(|array| &array.name);
            let is_clear = |name: &&String| {
                !name.is_empty() && self.arrays.iter().filter(|array| array.name == **name).count() <= 1
            };
            array.or_else(|| self.params.raw.get(number('p')?)).filter(is_clear).cloned().unwrap_or(word)
        };
        words.into_iter().map(|(_, word)| rename(word.collect())).collect()
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(predicate) = &self.predicate {
            write!(f, "if ({predicate}) ")?;
        }
        write!(f, "{} = {};", self.target, self.value)
    }
}

impl Display for Parallelism {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["parallel", "parallel reduction", "sequential"][*self as usize])
    }
}

impl Display for LoopSchedule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LoopSchedule::Sequential => Ok(()),
            LoopSchedule::Threads => write!(f, " threads"),
            LoopSchedule::UnrollAndJam(copies) => write!(f, " jam({copies})"),
            LoopSchedule::Vector { width, interleave_count: count } => write!(f, " vector({count} x {width})"),
        }
    }
}

/// The loops and statements of `nodes`, with each statement's domain.
pub fn format_scop(scop: &Scop, nodes: &[Node]) -> String {
    let lines = nodes.iter().map(|node| match node {
        Node::Loop(header, body) => {
            format!("for {}{}\n  {}", header.id, header.schedule, format_scop(scop, body).replace('\n', "\n  "))
        }
        Node::Statement(statement) => {
            let mode = if statement.lowering == VectorLowering::Widen {
                String::new()
            } else {
                format!(" ({:?})", statement.lowering)
            };
            scop.format_with_source_names(&format!("{}{mode}: {statement}  // {}", statement.name(), statement.domain))
        }
    });
    lines.collect_vec().join("\n")
}
