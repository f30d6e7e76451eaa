"""Compiles and runs translation units, under timeouts."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from toolchain import (
    AVX512_CPU,
    CLANG,
    CLANGXX,
    OPT,
    ProcessResult,
    ToolError,
    can_run,
    retarget_to_avx2,
    run_checked,
    run_process,
)

from .program import Setup
from .unit import HEADER, RUNTIME

Build = Literal["reference", "plain", "cost model", "forced", "rotate", "indvars", "lsr", "rotate,indvars,lsr"]

LOOP_PASSES: tuple[Build, ...] = ("rotate", "indvars", "lsr", "rotate,indvars,lsr")
"""These start from unoptimized IR, and nothing but `mem2reg` runs beside them."""

# Threads that spin while they wait would use up a call's time.
_RUN_ENVIRONMENT = {"OMP_WAIT_POLICY": "passive"}
_REFERENCE = ("-O0", "-fsanitize=undefined", "-fsanitize-trap=all", "-D_GLIBCXX_ASSERTIONS")


class Toolchain:
    def __init__(self, directory: Path, plugin: Path, plugin_flags: Sequence[str]) -> None:
        self._folder, self._plugin, self._plugin_flags = directory, plugin, plugin_flags
        if not plugin.is_file():
            raise ToolError(f"no plugin at {plugin}; run `cargo build --release` or pass --plugin")
        self._runtime = str(directory / "runtime.o")
        run_checked([CLANG, "-O2", "-c", "-include", HEADER, RUNTIME, "-o", self._runtime])
        # Otherwise a plugin that does not load would fail every program, one at a time.
        run_checked([CLANG, *self.flags(Setup.of(0), "forced"), "-c", "-xc", os.devnull, "-o", "empty.o"], directory)

    def flags(self, setup: Setup, build: Build) -> list[str]:
        is_runnable = setup.march == "native" or can_run(setup.march) or is_emulated(setup, build)
        flags = [f"-march={setup.march if is_runnable else 'native'}"]
        if setup.fast_math and build != "reference":
            flags.append("-ffast-math")
        else:
            flags.append(f"-ffp-contract={setup.contract}")
        if build == "reference":
            return [*flags, *_REFERENCE]
        if build in LOOP_PASSES:
            return [*flags, "-O1", "-Xclang", "-disable-llvm-passes"]
        flags += [setup.level, "-Rpass=polyfold", "-Rpass-missed=polyfold"]
        if build != "plain":
            flags += [f"-fpass-plugin={self._plugin}", "-fverify-intermediate-code", *self._plugin_flags]
            flags += ["-fopenmp", "-mllvm", "-polyfold-threads"] if setup.threads else []
        return [*flags, "-mllvm", "-polyfold-force"] if build == "forced" else flags

    def command(self, setup: Setup, build: Build, source: str) -> list[str]:
        return [CLANGXX if setup.cxx else CLANG, *self.flags(setup, build), source, "-lm"]

    def run(
        self, setup: Setup, build: Build, text: str, arguments: list[str], count: int
    ) -> tuple[ProcessResult, ProcessResult]:
        """Builds and runs a unit of `count` programs. The second result means nothing if the first is a failure."""
        with tempfile.TemporaryDirectory(dir=self._folder) as name:
            directory, source = Path(name), "unit" + suffix(setup)
            (directory / source).write_text(text)
            quiet = ["-fno-caret-diagnostics", "-fno-crash-diagnostics", "-Wno-vla-cxx-extension"]
            link = ["-fuse-ld=lld", "-lm", self._runtime, "-o", "unit"]
            steps = [[*self.command(setup, build, source), *quiet, *link]]
            if build in LOOP_PASSES:
                passes = ",".join(["mem2reg", *(f"polyfold-{name}" for name in build.split(","))])
                opt = [OPT, f"-load-pass-plugin={self._plugin}", f"-passes={passes}", "-verify-each"]
                steps = [
                    [*self.command(setup, build, source), *quiet, "-c", "-emit-llvm", "-o", "before.bc"],
                    [*opt, "before.bc", "-o", "after.bc"],
                    [CLANGXX, "after.bc", *link],
                ]
            elif is_emulated(setup, build):
                steps = [[*self.command(setup, build, source), *quiet, "-S", "-emit-llvm", "-o", "unit.ll"]]
            for step in steps:
                compiled = run_process(step, directory, 30 + 6 * count)
                if compiled.status != 0:
                    return compiled, ProcessResult(None)
            if is_emulated(setup, build):
                retarget_to_avx2(directory / "unit.ll")
                flags = ["-O1", "-Xclang", "-disable-llvm-passes", *(["-fopenmp"] if setup.threads else [])]
                run_checked([CLANGXX, *flags, "unit.ll", *link], directory)
            return compiled, run_process([directory / "unit", *arguments], directory, 60 + 6 * count, _RUN_ENVIRONMENT)


def is_emulated(setup: Setup, build: Build) -> bool:
    """Whether the build is optimized for AVX-512 and then compiled for a processor without it."""
    is_optimized = build in ("plain", "cost model", "forced")
    return is_optimized and setup.march == AVX512_CPU and not can_run(AVX512_CPU) and can_run("x86-64-v3")


def suffix(setup: Setup) -> str:
    return ".cpp" if setup.cxx else ".c"
