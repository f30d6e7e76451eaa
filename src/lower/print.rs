//! The final loops as C-like text.

use itertools::Itertools;

use super::{AstLoop, AstNode};
use crate::model::Scop;

pub fn format_ast(scop: &Scop, trees: &[AstNode]) -> String {
    let block =
        |head: String, body: &[AstNode]| format!("{head} {{\n  {}\n}}", format_ast(scop, body).replace('\n', "\n  "));
    let text = |tree: &AstNode| match tree {
        AstNode::If(condition, body) => block(format!("if ({})", scop.format_with_source_names(condition)), body),
        AstNode::IfAny { tests, body, .. } => {
            block(format!("if (any({}))", scop.format_with_source_names(&tests.iter().join(", "))), body)
        }
        AstNode::Replay(replay) => {
            block(format!("for (offset = 0; offset < {} * (1 + backoff); offset += 1)", replay.step), &replay.body)
        }
        AstNode::Store(store) => {
            let statement = &store.statement;
            let mask =
                if statement.domain.is_true() { String::new() } else { format!("where ({}) ", statement.domain) };
            scop.format_with_source_names(&format!("{}: {mask}{statement}", statement.name()))
        }
        AstNode::Loop(ast_loop) => {
            let AstLoop {
                loop_id,
                schedule,
                parallelism,
                unroll_count: period,
                first,
                last,
                main_loops: main_loop,
                remainder: edge,
                ..
            } = &**ast_loop;
            let head = |from: String, to, step| {
                scop.format_with_source_names(&format!("for ({from}; {loop_id} <= {to}; {loop_id} += {step})"))
            };
            let unroll = period.map_or(String::new(), |period| format!(" unroll({period})"));
            let mut parts = vec![format!("#pragma {parallelism}{schedule}{unroll}")];
            let mut start = format!("{loop_id} = {first}");
            for main_loops in main_loop {
                let later = |from| {
                    scop.format_with_source_names(&format!("// the last loop also runs while {loop_id} < {from}"))
                };
                parts.extend(main_loops.from.as_ref().map(later));
                parts.push(block(
                    head(std::mem::take(&mut start), &main_loops.to, main_loops.part.step),
                    &main_loops.part.body,
                ));
            }
            parts.extend(edge.as_ref().map(|edge| block(head(start, last, edge.step), &edge.body)));
            parts.join("\n")
        }
    };
    trees.iter().map(text).join("\n")
}
