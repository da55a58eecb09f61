"""Scripted stand-ins for what an agent, a training loop or a study is handed.

As in `scripted`, no result depends on how often a chooser is called. `TurningChooser` is the
exception.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from rlcheck.scripted import TIE, ScriptedEnv
from rlenv import Episode, Pair, Point


@dataclass
class RankChooser:
    """`choose_action(q)`: the first action with the best value (rank 0), the second best (1)..."""

    rank: int = 0

    def __call__(self, q: Sequence[float]) -> int:
        wanted = sorted(q, reverse=True)[self.rank % len(q)]
        return next((action for action, value in enumerate(q) if abs(value - wanted) <= TIE), 0)


@dataclass
class FixedChooser:
    """`choose_action(q)`: always this action."""

    action: int

    def __call__(self, q: Sequence[float]) -> int:
        return self.action


@dataclass
class TurningChooser:
    """`choose_action(q)`: the action `first`, and then the next one round on every call.

    It shows whether an agent relies on two choices agreeing. A spare call changes what the agent
    gets, so a fair test accepts any actions that it uses consistently.
    """

    first: int = 0
    _calls: int = field(default=0, init=False, repr=False)

    def __call__(self, q: Sequence[float]) -> int:
        self._calls += 1
        return (self.first + self._calls - 1) % len(q)


@dataclass
class ScriptedPairs:
    """`choose_pairs(pairs, count)`: the pairs at these places of the sorted list, in a cycle."""

    places: Sequence[int]

    def __call__(self, pairs: Sequence[Pair], count: int) -> list[Pair]:
        ordered = sorted((int(state), int(action)) for state, action in pairs)
        if not ordered:
            raise ValueError("choose_pairs() was given no pairs to choose from")
        return [ordered[self.places[k % len(self.places)] % len(ordered)] for k in range(count)]


@dataclass
class ScriptedPointEnv(ScriptedEnv):
    """A `ScriptedEnv` that shows each state s as the point `points[s]`."""

    points: Sequence[Point] = ()
    out_of_time: bool = False  # a step that terminates is truncated too, as at a time limit

    def reset(self, *, seed: int | None = None) -> Any:
        state, info = super().reset(seed=seed)
        return self.points[state], info

    def step(self, action: int) -> Any:
        state, reward, terminated, truncated, info = super().step(action)
        truncated = truncated or (terminated and self.out_of_time)
        return self.points[state], reward, terminated, truncated, info


@dataclass
class ScriptedTiles:
    """`tiles(state)`: the features that are listed for that point."""

    active: Mapping[Point, Sequence[int]]

    def __call__(self, state: Point) -> list[int]:
        if tuple(state) not in self.active:
            raise ValueError(f"tiles() was given {state}, which is not a state of this case")
        return list(self.active[tuple(state)])


@dataclass
class ScriptedEpisodes:
    """Plays these episodes in turn. With its `ScriptedAgent`, it holds a loop to the protocol."""

    episodes: Sequence[Episode]
    _number: int = field(default=0, init=False, repr=False)
    _t: int | None = field(default=None, init=False, repr=False)  # None between episodes
    _news: tuple[Any, ...] = field(default=(), init=False, repr=False)  # not yet passed on

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        if self._t:
            raise RuntimeError("env.reset() was called before the episode was over")
        if len(self._news) > 1:
            raise RuntimeError("env.reset() was called, but the agent never heard of the last step")
        self._t, state = 0, self._episode().states[0]
        self._news = (state,)
        return state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._t is None:
            raise RuntimeError("env.step() was called with no episode running: call env.reset()")
        if self._news:
            raise RuntimeError("env.step() was called before the agent heard of the latest state")
        episode, t = self._episode(), self._t
        if action != episode.actions[t]:
            raise ValueError(f"env.step() got {action}, but the agent chose {episode.actions[t]}")
        last = t + 1 == len(episode)
        ending = last and episode.terminated, last and not episode.terminated
        self._number, self._t = self._number + last, None if last else t + 1
        self._news = (episode.rewards[t], episode.states[t + 1], *ending)
        return episode.states[t + 1], episode.rewards[t], *ending, {}

    def hear(self, method: str, *told: Any) -> int | None:
        """The next action, if the agent is told just what has happened."""
        if not self._news:
            raise RuntimeError(f"agent.{method}() was called with nothing new to tell")
        if told != self._news:
            due = "start" if len(self._news) == 1 else "step"
            made, wanted = (", ".join(map(str, each)) for each in (told, self._news))
            raise ValueError(f"the call was agent.{method}({made}), not agent.{due}({wanted})")
        self._news = ()
        return None if self._t is None else self._episode().actions[self._t]

    def _episode(self) -> Episode:
        return self.episodes[self._number % len(self.episodes)]


@dataclass
class ScriptedAgent:
    """Takes the actions of `env`'s episodes, and objects if it is told anything untrue."""

    env: ScriptedEpisodes

    def start(self, state: int) -> int | None:
        return self.env.hear("start", state)

    def step(self, reward: float, state: int, terminated: bool, truncated: bool) -> int | None:
        return self.env.hear("step", reward, state, terminated, truncated)


@dataclass
class ScriptedRuns:
    """`run(setting, seed)`: the total rewards that are listed for that setting and seed."""

    totals: Mapping[tuple[Any, int], Sequence[float]]

    def __call__(self, setting: Any, seed: int) -> list[float]:
        if (setting, seed) not in self.totals:
            raise ValueError(f"run({setting}, {seed}) is not a setting and a seed of this study")
        return list(self.totals[setting, seed])


@dataclass
class ScriptedSampler:
    """`choose_action(probabilities)`: A_t is the first whose running total passes `uniforms[t]`."""

    env: ScriptedEnv
    uniforms: Sequence[float]  # indexed by the number of steps taken, 0..T

    def __call__(self, probabilities: Sequence[float]) -> int:
        totals = list(accumulate(map(float, probabilities)))
        if min(probabilities) < 0 or not abs(totals[-1] - 1) < 1e-6:
            shown = [round(float(each), 3) for each in probabilities]
            raise ValueError(f"choose_action() needs probabilities that sum to 1, not {shown}")
        return bisect_right(totals[:-1], self.uniforms[len(self.env.taken)])
