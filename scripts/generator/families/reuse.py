"""Reductions whose neighboring results share terms, computed from scratch each time."""

from .. import values
from ..builder import Builder
from ..tree import Expr, Num, maximum, minimum
from ..values import Accumulator


def window(b: Builder) -> None:
    style = b.pick("valid", "valid", "clipped", "trailing", "scatter")
    if style in ("clipped", "trailing"):
        b.require_signed()
    kind = b.element()
    *rows, n = b.sizes(b.pick(1, 1, 2))
    width = b.size(1, 300)
    length = n + width - 1 if style in ("valid", "scatter") else n
    op = values.reducer(b, kind, sums=6)
    if style == "scatter":
        source, out = b.array(kind, *rows, n), b.array(kind, *rows, length)
        with b.nest(*rows) as row, b.nest(n, width, shuffle=True) as (i, k):
            values.reduce(b, kind, op, out[(*row, i + k)], source[(*row, i)])
        return
    source = b.array(b.input_type(kind), *rows, length)
    out = source if source.type == kind and b.chance(0.1) else b.array(kind, *rows, n)
    relative = style == "valid" and b.chance(0.6)
    with b.nest(*rows) as row, b.loop(0, n) as i:
        low, high = {
            "valid": (Num(0), width) if relative else (i, i + width),
            "clipped": (maximum(i - width, 0), minimum(i + width + 1, n)),
            "trailing": (maximum(i - width + 1, 0), i + 1),
        }[style]
        totals = [Accumulator(b, kind, out[(*row, i)], op)]
        if b.chance(0.3):
            totals.append(Accumulator(b, kind, b.array(kind, *rows, n)[(*row, i)], values.reducer(b, kind, sums=2)))
        with b.loop(low, high, step=b.pick(*[1] * 9, 2)) as k:
            for total in totals:
                total.add(values.expression(b, kind, lambda: source[(*row, i + k if relative else k)], b.pick(0, 0, 1)))
        for total in totals:
            total.close()


def prefix(b: Builder) -> None:
    """Prefixes and suffixes, of an input, of earlier results, or of an array that changes meanwhile."""
    style = b.pick("plain", "plain", "plain", "feedback", "changing", "twice")
    kind = b.element(grows=style in ("feedback", "changing"))
    n = b.size()
    out = b.array(kind, n)
    source = out if style == "feedback" else b.array(kind if style == "changing" else b.input_type(kind), n * 3)
    with b.loop(0, n) as i:
        growing = (i, minimum(i * 2, n) if style == "feedback" else i * b.pick(2, 3) + b.pick(0, 1))
        total = Accumulator(b, kind, out[i], values.reducer(b, kind))
        with b.loop(
            *b.pick((Num(0), i), (Num(0), i + 1), (Num(0), i + 1), (i, n), (i + 1, n), (i / 2, i), growing)
        ) as j:
            if style == "twice":
                with b.loop(*b.pick((Num(0), j + 1), (j, n))) as k:
                    total.add(source[k])
            else:
                with b.when(source[j] > 0 if b.chance(0.1) else None):
                    total.add(b.pick(*[source[j]] * 4, source[j] * source[j], source[j] * source[i]))
        total.close()
        if style == "changing":
            b.assign(source[b.pick(i, i / 2, minimum(i + 1, n - 1))], out[i], b.pick("=", "+="))


def rectangle(b: Builder) -> None:
    """Summed-area tables and box filters."""
    kind = b.element()
    n, m = b.sizes(2)
    box = b.size(1, 12) if b.chance(0.5) else None
    image = b.array(b.input_type(kind), *(extent if box is None else extent + box - 1 for extent in (n, m)))
    out = b.array(kind, n, m)

    def span(i: Expr, extent: Expr) -> tuple[Expr, Expr]:
        return b.pick((Num(0), i + 1), (Num(0), i + 1), (Num(0), i), (i, extent)) if box is None else (i, i + box)

    with b.nest(n, m) as (i, j):
        total = Accumulator(b, kind, out[i, j], values.reducer(b, kind))
        with b.loop(*span(i, n)) as k, b.loop(*span(j, m)) as column:
            total.add(image[k, column])
        total.close()


def factorable(b: Builder) -> None:
    """Sums that distributivity makes cheaper."""
    kind = b.element()
    n, m, p = b.sizes(3)
    total = b.scalar(kind)
    op = b.pick("+", "+", "+", "min", "max")
    style = b.pick("pairs", "triangle", "paths")
    with b.loop(0, n) as i:
        element = total if b.chance(0.5) else b.array(kind, n)[i]
        if style == "paths":
            with b.nest(m, p, shuffle=True) as (j, k):
                x, y = b.array(kind, n, m)[i, j], b.array(kind, m, p)[j, k]
                values.reduce(b, kind, op, element, x * y if op == "+" else x + y)
        else:
            first = b.array(b.input_type(kind), n)
            second = first if style == "triangle" else b.array(kind, m)
            with b.loop(*(b.pick((Num(0), i), (i + 1, n)) if style == "triangle" else (Num(0), m))) as j:
                x, y = first[i], second[j]
                values.reduce(b, kind, op, element, b.pick(x * y, x * y, x + y, (x - y) * (x - y), x * y + y, x))
    b.keep(kind, total)
