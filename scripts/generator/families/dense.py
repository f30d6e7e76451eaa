"""Dense linear algebra and convolutions."""

from collections.abc import Callable, Sequence

from .. import values
from ..builder import Builder
from ..program import FLOATS, Array
from ..tree import Expr, Num, binary, cast, clamp, maximum, minimum
from ..values import Accumulator


def _operand(b: Builder, type_name: str, rows: Expr, columns: Expr) -> Callable[[Expr, Expr], Expr]:
    """A matrix that may be stored transposed."""
    if b.chance(0.3):
        transposed = b.array(type_name, columns, rows)
        return lambda i, j: transposed[j, i]
    plain = b.array(type_name, rows, columns)
    return lambda i, j: plain[i, j]


def _multiply(b: Builder, kind: str, out: Array, left: Callable[[Expr, Expr], Expr], depth: Expr, inputs: str) -> None:
    n, m = out.shape
    right = _operand(b, inputs, depth, m)
    op = values.reducer(b, kind, sums=50)
    style = b.weighted({"any order": 4, "dot": 4, "rows": 3, "blocked": 1})
    if style == "dot":
        with b.nest(n, m, shuffle=True) as (i, j):
            total = Accumulator(b, kind, out[i, j], op)
            with b.loop(0, depth) as k:
                total.add(values.product(b, kind, left(i, k), right(k, j)))
            total.close()
    elif style == "rows":
        with b.loop(0, n) as i:
            with b.loop(0, m) as j:
                b.assign(out[i, j], b.pick(Num(0), out[i, j] * values.coefficient(b, kind)))
            with b.loop(0, depth) as k:
                b.assign(factor := b.scalar(kind), values.finish(b, kind, left(i, k)))
                with b.when(binary("!=", factor, 0) if b.chance(0.1) else None), b.loop(0, m) as j:
                    values.reduce(b, kind, op, out[i, j], factor * right(k, j))
    elif style == "blocked":
        tile = b.pick(4, 8, 16)
        with b.loop(0, depth, step=tile, down=False) as block, b.loop(0, n) as i:
            with b.loop(block, minimum(block + tile, depth)) as k, b.loop(0, m) as j:
                values.reduce(b, kind, op, out[i, j], left(i, k) * right(k, j))
    else:
        if b.chance(0.5):
            with b.nest(n, m) as (i, j):
                b.assign(out[i, j], values.identity(b, op))
        with b.nest(n, m, depth, shuffle=True) as (i, j, k):
            values.reduce(b, kind, op, out[i, j], values.product(b, kind, left(i, k), right(k, j)))
    if b.chance(0.2):
        with b.nest(n, m) as (i, j):
            b.assign(out[i, j], values.finish(b, kind, out[i, j] + b.array(kind, m)[j]))


def matmul(b: Builder) -> None:
    kind = b.element()
    inputs = b.input_type(kind)
    n, m, p = b.sizes(3)
    out = b.array(kind, n, m)
    _multiply(b, kind, out, _operand(b, inputs, n, p), p, inputs)
    if b.chance(0.15):
        _multiply(b, kind, b.array(kind, n, p), lambda i, k: out[i, k], m, inputs)


def contraction(b: Builder) -> None:
    """A tensor product in which each array has a random subset of the axes."""
    kind = b.element()
    extents = b.sizes(b.pick(3, 4, 4))

    def tensor(type_name: str, counters: Sequence[Expr]) -> Expr:
        axes = b.rng.sample(range(len(extents)), b.rng.randint(1, len(extents) - 1))
        if b.chance(0.7):
            axes.sort()
        return b.array(type_name, *(extents[axis] for axis in axes))[tuple(counters[axis] for axis in axes)]

    with b.nest(*extents, shuffle=True) as counters:
        term = values.product(b, kind, tensor(b.input_type(kind), counters), tensor(kind, counters))
        if b.chance(0.2):
            term *= tensor(kind, counters)
        values.reduce(b, kind, values.reducer(b, kind, sums=40), tensor(kind, counters), term)


