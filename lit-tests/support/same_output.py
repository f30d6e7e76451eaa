"""Checks that a program built with the plugin prints what it prints unoptimized, then prints the plugin's remarks.

The program is built for SSE2, AVX2 and AVX-512, by the cost model and forced. Where the processor lacks AVX-512, the IR
that was optimized for it is compiled for AVX2. The remarks are those of the forced
x86-64-v3 build, in line order and in clang's format whatever the compiler.

Other arguments, and those on a `// flags:` line of the source, go to the compiler. Of these, `-polyfold-*` options
reach only the builds that load the plugin, and need no `-mllvm`.
"""

import argparse
import itertools
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from toolchain import AVX512_CPU, CLANG, CLANGXX, FLANG, RUSTC, ToolError, can_run, retarget_to_avx2, run_checked

SUPPORT = Path(__file__).resolve().parent
COMPILERS = {".c": CLANG, ".cpp": CLANGXX, ".f90": FLANG, ".rs": RUSTC}
LEVELS = {"x86-64": 2, "x86-64-v3": 3, AVX512_CPU: 3, "native": 3}
REPORTED_CPU = "x86-64-v3"
LOADER = "/lib64/ld-linux-x86-64.so.2"
LINKER_FLAGS = ("-l", "-Wl,", "-fuse-ld", "-pthread", "-fopenmp", "-fsanitize")
COMPILE_SECONDS = 20
RUN_SECONDS = 30

RUST_REMARK = re.compile(r"^note: (\S+:\d+:\d+):? polyfold \((success|missed)\): (.*)", re.MULTILINE)
RUST_KINDS = {"success": "-Rpass", "missed": "-Rpass-missed"}


class Failure(Exception):
    def __init__(self, command: Sequence[str], problem: str) -> None:
        super().__init__(f"{shlex.join(command)}\n{problem}")


@dataclass(frozen=True)
class Outcome:
    remarks: list[str]
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Program:
    source: Path
    flags: list[str]
    plugin: Path

    def get_cpus(self) -> list[str]:
        is_emulated = not can_run(AVX512_CPU) and self.source.suffix != ".rs"
        return ["x86-64", "x86-64-v3", AVX512_CPU if is_emulated else "native"]

    def reference(self, cpu: str) -> list[str]:
        """The unoptimized build. flang contracts only when it optimizes, so its reference is the plain build."""
        return self._command(LEVELS[cpu] if self.source.suffix == ".f90" else 0, cpu, [])

    def optimized(self, cpu: str, options: Sequence[str]) -> list[str]:
        if self.source.suffix == ".rs":
            flags = [f"-Zllvm-plugins={self.plugin}", "-Zverify-llvm-ir", "-Cremark=polyfold", "-Cdebuginfo=1"]
            flags += [f"-Cllvm-args={option}" for option in options]
        else:
            flags = [f"-fpass-plugin={self.plugin}", "-Rpass=polyfold", "-Rpass-missed=polyfold"]
            flags += [word for option in options for word in ("-mllvm", option)]
        compiler, *arguments = self._command(LEVELS[cpu], cpu, flags)
        if compiler == RUSTC and options:
            # rustc parses LLVM's options before it loads a plugin, so the plugin must already be in the process.
            return [LOADER, "--preload", str(self.plugin), compiler, *arguments]
        return [compiler, *arguments]

    def _command(self, level: int, cpu: str, plugin_flags: Sequence[str]) -> list[str]:
        suffix = self.source.suffix
        if suffix == ".rs":
            flags = [f"-Copt-level={level}", f"-Ctarget-cpu={cpu}", "-Ccodegen-units=1", "--edition=2021"]
        else:
            flags = [f"-O{level}", f"-march={cpu}", f"-I{SUPPORT}", "-fuse-ld=lld", "-lm"]
        if suffix in (".c", ".cpp"):
            flags += ["-fverify-intermediate-code", "-fno-caret-diagnostics", "-fno-crash-diagnostics"]
        return [COMPILERS[suffix], str(self.source), *flags, *plugin_flags, *self.flags]


