"""The kinds of program. To add one, write a function over a `Builder` and list it here."""

from collections.abc import Callable

from ..builder import Builder
from ..program import Program
from . import dense, hazards, idioms, indirect, nests, reuse, stencils

FAMILIES: dict[str, tuple[Callable[[Builder], None], int]] = {
    "affine": (nests.affine, 22),
    "irregular": (nests.irregular, 8),
    "matmul": (dense.matmul, 8),
    "contraction": (dense.contraction, 4),
    "matvec": (dense.matvec, 3),
    "triangular": (dense.triangular, 4),
    "solve": (dense.solve, 2),
    "factorize": (dense.factorize, 3),
    "convolution": (dense.convolution, 5),
    "narrow": (dense.narrow, 3),
    "long-sum": (dense.long_sum, 1),
    "reduction": (idioms.reduction, 5),
    "argmax": (idioms.argmax, 3),
    "scan": (idioms.scan, 3),
    "polynomial": (idioms.polynomial, 2),
    "histogram": (idioms.histogram, 2),
    "sparse": (idioms.sparse, 1),
    "stream": (idioms.stream, 2),
    "gather": (indirect.gather, 4),
    "guarded": (indirect.guarded, 2),
    "complex": (indirect.products, 1),
    "flags": (indirect.flags, 2),
    "window": (reuse.window, 3),
    "prefix": (reuse.prefix, 3),
    "rectangle": (reuse.rectangle, 2),
    "factorable": (reuse.factorable, 2),
    "stencil": (stencils.stencil, 7),
    "lines": (stencils.lines, 2),
    "table": (stencils.table, 2),
    "interval": (stencils.interval, 2),
    "pipeline": (stencils.pipeline, 4),
    "deferred-bound": (hazards.write_deferred_bound, 2),
    "overwritten-bound": (hazards.write_overwritten_bound, 2),
    "carried-product": (hazards.write_carried_product, 1),
    "constant-operands": (hazards.write_constant_operands, 2),
    "quotients": (hazards.write_quotients, 2),
    "scoped-arrays": (hazards.write_scoped_arrays, 1),
    "clamped-window": (hazards.write_clamped_window, 1),
    "filter-bank": (hazards.write_filter_bank, 1),
    "diagonal-cases": (hazards.write_diagonal_cases, 1),
    "swapped-result": (hazards.write_swapped_result, 1),
    "transposed-store": (hazards.write_transposed_store, 1),
    "local-recurrence": (hazards.write_local_recurrence, 1),
    "summed-products": (hazards.write_summed_products, 3),
}
"""Each family's writer and its share of the programs."""


def generate(seed: int, only: str | None = None) -> Program:
    builder = Builder(seed)
    # Drawn even when overridden, so that naming a seed's own family gives the same program.
    drawn = builder.weighted({name: weight for name, (_, weight) in FAMILIES.items()})
    family = only or drawn
    write, _ = FAMILIES[family]
    write(builder)
    return builder.finish(family)
