"""Prints a program's kernel as C or C++."""

import functools
import operator
from collections.abc import Iterator

from .calls import evaluate
from .program import Array, Home, Program
from .tree import (
    Assign,
    Binary,
    Block,
    Effect,
    Expr,
    Form,
    If,
    Loop,
    Num,
    Ref,
    Var,
    expressions,
    names,
    split_offset,
    subtrees,
)

# Operators that are not listed get parentheses whenever they meet another.
_PRECEDENCE = {"*": 3, "/": 3, "%": 3, "+": 2, "-": 2} | dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), 1)
_POINTERS = ("horner", "products", "nested", "packed", "rows")
FIELDS = 3
"""An array of structs has this many fields, of which the kernel uses the middle one."""


class Printer:
    """Prints expressions over plain variables."""

    def expr(self, node: Expr) -> str:
        match node:
            case Num(value):
                return str(value)
            case Var(name):
                return name
            case Form(text):
                return text.format(*map(self.expr, node.args))
            case Binary(op, args=(left, right)):
                rank = _PRECEDENCE.get(op, 1)
                return f"{self._operand(left, max(rank, 2))} {op} {self._operand(right, rank + 1)}"
        raise ValueError(f"cannot print {node}")

    def _operand(self, node: Expr, rank: int) -> str:
        loose = isinstance(node, Binary) and _PRECEDENCE.get(node.op, 0) < rank
        return f"({self.expr(node)})" if loose else self.expr(node)


