"""What experiment.py needs of other assignments' answers."""

from typing import Any

import rlenv
from rlenv.reference import epsilon_greedy_probabilities, exact_values, q_from_v


def data() -> dict[str, Any]:
    env = rlenv.slippery_walk()

    def action_values(epsilon: float) -> Any:
        # Right is the better action in every state.
        pi = epsilon_greedy_probabilities([[0, 1]] * env.n_states, epsilon)
        return q_from_v(env, exact_values(env, pi, 0.99), 0.99).round(6).tolist()

    return {"q_star": action_values(0), "q_exploring": action_values(0.1)}
