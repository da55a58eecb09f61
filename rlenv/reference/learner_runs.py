"""Whole learners: `rlenv.train` around any one-episode function of the reference.

A setting is a constant, or a function of the episode's number 0, 1, 2, ...
"""

import inspect
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from rlenv import (
    Env,
    Episode,
    Recorder,
    Run,
    Table,
    as_env,
    follow,
    record_episode,
    train,
    uniform_policy,
)
from rlenv.aliases import Seed
from rlenv.arguments import policy_for
from rlenv.envs.tabular import BLOCK
from rlenv.reference.bandits import epsilon_greedy_probabilities
from rlenv.reference.checks import MONTE_CARLO, check_arguments
from rlenv.reference.rules import RULES

Learner = Callable[..., Any]


def run_prediction(
    learner: Learner,
    env: Any,
    episodes: int,
    *,
    pi: Any = None,
    b: Any = None,
    rng: Seed = None,
    keep_every: int = 1,
    **settings: Any,
) -> Run:
    """Estimate the state values of `pi` from zeros. `settings` are the learner's: alpha, gamma, ...

    The episodes follow `pi`, or `b` for an off-policy learner. Both are uniform unless given. An
    array of step sizes gives the table one column for each, all learning from the same episodes.
    """
    env, rng, learner = as_env(env), np.random.default_rng(rng), inspect.unwrap(learner)
    wanted = _parameters(learner, "V", {"V", "counts", "episode", "pi", "b"}, settings)
    if b is not None and "b" not in wanted:
        raise ValueError(f"{learner.__name__} is on-policy, so it takes no b")
    fixed = {"pi": uniform_policy(env) if pi is None else pi}
    if "b" in wanted:
        fixed["b"] = uniform_policy(env) if b is None else b
    fixed = check_arguments(learner.__name__, {"env": env, **fixed})
    behaviour = fixed.get("b", fixed["pi"])
    settings = _checked_settings(settings)
    V = np.zeros((env.n_states, *np.broadcast_shapes(*map(np.shape, settings.values()))))
    fixed["counts"] = np.zeros_like(V)
    extras = {name: value for name, value in fixed.items() if name in wanted}

    def learn(env: Recorder, V: Table, **now: Any) -> Any:
        episode = record_episode(env, behaviour, rng)
        if learner.__name__ in MONTE_CARLO and not episode.terminated:
            episode = _bootstrapped(episode, V, now["gamma"])
        result = learner(V=V, episode=episode, **extras, **now)
        return result[0] if "counts" in wanted else result

    return train(env, learn, V, episodes, rng=rng, keep_every=keep_every, **settings)


def run_control(
    learner: Learner,
    env: Any,
    episodes: int,
    *,
    epsilon: Any = 0.1,
    pi: Any = None,
    b: Any = None,
    rng: Seed = None,
    keep_every: int = 1,
    **settings: Any,
) -> Run:
    """Learn action values from zeros. `settings` are the learner's: alpha, gamma, n.

    Actions follow the table `b` if it is given, and otherwise are ε-greedy with random ties. A
    learner that takes `pi` or `b` and is given none gets the greedy or the ε-greedy policy of the
    table as it stands at each episode's start. Double Q-learning reports the mean of its tables.
    """
    env, rng, learner = as_env(env), np.random.default_rng(rng), inspect.unwrap(learner)
    supplied = {"env", "Q", "Q1", "Q2", "choose_action", "flip", "epsilon", "pi", "b"}
    wanted = _parameters(learner, "env", supplied, settings)
    if pi is not None and "pi" not in wanted:
        raise ValueError(f"{learner.__name__} takes no pi")
    given = {name: policy for name, policy in (("pi", pi), ("b", b)) if policy is not None}
    if "b" in wanted:
        given = check_arguments(learner.__name__, {"env": env, **given})
    else:  # with no ratio to form, b need not cover pi
        given = {name: policy_for(env, name, policy) for name, policy in given.items()}
    settings = _checked_settings({"epsilon": epsilon, **settings})
    if any(np.ndim(value) for value in settings.values()):
        raise ValueError("each setting must be one number, or a function of the episode's number")
    draws = _Draws(rng)

    def learn(env: Recorder, Q: Table, epsilon: float, **now: Any) -> Any:
        draws.epsilon = epsilon
        behaviour = given.get("b")
        if "epsilon" in wanted:
            now["epsilon"] = epsilon
        if "pi" in wanted:
            now["pi"] = given["pi"] if "pi" in given else _greedy_table(env, Q)
        if "b" in wanted:
            if behaviour is None:
                behaviour = _epsilon_greedy_table(env, Q, epsilon)
                if "pi" in given and epsilon == 0:
                    raise ValueError("epsilon must be above 0, so that b covers pi")
            now["b"] = behaviour
        choose = draws.choose if behaviour is None else follow(env, behaviour, rng)
        if "flip" in wanted:
            return learner(env, Q[0], Q[1], choose, draws.flip, **now)
        return learner(env, Q, choose, **now)

    shape = (2, env.n_states, env.n_actions) if "flip" in wanted else (env.n_states, env.n_actions)
    run = train(env, learn, np.zeros(shape), episodes, rng=rng, keep_every=keep_every, **settings)
    if "flip" in wanted:
        return replace(run, estimates=run.estimates.mean(axis=0), history=run.history.mean(axis=1))
    return run


