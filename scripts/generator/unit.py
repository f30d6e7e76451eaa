"""Prints drivers, and joins programs into a translation unit."""

import functools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .kernel import FIELDS, Kernel, Printer
from .program import FLOATS, Array, Call, Program
from .tree import Binary, Expr, Form, Num, expressions, maximum

HEADER, VECTORS, RUNTIME = (Path(__file__).with_name(name) for name in ("runtime.h", "vectors.h", "runtime.c"))

_plain = Printer().expr


@dataclass(frozen=True)
class Unit:
    text: str
    lines: dict[int, range]
    """Where each seed's kernel is, for attributing remarks."""


def _format_kind(type_name: str) -> str:
    return "FZ_FLOAT" if type_name in FLOATS else "FZ_UNSIGNED" if type_name.startswith("u") else "FZ_SIGNED"


def _format_count(kernel: Kernel, array: Array) -> Expr:
    if array.layout == "packed":
        return array.shape[0] * (array.shape[0] + 1) / 2
    pitches = kernel.pitches(array)
    count: Expr = functools.reduce(operator.mul, pitches)
    if array.padding is not None and array.layout != "nested":
        return count - pitches[-1] + array.shape[-1]  # The last row has no padding.
    return count * FIELDS if array.layout == "field" else count


def _format_binding(array: Array, slot: str) -> str:
    """Declares the array in the driver."""
    shape = ", ".join(map(_plain, array.shape))
    truncate = "call->truncate" if array.access == "at" else "0"
    match array.layout:
        case "vector":
            return f"auto {array.name} = lend<{array.type}>({slot}.at, {slot}.count - {truncate});"
        case "vectors":
            return f"auto {array.name} = lend_rows<{array.type}>({slot}.at, {shape}, {truncate});"
        case "rows":
            return f"void *{array.name} = fz_rows(&{slot}, {shape});"
    return f"void *{array.name} = {slot}.at;"


def _format_driver(kernel: Kernel) -> Iterator[str]:
    program = kernel.program
    arrays = [array for array in kernel.arrays if not array.local]
    yield f"DRIVER void drive_{program.seed}(const struct fz_call *call) {{"
    sizes = [f"{size.name} = call->size[{index}]" for index, size in enumerate(program.sizes)]
    for array in arrays:
        if array.padding is not None:
            sizes.append(f"ld{array.name} = {_plain(maximum(array.shape[-1] + array.padding, 1))}")
    yield f"  long {', '.join(sizes)};"
    yield "  struct fz_array arrays[] = {"
    for array in arrays:
        element = f"{_format_kind(array.type)}, sizeof({array.type}), FZ_{array.data.upper()}"
        extent = f"{_plain(_format_count(kernel, array))}, {_plain(array.bound or Num(0))}"
        yield f"    {{{program.arrays.index(array)}, {element}, {extent}}},"
    yield "  };"
    yield f"  fz_place(arrays, {len(arrays)});"
    yield from (f"  {_format_binding(array, f'arrays[{index}]')}" for index, array in enumerate(arrays))
    values = {
        scalar.name: f"fz_scalar({program.scalars.index(scalar)}, {_format_kind(scalar.type)})"
        for scalar in kernel.scalars
    }
    if program.setup.cxx:
        values |= {array.name: f"({kernel.declaration(array, '')}){array.name}" for array in arrays}
    yield from (f"  {kernel.place(name, 'global', '')} = {values.get(name, name)};" for name in kernel.inputs("global"))
    arguments = [values.get(name, name) for name in kernel.inputs("parameter")]
    if fields := kernel.inputs("struct"):
        yield f"  struct {kernel.name}_args args;"
        yield from (f"  args.{name} = {values.get(name, name)};" for name in fields)
        arguments.append("&args")
    call = f"{kernel.name}({', '.join(arguments)});"
    yield f"  try {{ {call} }} catch (...) {{ fz_threw(); }}" if program.setup.cxx else f"  {call}"
    yield "}"


def _format_call(program: Program, call: Call) -> str:
    sizes = ", ".join(str(call.sizes[size.name]) for size in program.sizes)
    ids = [array.name for array in program.arrays]
    overlap = "0, 0, 0"
    if call.overlap:
        overlap = f"{ids.index(call.overlap.first)}, {ids.index(call.overlap.second)}, {call.overlap.shift}"
    return f"{{{{{sizes}}}, {call.seed}, FZ_{call.mode.upper()}, {overlap}, {call.repeat_rows:d}, {call.truncate:d}}}"


def _format_flags(program: Program) -> str:
    if program.setup.fast_math:
        return "FZ_WHOLE_NUMBERS | FZ_UNSIGNED_ZEROS"
    forms = [node.text for node in expressions(program.body) if isinstance(node, Form)]
    operators = {node.op for node in expressions(program.body) if isinstance(node, Binary)}
    # C lets fmin and fmax return either zero.
    if any(text.startswith(("fmin", "fmax")) for text in forms):
        return "FZ_UNSIGNED_ZEROS | FZ_ORDERS_VALUES"
    has_ordering = operators & {"<", "<=", ">", ">="} or any(text.startswith(("MIN", "MAX")) for text in forms)
    return "FZ_ORDERS_VALUES" if has_ordering else "0"


def render(programs: Sequence[Program], checked: bool = False) -> Unit:
    """The programs must share a `Setup`. The result links against `RUNTIME`."""
    kernels = [Kernel(program, checked) for program in programs]
    lines = HEADER.read_text().splitlines()
    if any(array.layout.startswith("vector") for kernel in kernels for array in kernel.arrays):
        lines += ["", *VECTORS.read_text().splitlines()]
    spans = {}
    for kernel in kernels:
        program = kernel.program
        lines += ["", f"// Seed {program.seed}, family {program.family}."]
        start = len(lines) + 1
        lines += kernel.lines()
        spans[program.seed] = range(start, len(lines) + 1)
        lines += ["", *_format_driver(kernel), "", f"static const struct fz_call calls_{program.seed}[] = {{"]
        lines += [*(f"  {_format_call(program, call)}," for call in program.calls), "};"]
    lines += ["", "const struct fz_program fz_programs[] = {"]
    lines += [f"  {{{p.seed}, drive_{p.seed}, calls_{p.seed}, {len(p.calls)}, {_format_flags(p)}}}," for p in programs]
    return Unit("\n".join([*lines, "  {0},", "};", ""]), spans)


def standalone(programs: Sequence[Program]) -> str:
    """One file that needs nothing else. The plugin leaves its runtime alone."""
    return f"{render(programs).text}\n#pragma clang optimize off\n{RUNTIME.read_text()}"
