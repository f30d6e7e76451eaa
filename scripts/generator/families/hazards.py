"""Nests that test a promise: loads that the source skips, rounding, exceptions, scopes and scratch space."""

from .. import values
from ..builder import Builder
from ..tree import Expr, Num, Var, binary, cast, form, maximum, minimum, select


def write_deferred_bound(b: Builder) -> None:
    """An inner bound that is loaded only from some iteration on, from an array that is empty if an exit comes first."""
    b.require_signed()
    kind, (n, m), last_row, first_row = b.element(), b.sizes(2), b.size(0, 6), b.pick(0, 1, 1, 2)
    length = minimum(maximum(last_row - first_row + 1, 0), 1)
    bound = b.array("int32_t", length, layout="horner", data="index", bound=m + 1)
    left, right, out = b.array(kind, n, m), b.array(kind, m, n), b.array(kind, n, n)
    with b.loop(0, n, down=False) as i:
        with b.when(i >= first_row), b.loop(0, n) as j:
            total = values.Accumulator(b, kind, out[i, j])
            with b.loop(0, bound[0]) as k:
                total.add(left[i, k] * right[k, j])
            total.close()
        with b.when(binary("==", i, last_row * b.pick(1, 1, 1000))):
            b.effect(b.pick("break", "return"))


def write_overwritten_bound(b: Builder) -> None:
    """A table of rows, visited in either direction, whose stores may change the loaded bound of the outer loop."""
    b.require_signed()
    n, m = b.size(1), b.size(1)
    rows, left, right = b.array("int32_t", n, m, layout="rows"), b.array("int32_t", n, m), b.array("int32_t", m, m)
    bound = rows[b.pick(Num(0), n - 1), 0] if b.chance(0.5) else b.array("int32_t", 1, layout="horner")[0]
    b.assign(bound, n)
    b.effect("fz_observe()")
    is_descending = b.chance(0.5)
    with b.loop(0, b.pick(bound, minimum(bound, n)), down=False) as i, b.loop(0, m) as j:
        total = b.scalar("int32_t")
        b.assign(total, 0)
        with b.loop(0, m) as k:
            b.assign(total, left[i, k] * right[k, j], "+=")
        b.assign(rows[n - 1 - i if is_descending else i, j], binary("&", total, 1))


def write_carried_product(b: Builder) -> None:
    """A sum of byte products that starts with products of a value carried from the previous iteration."""
    n, tap_count = b.sizes(2)
    byte = b.pick("uint8_t", "int8_t", "int16_t")
    samples, taps, out = b.array(byte, n + tap_count), b.array(byte, n + tap_count), b.array("int32_t", n)
    previous, total = b.scalar(byte, parameter=True), b.scalar("int32_t")
    with b.loop(0, n, down=False) as i:
        b.assign(total, previous * previous + b.pick(taps[i], previous * taps[i], previous * previous))
        with b.loop(0, tap_count) as k:
            b.assign(total, samples[i + k] * taps[k], "+=")
        b.assign(out[i], total)
        b.assign(previous, samples[i])


def write_constant_operands(b: Builder) -> None:
    """Products and library calls whose operands become constants once a short loop runs in lanes."""
    kind, n, width = b.pick("float", "double"), b.size(), Num(b.pick(4, 8, 16, 24, 64))
    data, out = b.array(kind, n, width), b.array(kind, width)
    step = values.fraction(kind, b.pick("0.1", "0.3")) if values.rounds(b, kind) else Num(2)
    with b.loop(0, width) as j:
        scaled, total = cast(kind, j) * step, b.scalar(kind)
        b.assign(total, 0)
        with b.loop(0, n) as i:
            b.assign(total, b.pick(scaled + data[i, j], data[i, j]), "+=")
        function = b.pick("tanh", "exp", "sin") if values.rounds(b, kind) else "fabs"
        b.assign(out[j], total * values.math(function, kind, scaled) + scaled)


def write_quotients(b: Builder) -> None:
    """Operations that raise an exception on the operands of an inactive lane, or of a skipped iteration."""
    kind, (n, m) = b.pick("float", "double"), b.sizes(2)
    left, right, out = b.array(kind, n, m), b.array(kind, n, m, data=b.pick("any", "unit")), b.array(kind, m)
    with b.loop(0, m) as j:
        total = values.Accumulator(b, kind, out[j])
        with b.loop(0, n) as i:
            term = left[i, j] * right[i, j]
            if values.rounds(b, kind):
                term = b.pick(left[i, j] / right[i, j], values.math("sqrt", kind, right[i, j]), term * left[i, 0])
            is_safe, style = right[i, j] > 0, b.pick("plain", "branch", "select")
            with b.when(is_safe if style == "branch" else None):
                total.add(select(is_safe, term, 1) if style == "select" else term)
        total.close()


