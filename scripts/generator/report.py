"""What a run leaves behind: a file for each failure, and a summary."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from .builds import Build, Toolchain, suffix
from .check import Failure, TestResult
from .program import Program
from .unit import standalone


def keep(toolchain: Toolchain, directory: Path, seed: int, programs: Sequence[Program], failure: Failure) -> Path:
    setup = programs[0].setup
    path = directory / f"seed_{seed}{suffix(setup)}"
    where = "" if failure.call is None else f" in call {failure.call} of seed {seed}"
    comment = [
        f"{failure.kind.capitalize()}{where}:",
        *(f"  {line}" for line in failure.detail.splitlines()),
        f"Fails: {shlex.join(toolchain.command(setup, failure.build, path.name))}",
        f"Works: {shlex.join(toolchain.command(setup, 'plain', path.name))}",
    ]
    directory.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"// {line}\n" for line in comment) + "\n" + standalone(programs))
    return path


def _is_transformed(test_results: Sequence[TestResult], build: Build) -> float:
    outcomes = [test_result.transformed[build] for test_result in test_results if build in test_result.transformed]
    return sum(outcomes) / max(len(outcomes), 1)


def _format_row(name: str, test_results: Sequence[TestResult]) -> str:
    forced, chosen = _is_transformed(test_results, "forced"), _is_transformed(test_results, "cost model")
    calls = [valid for test_result in test_results for valid in test_result.valid]
    valid = sum(calls) / max(len(calls), 1)
    failed = sum(test_result.failure is not None for test_result in test_results)
    return f"{name:<18} {len(test_results):>8} {forced:>18.0%} {chosen:>13.0%} {valid:>14.0%} {failed:>6}"


def summary(test_results: Sequence[TestResult]) -> Iterator[str]:
    yield f"{'family':<18} programs transformed:forced by-cost-model calls-compared failed"
    for family in sorted({test_result.program.family for test_result in test_results}):
        yield _format_row(family, [test_result for test_result in test_results if test_result.program.family == family])
    yield _format_row("total", test_results)
    failed = sum(test_result.failure is not None for test_result in test_results)
    yield f"{len(test_results) - failed} passed, {failed} failed"
