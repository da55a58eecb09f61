"""Runs in the student's process: makes one call, and replies with all that was seen during it."""

import builtins
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.rewriting import HOOK, twin
from rlcheck.diagnosis.shadows import MOST_STEPS, pack
from rlcheck.diagnosis.tape import Endless, Tape
from rlcheck.running.execute import plain
from rlcheck.scripted import ScriptedEnv
from rlenv import Episode, TabularEnv


def record(perform: Callable[..., Any], arguments: dict[str, Any]) -> dict[str, Any]:
    tape = Tape(_named(arguments))
    env = next((each for each in arguments.values() if isinstance(each, ScriptedEnv)), None)

    def spy(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*given: Any, **options: Any) -> Any:
            seen = [_seen(each) for each in (*given, *options.values())]
            event = {"name": name, "time": len(env.taken) if env else 0, "given": seen}
            tape.note(event)
            answer = twin(real)(*given, **options)
            event["answer"] = _seen(answer) if name not in ("step", "reset") else True
            return answer

        watched.__module__ = "builtins"  # so that it gets no twin
        return watched

    if env is not None:
        vars(env).update(reset=spy("reset", env.reset), step=spy("step", env.step))
    # An object may look at what its constructor was given, so that is left as it is.
    spied = [
        name for name in arguments if callable(arguments[name]) and METHOD_CALLS not in arguments
    ]
    given = arguments | {name: spy(name, arguments[name]) for name in spied}
    seen: dict[str, Any] = {"value": None, "ending": "returned"}
    setattr(builtins, HOOK, tape)
    try:
        with np.errstate(all="ignore"):
            seen["value"] = perform(given, twin)
    except Endless:
        seen["ending"] = "endless"
    except Exception as error:
        seen["ending"] = "raised"
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        if isinstance(refused := frame.f_locals.get("self"), Episode):
            tape.oddities["episode"] = [_seen(refused)]
    finally:
        delattr(builtins, HOOK)
    return seen | {
        "steps": pack(tape.steps[:MOST_STEPS] if seen["ending"] != "endless" else []),
        "writes": tape.writes
        if env or any(isinstance(each, Episode) for each in given.values())
        else [],
        "oddities": tape.oddities,
        "comparisons": list(tape.comparisons.values()),
        "events": tape.events,
        "after": {n: _seen(each) for n, each in arguments.items() if isinstance(each, np.ndarray)},
    }


def _named(arguments: dict[str, Any]) -> dict[str, Any]:
    named = dict(arguments)
    for name, value in arguments.items():
        if isinstance(value, Episode | ScriptedEnv | TabularEnv):
            named |= {f"{name}.{part}": each for part, each in vars(value).items()}
    return named


def _seen(value: Any) -> Any:
    try:
        return plain(vars(value) if isinstance(value, Episode) else value)
    except TypeError:
        return None
