//! The text of `print<polyfold-scev>`, in LLVM's notation.

use itertools::Itertools;

use super::{ScalarEvolution, Scev, ScevKind};
use crate::algebra::{Op, make_low_mask};
use crate::llvm::{Cfg, Printer};

impl ScalarEvolution<'_> {
    /// Sorts operands as LLVM prints them: constants first, then by kind, and pointers last.
    fn get_sort_key(&self, printer: &Printer, scev: Scev) -> (usize, u64, bool, String) {
        let (arena, kind) = (&self.arena, self.arena.get_kind(scev));
        let kinds = [Op::Trunc, Op::ZExt, Op::SExt, Op::Add, Op::Mul, Op::UDiv, Op::UMax, Op::SMax, Op::UMin, Op::SMin];
        match kind {
            ScevKind::Const(_) => (0, 0, false, String::new()),
            ScevKind::Unknown(number, _) => {
                let value = self.get_unknown_value(*number);
                (20 + usize::from(value.ty().is_pointer()), 0, value.is_instruction(), printer.print_operand(value))
            }
            ScevKind::AddRec { .. } => (7, 0, false, String::new()),
            _ => (
                1 + kinds.iter().take_while(|op| **op != kind.op()).count(),
                arena.as_unsigned(kind.operands()[0]).unwrap_or(u64::MAX),
                false,
                String::new(),
            ),
        }
    }

    fn format_operands(&mut self, printer: &Printer, parts: &[Scev], operator: &str) -> String {
        let sorted = parts.iter().sorted_by_cached_key(|part| self.get_sort_key(printer, **part));
        format!("({})", sorted.map(|part| self.format_scev(printer, *part)).join(operator))
    }

    fn format_flags(&mut self, scev: Scev) -> String {
        [(false, "<nuw>"), (true, "<nsw>")]
            .into_iter()
            .filter(|flag| self.cannot_wrap(scev, flag.0))
            .map(|flag| flag.1)
            .collect()
    }

    fn format_scev(&mut self, printer: &Printer, scev: Scev) -> String {
        match self.arena.get_kind(scev).clone() {
            ScevKind::Const(_) => self.arena.as_signed(scev).unwrap_or_default().to_string(),
            ScevKind::Unknown(number, _) => printer.print_operand(self.get_unknown_value(number)),
            ScevKind::Add(parts) => self.format_operands(printer, &parts, " + ") + &self.format_flags(scev),
            ScevKind::Mul(parts) => self.format_operands(printer, &parts, " * ") + &self.format_flags(scev),
            ScevKind::UDiv(a, b) => format!("({} /u {})", self.format_scev(printer, a), self.format_scev(printer, b)),
            kind @ (ScevKind::Trunc(operand) | ScevKind::Extend { operand, .. }) => {
                let (name, text) = (format!("{:?}", kind.op()).to_lowercase(), self.format_scev(printer, operand));
                format!("({name} i{} {text} to i{})", self.arena.get_bit_width(operand), self.arena.get_bit_width(scev))
            }
            ref kind @ ScevKind::MinMax(_, ref parts) => {
                self.format_operands(printer, parts, &format!(" {:?} ", kind.op()).to_lowercase())
            }
            ScevKind::AddRec { loop_id: within, .. } => {
                let (mut chain, mut rest) = (Vec::new(), scev);
                while let ScevKind::AddRec { start, step, loop_id } = *self.arena.get_kind(rest)
                    && loop_id == within
                {
                    chain.push(start);
                    rest = step;
                }
                let chain = chain.into_iter().chain([rest]).map(|part| self.format_scev(printer, part)).join(",+,");
                format!(
                    "{{{chain}}}{}<{}>",
                    self.format_flags(scev),
                    printer.print_operand(self.cfg[within].header.as_value())
                )
            }
        }
    }
}

pub fn format_report(cfg: &Cfg) -> String {
    let printer = &Printer::new(cfg.function);
    let mut analysis = ScalarEvolution::new(cfg, None);
    let mut lines = vec![format!("Classifying expressions for: {}", printer.print_operand(cfg.function.as_value()))];
    for value in cfg.order.iter().flat_map(|block| block.instructions()).filter(|value| value.int_bits().is_some()) {
        let scev = analysis.get_scev(value);
        let exits = analysis.get_defining_loop(value).map(|within| {
            let last = analysis.get_scev_at_scope(value, cfg[within].parent);
            let known = analysis.arena.is_invariant(last, within);
            format!("  Exits: {}", if known { analysis.format_scev(printer, last) } else { "<<Unknown>>".into() })
        });
        let [unsigned, signed] = [false, true].map(|signed| {
            let range = analysis.compute_range(scev, signed);
            if range.high - range.low == make_low_mask(analysis.arena.get_bit_width(scev)).into() {
                "full-set".into()
            } else {
                format!("[{},{})", range.low, range.high + 1)
            }
        });
        lines.push(format!(
            "{}\n  -->  {} U: {unsigned} S: {signed}{}",
            printer.print_instruction(value),
            analysis.format_scev(printer, scev),
            exits.unwrap_or_default()
        ));
    }
    for loop_id in cfg.loops().rev() {
        let count = analysis
            .compute_backedge_count(loop_id)
            .map(|count| format!("backedge-taken count is {}", analysis.format_scev(printer, count)));
        lines.push(format!(
            "Loop {}: {}",
            printer.print_operand(cfg[loop_id].header.as_value()),
            count.unwrap_or("Unpredictable backedge-taken count.".into())
        ));
        let maximum = analysis
            .compute_max_backedge_count(loop_id)
            .map(|upper_bound| format!("constant max backedge-taken count is {upper_bound}"));
        lines.extend(
            maximum.map(|maximum| format!("Loop {}: {maximum}", printer.print_operand(cfg[loop_id].header.as_value()))),
        );
    }
    lines.join("\n")
}
