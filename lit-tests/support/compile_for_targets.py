"""Compiles C files with the plugin for each x86-64 processor that clang lists, at each preferred vector width.

Processors with the same features and widths that a processor lacks are compiled once, unless --all is given.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from toolchain import CLANG, ToolError, run_checked, run_process

# The features that decide which vector instructions the plugin and the back end choose.
VECTOR_FEATURES = re.compile(r"__(?:SSE4_1|AVX|AVX2|FMA4?|XOP|AVX512(?:F|BW|VL|VNNI|IFMA)|AVXVNNI|AVXIFMA)__")


def list_target_flags(keeps_duplicates: bool) -> Iterator[list[str]]:
    diagnostic = run_process([CLANG, "-march=invalid", "-fsyntax-only", "-xc", os.devnull]).stderr
    seen_features = set()
    for cpu in diagnostic.split("valid target CPU values are: ")[1].strip().split(", "):
        macros = run_checked([CLANG, f"-march={cpu}", "-dM", "-E", "-xc", os.devnull]).stdout
        features = frozenset(VECTOR_FEATURES.findall(macros))
        if keeps_duplicates or features not in seen_features:
            seen_features.add(features)
            widths = [128, 256, 512] if "__AVX512F__" in features else [128, 256] if "__AVX__" in features else [128]
            yield from ([f"-march={cpu}", f"-mprefer-vector-width={width}"] for width in widths)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--all", action="store_true", help="compile for every processor")
    options = parser.parse_args()
    command = [CLANG, "-O2", "-w", "-c", f"-fpass-plugin={options.plugin}", "-Rpass=polyfold", "-Rpass-missed=polyfold"]
    for flags in list_target_flags(options.all):
        for source in options.sources:
            remarks = run_checked([*command, *flags, source, "-fno-crash-diagnostics", "-o", os.devnull]).stderr
            if "internal error" in remarks or "[-Rpass=polyfold]" not in remarks:
                raise ToolError(f"{source} was not optimized with {flags}:\n{remarks}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
