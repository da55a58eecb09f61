"""Films a test case: the student's numbers, beside the expected ones if they differ."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlcheck.calls import Call, Reply, Runner
from rlcheck.cases import METHOD_CALLS, MethodCalls
from rlcheck.diagnosis.prefixes import prefixes
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.compare import first_difference
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import seconds_for
from rlcheck.scripted import ScriptedEnv
from rlcheck.watch.examining import Subject
from rlcheck.watch.film import NO_ACTION, Film
from rlcheck.watch.page import Take
from rlcheck.watch.scenes import describe
from rlcheck.watch.worlds import NO_WORLD, World, row_of_states, world_of
from rlenv import Episode, Table, TabularEnv

Played = Episode | ScriptedEnv


@dataclass
class _Steps:
    """A case after each step at which its expected value is known. Step 0 is before any."""

    expected: dict[int, Any]
    yours: dict[int, Any]
    wrong: list[int]
    taken: list[int]  # the student's actions


def case_take(subject: Subject, plan: Plan, runner: Runner) -> Take:
    check = subject.case
    title = "The failing case" if subject.feedback else "A test case"
    if not isinstance(check, ValueCheck) or check.expected.error:  # it has no expected numbers
        film = Film(NO_WORLD)
        film.begin()
        caption = "" if subject.feedback else "It passes its public tests, which have no steps."
        return Take(title, [film], caption, subject.feedback, diagnosis=subject.diagnosis)

    def run(call: Call) -> Reply:
        return runner.run([call], [seconds_for(check, plan.manifest.cpu_seconds, subject.hung)])[0]

    arguments, caption = check.call.arguments, describe(check.call.arguments)
    if METHOD_CALLS in arguments and not check.view:
        path, notes = _script(arguments[METHOD_CALLS])
        steps = _one_play(check, run, plan, len(path)) if path else _call_by_call(check, run)
        names = _attributes_to_show(steps, arguments, check.tolerance)
    else:
        path, notes = _path(arguments.values()), []
        steps = _cut_off(check, run, plan, len(path) if path else 0)
        names = _table_names(check, subject.verdict.exercise.protected)
    caption += " Each step shows the case cut off there." * bool(path and len(steps.expected) > 1)
    start = [arguments.get(name) for name in names]
    first = _tables(names, dict(zip(names, start, strict=True))) if path or notes else {}

    def make(label: str, values: dict[int, Any], actions: Sequence[int]) -> Film:
        film = Film(_world(check, path), label)
        tables = {0: first} | {step: _tables(names, value) for step, value in values.items()}
        for step in _walk(film, path, actions, notes):
            shapes = {name: table.shape for name, table in tables.get(step, {}).items()}
            if len(shapes) == len(names) > 0 and shapes == (film.shapes or shapes):
                film.show(tables[step])  # or else the feedback tells what came back
        return film

    films = [make("Yours" if subject.feedback else "", steps.yours, steps.taken)]
    if not subject.feedback:
        return Take(title, films, caption.strip(), opens_at=min(films[0].shown, default=0))
    films.insert(0, make("Expected", steps.expected, check.expected.actions))
    parts_at = min(steps.wrong, default=max(steps.expected))
    if steps.wrong and len(steps.expected) > 1:
        caption += f" The two first part at step {parts_at}."
    return Take(
        title,
        films,
        caption.strip(),
        subject.feedback,
        parts_at,
        check.tolerance,
        subject.diagnosis,
    )


def _cut_off(check: ValueCheck, run: Callable[[Call], Reply], plan: Plan, length: int) -> _Steps:
    checks = (dict(enumerate(prefixes(check, plan.key), 1)) if length else {}) | {length: check}
    replies = {step: run(each.call) for step, each in checks.items()}
    return _Steps(
        {step: each.expected.value for step, each in checks.items()},
        {
            step: each.seen_or_why_not(replies[step].value)
            for step, each in checks.items()
            if isinstance(each, ValueCheck)
        },
        [step for step, each in checks.items() if not each.accepts(replies[step])],
        replies[length].actions,
    )


def _one_play(check: ValueCheck, run: Callable[[Call], Reply], plan: Plan, length: int) -> _Steps:
    steps = _cut_off(check, run, plan, length)
    for values in steps.expected, steps.yours:  # each is a list, with the one call's reply
        values.update({step: value and value[0] for step, value in values.items()})
    return steps


def _call_by_call(check: ValueCheck, run: Callable[[Call], Reply]) -> _Steps:
    """A script's reply holds every step's values. Shorter scripts show those before an error."""
    arguments, steps = check.call.arguments, _Steps({}, {}, [], [])
    for step, expected in enumerate(check.expected.value, 1):
        shorter = {METHOD_CALLS: arguments[METHOD_CALLS].prefix(step)}
        reply = run(Call(check.call.function, arguments | shorter))
        yours = (reply.value or [None])[-1]
        steps.expected[step], steps.yours[step], steps.taken = expected, yours, reply.actions
        if first_difference(expected, yours, check.tolerance) is not None:
            steps.wrong.append(step)
    return steps


def _path(arguments: Iterable[Any]) -> Played | None:
    paths = (each for each in arguments if isinstance(each, Played))
    return next((each for each in paths if isinstance(each.states[0], int | np.integer)), None)


def _script(calls: MethodCalls) -> tuple[Played | None, list[str]]:
    """The episode that its one call plays, or else each call in words."""
    if len(calls) == 1 and (path := _path(calls.steps[0][1].values())):
        return path, []
    return None, [
        f"{method}({', '.join(f'{name}={reprlib.repr(value)}' for name, value in named.items())})"
        for method, named in calls.steps or [("__init__", {})]
    ]


def _walk(film: Film, path: Played | None, taken: Sequence[int], notes: list[str]) -> Iterator[int]:
    """Adds the frames one by one, and yields each step."""
    film.begin(path.states[0] if path else -1)
    film.notes = ["", *notes] if notes else []
    yield 0
    actions = path.actions if isinstance(path, Episode) else taken
    for t in range(len(path) if path else len(notes)):
        if path:
            film.step(
                actions[t] if t < len(actions) else NO_ACTION, path.rewards[t], path.states[t + 1]
            )
        else:
            film.step()
        yield t + 1


def _attributes_to_show(steps: _Steps, constructor: dict[str, Any], tolerance: float) -> list[str]:
    """The tables that the object was made with, and whatever else differs. Failing those, all."""

    def differs(name: str) -> bool:
        pairs = ((steps.expected[step], yours) for step, yours in steps.yours.items() if yours)
        return any(first_difference(a[name], b[name], tolerance) is not None for a, b in pairs)

    names = _steady_parts(list(steps.expected.values()))
    return [name for name in names if name in constructor or differs(name)] or names


def _steady_parts(replies: list[dict[str, Any]]) -> list[str]:
    """The entries that are numbers of one shape at every step, which a buffer is not."""
    shapes = {
        n: {getattr(_numbers(each[n]), "shape", None) for each in replies} for n in replies[0]
    }
    return [name for name in shapes if len(shapes[name]) == 1 and None not in shapes[name]]


def _numbers(value: Any) -> Table | None:
    try:
        table = np.asarray(value)
    except ValueError:  # its rows differ in length
        return None
    return table.astype(float) if table.dtype.kind in "biuf" and table.size else None


def _table_names(check: ValueCheck, protected: Sequence[str]) -> list[str]:
    """The arguments of which it returns new versions, if that is what it does."""
    value = check.expected.value
    if isinstance(value, dict):  # a view has named them
        return _steady_parts([value])
    changeable = {
        name: each.shape
        for name, each in check.call.arguments.items()
        if isinstance(each, np.ndarray) and name not in protected
    }
    parts = [value] if len(changeable) == 1 or not isinstance(value, list) else value
    shapes = [getattr(_numbers(part), "shape", None) for part in parts]
    return list(changeable) if shapes and shapes == list(changeable.values()) else ["result"]


def _tables(names: list[str], value: Any) -> dict[str, Table]:
    if isinstance(value, dict):
        parts = [value.get(name) for name in names]
    else:
        parts = [value] if len(names) == 1 else value if isinstance(value, list) else []
    tables = {name: _numbers(part) for name, part in zip(names, parts, strict=False)}
    return {name: table for name, table in tables.items() if table is not None}


def _world(check: ValueCheck, path: Played | None) -> World:
    arguments = check.call.arguments.values()
    if env := next((each for each in arguments if isinstance(each, TabularEnv)), None):
        world = world_of(env)
        return world | {"kind": "row"} if world["kind"] == "bandit" else world
    if not path:
        return NO_WORLD
    if isinstance(path, ScriptedEnv):
        n_states, n_actions = path.n_states, path.n_actions
    else:
        least = max(path.states) + 1
        shapes = [each.shape for each in arguments if isinstance(each, np.ndarray) and each.ndim]
        # A vector may hold weights, so go by a table with rows if there is one.
        shapes = sorted((shape for shape in shapes if shape[0] >= least), key=len, reverse=True)
        n_states = shapes[0][0] if shapes else least
        n_actions = next((shape[1] for shape in shapes if len(shape) > 1), 0)
    labels = check.labels if len(check.labels) == n_states else [""] * n_states
    states = [label or str(state) for state, label in enumerate(labels)]
    ends = [int(path.states[-1])] if path.terminated else []
    world = row_of_states(states, [str(action) for action in range(n_actions)], ends)
    return world | {"kind": "bandit"} if n_states == 1 else world
