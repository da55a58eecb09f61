"""The record of a run: where the agent was at each step, and what changed in its tables."""

from array import array
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlenv.experiments import NotDrawn

NO_ACTION = -1
Tables = Mapping[str, ArrayLike]


class Film:
    """A frame for the start of each episode, and one for each step.

    The tables' entries are numbered in one sequence, table after table.
    """

    def __init__(self, world: dict[str, Any], label: str = "") -> None:
        self.world = world
        self.label = label  # where two films are shown side by side
        self.most_frames = 200_000  # no further episode is begun after this many
        self.words = ("Episode", "step")
        self.starts: list[int] = []  # each episode's first frame
        self.places = array("d")  # the state, or each of its coordinates
        self.actions = array("i")
        self.rewards = array("d")
        self.notes: list[str] = []  # what happened in each frame, where that is not an action
        self.closed: list[tuple[int, list[int]]] = []  # (frame, the walls from then on) in a maze
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.first = self.latest = np.empty(0)
        self.shown = array("i")  # the frames at which the tables were looked at
        self.change_counts = array("i")  # for each of those
        self.entries = array("i")
        self.values = array("d")
        self.truth: list[float] = []  # what the first table should come to
        self.curve_name = ""
        self.curve_by = ""  # what each point stands for, if not an episode
        self.curve: list[tuple[int, float]] = []  # (frame, height)

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def full(self) -> bool:
        return len(self) >= self.most_frames

    def begin(self, state: Any = -1) -> None:
        """Start an episode. A planner's film has no agent, and so no states."""
        self.starts.append(len(self))
        self.step(NO_ACTION, 0.0, state)

    def step(self, action: int = NO_ACTION, reward: float = 0.0, state: Any = -1) -> None:
        self.actions.append(action)
        self.rewards.append(reward)
        self.places.extend(state if hasattr(state, "__len__") else (state,))

    def show(self, tables: Tables) -> None:
        """The tables as they stand after the newest frame. Call it at most once a frame."""
        arrays = {name: np.asarray(table, float) for name, table in tables.items()}
        shapes = {name: table.shape for name, table in arrays.items()}
        now = np.concatenate([table.ravel() for table in arrays.values()])
        if not self.shown:
            self.shapes, self.first, self.latest = shapes, now, now
        elif shapes != self.shapes:
            raise NotDrawn(f"The tables had the shapes {self.shapes}, and came back as {shapes}.")
        # By their bits, or a NaN would change at every step.
        changed = np.flatnonzero(now.view(np.int64) != self.latest.view(np.int64))
        self.shown.append(len(self) - 1)
        self.change_counts.append(len(changed))
        self.entries.extend(changed.tolist())
        self.values.extend(now[changed].tolist())
        self.latest = now

    def plot(self, height: float) -> None:
        """Add a point to the learning curve."""
        self.curve.append((len(self) - 1, float(height)))


class Camera:
    """An environment that films what is played on it. `look` gives the tables as they now stand.

    A step's update is made before the next step is taken, so that is when the camera looks.
    `look` gives none if they cannot be seen just now.
    """

    def __init__(self, env: Any, film: Film, look: Callable[[], Tables]) -> None:
        self._env, self._film, self._look = env, film, look
        self._seed: int | None = 0  # so that a page is the same each time
        self.state: Any = None
        self.steps, self.total_reward = 0, 0.0  # of the episode

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)

    def reset(self, *, seed: int | None = None) -> tuple[Any, dict[str, Any]]:
        self.state, info = self._env.reset(seed=self._seed if seed is None else seed)
        self._seed, self.steps, self.total_reward = None, 0, 0.0
        self._film.begin(self.state)
        return self.state, info

    def step(self, action: int) -> Any:
        if self._film and (tables := self._look()):
            self._film.show(tables)
        self.state, reward, *_ = result = self._env.step(action)
        self._film.step(action, reward, self.state)
        self.steps += 1
        self.total_reward += reward
        return result

    def end_episode(self, tables: Tables | None = None) -> None:
        """Call it once the learner has made the episode's last update."""
        if not self.steps:
            raise NotDrawn("No episode was played: your code never called env.step().")
        self._film.show(self._look() if tables is None else tables)
        self.steps = 0
