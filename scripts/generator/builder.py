"""What families write kernels with. It picks every style that does not change what a nest computes."""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from .calls import choose_calls
from .program import FLOATS, NARROW, SIGNED, UNSIGNED, Array, Data, Home, Layout, Program, Scalar, Setup, Size
from .tree import Assign, Effect, Expr, If, Loop, Operand, Statement, Var, form, lift

T = TypeVar("T")


class Builder:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.rng = random.Random(f"program {seed}")
        self.setup = Setup.of(seed)
        self.index_type = self.weighted({"int": 12, "long": 3, "size_t": 4, "unsigned": 2})
        self.may_alias = True
        self._restrict = self.chance(0.25)
        self._home: Home = self.weighted({"parameter": 15, "struct": 3, "global": 2})
        self._constant_share = self.weighted({0.0: 7, 0.4: 2, 1.0: 1})
        self._matrix: Layout = self.weighted({"horner": 8, "products": 2, "nested": 6, "column": 1, "rows": 2})
        self._vectors = self.setup.cxx and self.chance(0.75)
        self._at = self._vectors and self.chance(0.3)
        self._asserts = self.chance(0.05)
        self._sizes: list[Size] = []
        self._scalars: list[Scalar] = []
        self._arrays: list[Array] = []
        self._blocks: list[list[Statement]] = [[]]
        self._counters: list[Var] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def weighted(self, weights: dict[T, int]) -> T:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    @property
    def signed(self) -> bool:
        return self.index_type in ("int", "long")

    def require_signed(self) -> None:
        """For subscripts that go negative before they are clamped. Call it before making a size."""
        if not self.signed:
            self.index_type = self.pick("int", "long")

    def element(self, grows: bool = False) -> str:
        """A type to compute in. One that `grows` stays defined and comparable when results feed back."""
        floats = () if grows and self.setup.fast_math else FLOATS * 3
        return self.pick(*floats, *UNSIGNED, "uint32_t", *(() if grows else (*SIGNED, "int32_t")))

    def input_type(self, result: str) -> str:
        """Sometimes narrower than the sum that it feeds."""
        if self.chance(0.7):
            return result
        return "float" if result in FLOATS else self.pick(*NARROW)

    def size(self, low: int = 0, high: int = 32_000) -> Expr:
        home: Home = "constant" if self.chance(self._constant_share) else self._home
        self._sizes.append(Size("nmpqrsuvw"[len(self._sizes)], self.index_type, home, low, high))
        return Var(self._sizes[-1].name)

    def sizes(self, count: int) -> list[Expr]:
        """Extents, some of which may be one and the same."""
        made = [self.size()]
        while len(made) < count:
            made.append(self.pick(*made) if self.chance(0.2) else self.size())
        return made

    def scalar(self, type_name: str, parameter: bool = False) -> Expr:
        """A local that starts at zero, or a parameter."""
        self._scalars.append(Scalar(f"{'c' if parameter else 't'}{len(self._scalars)}", type_name, parameter))
        return Var(self._scalars[-1].name)

    def array(
        self,
        type_name: str,
        *shape: Operand,
        layout: Layout | None = None,
        data: Data = "any",
        bound: Expr | None = None,
    ) -> Array:
        array = self._named(Array("", type_name, tuple(map(lift, shape)), home=self._home, data=data, bound=bound))
        array = replace(array, layout=layout) if layout else self._styled(array)
        self._arrays.append(array)
        return array

    def temporary(self, type_name: str, *shape: Operand) -> Array:
        """Usually storage that only the kernel can see. Write each cell before reading it."""
        if self.chance(0.25):
            return self.array(type_name, *shape)
        home: Home = "stack" if self.chance(0.5) else "heap"
        self._arrays.append(self._named(Array("", type_name, tuple(map(lift, shape)), home=home)))
        return self._arrays[-1]

    def swappable(self, type_name: str, *shape: Operand) -> tuple[Array, Array]:
        self._restrict = False
        layout: Layout = "rows" if len(shape) == 2 and self._matrix == "rows" else "horner"
        return self.array(type_name, *shape, layout=layout), self.array(type_name, *shape, layout=layout)

    def _named(self, array: Array) -> Array:
        count = len(self._arrays)
        return replace(array, name=chr(ord("A") + count % 26) + "x" * (count // 26))

    def _styled(self, array: Array) -> Array:
        rank = len(array.shape)
        if self._vectors:
            layout: Layout = "vectors" if rank == 2 and self._matrix in ("nested", "rows") else "vector"
            return replace(array, layout=layout, home="parameter", access="at" if self._at else "index")
        if array.data == "any" and self.chance(0.04):
            return replace(array, layout="field")
        array = replace(array, access=self.weighted({"index": 7, "row": 2, "pointer": 1}))
        if rank == 1 or (self._matrix == "rows" and rank > 2):
            return array
        if self._matrix == "nested":
            # C++ has no variably modified parameters, and neither language has such fields or globals.
            fixed = rank > 2 or self.setup.cxx or self._home != "parameter" or self.chance(0.4)
            return replace(array, layout="nested", fixed=fixed, padding=None if fixed else self.pick(0, 0, 1, 5))
        padded = self._matrix in ("horner", "products") and self.chance(0.35)
        return replace(array, layout=self._matrix, padding=self.pick(0, 1, 3, 8) if padded else None)

    def assign(self, target: Expr, value: Operand, op: str = "=") -> None:
        self._blocks[-1].append(Assign(target, op, lift(value)))

    def effect(self, text: str, *args: Operand) -> None:
        self._blocks[-1].append(Effect(form(text, *args)))

    def keep(self, type_name: str, value: Expr) -> None:
        """Makes `value` a result."""
        self.assign(self.array(type_name, 1, layout="horner")[0], value)

    @contextmanager
    def when(self, condition: Expr | None) -> Iterator[None]:
        if condition is None:
            yield
            return
        self._blocks.append([])
        yield
        body = tuple(self._blocks.pop())
        self._blocks[-1].append(If(condition, body))

    @contextmanager
    def loop(self, low: Operand, high: Operand, step: int = 1, down: bool | None = None) -> Iterator[Expr]:
        """Leave `down` unset where either direction will do."""
        counter = Var("ijklefgh"[len(self._counters)])
        self._counters.append(counter)
        self._blocks.append([])
        if self._asserts and self.chance(0.4):
            self._assert()
        yield counter
        self._counters.pop()
        body = tuple(self._blocks.pop())
        loop = Loop(counter, self._counter_type(), lift(low), lift(high), body, step)
        down = self.chance(0.08) if down is None else down
        self._blocks[-1].append(replace(loop, down=down, test=self.weighted({"<": 8, "<=": 1, "!=": 1})))

    @contextmanager
    def nest(self, *extents: Operand, shuffle: bool = False, margin: int = 0) -> Iterator[Sequence[Expr]]:
        """A box of loops. The counters come in the order of `extents`, whatever the order of the loops."""
        order = list(range(len(extents)))
        if shuffle:
            self.rng.shuffle(order)
        with ExitStack() as stack:
            counters = {axis: stack.enter_context(self.loop(margin, lift(extents[axis]) - margin)) for axis in order}
            yield [counters[axis] for axis in sorted(counters)]

    def _counter_type(self) -> str:
        if self.chance(0.93):
            return self.index_type
        return self.pick("short", "int", "long") if self.signed else self.pick("unsigned short", "unsigned", "size_t")

    def _assert(self) -> None:
        limit = Size("limit", self.index_type, "parameter", 0, 100_000, limit=True)
        if limit not in self._sizes:
            self._sizes.append(limit)
        self._restrict = False  # It would let clang delay stores past the failure.
        index = self._counters[-1] + (self._counters[0] if self.chance(0.25) else self.pick(0, 0, 1))
        self.effect("assert({})", index < Var(limit.name))

    def finish(self, family: str) -> Program:
        restrict = self._restrict and not self._at
        parts = tuple(self._sizes), tuple(self._scalars), tuple(self._arrays), tuple(self._blocks[0])
        program = Program(self.seed, family, self.setup, *parts, restrict)
        return replace(program, calls=choose_calls(self.rng, program, self.may_alias and not restrict))
