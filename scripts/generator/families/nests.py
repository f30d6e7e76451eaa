"""Nests composed at random, with no algorithm in mind."""

from dataclasses import dataclass

from .. import values
from ..builder import Builder
from ..program import FLOATS, Array
from ..tree import Expr, Num, binary, cast, clamp, maximum, minimum


@dataclass(frozen=True)
class _Counter:
    """`0 <= value < extent` throughout its loop."""

    value: Expr
    extent: Expr


@dataclass(frozen=True)
class _Grid:
    """An array that is `halo` cells longer than `extents` in each dimension."""

    array: Array
    extents: tuple[Expr, ...]
    halo: int
    written: bool


class _Nests:
    def __init__(self, b: Builder, irregular: bool) -> None:
        self.b = b
        self.irregular = irregular
        self.type = b.element() if b.chance(0.9) else b.pick("uint8_t", "int16_t")
        self.feedback = 0.08 if values.fragile(b, self.type) else 0.35
        self.extents = b.sizes(b.pick(1, 2, 2, 3))
        self.counters: list[_Counter] = []
        self.grids: list[_Grid] = []
        self.scalars: list[Expr] = []

    def write(self) -> None:
        for _ in range(self.b.pick(1, 1, 1, 2, 2, 3)):
            self.loop(self.b.pick(1, 2, 2, 2, 2, 3, 3, 3, 4))
        for scalar in self.scalars:
            if self.b.chance(0.8):
                self.b.keep(self.type, scalar)

    def bounds(self) -> tuple[Expr, Expr, Expr]:
        """A loop's low and high bounds, and the extent that holds its counter."""
        b = self.b
        extent = b.pick(*self.extents)
        if self.counters and b.chance(0.3):
            outer = b.pick(*self.counters)
            i = outer.value
            band = maximum(i - 2, 0) if b.signed else i
            return b.pick(
                (Num(0), i, outer.extent),
                (Num(0), i + 1, outer.extent),
                (i, extent, extent),
                (i + 1, extent, extent),
                (Num(0), minimum(i + b.pick(1, 4), extent), extent),
                (band, minimum(i + b.pick(3, 9), extent), extent),
                (i / 2, extent, extent),
                (Num(0), outer.extent - i, outer.extent),
            )
        shorter = b.pick(extent - 1, extent - 2, extent / 2, (extent + 2) / 3, minimum(extent, b.pick(*self.extents)))
        return Num(b.pick(0, 0, 0, 0, 1, 2)), shorter if b.chance(0.2) else extent, extent

    def loop(self, depth: int) -> None:
        b = self.b
        low, high, extent = self.bounds()
        with b.loop(low, high, step=b.weighted({1: 20, 2: 2, 3: 1, 4: 1})) as counter:
            self.counters.append(_Counter(counter, extent))
            if depth == 1:
                for _ in range(b.pick(1, 1, 1, 2, 2, 3)):
                    self.statement()
            elif b.chance(0.25):
                total = values.Accumulator(b, self.type, self.element(write=True), values.reducer(b, self.type))
                low, high, extent = self.bounds()
                with b.loop(low, high) as inner:
                    self.counters.append(_Counter(inner, extent))
                    total.add(self.value())
                    self.counters.pop()
                total.close()
            else:
                self.imperfect(depth - 1)
            self.counters.pop()

    def imperfect(self, depth: int) -> None:
        if self.b.chance(0.25):
            self.statement()
        with self.b.when(self.condition() if self.b.chance(0.06) else None):
            self.loop(depth)
        if self.b.chance(0.15):
            self.loop(self.b.rng.randint(1, depth))
        if self.b.chance(0.25):
            self.statement()

    def statement(self) -> None:
        b = self.b
        if self.irregular and b.chance(0.08):
            with b.when(self.condition()):
                b.effect(b.pick("break", "continue", "fz_observe()"))
        with b.when(self.condition() if b.chance(0.35 if self.irregular else 0.12) else None):
            target = self.scalar() if b.chance(0.22) else self.element(write=True)
            if b.chance(0.5):
                values.reduce(b, self.type, values.reducer(b, self.type, sums=20), target, self.value())
            else:
                b.assign(target, self.value())

    def condition(self) -> Expr:
        b = self.b
        if self.irregular and b.chance(0.7):
            return values.comparison(b, self.element(), self.element() if b.chance(0.5) else Num(b.pick(0, 1)))
        one, other = self.counters[-1], b.pick(*self.counters)
        i, j = one.value, other.value
        tests = [j > b.pick(0, 2), i + 1 < one.extent, binary("==", i % b.pick(2, 3), 0), i + j < other.extent]
        if one != other:
            tests += [values.comparison(b, i, j), values.comparison(b, i + 2, j)]
        return b.pick(*tests) & b.pick(*tests) if b.chance(0.15) else b.pick(*tests)

    def scalar(self) -> Expr:
        if not self.scalars or (len(self.scalars) < 3 and self.b.chance(0.4)):
            self.scalars.append(self.b.scalar(self.type))
        return self.b.pick(*self.scalars)

    def value(self) -> Expr:
        return values.expression(self.b, self.type, self.leaf, self.b.pick(0, 1, 1, 1, 2, 2, 3))

    def leaf(self) -> Expr:
        if self.scalars and self.b.chance(self.feedback / 2):
            return self.b.pick(*self.scalars)
        if self.b.chance(0.05):
            index = self.b.pick(*self.counters).value
            return cast(self.type, index % 8 if self.type in FLOATS else index)
        return self.element()

    def element(self, write: bool = False) -> Expr:
        b = self.b
        written = write or b.chance(self.feedback)
        in_scope = {counter.extent for counter in self.counters}
        fitting = [grid for grid in self.grids if grid.written == written and in_scope.issuperset(grid.extents)]
        if fitting and (len(self.grids) > 6 or b.chance(0.85 if written and not write else 0.5)):
            grid = b.pick(*fitting)
        else:
            rank = min(len(self.counters), b.pick(1, 2, 2, 2, 3))
            extents = tuple(counter.extent for counter in self.distinct(rank))
            halo = b.pick(0, 0, 0, 1, 2)
            array = b.array(self.type if written else b.input_type(self.type), *(size + halo for size in extents))
            self.grids.append(grid := _Grid(array, extents, halo, written))
        return grid.array[self.subscripts(grid)]

    def distinct(self, count: int) -> list[_Counter]:
        """Mostly in the order of their loops, as people write subscripts."""
        depths = self.b.rng.sample(range(len(self.counters)), count)
        return [self.counters[depth] for depth in (sorted(depths) if self.b.chance(0.7) else depths)]

    def subscripts(self, grid: _Grid) -> tuple[Expr, ...]:
        used: list[_Counter] = []
        for extent in grid.extents:
            fitting = [counter for counter in self.counters if counter.extent == extent]
            used.append(self.b.pick(*([counter for counter in fitting if counter not in used] or fitting)))
        return tuple(self.subscript(counter, grid.halo) for counter in used)

    def subscript(self, counter: _Counter, halo: int) -> Expr:
        b, i, extent = self.b, counter.value, counter.extent
        if self.irregular and len(self.grids) < 6 and b.chance(0.08):
            return b.array("int32_t", extent, data="index", bound=extent)[i]
        if b.chance(0.9):
            return i + b.rng.randint(0, halo)
        border = clamp(i + b.pick(-2, -1, 1), extent) if b.signed else minimum(i + 1, extent - 1)
        skewed = (i + b.pick(*self.counters).value) % extent if self.irregular else i
        return b.pick(extent - 1 - i, extent - 1 - i, Num(0), extent - 1, i / 2, border, skewed)


def affine(b: Builder) -> None:
    _Nests(b, irregular=False).write()


def irregular(b: Builder) -> None:
    """Adds conditions and subscripts that depend on data, early exits and opaque calls."""
    _Nests(b, irregular=True).write()
