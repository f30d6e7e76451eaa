"""Immutable syntax of a kernel. Subscripts are logical: the array decides how they become an address."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Expr:
    """Python's operators build C's, except `==`, which compares trees."""

    args: tuple[Expr, ...] = field(default=(), kw_only=True)

    def __add__(self, other: Operand) -> Expr:
        if not isinstance(other, int):
            return self if other == Num(0) else binary("+", self, other)
        base, offset = split_offset(self)
        offset += other
        if base == Num(0):
            return Num(offset)
        return binary("+" if offset > 0 else "-", base, abs(offset)) if offset else base

    def __sub__(self, other: Operand) -> Expr:
        return self + -other if isinstance(other, int) else binary("-", self, other)

    def __mul__(self, other: Operand) -> Expr:
        return self if other == 1 else binary("*", self, other)

    def __truediv__(self, other: Operand) -> Expr:
        return binary("/", self, other)

    def __mod__(self, other: Operand) -> Expr:
        return binary("%", self, other)

    def __lt__(self, other: Operand) -> Expr:
        return binary("<", self, other)

    def __le__(self, other: Operand) -> Expr:
        return binary("<=", self, other)

    def __gt__(self, other: Operand) -> Expr:
        return binary(">", self, other)

    def __ge__(self, other: Operand) -> Expr:
        return binary(">=", self, other)

    def __and__(self, other: Expr) -> Expr:
        return binary("&&", self, other)


Operand = Expr | int


@dataclass(frozen=True)
class Num(Expr):
    value: int


@dataclass(frozen=True)
class Var(Expr):
    name: str


@dataclass(frozen=True)
class Ref(Expr):
    """An array element; `args` are the subscripts."""

    name: str


@dataclass(frozen=True)
class Binary(Expr):
    op: str


@dataclass(frozen=True)
class Form(Expr):
    """Any other C expression, as a format string over `args`. It must bind as tightly as a cast."""

    text: str


@dataclass(frozen=True)
class Assign:
    target: Expr
    op: str
    value: Expr


@dataclass(frozen=True)
class Effect:
    """A statement that is not an assignment, such as an assert or a memset."""

    expr: Expr


@dataclass(frozen=True)
class If:
    condition: Expr
    body: Block


@dataclass(frozen=True)
class Loop:
    """Visits `low <= counter < high`."""

    counter: Var
    type: str
    low: Expr
    high: Expr
    body: Block
    step: int = 1
    down: bool = False
    test: Literal["<", "<=", "!="] = "<"


Statement = Assign | Effect | If | Loop
Block = tuple[Statement, ...]


def lift(operand: Operand) -> Expr:
    return Num(operand) if isinstance(operand, int) else operand


def binary(op: str, left: Operand, right: Operand) -> Expr:
    return Binary(op, args=(lift(left), lift(right)))


def form(text: str, *args: Operand) -> Expr:
    return Form(text, args=tuple(map(lift, args)))


def minimum(left: Operand, right: Operand) -> Expr:
    return form("MIN({}, {})", left, right)


def maximum(left: Operand, right: Operand) -> Expr:
    return form("MAX({}, {})", left, right)


def clamp(index: Expr, extent: Expr) -> Expr:
    return minimum(maximum(index, 0), extent - 1)


def select(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    return form("({} ? {} : {})", condition, then, otherwise)


def cast(type_name: str, value: Operand) -> Expr:
    return form(f"({type_name})({{}})", value)


def split_offset(expr: Expr) -> tuple[Expr, int]:
    """Separates a trailing constant: `n - 2` gives `(n, -2)`."""
    match expr:
        case Num(value):
            return Num(0), value
        case Binary("+" | "-" as op, args=(base, Num(value))):
            return base, value if op == "+" else -value
    return expr, 0


def subtrees(expr: Expr) -> Iterator[Expr]:
    yield expr
    for arg in expr.args:
        yield from subtrees(arg)


def names(exprs: Iterable[Expr]) -> set[str]:
    return {node.name for expr in exprs for node in subtrees(expr) if isinstance(node, Var | Ref)}


def expressions(block: Block) -> Iterator[Expr]:
    """Every expression in `block`, at any depth."""
    for statement in block:
        match statement:
            case Assign(target, _, value):
                yield from subtrees(target)
                yield from subtrees(value)
            case Effect(expr):
                yield from subtrees(expr)
            case If(condition, body):
                yield from subtrees(condition)
                yield from expressions(body)
            case Loop(_, _, low, high, body):
                yield from subtrees(low)
                yield from subtrees(high)
                yield from expressions(body)


def substitute(block: Block, old: Expr, new: Expr) -> Block:
    def expr(node: Expr) -> Expr:
        return new if node == old else replace(node, args=tuple(map(expr, node.args)))

    def statement(node: Statement) -> Statement:
        match node:
            case Assign(target, op, value):
                return Assign(expr(target), op, expr(value))
            case Effect(effect):
                return Effect(expr(effect))
            case If(condition, body):
                return If(expr(condition), substitute(body, old, new))
            case Loop():
                return replace(node, low=expr(node.low), high=expr(node.high), body=substitute(node.body, old, new))

    return tuple(map(statement, block))
