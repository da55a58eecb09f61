"""The scene of a planner, whose steps are the changes that it makes to its table."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcheck.watch import peeking
from rlcheck.watch.film import Film, Tables
from rlcheck.watch.scenes import Scene, describe
from rlcheck.watch.worlds import world_of
from rlenv import Table, TabularEnv
from rlenv.experiments import NotDrawn


def planning(
    exercise: str,
    title: str,
    env: TabularEnv,
    *,
    beside: Callable[[Table], Tables] = lambda table: {},
    **settings: Any,
) -> Scene:
    """A planner that is given `env` and returns values V[s] or a policy pi[s, a].

    The page shows each change of its table. `beside(table)` gives further tables after each sweep,
    such as the policy that goes with the values, if the student has written what that takes.
    """
    shapes = {"V": (env.n_states,), "pi": (env.n_states, env.n_actions)}

    def record(film: Film, plan: Callable[..., Any], parameters: list[str]) -> None:
        given = {"env": env, **settings}
        history = peeking.versions(lambda: plan(*map(given.get, parameters)), [*shapes.values()])
        name = next((name for name in shapes if shapes[name] == history[-1].shape), "result")
        film.words = ("Sweep" if name == "V" else "Round", "update")
        film.curve_name = "Largest change" if name == "V" else "States whose policy changed"
        before, more = history[0], _if_written(beside, history[0])
        film.begin()
        film.show({name: before} | more)
        if len(history) == 1:
            film.notes = ["no variable was seen to change on the way, so this is the result"]
        for number, sweep in enumerate(_sweeps(history)):
            film.starts += [len(film)] * bool(number)
            for table in sweep:
                film.step()
                more = (more and _if_written(beside, table)) if table is sweep[-1] else more
                film.show({name: table} | more)
            moved = np.abs(sweep[-1] - before).reshape(len(before), -1).max(axis=1)
            film.plot(moved.max() if name == "V" else int(np.count_nonzero(moved)))
            before = sweep[-1]

    return Scene(exercise, title, world_of(env), record, describe(settings))


def _if_written(beside: Callable[[Table], Tables], table: Table) -> dict[str, ArrayLike]:
    try:
        return dict(beside(table))
    except (NotImplementedError, NotDrawn):
        return {}


def _sweeps(history: list[Table]) -> list[list[Table]]:
    """A new sweep begins when the planner turns back, in whichever order it takes the states."""
    changed = [np.nonzero(one != other)[0].tolist() or [0] for one, other in pairwise(history)]
    backwards = sum(np.sign(after[0] - before[0]) for before, after in pairwise(changed)) < 0
    sweeps: list[list[Table]] = []
    reached = math.inf
    for table, states in zip(history[1:], changed, strict=True):
        places = [-state for state in states] if backwards else states
        if min(places) <= reached:
            sweeps.append([])
        sweeps[-1].append(table)
        reached = max(places)
    return sweeps
