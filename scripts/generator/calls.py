"""Chooses the sizes, data and aliasing of a program's calls."""

import itertools
import math
import operator
import random
from collections.abc import Callable, Mapping

from .program import Call, Mode, Overlap, Program
from .tree import Binary, Block, Expr, Form, If, Loop, Num, Var

_AWKWARD = (2, 3, 4, 5, 7, 8, 9, 12, 13, 15, 16, 17, 23, 24, 25, 31, 32, 33, 47, 49, 63, 64, 65, 67, 70)
_MODES: tuple[Mode, ...] = ("small", "wide", "wide", "wide", "special", "skewed", "rising")
_LARGE_WORK = 30_000
_MAX_CELLS = 150_000
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left // (right or 1),
    "MIN({}, {})": min,
    "MAX({}, {})": max,
}


def evaluate(expr: Expr, values: Mapping[str, int]) -> int:
    """Exact for shapes. A bound that is loaded from data counts as 0."""
    match expr:
        case Num(value):
            return value
        case Var(name):
            return values.get(name, 0)
        case Binary(op) | Form(op) if op in _OPERATORS:
            return _OPERATORS[op](*(evaluate(arg, values) for arg in expr.args))
    return 0


def work(block: Block, values: Mapping[str, int]) -> int:
    """Estimates innermost iterations, with each counter halfway through its range."""
    total = 0
    for statement in block:
        if isinstance(statement, If):
            total += work(statement.body, values)
        elif isinstance(statement, Loop):
            low, high = evaluate(statement.low, values), evaluate(statement.high, values)
            inner = work(statement.body, {**values, statement.counter.name: (low + high) // 2})
            total += max(high - low, 0) // statement.step * max(inner, 1)
    return total


def _count_elements(program: Program, values: Mapping[str, int]) -> int:
    return sum(math.prod(evaluate(extent, values) for extent in array.shape) for array in program.arrays)


def _choose_large_sizes(rng: random.Random, program: Program, pinned: Mapping[str, int]) -> dict[str, int]:
    """Grows the sizes at unequal rates, so that thin operands occur too."""
    values = {size.name: max(size.low, 2) for size in program.sizes} | dict(pinned)
    rates = {size.name: rng.choice((1, 4, 4)) for size in program.sizes}
    while work(program.body, values) < _LARGE_WORK and _count_elements(program, values) < _MAX_CELLS:
        free = [size for size in program.sizes if size.name not in pinned and values[size.name] < size.high]
        if not free:
            break
        (size,) = rng.choices(free, [rates[size.name] for size in free])
        values[size.name] = min(size.high, values[size.name] * rng.randint(110, 150) // 100 + 1)
    return values


def _choose_small_sizes(
    rng: random.Random, program: Program, pinned: Mapping[str, int], pool: tuple[int, ...]
) -> dict[str, int]:
    values = {size.name: min(max(rng.choice(pool), size.low), size.high) for size in program.sizes} | dict(pinned)
    while work(program.body, values) > _LARGE_WORK or _count_elements(program, values) > _MAX_CELLS:
        free = [size for size in program.sizes if size.name not in pinned and values[size.name] > size.low]
        if not free:
            break
        size = rng.choice(free)
        values[size.name] = max(size.low, values[size.name] * 2 // 3)
    return values


def _constants(rng: random.Random, program: Program) -> dict[str, int]:
    constants = [size for size in program.sizes if size.home == "constant"]
    if len(constants) < sum(not size.limit for size in program.sizes) and rng.random() < 0.7:
        # Short enough that LLVM may unroll the loop before the plugin sees it.
        return {size.name: min(max(rng.choice((2, 3, 4, 5, 8, 16)), size.low), size.high) for size in constants}
    large = _choose_large_sizes(rng, program, {}) if constants else {}
    return {size.name: large[size.name] for size in constants}


def _overlap(rng: random.Random, program: Program, sizes: Mapping[str, int]) -> Overlap | None:
    # Subscript data must stay in range, and C lets neither structs nor vectors overlap in part.
    arrays = [
        array
        for array in program.arrays
        if array.data == "any" and not array.local and array.layout not in ("field", "vector", "vectors")
    ]
    pairs = [pair for pair in itertools.permutations(arrays, 2) if pair[0].type == pair[1].type]
    if not pairs:
        return None
    first, second = rng.choice(pairs)
    shape = [max(evaluate(extent, sizes), 1) for extent in first.shape]
    elements = math.prod(shape)
    # Sharing only the last cell tests the guard for an error of one.
    shift = rng.choice((0, 0, 1, 1, 2, 3, 8, shape[-1], elements // 2, elements - 1, elements - 1, elements))
    return Overlap(first.name, second.name, shift)


def choose_calls(rng: random.Random, program: Program, may_alias: bool) -> tuple[Call, ...]:
    pinned = _constants(rng, program) | {size.name: size.high for size in program.sizes if size.limit}
    pools = [(0, 0, 1, 5), (1, 1, 2, 3), (0, 1, *_AWKWARD), _AWKWARD[:10], _AWKWARD, _AWKWARD, _AWKWARD]
    small = [_choose_small_sizes(rng, program, pinned, pool) for pool in pools]
    large = [_choose_large_sizes(rng, program, pinned) for _ in range(2)]
    calls = []
    # The last three calls, one of them large, break what the fast arm assumes.
    for index, sizes in enumerate([*small[:5], *large, *small[5:]]):
        violates_assumptions = index > 5
        alias = violates_assumptions and may_alias
        if violates_assumptions and rng.random() < 0.7:
            top = max((value for name, value in sizes.items() if name not in pinned), default=8)
            sizes |= {size.name: rng.choice((top // 2, max(top - 1, 0), top)) for size in program.sizes if size.limit}
        calls.append(
            Call(
                sizes,
                seed=rng.getrandbits(16),
                mode=rng.choice(("wide", "wide", "small") if index == 5 else _MODES),
                overlap=_overlap(rng, program, sizes) if alias and rng.random() < 0.8 else None,
                repeat_rows=alias and rng.random() < 0.5,
                truncate=violates_assumptions and rng.random() < 0.5,
            )
        )
    return tuple(calls)
