"""Reductions of every kind, mostly in single loops."""

from .. import values
from ..builder import Builder
from ..program import FLOATS, NARROW, UNSIGNED
from ..tree import Expr, Num, binary, cast, form


def reduction(b: Builder) -> None:
    """Several results from one pass, in scalars or in memory."""
    kind = b.element() if b.chance(0.85) else b.pick(*NARROW)
    extents = b.sizes(b.pick(1, 1, 2))
    inputs = [b.array(b.input_type(kind), *extents) for _ in range(b.pick(1, 2))]
    ops = [
        values.reducer(b, kind, sums=4) if b.chance(0.7) else b.pick("any", "all", "count", "last", "product")
        for _ in range(b.pick(1, 1, 2, 3))
    ]
    elements = [b.scalar(kind) if b.chance(0.7) else b.array(kind, 1)[0] for _ in ops]
    for op, element in zip(ops, elements, strict=True):
        b.assign(element, 1 if op in ("all", "product") else values.identity(b, op))
    with b.nest(*extents, shuffle=True) as point:

        def leaf() -> Expr:
            return b.pick(*inputs)[tuple(point)]

        def test() -> Expr:
            return values.comparison(b, leaf(), b.pick(Num(0), Num(2), values.coefficient(b, kind)))

        for op, element in zip(ops, elements, strict=True):
            for _ in range(b.pick(1, 1, 1, 2)):
                with b.when(test() if b.chance(0.8 if op == "last" else 0.2) else None):
                    if op in ("any", "all"):
                        b.assign(element, binary("||" if op == "any" else "&&", element, test()))
                    elif op == "count":
                        b.assign(element, test(), "+=")
                    elif op == "last":
                        b.assign(element, b.pick(leaf(), point[-1]))
                    elif op == "product":
                        b.assign(element, b.array(kind, *extents, data="unit")[tuple(point)], "*=")
                    else:
                        # A second operator on the same cell only looks like a reduction.
                        chosen = values.reducer(b, kind) if b.chance(0.08) else op
                        values.reduce(b, kind, chosen, element, values.expression(b, kind, leaf, b.pick(0, 0, 1, 2)))
    for element in elements:
        b.keep(kind, element)


def argmax(b: Builder) -> None:
    """First or last on ties: of a vector, of each row, of a matrix, or of distances as in k-means."""
    style = b.pick("vector", "vector", "rows", "matrix", "nearest")
    kind = b.element() if style == "nearest" or b.chance(0.8) else b.pick(*NARROW)
    rows = [] if style == "vector" else [b.size()]
    n = b.size(low=1)
    data = b.array(kind, *rows, n)
    best, where, row_of = b.scalar(kind), b.scalar("int32_t"), b.scalar("int32_t")
    test = b.pick("<", ">", "<=", ">=")
    reloads = style in ("vector", "rows") and b.chance(0.2)
    from_first = style in ("vector", "rows") and b.chance(0.6)
    with b.nest(*rows) as row:
        if style != "matrix":
            b.assign(best, data[(*row, 0)] if from_first else Num(100 if "<" in test else 0))
            b.assign(where, 0 if from_first or reloads else -1)
        with b.loop(int(from_first), n) as i:
            candidate = data[(*row, i)]
            if style == "nearest":
                depth = b.size(1, 20)
                points, centres = b.array(kind, *rows, depth), b.array(kind, n, depth)
                b.assign(candidate := b.scalar(kind), 0)
                with b.loop(0, depth) as k:
                    b.assign(candidate, values.product(b, kind, points[(*row, k)], centres[i, k]), "+=")
            elif not reloads and b.chance(0.2):
                candidate = values.distance(kind, candidate, Num(1))
            with b.when(binary(test, candidate, data[(*row, where)] if reloads else best)):
                b.assign(best, candidate)
                b.assign(where, i)
                if style == "matrix":
                    b.assign(row_of, row[0])
        if style in ("rows", "nearest"):
            b.assign(b.array("int32_t", *rows)[row[0]], where)
    b.keep("int32_t", where)
    if style == "matrix":
        b.keep("int32_t", row_of)
    if b.chance(0.6):
        b.keep(kind, best)


def scan(b: Builder) -> None:
    kind = b.element() if b.chance(0.85) else b.pick(*NARROW)
    *rows, n = b.sizes(b.pick(1, 1, 2))
    op, down = values.reducer(b, kind), b.chance(0.25)
    out = b.array(kind, *rows, n)
    source = out if b.chance(0.25) else b.array(b.input_type(kind), *rows, n)
    total = b.scalar(kind)
    style = b.pick("inclusive", "exclusive", "memory")
    with b.nest(*rows) as row:
        if b.chance(0.8):
            b.assign(total, values.identity(b, op))
        with b.loop(int(style == "memory"), n, down=down) as i:
            if style == "memory":
                here, before = (i - 1, i) if down else (i, i - 1)
                b.assign(total, out[(*row, before)])
                values.reduce(b, kind, op, total, source[(*row, here)])
                b.assign(out[(*row, here)], total)
            else:
                b.assign(term := b.scalar(kind), source[(*row, i)])
                if style == "exclusive":
                    b.assign(out[(*row, i)], total)
                values.reduce(b, kind, op, total, term)
                if style == "inclusive":
                    b.assign(out[(*row, i)], total)
    if b.chance(0.5):
        b.keep(kind, total)


