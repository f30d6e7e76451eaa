"""Builds generated loop programs with and without the plugin, and compares what they compute."""

import argparse
import itertools
import os
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchain import PLUGIN, ROOT, ToolError

from .builds import LOOP_PASSES, Build, Toolchain
from .check import Failure, TestResult, check
from .families import FAMILIES, generate
from .program import BATCH
from .report import keep, summary
from .shrink import shrink
from .unit import standalone


def _parse_natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, got {text!r}")
    return int(text)


def _parse_positive(text: str) -> int:
    if _parse_natural(text) == 0:
        raise argparse.ArgumentTypeError("expected at least 1")
    return int(text)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    add = parser.add_argument
    add("--seed", type=_parse_natural, default=0, help="the first program's seed; the rest follow on (default: 0)")
    add("--count", type=_parse_positive, default=160, help="how many programs (default: 160)")
    add("--jobs", type=_parse_positive, default=os.cpu_count() or 1, help="batches at a time (default: every core)")
    add("--plugin", type=Path, default=PLUGIN, help="default: the release build")
    add(
        "--keep",
        type=Path,
        default=ROOT / "target/fuzz",
        metavar="DIR",
        help="for failing files (default: target/fuzz)",
    )
    add("--only", choices=FAMILIES, metavar="FAMILY", help=f"one of: {', '.join(FAMILIES)}")
    add("--loop-passes", action="store_true", help="test the classic loop passes, not the optimizer")
    add("--alternate", action="store_true", help="build each batch once: forced and by the cost model in turn")
    add("--shrink", type=_parse_natural, default=3, metavar="N", help="shrink the first N failures (default: 3)")
    add("--show", type=_parse_natural, metavar="SEED", help="print one program and exit")
    add("--plugin-flags", nargs=argparse.REMAINDER, default=[], help="all that follows goes to clang with the plugin")
    return parser.parse_args()


def _report_failure(
    toolchain: Toolchain, test_result: TestResult, failure: Failure, directory: Path, reduce: bool
) -> None:
    program = test_result.program
    note = ", only in its batch" if test_result.company else ""
    print(f"FAIL seed {program.seed} ({program.family}, {failure.build} build{note}): {failure.kind}")
    print("".join(f"  {line}\n" for line in failure.detail.splitlines()), end="", flush=True)
    if reduce and not test_result.company:
        program, failure = shrink(toolchain, program, failure)
    print(f"  kept {keep(toolchain, directory, program.seed, test_result.company or [program], failure)}", flush=True)


def _run_batches(toolchain: Toolchain, options: argparse.Namespace) -> list[TestResult]:
    def test(seeds: list[int]) -> list[TestResult]:
        builds: tuple[Build, ...] = LOOP_PASSES if options.loop_passes else ("forced", "cost model")
        if options.alternate:
            builds = (builds[seeds[0] // BATCH % len(builds)],)
        return check(toolchain, [generate(seed, options.only) for seed in seeds], builds)

    seeds = range(options.seed, options.seed + options.count)
    batches = [list(batch) for _, batch in itertools.groupby(seeds, lambda seed: seed // BATCH)]
    test_results: list[TestResult] = []
    failed = 0
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for test_result in itertools.chain.from_iterable(pool.map(test, batches)):
            test_results.append(test_result)
            if test_result.failure:
                failed += 1
                _report_failure(
                    toolchain, test_result, test_result.failure, options.keep, reduce=failed <= options.shrink
                )
            if len(test_results) % 1000 == 0:
                print(f"{len(test_results)} of {options.count}, {failed} failed", file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    return test_results


def main() -> int:
    options = _parse_options()
    if options.show is not None:
        print(standalone([generate(options.show, options.only)]), end="")
        return 0
    flags = [flag for text in options.plugin_flags for flag in shlex.split(text)]
    try:
        with tempfile.TemporaryDirectory(prefix="polyfold-fuzz-") as directory:
            test_results = _run_batches(Toolchain(Path(directory), options.plugin.resolve(), flags), options)
    except ToolError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print("\n".join(summary(test_results)))
    if not options.loop_passes and not any(any(test_result.transformed.values()) for test_result in test_results):
        print("error: the plugin transformed no program, so nothing was tested", file=sys.stderr)
        return 1
    return int(any(test_result.failure for test_result in test_results))
