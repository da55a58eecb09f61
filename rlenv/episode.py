"""A recorded episode."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Episode:
    """What happened in one episode of T steps.

    `states` is S_0..S_T. `rewards[t]` is R_{t+1} and follows `actions[t]`, which is A_t.
    With `terminated=False` the episode was cut off or is still running: S_T keeps its value,
    and `actions` may hold A_T too.
    """

    states: Sequence[int]
    actions: Sequence[int]
    rewards: Sequence[float]
    terminated: bool = True

    def __len__(self) -> int:
        """T, the number of steps."""
        return len(self.rewards)

    def prefix(self, steps: int) -> "Episode":
        """The episode as it stood after `steps` steps, with the next action already chosen."""
        if steps >= len(self):
            return self
        return Episode(
            self.states[: steps + 1], self.actions[: steps + 1], self.rewards[:steps], False
        )
