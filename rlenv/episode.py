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
                f"this Episode was given {len(self.states)} states and {steps} rewards. "
                "It needs one more state than rewards: S_0 to S_T"
            )
        if len(self.actions) != steps and (self.terminated or len(self.actions) != steps + 1):
            rule = (
                "A terminal state has no action, so it needs one for each reward. For an episode "
                "that is still running or was cut off, pass terminated=False"
                if self.terminated
                else "It needs one action for each reward, and may have one more"
            )
            raise ValueError(
                f"this Episode was given {len(self.actions)} actions, {steps} rewards and "
                f"terminated={self.terminated}. {rule}"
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
