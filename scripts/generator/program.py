"""A program: one kernel, the data that it works on and the calls that its driver makes."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from .tree import Block, Expr, Operand, Ref, lift

BATCH = 16
"""Programs whose seeds have the same quotient share a `Setup`, and so a translation unit."""

FLOATS = ("float", "double")
SIGNED = ("int32_t", "int64_t")
UNSIGNED = ("uint32_t", "uint64_t")
NARROW = ("int8_t", "uint8_t", "int16_t", "uint16_t")

Home = Literal["parameter", "struct", "global", "constant", "stack", "heap"]
Layout = Literal["horner", "products", "column", "nested", "packed", "field", "rows", "walk", "vector", "vectors"]
Data = Literal["any", "index", "sorted", "unit"]
Mode = Literal["small", "wide", "special", "skewed", "rising"]


@dataclass(frozen=True)
class Setup:
    """How a batch is compiled."""

    cxx: bool
    fast_math: bool
    contract: str
    """The value of `-ffp-contract`: clang's default is `on`, and flang's is `fast`."""
    level: str
    march: str
    threads: bool

    @staticmethod
    def of(seed: int) -> Setup:
        rng = random.Random(f"setup {seed // BATCH}")
        return Setup(
            cxx=rng.random() < 0.1,
            fast_math=rng.random() < 0.2,
            contract=rng.choice(("off", "on", "on", "fast", "fast")),
            level=rng.choice(("-O2", "-O3")),
            march=rng.choice(("x86-64", "x86-64-v3", "x86-64-v3", "x86-64-v4", "native")),
            threads=rng.random() < 0.15,
        )


@dataclass(frozen=True)
class Size:
    name: str
    type: str
    home: Home
    low: int
    high: int
    limit: bool = False
    """Only asserts read it, so it is chosen to pass or fail them."""


@dataclass(frozen=True)
class Scalar:
    name: str
    type: str
    parameter: bool


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    shape: tuple[Expr, ...]
    layout: Layout = "horner"
    home: Home = "parameter"
    padding: int | None = None
    """If set, the last dimension has a leading dimension, this much longer than the rows."""
    fixed: bool = False
    """The inner dimensions are constants that fit every call."""
    access: Literal["index", "row", "pointer", "at"] = "index"
    """Directly, through a row pointer taken in an outer loop, through a walking pointer, or by `.at()`."""
    data: Data = "any"
    bound: Expr | None = None
    """What "index" data stays below, and "sorted" data does not exceed."""

    def __getitem__(self, subscripts: Operand | tuple[Operand, ...]) -> Expr:
        every = subscripts if isinstance(subscripts, tuple) else (subscripts,)
        return Ref(self.name, args=tuple(map(lift, every)))

    @property
    def local(self) -> bool:
        return self.home in ("stack", "heap")


@dataclass(frozen=True)
class Overlap:
    """`second` starts `shift` elements after `first`."""

    first: str
    second: str
    shift: int


@dataclass(frozen=True)
class Call:
    sizes: Mapping[str, int]
    seed: int
    mode: Mode
    overlap: Overlap | None = None
    repeat_rows: bool = False
    truncate: bool = False
    """Vectors read with `.at()` lose their last element."""


@dataclass(frozen=True)
class Program:
    seed: int
    family: str
    setup: Setup
    sizes: tuple[Size, ...]
    scalars: tuple[Scalar, ...]
    arrays: tuple[Array, ...]
    body: Block
    restrict: bool
    calls: tuple[Call, ...] = ()
