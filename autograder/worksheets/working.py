"""A problem on the 5-state chain, and its working. Every result comes from the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlenv import Episode, Table
from rlenv.reference.n_step import n_step_return, n_step_td
from rlenv.reference.on_policy_control import n_step_sarsa_return, sarsa
from rlenv.reference.q_learning import q_learning, q_learning_target
from rlenv.reference.td_lambda import eligibility_update, td_lambda


@dataclass(frozen=True)
class Step:
    before: Table
    after: Table
    target: float  # the n-step return, or else the one-step target
    error: float  # the target, less the estimate that it corrects
    traces: Table | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    kind: str
    start: Table  # V[s], or Q[s, a]
    episode: Episode
    alpha: float
    gamma: float
    n: int = 1
    lam: float = 0

    @cached_property
    def steps(self) -> list[Step]:
        return list(METHODS[self.kind](self))

    @property
    def answer(self) -> Table:
        return self.steps[-1].after

    def answer_with(self, **changes: Any) -> Table:
        return replace(self, **changes).answer


class _Filmed(list[float]):
    """A table that keeps a copy of itself after every update."""

    def __init__(self, values: Table) -> None:
        super().__init__(values.tolist())
        self.frames = [values]

    def __setitem__(self, state: Any, value: Any) -> None:
        super().__setitem__(state, value)
        self.frames.append(np.array(self))


def _n_step(problem: Problem) -> Iterator[Step]:
    episode, n, gamma = problem.episode, problem.n, problem.gamma
    film: Any = _Filmed(problem.start)
    n_step_td(film, episode, n, problem.alpha, gamma)
    for t, state in enumerate(episode.states[:-1]):
        before = film.frames[t]
        G = n_step_return(before, episode, t, n, gamma)
        yield Step(before, film.frames[t + 1], G, G - before[state])


def _td_lambda(problem: Problem) -> Iterator[Step]:
    episode, lam, gamma = problem.episode, problem.lam, problem.gamma
    before, traces = problem.start, np.zeros_like(problem.start)
    for t, state in enumerate(episode.states[:-1]):
        # It learns online, so its table after t steps is its answer for the first t steps.
        after = td_lambda(problem.start.copy(), episode.prefix(t + 1), lam, problem.alpha, gamma)
        traces = eligibility_update(traces, state, lam, gamma, False)
        target = n_step_return(before, episode, t, 1, gamma)
        yield Step(before, after, target, target - before[state], traces)
        before = after


def _control(problem: Problem) -> Iterator[Step]:
    episode, gamma, before = problem.episode, problem.gamma, problem.start
    states, actions, rewards = episode.states, episode.actions, episode.rewards
    rows, columns = before.shape
    whole = ScriptedEnv(states, rewards, episode.terminated, rows, columns, [columns] * rows)
    for t in range(len(episode)):
        env = whole.prefix(t + 1)
        if problem.kind == "sarsa":
            learn, target = sarsa, n_step_sarsa_return(before, episode, t, 1, gamma)
        else:
            learn, target = q_learning, q_learning_target(rewards[t], before[states[t + 1]], gamma)
        choose: Any = ScriptedChooser(env, [*actions, 0])
        after = learn(env, problem.start.copy(), choose, problem.alpha, gamma)
        yield Step(before, after, target, target - before[states[t], actions[t]])
        before = after


METHODS: dict[str, Callable[[Problem], Iterator[Step]]] = {
    "n-step": _n_step,
    "td-lambda": _td_lambda,
    "sarsa": _control,
    "q-learning": _control,
}