def polynomial(b: Builder) -> None:
    """`h = h * k + x` and near misses."""
    kind = b.pick(*UNSIGNED, "uint32_t", "uint8_t", b.element(grows=True))
    *rows, n = b.sizes(b.pick(1, 1, 2))
    data, h = b.array(b.input_type(kind), *rows, n), b.scalar(kind)
    k = values.coefficient(b, kind) if kind in FLOATS or b.chance(0.3) else Num(b.pick(31, 33, 131, 2, 65599))
    b.assign(h, b.pick(0, 1, 5381))
    with b.nest(*rows) as row:
        if rows and b.chance(0.6):
            b.assign(h, 7)
        with b.loop(0, n) as i:
            x = data[(*row, i)]
            steps = [h * k + x] * 4 + [(h + x) * k, x - h * k, h * x + k]
            if kind not in FLOATS:
                steps += [binary("<<", h, 5) + h + x, binary("^", h, x) * k]
            b.assign(h, b.pick(*steps))
            if b.chance(0.15):
                b.assign(b.array(kind, *rows, n)[(*row, i)], h)
        if rows:
            b.assign(b.array(kind, *rows)[row[0]], h)
    b.keep(kind, h)


def histogram(b: Builder) -> None:
    kind = b.element() if b.chance(0.8) else b.pick("uint8_t", "uint16_t")
    extents = b.sizes(b.pick(1, 1, 2))
    style = b.pick("bytes", "short table", "masked", "indices", "joint")
    # A short table has fewer bins than a byte can name, and a guard page behind them.
    bins = Num(256) if style == "bytes" else Num(16) if style == "masked" else b.size(1, 100)
    table = b.array(kind, *[bins] * (2 if style == "joint" else 1))
    if len(table.shape) == 1 and b.chance(0.4):
        with b.loop(0, bins) as i:
            b.assign(table[i], 0)
    with b.nest(*extents) as point:

        def key() -> Expr:
            if style == "bytes":
                return b.array("uint8_t", *extents)[tuple(point)]
            if style == "masked":
                return binary("&", b.array("uint32_t" if kind in FLOATS else kind, *extents)[tuple(point)], 15)
            keys = "uint8_t" if style == "short table" else b.pick("int32_t", "uint16_t", "int64_t")
            return b.array(keys, *extents, data="index", bound=bins)[tuple(point)]

        element, weight = table[tuple(key() for _ in table.shape)], b.array(kind, *extents)[tuple(point)]
        with b.when(weight > 0 if b.chance(0.15) else None):
            if b.chance(0.55):
                b.assign(element, 1, "+=")
            else:
                values.reduce(b, kind, values.reducer(b, kind), element, weight)


def sparse(b: Builder) -> None:
    """A product in compressed rows, or with their transpose."""
    kind = b.element()
    n, m, entries = b.size(high=3000), b.size(1, 3000), b.size()
    starts = b.array("int32_t", n + 1, data="sorted", bound=entries)
    columns, weights = b.array("int32_t", entries, data="index", bound=m), b.array(kind, entries)
    x, y = b.array(kind, m), b.array(kind, n)
    with b.loop(0, n) as i:
        total = values.Accumulator(b, kind, y[i])
        with b.loop(starts[i], starts[i + 1]) as k:
            if b.chance(0.25):
                b.assign(x[columns[k]], weights[k], "+=")
            total.add(weights[k] * x[columns[k]])
        total.close()


def stream(b: Builder) -> None:
    """Pointers and cursors that carry on across loops, and complex products on interleaved data."""
    kind = b.element()
    n, m = b.sizes(2)
    style = b.pick("walk", "walk", "triangle", "cursor", "complex")
    x, y = b.array(kind, n), b.array(kind, m)
    if style == "complex":
        left, right, out = b.array(kind, n, m * 2), b.array(kind, m * 2), b.array(kind, n * 2)
        with b.nest(n, m, shuffle=True) as (i, j):
            re, im = j * 2, j * 2 + 1
            b.assign(out[i * 2], left[i, re] * right[re] - left[i, im] * right[im], "+=")
            b.assign(out[i * 2 + 1], left[i, re] * right[im] + left[i, im] * right[re], "+=")
    elif style == "cursor":
        out, cursor = b.array(kind, n * m), b.scalar("int32_t")
        with b.nest(n, m) as (i, j), b.when(x[i] > y[j] if b.chance(0.3) else None):
            b.assign(out[cursor], values.product(b, kind, x[i], y[j]))
            b.assign(cursor, 1, "+=")
        b.keep("int32_t", cursor)
    else:
        triangle = style == "triangle"
        walker = b.array(kind, n * (n + 1) / 2 if triangle else n * m, layout="walk")
        with b.loop(0, n) as i, b.loop(0, i + 1 if triangle else m) as j:
            other = (x if triangle else y)[j]
            if b.chance(0.5):
                b.assign(walker[0], values.product(b, kind, x[i], other))
            else:
                b.assign(b.array(kind, n)[i], cast(kind, walker[0]) * b.pick(other, form("-({})", other)), "+=")
