"""Cases, differences and errors as text for a student."""

import re
import reprlib
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlcheck.calls import Call, Error
from rlcheck.judging.compare import Place, first_difference
from rlcheck.scripted import ScriptedChooser, ScriptedCoin, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode, TabularEnv

WIDTH = 92
MOST_COLUMNS = 8
MOST_LINES = 24  # of one argument
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """With every character that could steer a terminal or spoil a file spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def indent(text: str, spaces: int = 2) -> str:
    return textwrap.indent(text, " " * spaces)


def wrap(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def show_arguments(call: Call) -> str:
    """As assignments that can be pasted into a script, where the value allows it."""
    entries = []
    for name, value in call.arguments.items():
        lines = [part for line in _argument(value).splitlines() for part in _fold(line)]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = ["..."]
        entries.append(f"{name} = " + ("\n" + " " * (len(name) + 3)).join(lines))
    return indent("\n".join(entries), 4)


def _fold(line: str) -> list[str]:
    return textwrap.wrap(line, WIDTH - 16, subsequent_indent=" " * 8)


def _argument(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim == 2:
            return "np.array([" + ",\n          ".join(map(_literal, value.tolist())) + "])"
        return f"np.array({_literal(value.tolist())})"
    if isinstance(value, Episode):
        return (
            f"Episode(states={_literal(value.states)},\n"
            f"        actions={_literal(value.actions)},\n"
            f"        rewards={_literal(value.rewards)}, terminated={value.terminated})"
        )
    if isinstance(value, TabularEnv):
        return _model(value)
    if isinstance(value, ScriptedEnv):
        ending = "terminates" if value.terminated else "is cut off (truncated)"
        limited = any(count != value.n_actions for count in value.n_legal)
        return (
            f"a script that visits states {_literal(value.states)},\n"
            f"pays {_literal(value.rewards)} and then {ending}"
            + (f",\nwith n_legal = {_literal(value.n_legal)}" if limited else "")
        )
    if isinstance(value, ScriptedChooser):
        script = value.script[: len(value.env) + (not value.env.terminated)]
        return "a script: " + ", ".join(
            f"A_{t} = {'first best' if action is None else action}"
            for t, action in enumerate(script)
        )
    if isinstance(value, ScriptedCoin):
        sides = value.script[: len(value.env) + 1]
        turns = [
            f", then {sides[k]} from step {k}"
            for k in range(1, len(sides))
            if sides[k] != sides[k - 1]
        ]
        return f"a script: {sides[0]}{''.join(turns) or ' every time'}"
    if isinstance(value, ScriptedErrorFunction):
        return (
            "a stand-in that returns R_{t+1} + X - Q[S_t, A_t], where X is Q for\n"
            f"the episode's newest state and action, or {value.ending:g} if it has terminated"
        )
    if isinstance(value, np.random.Generator):
        return "np.random.default_rng()"
    return _literal(value)


def _model(env: TabularEnv) -> str:
    """The outcomes of each action on a line. One too long to show whole still names its ends."""
    ends = _literal(np.flatnonzero(env.terminal))
    lines = [
        f"TabularEnv.from_transitions(terminal={ends}, start={env.start_state}, transitions=[",
        "  # (state, action, probability, next state, reward)",
    ]
    for state, action in np.argwhere(env.legal & ~env.terminal[:, None])[:MOST_LINES]:
        parts = (each[state, action] for each in (env.probabilities, env.next_states, env.rewards))
        rows = [(state, action, *outcome) for outcome in zip(*parts, strict=True) if outcome[0]]
        lines.append("  " + " ".join(f"({_literal(row)[1:-1]})," for row in rows))
    return "\n".join([*lines, "])"])


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if isinstance(value, float):
        return "math.inf" if value == np.inf else repr(float(f"{value:.12g}"))
    return repr(value.item() if isinstance(value, np.generic) else value)


def show_difference(
    expected: Any, actual: Any, place: Place, tolerance: float, labels: Sequence[str] = ()
) -> str:
    """The row that holds the first difference, with a mark under each entry that differs."""
    wanted, got = _at(expected, place), _at(actual, place)
    index = "".join(f"[{each!r}]" for each in place)
    if _shape(wanted) != _shape(got):
        where = f"At {index}, expected" if place else "Expected"
        missing = " Is a return statement missing?" if actual is None else ""
        return (
            f"{where} {_shape(wanted)}, but yours is {_shape(got)}.{missing}\n"
            f"expected  {_brief(wanted)}\nyours     {_brief(got)}"
        )
    digits = 6 if _brief(wanted, 6) != _brief(got, 6) else 12
    if not place or isinstance(place[-1], str):
        heading = f"At {index}:\n" if place else ""
        return f"{heading}expected  {_brief(wanted, digits)}\nyours     {_brief(got, digits)}"

    wanted_row, got_row = _at(expected, place[:-1]), _at(actual, place[:-1])
    start = max(0, min(place[-1] - 2, len(wanted_row) - MOST_COLUMNS))
    row_name = "".join(f"[{each!r}]" for each in place[:-1])
    columns = [["", "expected", "yours", ""]]
    for at in range(start, min(start + MOST_COLUMNS, len(wanted_row))):
        differs = first_difference(wanted_row[at], got_row[at], tolerance) is not None
        label = labels[at] if labels and not row_name else f"{row_name}[{at}]"
        if label or differs:
            cells = [_brief(row[at], digits) for row in (wanted_row, got_row)]
            columns.append([label or f"[{at}]", *cells, "^" if differs else ""])
    return show_table(columns)


def show_table(columns: list[list[str]]) -> str:
    """The first column names the rows."""
    width = max(7, *(len(cell) for column in columns[1:] for cell in column)) + 2
    return "\n".join(
        (name.ljust(8) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        for name, *cells in zip(*columns, strict=True)
    )


def _at(value: Any, place: Place) -> Any:
    for index in place:
        value = value[index]
    return value


def _shape(value: Any) -> str:
    if isinstance(value, list):
        return f"a list or array of length {len(value)}"
    if isinstance(value, dict):
        return f"a dict with keys {reprlib.repr(sorted(value))}"
    return "None" if value is None else "text" if isinstance(value, str) else "a single value"


def _brief(value: Any, digits: int = 6, depth: int = 2) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, list) and depth:
        items = [_brief(item, digits, depth - 1) for item in value[:MOST_COLUMNS]]
        return textwrap.shorten(
            f"[{', '.join(items + ['...'] * (len(value) > MOST_COLUMNS))}]", WIDTH - 10
        )
    return reprlib.repr(value)


def show_error(error: Error) -> str:
    headline = f"{error.kinds[0]}: {error.message}" if error.message else error.kinds[0]
    return f"{error.trace}\n{headline}".lstrip("\n")
