"""Compares the builds of a batch of programs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from toolchain import ProcessResult

from .builds import LOOP_PASSES, Build, Toolchain
from .program import Program
from .unit import render

SKIPPED = "-"
"""What the runtime prints for a call that the reference rejects."""

_REMARK = re.compile(r"^(?:(?P<file>[^:\n]+):(?P<line>\d+):\d+: )?remark: (?P<text>.*)$", re.MULTILINE)

Words = dict[int, list[str]]
"""The outcome of each call, by seed."""


@dataclass(frozen=True)
class Failure:
    build: Build
    kind: str
    detail: str
    call: int | None = None


@dataclass
class TestResult:
    program: Program
    valid: list[bool] = field(default_factory=list)
    """Which calls the reference accepted."""
    transformed: dict[Build, bool] = field(default_factory=dict)
    """For each build that was tested."""
    failure: Failure | None = None
    company: Sequence[Program] = ()
    """The batch, if the failure does not show in the program alone."""


class _UnitFailed(Exception):
    """A failure that cannot be pinned on one program."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def _summarize_error(stderr: str) -> str:
    lines = [line for line in stderr.splitlines() if "remark: " not in line and "warning: " not in line]
    return "\n".join(lines[:6])


def _parse_words(build: Build, compiled: ProcessResult, ran: ProcessResult, count: int) -> Words:
    if compiled.status is None:
        raise _UnitFailed(Failure(build, "compiler hang", "no result before the timeout"))
    if compiled.status != 0:
        raise _UnitFailed(Failure(build, "compiler crash", _summarize_error(compiled.stderr)))
    if ran.status is None:
        raise _UnitFailed(Failure(build, "hang", "no result before the timeout"))
    rows = [line.split() for line in ran.stdout.splitlines()]
    if ran.status != 0 or len(rows) != count:
        raise _UnitFailed(Failure(build, "crash", f"exit status {ran.status}\n{_summarize_error(ran.stderr)}"))
    return {int(seed): words for seed, *words in rows}


def _split_exceptions(word: str) -> tuple[str, int]:
    result, _, exceptions = word.partition("/")
    return result, int(exceptions or 0)


def _is_equal_output(actual: str, expected: str) -> bool:
    """Whether a call has the expected result, and raises no other floating-point exception."""
    (actual_result, raised), (expected_result, allowed) = _split_exceptions(actual), _split_exceptions(expected)
    return actual_result == expected_result and raised & ~allowed == 0


class _Batch:
    def __init__(self, toolchain: Toolchain, programs: Sequence[Program]) -> None:
        self._toolchain, self._setup = toolchain, programs[0].setup
        self._unit = render(programs)
        self.verdicts = {program.seed: TestResult(program) for program in programs}
        self._expected, _ = self._run("reference", render(programs, checked=True).text, ["check"])
        for seed, words in self._expected.items():
            self.verdicts[seed].valid = [word != SKIPPED for word in words]
        self._masks = [str(sum(ok << bit for bit, ok in enumerate(v.valid))) for v in self.verdicts.values()]
        self._plain: Words | None = None

    def _run(self, build: Build, text: str, arguments: list[str]) -> tuple[Words, str]:
        compiled, ran = self._toolchain.run(self._setup, build, text, arguments, len(self.verdicts))
        return _parse_words(build, compiled, ran, len(self.verdicts)), compiled.stderr

    def test(self, build: Build) -> None:
        words, diagnostics = self._run(build, self._unit.text, self._masks)
        for remark in _REMARK.finditer(diagnostics):
            line = int(remark["line"]) if (remark["file"] or "").startswith("unit.") else 0
            test_result = next((self.verdicts[seed] for seed, span in self._unit.lines.items() if line in span), None)
            if "internal error" in remark["text"]:
                failure = Failure(build, "internal error", remark["text"])
                if test_result is None:
                    raise _UnitFailed(failure)
                test_result.failure = test_result.failure or failure
            elif test_result and "[-Rpass=" in remark["text"]:
                test_result.transformed[build] = True
        for seed, test_result in self.verdicts.items():
            test_result.transformed.setdefault(build, False)
            test_result.failure = test_result.failure or self._compare(build, seed, words[seed])

    def _compare(self, build: Build, seed: int, words: list[str]) -> Failure | None:
        # Only an optimized build fuses across statements, so there the plain build is the reference.
        is_fused = self._setup.contract == "fast" and not self._setup.fast_math and build not in LOOP_PASSES
        for call, (expected, actual) in enumerate(zip(self._expected[seed], words, strict=True)):
            if _is_equal_output(actual, expected) and not is_fused:
                continue
            if self._plain is None:
                self._plain, _ = self._run("plain", self._unit.text, self._masks)
            plain = self._plain[seed][call]
            if not is_fused and _split_exceptions(plain)[0] != _split_exceptions(expected)[0]:
                # Clang disagrees with itself, so this call has no single right answer.
                self.verdicts[seed].valid[call] = False
                continue
            expected = f"{_split_exceptions(plain)[0]}/{_split_exceptions(plain)[1] | _split_exceptions(expected)[1]}"
            if _is_equal_output(actual, expected):
                continue
            kind = "difference" if ":" in actual else "hang" if actual == "hang" else "crash"
            return Failure(build, kind, f"expected {expected}, got {actual}", call)
        return None


def _stops_plain_clang(toolchain: Toolchain, program: Program) -> bool:
    compiled, _ = toolchain.run(program.setup, "plain", render([program]).text, [], 1)
    return compiled.status is None or "PLEASE submit a bug report" in compiled.stderr


def check(toolchain: Toolchain, programs: Sequence[Program], builds: Sequence[Build]) -> list[TestResult]:
    """The programs must share a `Setup`."""
    try:
        batch = _Batch(toolchain, programs)
        for build in builds:
            batch.test(build)
        test_results = list(batch.verdicts.values())
    except _UnitFailed as error:
        if len(programs) == 1:
            is_clangs_own = error.failure.kind.startswith("compiler") and _stops_plain_clang(toolchain, programs[0])
            return [TestResult(programs[0], failure=None if is_clangs_own else error.failure)]
        test_results = [check(toolchain, [program], builds)[0] for program in programs]
        if all(test_result.transformed and not test_result.failure for test_result in test_results):
            test_results[0].failure, test_results[0].company = error.failure, programs
        return test_results
    for test_result in test_results:
        if test_result.failure and len(programs) > 1:
            (alone,) = check(toolchain, [test_result.program], [test_result.failure.build])
            if alone.failure is None:
                test_result.company = programs
    return test_results
