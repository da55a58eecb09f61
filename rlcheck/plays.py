"""Arguments for exercises on action values, built so that each edge occurs only where it is wanted.

A builder gives every argument that such an exercise might take, and `case` picks those of one.
Unless asked, no values tie, the best is positive, every action is legal, the episode terminates
and no result depends on whether an action is chosen before an update or after it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from rlcheck.cases import Case
from rlcheck.draw import Draw
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Table

Arguments = dict[str, Any]

# How many legal actions each state has. The first and the last state are terminal.
TWO, THREE, FEWER = (2,) * 5, (3,) * 6, (3, 2, 1, 3, 2, 3)
NEGATIVE = -12  # as `low`, it keeps every value below 0
TEMPTING = 19  # what the column of an illegal action holds


def case(names: str, arguments: Arguments, title: str = "", expected: Any = None) -> Case:
    """`names` are the exercise's parameters, with spaces between them."""
    return Case(title, expected=expected, **{name: arguments[name] for name in names.split()})


def cases(names: str, many: Iterable[Arguments]) -> list[Case]:
    return [case(names, arguments) for arguments in many]


def check_plays(student: Any, names: str, plays: Iterable[Arguments], **options: Any) -> None:
    """`student.check` for a learner, which is shown the first step that goes wrong."""
    student.check(cases(names, plays), stepwise=True, **options)


def distinct(draw: Draw, count: int, low: float, high: float) -> Table:
    while len(set(row := draw.numbers(count, low, high))) < count:
        pass
    return row


def tables(draw: Draw, n_legal: Sequence[int], low: float) -> Arguments:
    """Q lies between `low` and `low` + 6."""
    Q = np.zeros((len(n_legal), max(n_legal)))
    Q[1:-1] = TEMPTING
    for row, count in zip(Q[1:-1], n_legal[1:-1], strict=True):
        row[:count] = distinct(draw, count, low, low + 6)
    policies = {"pi": _policy(draw, n_legal), "b": _policy(draw, n_legal)}
    rates = {"alpha": draw.alpha(), "gamma": draw.gamma(), "epsilon": draw.alpha()}
    return {"Q": Q, "V": draw.values(len(n_legal)), "n_legal": list(n_legal), **policies, **rates}


def _policy(draw: Draw, n_legal: Sequence[int]) -> Table:
    """Each legal action gets at least 0.2, which keeps importance ratios of a moderate size."""
    whole = 10 ** min(draw.decimals, 2)
    table = np.zeros((len(n_legal), max(n_legal)))
    for row, count in zip(table, n_legal, strict=True):
        spare = whole - count * whole // 5
        cuts = [0, *sorted(draw.randint(0, spare) for _ in range(count - 1)), spare]
        row[:count] = [(whole // 5 + high - low) / whole for low, high in pairwise(cuts)]
    return table


def recorded(
    draw: Draw,
    steps: int,
    t: int,
    n: float,
    terminated: bool = True,
    n_legal: Sequence[int] = TWO,
    low: float = 2,
    **changes: Any,
) -> Arguments:
    """For a function of step t of a recorded episode. A cut-off one holds A_T."""
    episode = draw.episode(len(n_legal), steps, terminated)
    actions = [draw.randrange(n_legal[state]) for state in episode.states[: len(episode.actions)]]
    step = {"episode": replace(episode, actions=actions), "t": t, "n": n}
    return tables(draw, n_legal, low) | step | changes


def at_steps(
    draw: Draw, names: str, shapes: Iterable[tuple[int, int, float]], **options: Any
) -> list[Case]:
    """A case on a recorded episode for each (steps, t, n)."""
    return [case(names, recorded(draw, *shape, **options)) for shape in shapes]


def played(
    draw: Draw,
    steps: int,
    n: float = 1,
    terminated: bool = True,
    n_legal: Sequence[int] = TWO,
    low: float = 2,
    **changes: Any,
) -> Arguments:
    """For a learner that updates each step n steps later. Some actions are greedy, and some not."""
    env = draw.env(len(n_legal), max(n_legal), steps, terminated, list(n_legal))
    arguments = tables(draw, n_legal, low)
    script: list[int | None] = []
    for t, state in enumerate(env.states):
        best, actions = arguments["Q"][state, : n_legal[state]].argmax(), range(n_legal[state])
        if t % 3 == 1 or draw.random() < 0.2:
            script.append(draw.choice([each for each in actions if each != best] or [0]))
        else:
            being_updated = t >= n and state == env.states[int(t - n)]
            script.append(draw.choice(actions) if being_updated else None)
    return arguments | _acting(env, script, n) | changes


def self_loop(draw: Draw, steps: int, n: float = 1, n_actions: int = 2) -> Arguments:
    """Greedy steps that stay in one state, and cost so much that updates change its best action."""
    n_legal, rewards = [n_actions] * 3, draw.numbers(steps, -3, -2).tolist()
    env = ScriptedEnv([1] * steps + [2], rewards, True, 3, n_actions, n_legal)
    arguments = tables(draw, n_legal, 0)
    arguments["Q"][1] = distinct(draw, n_actions, 12, 12.5)
    rates = {"alpha": draw.number(0.3, 0.4), "gamma": draw.number(0.8, 0.9)}
    return arguments | _acting(env, [None] * (steps + 1), n) | rates


def fewer_actions(
    draw: Draw, lengths: Iterable[int], n: float = 1, terminated: bool = True, low: float = 2
) -> list[Arguments]:
    """Plays with illegal actions. In the first two, only S_0 or only S_1 has one."""
    plays = []
    for narrow in (1, 2):
        n_legal = [3 - (state == narrow) for state in range(5)]
        rewards = draw.numbers(2).tolist()
        env = ScriptedEnv([1, 2, 4 if terminated else 3], rewards, terminated, 5, 3, n_legal)
        arguments = tables(draw, n_legal, low)
        arguments["Q"].sort()  # so a row that is cut too short loses its best action
        plays.append(arguments | _acting(env, [None] * 3, min(n, 2)))
    return plays + [played(draw, steps, n, terminated, FEWER, low) for steps in lengths]


def _acting(env: ScriptedEnv, script: Sequence[int | None], n: float) -> Arguments:
    chooser = ScriptedChooser(env, script)
    return {"env": env, "choose_action": chooser, "n": n, "error": ScriptedErrorFunction()}


def ties_evened(probabilities: Any, case: Case) -> Table:
    """With any allowed split among the tied best actions shown as an even one:"""
    q, chances = case.arguments["q"], np.array(probabilities, dtype=float)
    tied = q == max(q)
    if chances.shape == q.shape and min(chances[tied]) > case.arguments["epsilon"] / len(q) - 1e-9:
        chances[tied] = chances[tied].mean()
    return chances
