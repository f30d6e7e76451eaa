"""The tools that the scripts and tests run, and how they run them."""

import contextlib
import functools
import os
import re
import shlex
import signal
import subprocess
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = ROOT / "target/release/libpolyfold.so"
RUSTC = str(ROOT / "target/rustc/bin/rustc")

_CARGO_ENVIRONMENT = tomllib.loads((ROOT / ".cargo/config.toml").read_text())["env"]
LLVM_BIN = next(Path(prefix) for name, prefix in _CARGO_ENVIRONMENT.items() if name.startswith("LLVM_SYS_")) / "bin"
LLVM_VERSION = LLVM_BIN.parent.name.removeprefix("llvm-")
CLANG, CLANGXX, FLANG, OPT, LIT = (str(LLVM_BIN / name) for name in ("clang", "clang++", "flang", "opt", "lit"))

AVX512_CPU = "x86-64-v4"
# The 512-bit intrinsics that the plugin emits: their operand type, their result type and their 256-bit form.
_AVX512_INTRINSICS = {
    "avx512.pmaddw.d.512": ((32, "i16"), (16, "i32"), "avx2.pmadd.wd"),
    "avx512.psad.bw.512": ((64, "i8"), (8, "i64"), "avx2.psad.bw"),
}

Command = Sequence[str | Path]


class ToolError(Exception):
    """A tool is missing, has failed or has timed out."""


@dataclass(frozen=True)
class ProcessResult:
    status: int | None
    """None after a timeout."""
    stdout: str = ""
    stderr: str = ""


def run_process(
    command: Command,
    directory: Path | None = None,
    timeout: float | None = None,
    environment: Mapping[str, str] | None = None,
) -> ProcessResult:
    """Runs `command` with `environment` added, and kills it and its children after `timeout` seconds."""
    pipe, variables = subprocess.PIPE, {**os.environ, **(environment or {})}
    try:
        process = subprocess.Popen(
            command, cwd=directory, env=variables, stdout=pipe, stderr=pipe, errors="replace", process_group=0
        )
    except FileNotFoundError:
        raise ToolError(f"{command[0]} is not installed; run scripts/setup test") from None
    with process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
            return ProcessResult(process.returncode, stdout, stderr)
        except subprocess.TimeoutExpired:
            return ProcessResult(None)
        finally:
            if process.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def run_checked(
    command: Command,
    directory: Path | None = None,
    timeout: float | None = None,
    environment: Mapping[str, str] | None = None,
) -> ProcessResult:
    """Like `run_process`, but raises `ToolError` unless the exit status is 0."""
    result = run_process(command, directory, timeout, environment)
    if result.status != 0:
        problem = f"took more than {timeout} s" if result.status is None else f"exited with status {result.status}"
        raise ToolError(f"{shlex.join(map(str, command))}\n{problem}\n{result.stderr}")
    return result


@functools.cache
def can_run(cpu: str) -> bool:
    """Whether this processor has every instruction set of `-march=cpu`."""

    def get_features(name: str) -> set[str]:
        macros = run_checked([CLANG, f"-march={name}", "-dM", "-E", "-xc", os.devnull]).stdout
        return set(re.findall(r"^#define (__[A-Z][A-Z0-9_]+__) 1$", macros, re.MULTILINE))

    return get_features(cpu) <= get_features("native")


def retarget_to_avx2(ir_file: Path) -> None:
    """Edits IR that was optimized for AVX-512, so that the back end splits its vectors for x86-64-v3."""
    text = ir_file.read_text().replace(f'"{AVX512_CPU}"', '"x86-64-v3"')
    text = re.sub(r"\+(avx512\w+|evex512),", "", text)

    def split_vector(value: str, lane_count: int, element: str, first: int, count: int, other: str = "poison") -> str:
        indices = ", ".join(f"i32 {index}" for index in range(first, first + count))
        vector = f"<{lane_count} x {element}>"
        return f"shufflevector {vector} {value}, {vector} {other}, <{count} x i32> <{indices}>"

    for name, ((lane_count, element), (result_count, result_element), narrow_name) in _AVX512_INTRINSICS.items():
        if f"@llvm.x86.{name}(" not in text:
            continue
        text = re.sub(rf"^declare .*@llvm\.x86\.{name}\(.*$", "", text, flags=re.MULTILINE)
        text = text.replace(f"@llvm.x86.{name}(", f"@emulated.{name}(")
        operand, result = f"<{lane_count} x {element}>", f"<{result_count} x {result_element}>"
        half, half_result = f"<{lane_count // 2} x {element}>", f"<{result_count // 2} x {result_element}>"
        lines = [f'define internal {result} @emulated.{name}({operand} %a, {operand} %b) "target-cpu"="x86-64-v3" {{']
        for part in (0, 1):
            first, count = part * lane_count // 2, lane_count // 2
            lines += [f"%{side}{part} = {split_vector(f'%{side}', lane_count, element, first, count)}" for side in "ab"]
            lines.append(f"%r{part} = call {half_result} @llvm.x86.{narrow_name}({half} %a{part}, {half} %b{part})")
        joined = split_vector("%r0", result_count // 2, result_element, 0, result_count, "%r1")
        text += "\n".join([*lines, f"%r = {joined}", f"ret {result} %r", "}\n"])
    ir_file.write_text(text)