class _Draws:
    """An ε-greedy chooser and a coin, on lists: NumPy calls would cost more than the learning."""

    def __init__(self, rng: np.random.Generator) -> None:
        blocks = (rng.random(BLOCK).tolist() for _ in repeat(None))
        self.epsilon = 0.0
        self._uniform: Callable[[], float] = chain.from_iterable(blocks).__next__

    def choose(self, q: Table) -> int:
        if self._uniform() < self.epsilon:
            return int(self._uniform() * len(q))
        values: list[float] = q.tolist()
        best = max(values)
        if values.count(best) == 1:
            return values.index(best)
        ties = [action for action, value in enumerate(values) if value == best]
        return ties[int(self._uniform() * len(ties))]

    def flip(self) -> bool:
        return self._uniform() < 0.5


def _parameters(
    learner: Learner, first: str, supplied: set[str], settings: dict[str, Any]
) -> set[str]:
    """The names of the learner's parameters, once `settings` is known to hold all the others."""
    names = list(inspect.signature(learner).parameters)
    if names[0] != first or {"t", "q", "error"} & set(names) or supplied.isdisjoint(names[1:]):
        example = "td_zero" if first == "V" else "sarsa"
        raise ValueError(f"{learner.__name__} is not a one-episode learner such as {example}")
    needed = sorted(set(names) - supplied)
    if sorted(settings) != needed:
        raise ValueError(f"{learner.__name__} takes the settings {needed}, not {sorted(settings)}")
    return set(names)


def _checked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    def checked_setting(name: str, value: Any) -> Any:
        rule = RULES[name]
        return (lambda number: rule(name, value(number))) if callable(value) else rule(name, value)

    return {name: checked_setting(name, value) for name, value in settings.items()}


def _bootstrapped(episode: Episode, V: Table, gamma: float) -> Episode:
    """A cut-off episode as a terminated one, whose last reward includes the last state's value."""
    rewards = [*episode.rewards[:-1], episode.rewards[-1] + gamma * V[episode.states[-1]]]
    return Episode(episode.states, episode.actions[: len(episode)], rewards)


def _greedy_table(env: Env, Q: Table) -> Table:
    best = np.where(uniform_policy(env) > 0, Q, -np.inf).argmax(axis=1)
    policy: Table = np.eye(env.n_actions)[best]
    return policy


def _epsilon_greedy_table(env: Env, Q: Table, epsilon: float) -> Table:
    policy, n_legal = np.zeros_like(Q), np.array(env.n_legal)
    for count in set(env.n_legal):
        rows = n_legal == count
        policy[rows, :count] = epsilon_greedy_probabilities(Q[rows, :count], epsilon)
    return policy