def matvec(b: Builder) -> None:
    """Products with a matrix and its transpose in one pass, as in BiCG, ATAX and SYMV."""
    kind = b.element()
    n, m = b.sizes(2)
    half = b.chance(0.25)
    if half:
        m = n
    matrix = b.array(b.input_type(kind), n, m, layout="packed" if half and b.chance(0.5) else None)
    x, rows = b.array(kind, m), b.array(kind, n)
    columns = rows if half else b.array(kind, m)
    style = b.pick("rows", "both", "both", "chained")
    with b.loop(0, n) as i:
        total = Accumulator(b, kind, rows[i], values.reducer(b, kind, sums=40))
        with b.loop(0, i if half else m) as j:
            total.add(values.product(b, kind, matrix[i, j], x[j]))
            if style == "both":
                b.assign(columns[j], matrix[i, j] * (x if half else b.array(kind, n))[i], "+=")
        total.close()
        if style == "chained":
            with b.loop(0, i if half else m) as j:
                b.assign(columns[j], matrix[i, j] * rows[i], "+=")


def triangular(b: Builder) -> None:
    """SYRK, SYR2K, TRMM and SYMM."""
    style = b.pick("rank", "rank", "rank rows", "trmm", "symm")
    kind = b.element(grows=style == "trmm")
    n, m = b.sizes(2)
    if style.startswith("rank"):
        lower, strict = b.chance(0.7), b.chance(0.25)
        out = b.array(kind, n, n, layout="packed" if lower and b.chance(0.3) else None)
        x = _operand(b, b.input_type(kind), n, m)
        y = x if b.chance(0.6) else _operand(b, kind, n, m)

        def term(i: Expr, j: Expr, k: Expr) -> Expr:
            return x(i, k) * y(j, k) + (y(i, k) * x(j, k) if b.chance(0.25) else 0)

        with b.loop(0, n) as i:
            span = (Num(0), i + int(not strict)) if lower else (i + int(strict), n)
            if style == "rank rows":
                with b.loop(*span) as j:
                    b.assign(out[i, j], values.coefficient(b, kind), "*=")
                with b.loop(0, m) as k, b.loop(*span) as j:
                    b.assign(out[i, j], term(i, j, k), "+=")
                return
            with b.loop(*span) as j:
                total = Accumulator(b, kind, out[i, j])
                with b.loop(0, m) as k:
                    total.add(term(i, j, k))
                total.close()
                if out.layout != "packed" and b.chance(0.3):
                    b.assign(out[j, i], out[i, j])
        return
    square, out = _operand(b, kind, n, n), b.array(kind, n, m)
    source = out if style == "trmm" else b.array(kind, n, m)
    with b.nest(n, m, shuffle=True) as (i, j):
        total = Accumulator(b, kind, out[i, j])
        with b.loop(*b.pick((Num(0), i), (i + 1, n), (i, n))) as k:
            if style == "symm" and b.chance(0.6):
                b.assign(out[k, j], source[i, j] * square(i, k), "+=")
            total.add(square(i, k) * source[k, j])
        total.close()


def _divide(b: Builder, kind: str, element: Expr, pivot: Expr) -> None:
    # Integers wrap around, which keeps the dependences and cannot trap.
    b.assign(element, *((pivot, "/=") if kind in FLOATS else (binary("|", pivot, 1), "*=")))


def _dominant(b: Builder, kind: str, n: Expr, packed: bool) -> Array:
    """A matrix whose diagonal is large enough that NaNs do not hide every difference."""
    matrix = b.array(kind, n, n, layout="packed" if packed else None)
    if kind in FLOATS and b.chance(0.8):
        with b.loop(0, n) as i:
            b.assign(matrix[i, i], n * 4, "+=")
    return matrix


