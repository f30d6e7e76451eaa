"""Stencils, recurrences and dynamic programming."""

import functools
import itertools
import operator
from collections.abc import Sequence

from .. import values
from ..builder import Builder
from ..program import FLOATS, Array
from ..tree import Expr, Num, Var, binary, clamp, maximum, minimum, select


def _mix(b: Builder, kind: str, terms: Sequence[Expr]) -> Expr:
    """Combines neighbors so that floating-point values stay finite over many steps."""
    if b.chance(0.1) or (values.fragile(b, kind) and b.chance(0.5)):
        return functools.reduce(b.pick(minimum, maximum), terms[:3]) + 1
    total: Expr = functools.reduce(operator.add, [term * b.pick(1, 1, 1, 2) for term in terms])
    if values.rounds(b, kind):
        return total / len(terms) if b.chance(0.3) else total * values.fraction(kind, f"{1 / len(terms):.2f}")
    return total / (2 * len(terms)) if kind not in FLOATS and values.fragile(b, kind) else total


def _sweep(b: Builder, out: Array, source: Array, radius: int, clamped: bool) -> None:
    extents = out.shape
    offsets = list(itertools.product(range(-radius, radius + 1), repeat=len(extents)))
    with b.nest(*extents, margin=0 if clamped else radius, shuffle=b.chance(0.15)) as point:

        def neighbor(offset: tuple[int, ...]) -> Expr:
            axes = zip(point, offset, extents, strict=True)
            return source[tuple(clamp(i + d, extent) if clamped and d else i + d for i, d, extent in axes)]

        terms = [neighbor(offset) for offset in sorted(b.rng.sample(offsets, min(len(offsets), b.pick(2, 3, 5, 7))))]
        if b.chance(0.25):
            terms.append((out if b.chance(0.5) else b.array(out.type, *extents))[tuple(point)])
        b.assign(out[tuple(point)], _mix(b, out.type, terms))


def stencil(b: Builder) -> None:
    clamped = b.chance(0.15)
    if clamped:
        b.require_signed()
    kind = b.element(grows=b.chance(0.7))
    extents = b.sizes(b.pick(1, 1, 2, 2, 2, 3))
    steps, radius = b.size(high=20), b.pick(1, 1, 1, 2)
    style = b.pick("two arrays", "two arrays", "copy back", "memcpy", "swap", "swap", "in place", "in place")
    if style in ("swap", "memcpy"):
        old, new = b.swappable(kind, *extents)
    else:
        old, new = b.array(kind, *extents), b.array(kind, *extents)
    with b.loop(0, steps) as step:
        if b.chance(0.15):
            with b.when(extents[0] > 0), b.nest(*extents[1:]) as edge:
                b.assign(old[(0, *edge)], b.array(kind, steps)[step])
        _sweep(b, old if style == "in place" else new, old, radius, clamped)
        if style != "in place" and b.chance(0.12):
            change = b.array(kind, steps)[step]
            with b.nest(*extents, margin=radius) as point:
                values.reduce(b, kind, b.pick("max", "+"), change, new[tuple(point)] - old[tuple(point)])
        if style == "two arrays":
            _sweep(b, old, new, radius, clamped)
        elif style == "swap":
            b.effect("SWAP({}, {})", Var(old.name), Var(new.name))
        elif style == "memcpy":
            b.may_alias = False
            with b.nest(*extents[:-1]) as row:
                b.effect("memcpy(&{0}, &{1}, ({2}) * sizeof {0})", old[(*row, 0)], new[(*row, 0)], extents[-1])
        elif style == "copy back":
            with b.nest(*extents, margin=b.pick(0, radius)) as point:
                b.assign(old[tuple(point)], new[tuple(point)])


def lines(b: Builder) -> None:
    """Recursive filters and ADI-like sweeps along rows or columns."""
    kind = b.element(grows=True)
    n, m = b.sizes(2)
    source = b.array(kind, n, m)
    for _ in range(b.pick(1, 1, 2)):
        out, across = b.array(kind, n, m), b.chance(0.4)
        count, length = (m, n) if across else (n, m)
        order = -1 if across else 1
        with b.loop(0, count) as line:
            for down in b.pick((False,), (True,), (False, True)):
                if b.chance(0.5):
                    last, older = b.scalar(kind), b.scalar(kind)
                    b.assign(last, 0)
                    b.assign(older, 0)
                    with b.loop(0, length, down=down) as k:
                        element = (line, k)[::order]
                        b.assign(out[element], _mix(b, kind, [source[element], last, older]))
                        b.assign(older, last)
                        b.assign(last, out[element])
                else:
                    lag = b.pick(1, 1, 2)
                    with b.loop(lag, length, down=down) as k:
                        element, before = [
                            (line, access_at)[::order] for access_at in ((k - lag, k) if down else (k, k - lag))
                        ]
                        b.assign(out[element], _mix(b, kind, [out[before], (out if down else source)[element]]))
        source = out


