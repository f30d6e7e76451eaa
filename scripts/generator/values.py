"""Random arithmetic, and the reduction operators in their usual spellings."""

from collections.abc import Callable

from .builder import Builder
from .program import FLOATS, SIGNED
from .tree import Expr, Num, binary, cast, form, maximum, minimum, select


def rounds(b: Builder, type_name: str) -> bool:
    """Whether inexact results can be compared: not where clang may reorder them."""
    return type_name in FLOATS and not b.setup.fast_math


def fragile(b: Builder, type_name: str) -> bool:
    """Whether large values would get a call rejected."""
    return type_name in SIGNED or (type_name in FLOATS and b.setup.fast_math)


def math(name: str, type_name: str, *args: Expr) -> Expr:
    suffix = "f" if type_name == "float" else ""
    return form(f"{name}{suffix}({', '.join('{}' for _ in args)})", *args)


def fraction(type_name: str, text: str) -> Expr:
    return form(text + ("f" if type_name == "float" else ""))


def constant(b: Builder, type_name: str) -> Expr:
    if rounds(b, type_name):
        return fraction(type_name, b.pick("0.5", "0.25", "1.5", "0.75", "2.0", "0.125"))
    return Num(b.pick(2, 3, 5))


def coefficient(b: Builder, type_name: str) -> Expr:
    return b.scalar(type_name, parameter=True) if b.chance(0.4) else constant(b, type_name)


def distance(type_name: str, left: Expr, right: Expr) -> Expr:
    if type_name in FLOATS:
        return math("fabs", type_name, left - right)
    # In C++, `abs` is ambiguous on an unsigned argument.
    return form("llabs({})" if "64" in type_name else "abs((int)({}))", left - right)


def comparison(b: Builder, left: Expr, right: Expr) -> Expr:
    return binary(b.pick("<", ">", "<", ">", "<=", ">=", "!=", "=="), left, right)


def product(b: Builder, type_name: str, left: Expr, right: Expr) -> Expr:
    """A term of a contraction: mostly a product, sometimes a distance or a sum."""
    if type_name not in FLOATS and b.chance(0.5):
        left = cast(type_name, left)
    gap = left - right
    return b.pick(*[left * right] * 8, gap * gap, distance(type_name, left, right), left + right)


def finish(b: Builder, type_name: str, value: Expr) -> Expr:
    """What an epilogue does to a finished sum."""
    match b.rng.randrange(8):
        case 0 | 1:
            return value * coefficient(b, type_name)
        case 2:
            return maximum(value, 0)
        case 3 if rounds(b, type_name):
            return b.pick(value / 3, value / 7, math("sqrt", type_name, value))
        case 3 if type_name not in FLOATS:
            return b.pick(value / 3, binary(">>", value, 2))
    return value


def expression(b: Builder, type_name: str, leaf: Callable[[], Expr], depth: int) -> Expr:
    def operand() -> Expr:
        return expression(b, type_name, leaf, depth - 1 - b.chance(0.4))

    if depth <= 0:
        return leaf()
    kinds = {"+": 30, "-": 12, "*": 20, "scale": 12, "extreme": 4, "select": 3, "distance": 2}
    if rounds(b, type_name):
        kinds |= {"divide": 2, "library": 3}
    elif type_name not in FLOATS:
        kinds |= {"^": 4, "&": 2, "|": 2, "quotient": 4}
    match kind := b.weighted(kinds):
        case "scale":
            return operand() * coefficient(b, type_name)
        case "extreme":
            return b.pick(minimum, maximum)(leaf(), leaf())
        case "select":
            return select(comparison(b, leaf(), leaf()), operand(), operand())
        case "distance":
            return distance(type_name, leaf(), leaf())
        case "divide":
            return operand() / (math("fabs", type_name, leaf()) + 1)
        case "library":
            return math(b.pick("sqrt", "sqrt", "exp", "floor"), type_name, operand())
        case "quotient":
            return binary(b.pick("/", "%", ">>"), operand(), b.pick(2, 3, 7))
    return binary(kind, operand(), operand())


def reducer(b: Builder, type_name: str, sums: int = 10) -> str:
    """An operator for `reduce`. `sums` weighs addition against a total of about ten for the rest."""
    weights = {"+": sums, "-": 1, "min": 2, "max": 2}
    if type_name in FLOATS:
        weights |= {"fmin": 1, "fmax": 1}
    else:
        weights |= {"&": 1, "|": 1, "^": 1}
    if not fragile(b, type_name):
        weights["*"] = 1
    return b.weighted(weights)


def identity(b: Builder, op: str) -> Expr:
    """Where a reduction starts: sometimes at a value that is not neutral."""
    return Num(b.pick(1, 7) if b.chance(0.15) else {"*": 1, "&": -1, "min": 100, "fmin": 100}.get(op, 0))


def reduce(b: Builder, type_name: str, op: str, element: Expr, term: Expr) -> None:
    if op in ("fmin", "fmax"):
        b.assign(element, math(op, type_name, element, term))
    elif op in ("min", "max"):
        # The spellings differ on NaNs and on the two zeros.
        test = {"min": "<", "max": ">"}[op] + b.pick("", "", "=")
        match b.rng.randrange(3):
            case 0:
                b.assign(element, select(binary(test, term, element), term, element))
            case 1:
                b.assign(element, select(binary(test, element, term), element, term))
            case _:
                with b.when(binary(test, term, element)):
                    b.assign(element, term)
    else:
        if op == "*" and type_name not in FLOATS:
            term = binary("|", term, 1)  # Even factors would soon leave only zero.
        if b.chance(0.85):
            b.assign(element, term, op + "=")
        else:
            b.assign(element, binary(op, term, element))


class Accumulator:
    """A reduction into `cell`, made in place or through a scalar. Create it before the loop and close it after."""

    def __init__(self, b: Builder, type_name: str, element: Expr, op: str = "+") -> None:
        self._b, self._type, self._cell, self._op = b, type_name, element, op
        self._total = b.scalar(type_name) if b.chance(0.6) else element
        start = element if b.chance(0.25) else identity(b, op)
        if start != self._total:
            b.assign(self._total, start)

    def add(self, term: Expr) -> None:
        reduce(self._b, self._type, self._op, self._total, term)

    def close(self) -> None:
        result = finish(self._b, self._type, self._total)
        if result != self._cell:
            self._b.assign(self._cell, result, self._b.pick("=", "=", "=", "+="))
