"""Makes a failing program smaller while it fails in the same way."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .builds import Toolchain
from .check import Failure, check
from .program import Call, Program
from .tree import Assign, Binary, Block, Expr, Form, If, Loop, Num, Ref, Statement, expressions, names, substitute

_SECONDS = 90

Edits = Callable[[Block], Iterator[Block]]


def _edit_anywhere(edit: Callable[[Statement], Iterator[Block]]) -> Edits:
    """Replaces one statement, outermost first."""

    def edits(block: Block) -> Iterator[Block]:
        for index, statement in enumerate(block):
            for replacement in edit(statement):
                yield (*block[:index], *replacement, *block[index + 1 :])
        for index, statement in enumerate(block):
            if isinstance(statement, If | Loop):
                for body in edits(statement.body):
                    yield (*block[:index], replace(statement, body=body), *block[index + 1 :])

    return edits


def _list_simpler(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Binary | Form):
        yield from expr.args
    if isinstance(expr, Ref):
        yield Num(1)
    yield from _simpler_arguments(expr)


def _simpler_arguments(expr: Expr) -> Iterator[Expr]:
    for index, arg in enumerate(expr.args):
        for simpler in _list_simpler(arg):
            yield replace(expr, args=(*expr.args[:index], simpler, *expr.args[index + 1 :]))


def _drop(statement: Statement) -> Iterator[Block]:
    yield ()
    if isinstance(statement, If):
        yield statement.body
    elif isinstance(statement, Loop):
        yield substitute(statement.body, statement.counter, statement.low)


def _simplify(statement: Statement) -> Iterator[Block]:
    match statement:
        case Assign(target, _, value):
            yield from ((replace(statement, value=simpler),) for simpler in _list_simpler(value))
            yield from ((replace(statement, target=simpler),) for simpler in _simpler_arguments(target))
        case If(condition):
            yield from ((replace(statement, condition=simpler),) for simpler in _list_simpler(condition))
        case Loop(low=low, high=high):
            yield (replace(statement, step=1, down=False, test="<"),)
            yield (replace(statement, low=Num(0)),)
            yield from ((replace(statement, low=simpler),) for simpler in _list_simpler(low))
            yield from ((replace(statement, high=simpler),) for simpler in _list_simpler(high))


def _edit_structure(program: Program) -> Iterator[Program]:
    return (replace(program, body=body) for body in _edit_anywhere(_drop)(program.body))


def _edit_arithmetic(program: Program) -> Iterator[Program]:
    return (replace(program, body=body) for body in _edit_anywhere(_simplify)(program.body))


def _edit_styles(program: Program) -> Iterator[Program]:
    yield replace(program, restrict=False)
    yield replace(program, sizes=tuple(replace(size, home="parameter") for size in program.sizes))
    used = names(expressions(program.body))
    for index, array in enumerate(program.arrays):
        if array.name in used and not array.local and array.layout != "walk":
            plain = replace(array, layout="horner", home="parameter", padding=None, fixed=False, access="index")
            yield replace(program, arrays=(*program.arrays[:index], plain, *program.arrays[index + 1 :]))


def _smaller_calls(program: Program, call: Call) -> Iterator[Call]:
    yield replace(call, overlap=None, repeat_rows=False, truncate=False)
    yield replace(call, mode="small")
    for size in program.sizes:
        value = call.sizes[size.name]
        for smaller in (value // 8, value // 2, *([value - 1] if value < 20 else [])):
            yield replace(call, sizes={**call.sizes, size.name: max(smaller, size.low)})


def _edit_calls(program: Program) -> Iterator[Program]:
    if len(program.calls) > 1:
        return (replace(program, calls=(call,)) for call in program.calls)
    return (replace(program, calls=(call,)) for call in _smaller_calls(program, program.calls[0]))


def shrink(toolchain: Toolchain, program: Program, failure: Failure) -> tuple[Program, Failure]:
    deadline = time.monotonic() + _SECONDS
    seen = {repr(program)}

    def fails(candidate: Program) -> Failure | None:
        if repr(candidate) in seen or time.monotonic() > deadline:
            return None
        seen.add(repr(candidate))
        # `check` makes only the calls that the reference accepts, so no edit can add undefined behavior.
        results = check(toolchain, [candidate], [failure.build])[0].failure
        return results if results and (results.build, results.kind) == (failure.build, failure.kind) else None

    if failure.call is not None and (
        results := fails(single := replace(program, calls=(program.calls[failure.call],)))
    ):
        program, failure = single, results
    before = None
    while program != before:
        before = program
        for candidates in (_edit_structure, _edit_calls, _edit_styles, _edit_arithmetic):
            # After a success, carry on from the same position: the earlier edits have just failed.
            position = 0
            while candidate := next(itertools.islice(candidates(program), position, None), None):
                if results := fails(candidate):
                    program, failure = candidate, results
                else:
                    position += 1
    return program, failure