def table(b: Builder) -> None:
    """Edit distances and lattice paths, in a whole table or in two rows of it."""
    kind = b.element(grows=b.chance(0.6))
    n, m = b.sizes(2)
    rolling = b.chance(0.2)
    elements = b.temporary(kind, 2 if rolling else n + 1, m + 1)
    x, y = b.array("uint8_t", n), b.array("uint8_t", m)

    def access_at(i: Expr, j: Expr) -> Expr:
        return elements[i % 2 if rolling else i, j]

    with b.loop(0, m + 1) as j:
        b.assign(elements[0, j], b.pick(j, Num(1)))
    with b.loop(1, n + 1, down=False) as i:
        b.assign(access_at(i, Num(0)), b.pick(i, Num(1)))
        with b.loop(1, m + 1, down=False) as j:
            up, left, corner = access_at(i - 1, j), access_at(i, j - 1), access_at(i - 1, j - 1)
            same = binary("==", x[i - 1], y[j - 1])
            edit = minimum(minimum(up, left) + 1, corner + select(same, 0, 1))
            common = select(same, corner + 1, maximum(up, left))
            paths = _mix(b, kind, b.rng.sample([up, left, corner], b.pick(2, 3)))
            b.assign(access_at(i, j), b.pick(edit, common, paths))
    if b.chance(0.4):
        b.keep(kind, access_at(n, m))
    else:
        with b.loop(0, m + 1) as j:
            b.assign(b.array(kind, m + 1)[j], access_at(n, j))


def interval(b: Builder) -> None:
    """Nussinov and matrix-chain tables, by rows or by length."""
    kind = b.element()
    n = b.size()
    best, weights = b.array(kind, n, n), b.array(b.input_type(kind), n)
    op = b.pick("min", "max", "min", "max", values.reducer(b, kind, sums=2))
    by_length = b.chance(0.5)
    with b.loop(int(by_length), n, down=not by_length) as outer:
        with b.loop(*((Num(0), n - outer) if by_length else (outer + 1, n)), down=False) as inner:
            i, j = (inner, inner + outer) if by_length else (outer, inner)
            if b.chance(0.5):
                values.reduce(b, kind, op, best[i, j], best[i, j - 1])
                with b.when(i + 1 < j):
                    values.reduce(b, kind, op, best[i, j], best[i + 1, j - 1] + (weights[i] > weights[j]))
            total = values.Accumulator(b, kind, best[i, j], op)
            with b.loop(i + b.pick(0, 1), j) as k:
                total.add(best[i, k] + best[k + 1, j] + b.pick(Num(0), weights[i] * weights[k]))
            total.close()


def pipeline(b: Builder) -> None:
    """Producers and consumers, joined by temporaries."""
    kind = b.element()
    extents = b.sizes(b.pick(1, 2, 2, 2))
    stages = [[b.pick(0, 1, 2, 2) for _ in extents] for _ in range(b.pick(2, 2, 3))]
    shape = [extent + sum(reach[axis] for reach in stages) for axis, extent in enumerate(extents)]
    source = b.array(b.input_type(kind), *shape)
    for reach in stages:
        shape = [extent - halo for extent, halo in zip(shape, reach, strict=True)]
        out = b.array(kind, *shape) if reach is stages[-1] else b.temporary(kind, *shape)
        cleared = out.local and b.chance(0.3)
        if cleared:
            with b.nest(*shape[:-1]) as row:
                b.effect("memset(&{0}, 0, ({1}) * sizeof {0})", out[(*row, 0)], shape[-1])
        with b.nest(*shape, shuffle=b.chance(0.2)) as point:
            offsets = [[0] * len(reach), [b.rng.randint(0, halo) for halo in reach], reach]
            terms = [source[tuple(map(operator.add, point, offset))] for offset in offsets]
            b.assign(out[tuple(point)], values.finish(b, kind, _mix(b, kind, terms)), "+=" if cleared else "=")
        source = out