def parse_remarks(diagnostics: str) -> list[str]:
    def line_number(remark: str) -> int:
        location = re.search(r":(\d+):\d+: remark: ", remark)
        return int(location[1]) if location else 0

    diagnostics = RUST_REMARK.sub(lambda m: f"{m[1]}: remark: {m[3]} [{RUST_KINDS[m[2]]}=polyfold]", diagnostics)
    return sorted((line for line in diagnostics.splitlines() if "remark: " in line), key=line_number)


def build_and_run(build: Sequence[str]) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="polyfold-test-") as name:
        directory, is_emulated = Path(name), f"-march={AVX512_CPU}" in build
        output = ["-S", "-emit-llvm", "-o", "program.ll"] if is_emulated else ["-o", "program"]
        try:
            diagnostics = run_checked([*build, *output], directory, COMPILE_SECONDS, {"RUSTC_BOOTSTRAP": "1"}).stderr
            if "internal error" in diagnostics:
                raise Failure(build, diagnostics)
            if is_emulated:
                retarget_to_avx2(directory / "program.ll")
                run_checked([CLANG, "-O1", "-Xclang", "-disable-llvm-passes", "-c", "program.ll"], directory)
                flags = [flag for flag in build[2:] if flag.startswith(LINKER_FLAGS)]
                run_checked([build[0], "program.o", *flags, "-o", "program"], directory)
            result = run_checked([directory / "program"], directory, RUN_SECONDS)
        except ToolError as error:
            raise Failure(build, str(error)) from None
        return Outcome(parse_remarks(diagnostics), result.stdout, result.stderr)


def compare_output(build: Sequence[str], expected: str) -> Outcome:
    outcome = build_and_run(build)
    lines = itertools.zip_longest(expected.split("\n"), outcome.stdout.split("\n"))
    for number, (expected_line, actual_line) in enumerate(lines, start=1):
        if expected_line != actual_line:
            raise Failure(
                build, f"line {number} of the output differs\nexpected: {expected_line}\n     got: {actual_line}"
            )
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help=f"ends in one of {', '.join(COMPILERS)}")
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--default", action="store_true", help="report the cost model's build, not the forced one")
    parser.add_argument("--arms", action="store_true", help="trace the guards, and print the run's stderr too")
    args, words = parser.parse_known_args()
    if args.source.suffix not in COMPILERS or not args.source.is_file():
        parser.error(f"{args.source} is not a C, C++, Fortran or Rust file")
    if flags_line := re.search(r"^(?://|!) flags: (.*)", args.source.read_text(), re.MULTILINE):
        words += shlex.split(flags_line[1])
    words = shlex.split(shlex.join(words).replace("-mllvm -polyfold-", "-polyfold-"))
    options = [word for word in words if word.startswith("-polyfold-")]
    program = Program(args.source.resolve(), [word for word in words if word not in options], args.plugin.resolve())
    if args.arms:
        options.append("-polyfold-trace-arms")

    try:
        outcomes, expected = {}, ""
        for cpu in program.get_cpus():
            # Contraction makes the results of a target with FMA differ from those of SSE2.
            if cpu in ("x86-64", REPORTED_CPU) or args.source.suffix == ".f90":
                expected = build_and_run(program.reference(cpu)).stdout
            if not expected:
                raise Failure(program.reference(cpu), "the program prints nothing to compare")
            for forced in (False, True):
                build = program.optimized(cpu, options + ["-polyfold-force"] * forced)
                outcomes[cpu, forced] = compare_output(build, expected)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    reported = outcomes[REPORTED_CPU, not args.default]
    sys.stdout.writelines(f"{remark}\n" for remark in reported.remarks)
    if args.arms:
        sys.stdout.write(reported.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
