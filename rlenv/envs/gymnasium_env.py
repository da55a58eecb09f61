"""Our environments as Gymnasium's. Reach this through `rlenv.to_gymnasium`."""

from copy import deepcopy
from typing import Any

import gymnasium

from rlenv.aliases import Step
from rlenv.envs.tabular import TabularEnv


class GymnasiumEnv(gymnasium.Env[Any, Any]):
    """Gymnasium has one action space for all states, so an illegal action wraps round.

    It is taken modulo the number of legal actions, which `info["action_mask"]` marks.
    """

    def __init__(self, table: TabularEnv) -> None:
        self.table = deepcopy(table)
        self.observation_space = gymnasium.spaces.Discrete(table.n_states)
        self.action_space = gymnasium.spaces.Discrete(table.n_actions)
        self._state = table.start_state

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, _ = self.table.reset(seed=int(self.np_random.integers(2**63)))
        return self._state, self._info()

    def step(self, action: int) -> Step:
        if not 0 <= action < self.table.n_actions:
            raise ValueError(f"action {action} is not in {self.action_space}")
        legal_action = action % self.table.n_legal[self._state]
        self._state, reward, terminated, truncated, _ = self.table.step(legal_action)
        return self._state, reward, terminated, truncated, self._info()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.table.legal[self._state].astype("int8")}
