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

    def __post_init__(self) -> None:
        steps = len(self.rewards)
        if len(self.states) != steps + 1:
            raise ValueError(
                f"an episode with {steps} rewards has {steps + 1} states (S_0 to S_T), "
                f"not {len(self.states)}"
            )
        if len(self.actions) != steps and (self.terminated or len(self.actions) != steps + 1):
            allowed = steps if self.terminated else f"{steps} or {steps + 1}"
            raise ValueError(
                f"{'a terminated' if self.terminated else 'a cut-off'} episode with {steps} "
                f"rewards has {allowed} actions, not {len(self.actions)}"
            )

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
