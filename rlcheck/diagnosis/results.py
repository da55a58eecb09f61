"""What can be seen in the returned value itself: its shape, its order and its rounding."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.derivation import flattened
from rlcheck.diagnosis.evidence import UNREADABLE, Evidence, Failure, Finding
from rlcheck.diagnosis.formulas import setting
from rlcheck.diagnosis.inputs import path_of
from rlcheck.diagnosis.notation import counted, listed, number
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.compare import first_difference

Pattern = Callable[[list[Any], list[Any], Failure], bool]  # of the expected numbers and yours


def refusal(failure: Failure) -> Iterator[Finding]:
    """For a case that must raise an error, or one that raised the error meant for another."""
    error = failure.reply.error
    if failure.check.expected.error:
        kind = failure.check.case.expected.__name__
        if failure.reply.stopped:
            instead = "runs until it is stopped"
        elif error and error.trace:
            instead = "raises another error"
        elif error and error.message.startswith(f"the function returned a {kind}."):
            instead = "returns the error, as a value,"
        elif error:  # it may be our own complaint about the result
            instead = "fails in another way"
        else:
            instead = "returns"
        detail = f"It {instead} instead."
        yield Finding(f"Yours does not raise {kind} where it must.", detail, failure)
    elif error and not failure.reply.stopped and "refused" not in failure.oddities:
        line = error.trace.rpartition("\n")[2].lstrip()
        if line.startswith(("raise ", "assert ")) and "NotImplementedError" not in error.kinds:
            yield Finding("Yours raises an error of its own for a case that is valid.", "", failure)


def wrong_shape(failure: Failure) -> Iterator[Finding]:
    if failure.reply.error or failure.check.expected.error or failure.check.call.draws:
        return
    if METHOD_CALLS in failure.arguments or not isinstance(failure.check, ValueCheck):
        return
    yours, right = failure.reply.value, _raw(failure.check.expected.value)
    if yours is None:
        tables = failure.recording.get("after", {}).values()
        changed = [n for n in failure.reply.changed if n in failure.check.expected.changed]
        detail = f"It updates {listed(changed)} in place, but must also return the result. "
        detail = detail * bool(changed and tables)
        detail += (
            "A function gives None if it ends without `return`, and so do methods that "
            "change a list in place, such as reverse and sort." * (not changed)
        )
        yield Finding("Yours returns None.", detail.strip(), failure, explains_all=True)
        return
    shapes = [_shape(each) for each in (right, yours)]
    if shapes[0] == shapes[1] or None in shapes or _is_free(failure):
        return
    if np.ndim(right) == np.ndim(yours) == 1:
        if not all(type(each) is int for each in right):
            yield _wrong_length(right, yours, failure)
        return
    detail = f"It returns {_describe(yours)}, where {_describe(right)} is expected."
    yield Finding("Yours returns a result of the wrong shape.", detail, failure)


def _raw(value: Any) -> Any:
    return list(value.values()) if isinstance(value, dict) else value


def _is_free(failure: Failure) -> bool:
    """Whether a view makes something else of the result, such as a policy's worth."""
    viewed = getattr(failure.check, "view", None) is not None
    return viewed and not isinstance(failure.check.expected.value, dict)


def _shape(value: Any) -> tuple[int, ...] | None:
    try:
        return tuple(np.shape(value))
    except ValueError:
        return None


def _describe(value: Any) -> str:
    shape = np.shape(value)
    if not shape:
        return (
            "a single number" if isinstance(value, int | float) else "something that is no number"
        )
    return counted(shape[0], "number") if len(shape) == 1 else f"an array of shape {shape}"


def _wrong_length(right: list[Any], yours: list[Any], failure: Failure) -> Finding:
    short, long = sorted((right, yours), key=len)
    where = ""
    if short and first_difference(short, long[: len(short)]) is None:
        where = " at the end"
    elif short and first_difference(short, long[-len(short) :]) is None:
        where = " at the start"
    detail = setting(failure, f"it has {len(yours)}, and should have {len(right)}.")
    detail += " The others are right." * bool(where)
    return Finding(
        f"Yours returns too {'few' if yours is short else 'many'} entries{where}.", detail, failure
    )


def patterns(evidence: Evidence) -> Iterator[Finding]:
    """A relation between the wrong results and the right ones, which holds in every such case."""
    failures = [
        each
        for each in evidence.failures
        if isinstance(each.check, ValueCheck)
        and not (each.reply.error or each.check.expected.error or _is_free(each))
        and each.reply.value is not None
        and METHOD_CALLS not in each.arguments
        and each.reply.actions == each.check.expected.actions
    ]
    pairs = [(_raw(each.check.expected.value), each.reply.value) for each in failures]
    if not pairs or not all(isinstance(n, int | float) for n in flattened([*map(list, pairs)])):
        return
    whole = all(isinstance(each, int) for right, _ in pairs for each in flattened(right))
    if all(type(right) is bool for right, _ in pairs):
        yield _wrong_verdicts(failures, evidence)
        return
    for words, holds in (WHOLE if whole else REAL).items():
        if all(holds(*pair, failure) for pair, failure in zip(pairs, failures, strict=True)):
            always = len(set(map(repr, pairs))) > 1 and _holds_when_right(holds, evidence, failures)
            where = "" if always else ", in the case below"
            detail = f"It does so in {len(pairs)} of the failing cases."
            shown = failures[min(1, len(failures) - 1)]
            yield Finding(f"Yours {words}{where}.", detail * (not always and len(pairs) > 1), shown)
            return
    if whole and isinstance(pairs[0][0], list):
        yield _other_members(*pairs[0], failures[0])