def solve(b: Builder) -> None:
    """Forward and back substitution, by rows or columns, for one or many right-hand sides."""
    kind = b.element(grows=True)
    n = b.size()
    back, by_rows = b.chance(0.35), b.chance(0.6)
    sides = [b.size()] if b.chance(0.6) else []
    matrix, x = _dominant(b, kind, n, packed=not back and b.chance(0.2)), b.array(kind, n, *sides)
    outside = b.chance(0.4)
    with b.nest(*sides * outside) as outer, b.loop(0, n, down=back) as i:
        with b.nest(*sides * (not outside)) as inner:
            side = (*outer, *inner)
            if not by_rows:
                _divide(b, kind, x[(i, *side)], matrix[i, i])
            with b.loop(*((i + 1, n) if back == by_rows else (Num(0), i))) as k:
                row, column = (i, k) if by_rows else (k, i)
                b.assign(x[(row, *side)], matrix[row, column] * x[(column, *side)], "-=")
            if by_rows:
                _divide(b, kind, x[(i, *side)], matrix[i, i])


def factorize(b: Builder) -> None:
    kind = b.element(grows=True)
    n = b.size()
    style = b.pick("doolittle", "elimination", "cholesky", "gram-schmidt", "floyd-warshall")
    a = _dominant(b, kind, n, packed=style == "cholesky" and b.chance(0.3))

    def subtract(element: Expr, count: Expr, term: Callable[[Expr], Expr]) -> None:
        total = b.scalar(kind) if b.chance(0.4) else element
        if total != element:
            b.assign(total, element)
        with b.loop(0, count) as k:
            b.assign(total, term(k), "-=")
        if total != element:
            b.assign(element, total)

    with b.loop(0, n, down=False) as i:
        if style == "floyd-warshall":
            with b.nest(n, n, shuffle=True) as (j, k):
                values.reduce(b, kind, "min", a[j, k], a[j, i] + a[i, k])
        elif style == "elimination":
            with b.loop(i + 1, n) as j:
                _divide(b, kind, a[j, i], a[i, i])
                with b.loop(i + 1, n) as k:
                    b.assign(a[j, k], a[j, i] * a[i, k], "-=")
        elif style == "gram-schmidt":
            r = b.array(kind, n, n)
            with b.loop(i + 1, n) as j:
                b.assign(r[i, j], 0)
                subtract(r[i, j], n, lambda k: a[k, i] * a[k, j])
                _divide(b, kind, r[i, j], a[i, i] * a[i, i])
                with b.loop(0, n) as k:
                    b.assign(a[k, j], a[k, i] * r[i, j], "+=")
        else:
            with b.loop(0, i, down=False) as j:
                subtract(a[i, j], j, lambda k: a[i, k] * (a[j, k] if style == "cholesky" else a[k, j]))
                _divide(b, kind, a[i, j], a[j, j])
            if style == "cholesky":
                subtract(a[i, i], i, lambda k: a[i, k] * a[i, k])
                if kind in FLOATS:
                    b.assign(a[i, i], values.math("sqrt", kind, a[i, i]))
            else:
                with b.loop(i, n) as j:
                    subtract(a[i, j], i, lambda k: a[i, k] * a[k, j])


