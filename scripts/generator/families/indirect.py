"""Nests that data steers: tables of indices, tests that protect an access, flags, and NaNs."""

from .. import values
from ..builder import Builder
from ..tree import Expr, Num, binary, cast, form


def gather(b: Builder) -> None:
    """Sums over rows or cells that a table of indices picks."""
    kind = b.element()
    n, m, terms, reach = b.size(), b.size(), b.size(), b.size(1, 60)
    style = b.pick("shift", "row", "cell", "scatter")
    index = b.pick("int32_t", "int32_t", "int64_t", "uint16_t", "uint32_t")
    table = b.array(index, *([terms] if style == "cell" else [n, terms]), data="index", bound=reach)
    data = b.array(kind, *{"shift": (terms, m + reach), "cell": (m, reach)}.get(style, (reach, m)))
    out, weights = b.array(kind, n, m), b.array(kind, n, terms)

    def element(i: Expr, j: Expr, k: Expr) -> Expr:
        if style == "cell":
            return data[j, table[k]]
        return data[k, j + table[i, k]] if style == "shift" else data[table[i, k], j]

    if style == "scatter" or b.chance(0.3):
        with b.nest(n, m, terms, shuffle=True) as (i, j, k), b.when(weights[i, k] > 0 if b.chance(0.2) else None):
            target, source = (element(i, j, k), out[i, j]) if style == "scatter" else (out[i, j], element(i, j, k))
            b.assign(target, source * weights[i, k], "+=")
        return
    with b.nest(n, m) as (i, j):
        total = values.Accumulator(b, kind, out[i, j], values.reducer(b, kind))
        with b.loop(0, terms) as k, b.when(weights[i, k] > 0 if b.chance(0.2) else None):
            total.add(b.pick(element(i, j, k), element(i, j, k) * weights[i, k]))
        total.close()


def guarded(b: Builder) -> None:
    """Histograms whose keys are valid only under their test, with one update or two."""
    kind = b.element()
    extents, bins = b.sizes(b.pick(1, 1, 2)), b.pick(Num(4), Num(64), b.size(1, 100))
    keys, weights = b.array(b.pick("uint8_t", "int8_t", "int16_t", "int32_t"), *extents), b.array(kind, *extents)
    table, op = b.temporary(kind, bins), values.reducer(b, kind)
    with b.loop(0, bins) as i:
        b.assign(table[i], values.identity(b, op))
    with b.nest(*extents) as point:
        key, weight = cast("long", keys[tuple(point)]), weights[tuple(point)]
        with b.when((key >= 0) & (key < cast("long", bins))):
            values.reduce(b, kind, op, table[key], b.pick(weight, Num(1)))
            if b.chance(0.4):
                values.reduce(b, kind, op, table[b.pick(Num(0), bins - 1 - key)], weight)
    with b.loop(0, bins) as i:
        b.assign(b.array(kind, bins)[i], table[i])


def products(b: Builder) -> None:
    """Complex products, which call the C library where both parts come out as NaNs."""
    kind, (n, m) = b.pick("float", "double"), b.sizes(2)
    left, right = b.array(kind, n, m * 2), b.array(kind, m * 2)
    out, real, imaginary = b.array(kind, n * 2), b.scalar(kind), b.scalar(kind)
    with b.loop(0, n) as i:
        b.assign(real, 0)
        b.assign(imaginary, 0)
        with b.loop(0, m) as j, b.when(right[j * 2] > 0 if b.chance(0.2) else None):
            parts = left[i, j * 2], left[i, j * 2 + 1], right[j * 2], right[j * 2 + 1]
            product = form(f"(COMPLEX({kind}, {{}}, {{}}) * COMPLEX({kind}, {{}}, {{}}))", *parts)
            b.assign(real, form("(__real__ {})", product), "+=")
            b.assign(imaginary, form("(__imag__ {})", product), b.pick("+=", "-="))
        b.assign(out[i * 2], real)
        b.assign(out[i * 2 + 1], imaginary)


def flags(b: Builder) -> None:
    """A truth value for each row, which a later loop over the row or the code after it tests."""
    kind = b.element()
    n, m = b.sizes(2)
    data, limits, out = b.array(kind, n, m), b.array(kind, m), b.array(kind, n)
    flag, joins = b.scalar("bool"), b.pick("||", "&&", "!=", "|")
    with b.loop(0, n) as i:
        b.assign(flag, b.pick(Num(int(joins == "&&")), data[i, 0] > 0) if b.chance(0.9) else flag)
        with b.loop(0, m) as j:
            b.assign(flag, binary(joins, flag, values.comparison(b, data[i, j], limits[j])))
        if b.chance(0.5):
            with b.loop(0, m) as j, b.when(flag):
                b.assign(out[i], data[i, j] * limits[j], "+=")
        else:
            with b.when(flag):
                b.assign(out[i], 1)