def _holds_when_right(holds: Pattern, evidence: Evidence, like: list[Failure]) -> bool:
    """A habit must also show in the cases that the program gets right."""
    passed = [
        Failure(replace(like[0].specimen, check=check, label=None), reply)
        for check, reply, right in evidence.answers
        if right and not reply.error
    ]
    try:
        return all(holds(each.reply.value, each.reply.value, each) for each in passed)
    except UNREADABLE:
        return False


def _same(first: Any, second: Any) -> bool:
    return first_difference(first, second) is None


def _lists(*values: Any) -> bool:
    return all(isinstance(each, list) for each in values)


def _rounded(digits: int) -> Pattern:
    return lambda right, yours, _: _same(
        [round(each, digits) for each in flattened(right)], flattened(yours)
    )


def _row(failure: Failure) -> list[float]:
    rows = (each for each in failure.arguments.values() if np.ndim(each) == 1)
    return list(next(rows, []))


def _states(failure: Failure) -> list[int]:
    return list(getattr(path_of(failure.arguments), "states", []))


def _last_visits(_: Any, yours: Any, failure: Failure) -> bool:
    last = {state: step for step, state in enumerate(_states(failure)[:-1])}
    return bool(last) and _lists(yours) and sorted(yours) == sorted(last.values())


def _by_state(right: Any, yours: Any, failure: Failure) -> bool:
    states = _states(failure)
    return bool(states) and _lists(right) and yours == sorted(right, key=states.__getitem__)


def _picks(pick: Callable[[list[float]], Any]) -> Pattern:
    return lambda _, yours, failure: bool(_row(failure)) and _same(pick(_row(failure)), yours)


REAL: dict[str, Pattern] = {
    "returns the right entries in reverse order": lambda r, y, _: _lists(r) and _same(r[::-1], y),
    "gives the right numbers with the opposite sign": (
        lambda r, y, _: _same([-each for each in flattened(r)], flattened(y))
    ),
    "cuts its results down to whole numbers, as an array of integers does": (
        lambda r, y, _: _same(np.trunc(flattened(r)).tolist(), flattened(y)) and any(flattened(y))
    ),
    **{f"rounds its result to {counted(n, 'decimal')}": _rounded(n) for n in range(1, 9)},
    "computes with only about seven digits, as float32 does": (
        lambda r, y, _: (
            first_difference(r, y, 1e-5) is None
            and all(float(np.float32(each)) == each for each in flattened(y))
        )
    ),
}
WHOLE: dict[str, Pattern] = {
    "returns the right entries in reverse order": lambda r, y, _: _lists(r) and r[::-1] == y,
    "returns the right steps, but in the order of their states, not of time": _by_state,
    "returns the right entries in the wrong order": lambda r, y, _: (
        _lists(r, y) and sorted(r) == sorted(y)
    ),
    "returns the steps of the last visits, not of the first": _last_visits,
    "returns states, where steps are asked for": (
        lambda r, y, f: bool(_states(f)) and _lists(r) and [_states(f)[k] for k in r] == y
    ),
    "returns the highest value itself, not its index": _picks(max),
    "returns index 0": _picks(lambda row: 0),
    "returns the index of the lowest value": _picks(np.argmin),
    "returns the index of the value that is furthest from 0": _picks(
        lambda row: np.abs(row).argmax()
    ),
    "returns 1 more than it should, as if it counted from 1": lambda r, y, _: (
        [each + 1 for each in flattened(r)] == flattened(y)
    ),
    "returns the last index": _picks(lambda row: len(row) - 1),
}


def _wrong_verdicts(failures: list[Failure], evidence: Evidence) -> Finding:
    cases = [
        f"{each.reply.value} for ({', '.join(map(number, each.arguments.values()))})"
        if all(isinstance(value, int | float) for value in each.arguments.values())
        else ""
        for each in failures
    ]
    expected = {each.check.expected.value for each in failures}
    headline = "Yours is wrong both ways."
    if len(expected) == 1:
        headline = f"Yours {'rejects' if True in expected else 'accepts'} cases that it should not."
    if len({repr(each.reply.value) for each in evidence.answers}) == 1:
        headline = f"Yours returns {failures[0].reply.value} for every case in these tests."
    cases = list(dict.fromkeys(cases))
    names = ", ".join(failures[0].arguments)
    detail = f"Given ({names}), it wrongly returns {listed(cases)}." if all(cases) else ""
    return Finding(headline, detail, failures[0])


def _other_members(right: list[int], yours: Any, failure: Failure) -> Finding:
    yours = [int(each) for each in yours]
    missing, extra = [n for n in right if n not in yours], [n for n in yours if n not in right]
    states = _states(failure)

    def noted(step: int) -> str:
        if step == len(states) - 1:
            return f"{step} (the last state, where no step starts)"
        if 0 <= step < len(states):
            visits = [k for k, state in enumerate(states) if state == states[step]]
            which = "first" if step == visits[0] else "later"
            return (
                f"{step} (the only visit to its state)"
                if not visits[1:]
                else f"{step} (a {which} visit)"
            )
        return str(step)

    parts = [f"lacks {listed(map(noted, missing))}"] * bool(missing)
    parts += [f"also has {listed(map(noted, extra))}"] * bool(extra)
    what = ["leaves out entries"] * bool(missing) + ["includes entries that do not belong"] * bool(
        extra
    )
    detail = setting(failure, f"it {listed(parts or ['repeats some'])}.")
    return Finding(f"Yours {listed(what or ['repeats entries'])}.", detail, failure)
