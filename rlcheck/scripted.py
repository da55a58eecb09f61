"""An environment, an action chooser, a coin and an error function that follow a script.

The chooser and the coin depend only on the values they are shown and on how many steps the
environment has taken. So no result depends on how often a learner calls them. `AlternatingCoin`
is the exception.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rlenv import Episode, Table

# Values this close count as tied, so that rounding never decides the greedy action.
TIE = 1.37e-8


@dataclass
class ScriptedEnv:
    """Plays one episode through `states` and `rewards`, whichever actions are taken."""

    states: Sequence[int]
    rewards: Sequence[float]
    terminated: bool
    n_states: int
    n_actions: int
    n_legal: Sequence[int]  # for each state; its legal actions are 0..n_legal[state] - 1
    taken: list[int] = field(default_factory=list)
    needs_reset: bool = False  # whether step() refuses to run before reset(), as a real one does

    def __len__(self) -> int:
        return len(self.rewards)

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        if self.taken:
            raise RuntimeError("reset() was called again, but this function runs one episode")
        self.needs_reset = False
        return self.states[0], {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        t = len(self.taken)
        if self.needs_reset:
            raise RuntimeError("step() was called before reset()")
        if t == len(self):
            how = "terminated" if self.terminated else "was cut off (truncated)"
            raise RuntimeError(f"step() was called after the episode {how}")
        if not 0 <= operator.index(action) < self.n_legal[self.states[t]]:
            raise ValueError(f"action {action} is not legal in state {self.states[t]}")
        self.taken.append(int(action))
        last = t + 1 == len(self)
        terminated, truncated = last and self.terminated, last and not self.terminated
        return self.states[t + 1], self.rewards[t], terminated, truncated, {}

    def prefix(self, steps: int) -> "ScriptedEnv":
        """The same script, cut off after `steps` steps."""
        if steps >= len(self):
            return self
        states, rewards = self.states[: steps + 1], self.rewards[:steps]
        return replace(self, states=states, rewards=rewards, terminated=False, taken=[])


@dataclass
class ScriptedChooser:
    """`choose_action(q)`: A_t is `script[t]`, or the first best action where that is None."""

    env: ScriptedEnv
    script: Sequence[int | None]  # for t = 0, 1, ...; any later choice is the first best

    def __call__(self, q: Sequence[float]) -> int:
        t = len(self.env.taken)
        scripted = self.script[t] if t < len(self.script) else None
        if scripted is not None:
            return scripted % len(q)
        best = max(q)
        return next((action for action, value in enumerate(q) if value >= best - TIE), 0)


@dataclass
class ScriptedCoin:
    """`flip()`: the same side on every call, until the environment next steps.

    A learner may flip before a step or after it. So a fair script turns over only during a step
    whose update is the same on either side.
    """

    env: ScriptedEnv
    script: Sequence[bool]  # indexed by the number of steps taken, 0..T

    def __call__(self) -> bool:
        return self.script[len(self.env.taken)]


@dataclass
class AlternatingCoin:
    """`flip()`: `first`, and then the other side on every call.

    It shows whether a step relies on two flips agreeing. A spare flip changes which sides a learner
    sees, so a fair test accepts the result of any sequence of sides.
    """

    first: bool
    _flips: int = field(default=0, init=False, repr=False)

    def __call__(self) -> bool:
        self._flips += 1
        return self.first == (self._flips % 2 == 1)


@dataclass
class ScriptedErrorFunction:
    """`error(Q, episode, t)`: R_{t+1} + Q(newest state, newest action) - Q(S_t, A_t).

    It is no method's error, but it shows when it is called and with what. Once the episode has
    terminated, `ending` stands in for the newest pair's value. `per_step` × t is added, to show
    whether t counts from the episode's start.
    """

    ending: float = 10.0
    per_step: float = 0.0

    def __call__(self, Q: Table, episode: Episode, t: int) -> float:
        states, actions, T = episode.states, episode.actions, len(episode)
        if not 0 <= t < T:
            raise ValueError(f"error() was called with t = {t}, but the steps are 0 to {T - 1}")
        if not episode.terminated and len(actions) == T:
            raise ValueError(
                "error() was given an episode that has not terminated, "
                "but holds no action for its last state"
            )
        newest = self.ending if episode.terminated else Q[states[T]][actions[T]]
        return float(episode.rewards[t] + newest - Q[states[t]][actions[t]] + self.per_step * t)