def convolution(b: Builder) -> None:
    border = b.weighted({"valid": 5, "clamp": 2, "guard": 2, "bounds": 1})
    if border != "valid":
        b.require_signed()
    kind = b.element()
    rank = b.pick(1, 2)
    extents = b.sizes(rank)
    width = Num(b.pick(3, 5)) if b.chance(0.3) else b.size(1, 40 if rank == 1 else 7)
    channels = [b.size(1, 9)] if b.chance(0.2) else []
    stride = b.pick(1, 1, 1, 2) if border == "valid" else 1
    shape = [extent * stride + width - stride if border == "valid" else extent for extent in extents]
    inputs = b.input_type(kind)
    image, taps = b.array(inputs, *channels, *shape), b.array(inputs, *channels, *[width] * rank)
    out = b.array(kind, *extents)

    def term(channel: Sequence[Expr], subscript_of: Sequence[Expr], offsets: Sequence[Expr]) -> Expr:
        tap = [width - 1 - offset for offset in offsets] if b.chance(0.2) else offsets
        return values.product(b, kind, image[(*channel, *subscript_of)], taps[(*channel, *tap)])

    if border == "valid" and b.chance(0.4):
        with b.nest(*channels) as channel, b.nest(*extents, *[width] * rank, shuffle=True) as counters:
            point, offsets = counters[:rank], counters[rank:]
            subscript_of = [i * stride + k for i, k in zip(point, offsets, strict=True)]
            b.assign(out[tuple(point)], term(channel, subscript_of, offsets), "+=")
        return
    with b.nest(*extents) as point:
        total = Accumulator(b, kind, out[tuple(point)])
        spans = [minimum(width, i + 1) if border == "bounds" else width for i in point]
        with b.nest(*channels) as channel, b.nest(*spans) as offsets:
            subscript_of, inside = [], None
            for i, k, extent in zip(point, offsets, extents, strict=True):
                index = {"valid": i * stride + k, "bounds": i - k}.get(border, i + k - width / 2)
                if border == "guard":
                    test = (index >= 0) & (index < extent)
                    inside = test if inside is None else inside & test
                elif border == "clamp":
                    index = b.pick(clamp(index, extent), maximum(0, minimum(index, extent - 1)))
                subscript_of.append(index)
            with b.when(inside):
                total.add(term(channel, subscript_of, offsets))
        total.close()


def narrow(b: Builder) -> None:
    """Sums over bytes and 16-bit samples, as in quantised networks, audio filters and motion search."""
    kind = b.pick("uint32_t", "uint32_t", "int32_t", "int64_t")
    n, m = b.sizes(2)
    depth = Num(b.pick(4, 8, 8, 16)) if b.chance(0.3) else b.size(0, 300)
    sliding, zero = b.chance(0.3), b.scalar("int32_t", parameter=True)
    style = b.pick("product", "product", "offset", "difference", "difference", "square", "plain")
    types = ("uint8_t", "uint8_t", "int8_t", *(("int16_t",) if style == "product" else ()))
    first = b.pick(*types)
    left = b.array(first, n, m + depth if sliding else depth)
    right = b.array(b.pick(*types) if style in ("product", "offset") else first, m, depth)
    out = b.array(kind, n, m)
    with b.nest(n, m) as (i, j):
        total = Accumulator(b, kind, out[i, j])
        with b.loop(0, depth) as k:
            x = left[i, j + b.pick(k, k, depth - 1 - k) if sliding else k]
            y = right[b.pick(j, Num(0)) if sliding else j, k]
            terms = {"product": x * y, "offset": (x - zero) * y, "square": (x - y) * (x - y), "plain": x}
            total.add(terms.get(style, values.distance("int32_t", x, y)))
        total.close()


def long_sum(b: Builder) -> None:
    """Dozens of narrow terms in one expression, as a small filter has once it is written out."""
    kind, (n, m) = b.pick("int32_t", "uint32_t", "uint32_t", "uint64_t", "uint16_t"), b.sizes(2)
    reach, narrow = b.pick(3, 3, 5, 9), b.pick("uint8_t", "uint8_t", "int8_t", "int16_t")
    images = [b.array(narrow, n + 3, m + reach) for _ in range(b.pick(1, 1, 3))]
    out, weights = b.array(kind, n, m + 1), b.array(narrow, 3, reach)
    style, repeats = b.pick("plain", "scaled", "weighted", "mixed"), b.chance(0.3)
    with b.nest(n, m, shuffle=True) as (i, j):
        elements = [(image, row, column) for image in images for row in range(3) for column in range(reach)][:40]
        total = b.pick(Num(0), out[i, j])
        for image, row, column in b.rng.choices(elements, k=len(elements)) if repeats else elements:
            term = cast(kind, image[i + row, j + column])
            terms = {"plain": term, "scaled": term * b.pick(1, 2, 4), "weighted": term * weights[row, column]}
            total = binary("+", total, terms.get(style) or b.pick(*terms.values()))
        b.assign(b.pick(out[i, j + 1], out[i, 0]), b.pick(total, total / 9), b.pick("=", "+="))