def write_scoped_arrays(b: Builder) -> None:
    """Arrays whose lifetimes start and end in each iteration of the outer loop."""
    kind, step_count, n = b.element(grows=True), b.size(high=8), b.size(high=64)
    matrix, state = b.array(kind, n, n), b.array(kind, n)
    with b.loop(0, step_count):
        for name in ("first", "second")[: b.pick(1, 2)]:
            b.effect(f"{{{{ {kind} {name}[64]")
            with b.loop(0, n) as i:
                element = form(f"{name}[{{}}]", i)
                b.assign(element, 0)
                with b.loop(0, n) as k:
                    b.assign(element, matrix[k, i] * state[k], "+=")
            with b.loop(0, n) as i:
                b.assign(state[i], form(f"{name}[{{}}]", n - 1 - i))
            b.effect("}}")


def write_clamped_window(b: Builder) -> None:
    """A window that may be far wider than its data."""
    b.require_signed()
    kind, n, width = b.element(), b.size(), b.size() * b.pick(1, 30, 60_000)
    data, out = b.array(kind, n), b.array(kind, n)
    with b.loop(0, n) as i:
        total = values.Accumulator(b, kind, out[i], b.pick("max", "min", "+"))
        with b.loop(maximum(i - width, 0), i + 1) as j:
            total.add(data[j])
        total.close()


def write_filter_bank(b: Builder) -> None:
    """Sliding operands with a transposed result."""
    kind, signal_count, filter_count, length, tap_count = b.element(), b.size(), b.size(), b.size(), b.size()
    signals, taps = b.array(kind, signal_count, length + tap_count), b.array(kind, filter_count, tap_count)
    out = b.array(kind, length, filter_count, signal_count)
    with b.nest(signal_count, filter_count, length) as (signal, bank, i):
        total = values.Accumulator(b, kind, out[i, bank, signal])
        with b.loop(0, tap_count) as k:
            total.add(signals[signal, i + k] * taps[bank, k])
        total.close()


def write_diagonal_cases(b: Builder) -> None:
    """Many statements that each run on one line through the iteration space."""
    kind, n, case_count = b.element(), b.size(), b.pick(3, 8, 24)
    data, out = b.array(kind, n + case_count), b.array(kind, n, n + case_count)
    with b.nest(n, n) as (i, j):
        for case in range(case_count):
            with b.when(binary("==", i + j * 3, case * 7)):
                b.assign(out[j, i + case], data[i + case], "+=")


def write_swapped_result(b: Builder) -> None:
    """A swapped pointer that is read after its loop."""
    kind, n, step_count, batch_count = b.element(grows=True), b.size(), b.size(high=9), b.size(high=9)
    current, following = b.swappable(kind, n + 1)
    out = b.array(kind, batch_count)
    with b.loop(0, batch_count) as batch:
        with b.loop(0, step_count):
            with b.loop(0, n) as i:
                b.assign(following[i], current[i] + current[i + 1])
            b.effect("SWAP({}, {})", Var(current.name), Var(following.name))
        b.assign(out[batch], current[0])


def write_transposed_store(b: Builder) -> None:
    """A product whose result is stored where another iteration's first store goes."""
    kind, n = b.element(), b.size()
    out, left, right = b.array(kind, n, n), b.array(kind, n, n), b.array(kind, n, n)
    with b.nest(n, n) as (i, j):
        b.assign(out[i, j], 1)
        total = b.scalar(kind)
        b.assign(total, 0)
        with b.nest(n, n) as (k, other):
            b.assign(total, left[k, other] * right[other, j] + left[i, k], "+=")
        b.assign(out[j, i], total)


def write_local_recurrence(b: Builder) -> None:
    """A local array that a recurrence rewrites between its producer and its consumer."""
    kind, n = b.element(grows=True), b.size()
    left, right, out, local = b.array(kind, n + 4), b.array(kind, n + 4), b.array(kind, n), b.temporary(kind, n + 4)
    with b.loop(0, n + 4) as i:
        b.assign(local[i], left[i] * right[i])
    with b.loop(0, n, down=False) as i:
        b.assign(local[i + b.pick(1, 2)], local[i] * right[i])
    with b.loop(0, n) as i:
        b.assign(out[i], local[i], "+=")


def write_summed_products(b: Builder) -> None:
    """Sums of several products, some with other uses, of which contraction may fuse any one."""
    kind, (n, m) = b.pick("float", "double"), b.sizes(2)
    left, right, out = b.array(kind, n, m + 2), b.array(kind, m + 2, n), b.array(kind, n, n)
    alpha, beta = b.scalar(kind, parameter=True), b.scalar(kind, parameter=True)
    with b.nest(n, n) as (i, j):
        total, product = b.scalar(kind), b.scalar(kind)
        b.assign(total, 0)
        with b.loop(0, m) as k:
            factors: tuple[Expr, ...] = (left[i, k], left[i, k + 1], right[k, j], right[k + 1, j], alpha)
            b.assign(product, b.pick(*factors) * b.pick(*factors))
            other = b.pick(*factors) * b.pick(*factors)
            b.assign(total, b.pick(product, product + other, other - product, product * product), b.pick("+=", "-="))
        b.assign(out[i, j], b.pick(alpha * total + beta * out[i, j], total - alpha * product, total))