class Kernel(Printer):
    """With `checked`, prints the reference, which also rejects inexact values and unwritten temporaries."""

    def __init__(self, program: Program, checked: bool) -> None:
        self.program = program
        self.name = f"kernel_{program.seed}"
        self._checked = checked
        self._exact = checked and program.setup.fast_math
        used = names(expressions(program.body))
        self.arrays = [array for array in program.arrays if array.name in used]
        used |= names(extent for array in self.arrays for extent in array.shape)
        self.sizes = [size for size in program.sizes if size.name in used]
        self.scalars = [scalar for scalar in program.scalars if scalar.name in used]
        self._by_name = {array.name: array for array in self.arrays}
        self._places = {size.name: self.place(size.name, size.home, "args->") for size in self.sizes}
        for array in self.arrays:
            for name in (array.name, f"ld{array.name}"):
                self._places[name] = self.place(name, array.home, "args->")
        self._pointers: dict[Ref, str] = {}
        self._pointer_count = 0
        self._subscript_depth = 0

    def place(self, name: str, home: Home, struct: str) -> str:
        """How to name a size or an array, given how to reach the struct."""
        if home == "constant":
            return str(self.program.calls[0].sizes[name])
        return {"struct": struct + name, "global": f"{name}_{self.program.seed}"}.get(home, name)

    def pitches(self, array: Array) -> list[Expr]:
        """The allocated length of each dimension."""
        first, *inner = array.shape
        if array.fixed:
            calls = self.program.calls
            return [first, *(Num(max(1, *(evaluate(extent, call.sizes) for call in calls))) for extent in inner)]
        return [first, *inner] if array.padding is None else [first, *inner[:-1], Var(f"ld{array.name}")]

    def declaration(self, array: Array, name: str) -> str:
        """With an empty name, the type."""
        restrict = "__restrict " if self.program.restrict and name and array.home == "parameter" else ""
        match array.layout:
            case "vector" | "vectors":
                return f"{array.layout.title()}<{array.type}> &{name}"
            case "rows":
                return f"{array.type} **{restrict}{name}"
            case "field":
                return f"struct {self.name}_{array.name} *{restrict}{name}"
            case "nested":
                inner = "".join(f"[{self.expr(pitch)}]" for pitch in self.pitches(array)[1:])
                return f"{array.type} (*{restrict}{name}){inner}"
        return f"{array.type} *{restrict}{name}"

    def inputs(self, home: Home) -> dict[str, str]:
        """The declaration of each input that lives in `home`, by its plain name."""
        results = {
            size.name: f"{size.type} {self.place(size.name, home, '')}" for size in self.sizes if size.home == home
        }
        for array in self.arrays:
            if array.home == home:
                if array.padding is not None:
                    leading = f"ld{array.name}"
                    results[leading] = f"{self.program.sizes[0].type} {self.place(leading, home, '')}"
                results[array.name] = self.declaration(array, self.place(array.name, home, ""))
        if home == "parameter":
            results |= {scalar.name: f"{scalar.type} {scalar.name}" for scalar in self.scalars if scalar.parameter}
        return results

    def lines(self) -> Iterator[str]:
        for array in self.arrays:
            if array.layout == "field":
                yield f"struct {self.name}_{array.name} {{ {array.type} x, y, z; }};"
        yield from (f"{declaration};" for declaration in self.inputs("global").values())
        parameters = list(self.inputs("parameter").values())
        if fields := self.inputs("struct"):
            yield f"struct {self.name}_args {{ {'; '.join(fields.values())}; }};"
            parameters.append(f"struct {self.name}_args *args")
        yield f"KERNEL void {self.name}({', '.join(parameters) or 'void'}) {{"
        yield from (f"  {scalar.type} {scalar.name} = 0;" for scalar in self.scalars if not scalar.parameter)
        yield from (f"  {self._temporary(array)};" for array in self.arrays if array.local)
        yield from self._block(self.program.body)
        yield from (f"  free({array.name});" for array in self.arrays if array.home == "heap" and not self._checked)
        yield "}"

    def _temporary(self, array: Array) -> str:
        count = functools.reduce(operator.mul, array.shape)
        if array.home == "stack" and not self._checked:
            return f"{array.type} {array.name}[{self.expr(count + 1)}]"  # An empty array would be undefined.
        allocate = "fz_scratch" if self._checked else "malloc"
        return f"{array.type} *{array.name} = ({array.type} *){allocate}(sizeof({array.type}) * ({self.expr(count)}))"

    def expr(self, node: Expr) -> str:
        match node:
            case Var(name):
                return self._places.get(name, name)
            case Ref():
                self._subscript_depth += 1
                text = self._element(node)
                self._subscript_depth -= 1
                return text
            case Binary("*") if self._exact and not self._subscript_depth and _loads(node):
                return f"EXACT({super().expr(node)})"
        return super().expr(node)

    def _element(self, ref: Ref) -> str:
        if walker := self._pointers.get(ref):
            return f"*{walker}"
        if row := self._pointers.get(Ref(ref.name, args=ref.args[:-1])):
            return f"{row}[{self.expr(ref.args[-1])}]"
        array, base = self._by_name[ref.name], self._places[ref.name]
        if array.layout == "walk":
            return f"*{base}++"
        subscripts = ref.args if array.layout in ("nested", "rows", "vectors") else (self._offset(array, ref.args),)
        brackets = ".at({})" if array.access == "at" else "[{}]"
        field = ".y" if array.layout == "field" else ""
        return base + "".join(brackets.format(self.expr(subscript)) for subscript in subscripts) + field

    def _offset(self, array: Array, subscripts: tuple[Expr, ...]) -> Expr:
        if array.layout == "packed":
            i, j = subscripts
            return i * (i + 1) / 2 + j
        pitches = self.pitches(array)
        if array.layout == "products":
            terms = [functools.reduce(operator.mul, pitches[axis + 1 :], i) for axis, i in enumerate(subscripts)]
            return sum(terms[1:], terms[0])
        (offset, _), *rest = list(zip(subscripts, pitches, strict=True))[:: -1 if array.layout == "column" else 1]
        for subscript, pitch in rest:
            offset = offset * pitch + subscript
        return offset

    def _block(self, block: Block) -> Iterator[str]:
        for statement in block:
            match statement:
                case Assign(target, op, value):
                    text = f"{self.expr(target)} {op} {self.expr(value)}"
                    lines = [f"EXACT({text});" if self._exact else f"{text};"]
                    scales = op == "*=" or (isinstance(value, Binary) and value.op == "*" and target in value.args)
                    if self._exact and scales and isinstance(target, Var):
                        # A zero would hide factors whose own product overflows.
                        lines.insert(0, f"if ({self.expr(target)} == 0) __builtin_trap();")
                case Effect(effect):
                    lines = [f"{self.expr(effect)};"]
                case If(condition, body):
                    lines = [f"if ({self.expr(condition)}) {{", *self._block(body), "}"]
                case Loop():
                    lines = list(self._loop(statement))
            yield from (f"  {line}" for line in lines)

    def _loop(self, loop: Loop) -> Iterator[str]:
        outer = dict(self._pointers)
        advances = ""
        for ref in self._walkable(loop):
            yield self._take_pointer(ref, ref.args[:-1])
            advances += f", {self._pointers[ref]}++"
        yield self._header(loop, advances) + " {"
        for row in self._rows(loop):
            yield "  " + self._take_pointer(row, row.args)
        yield from self._block(loop.body)
        yield "}"
        self._pointers = outer

    def _take_pointer(self, key: Ref, row: tuple[Expr, ...]) -> str:
        start = self.expr(Ref(key.name, args=(*row, Num(0))))
        self._pointer_count += 1
        self._pointers[key] = name = f"{key.name.lower()}_{self._pointer_count}"
        return f"{self._by_name[key.name].type} *{name} = &{start};"

    def _refs(self, nodes: Iterator[Expr], access: str) -> list[Ref]:
        refs = dict.fromkeys(node for node in nodes if isinstance(node, Ref))
        arrays = self._by_name
        return [ref for ref in refs if arrays[ref.name].access == access and arrays[ref.name].layout in _POINTERS]

    def _walkable(self, loop: Loop) -> list[Ref]:
        if loop.down or loop.step != 1 or loop.low != Num(0):
            return []
        always = tuple(statement for statement in loop.body if isinstance(statement, Assign))
        return [
            ref
            for ref in self._refs(expressions(always), "pointer")
            if ref.args[-1] == loop.counter and loop.counter.name not in names(ref.args[:-1])
        ]

    def _rows(self, loop: Loop) -> list[Ref]:
        refs = self._refs(expressions(loop.body), "row")
        rows = [ref for ref in refs if len(ref.args) == 2 and split_offset(ref.args[0])[0] == loop.counter]
        return list(dict.fromkeys(Ref(ref.name, args=ref.args[:1]) for ref in rows))

    def _header(self, loop: Loop, advances: str) -> str:
        i, low, high = loop.counter.name, self.expr(loop.low), self.expr(loop.high)
        signed = loop.type in ("short", "int", "long")
        start = f"for ({loop.type} {i} ="
        base, offset = split_offset(loop.high)
        # An unsigned `n - 1` wraps around when n is 0, so the constant changes sides.
        wraps = not signed and offset < 0
        entered = f"if ({self.expr(loop.low + -offset < base if wraps else loop.low < loop.high)}) "
        if loop.down and signed:
            step = f"{i}--" if loop.step == 1 else f"{i} -= {loop.step}"
            return f"{start} {self.expr(loop.high - 1)}; {i} >= {low}; {step})"
        if loop.down:
            return f"{entered if wraps else ''}{start} {high}; {i}-- > {low};)"
        step = (f"{i}++" if loop.step == 1 else f"{i} += {loop.step}") + advances
        if loop.test == "!=" and loop.step == 1:
            safe = loop.low == Num(0) and isinstance(loop.high, Var)
            return f"{'' if safe else entered}{start} {low}; {i} != {high}; {step})"
        if loop.test == "<=" and (signed or offset > 0):
            return f"{start} {low}; {i} <= {self.expr(loop.high - 1)}; {step})"
        test = loop.counter + -offset < base if wraps else loop.counter < loop.high
        return f"{start} {low}; {self.expr(test)}; {step})"


def _loads(expr: Expr) -> bool:
    return any(isinstance(node, Ref) for node in subtrees(expr))
