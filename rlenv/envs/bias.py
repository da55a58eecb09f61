"""The small MDP on which taking a maximum of noisy estimates misleads."""

from rlenv.envs.tabular import TabularEnv


def maximization_bias() -> TabularEnv:
    """From A (state 0), left (action 0) leads to B (state 1) and right (action 1) ends with 0.

    Each of B's ten actions ends with a reward from N(-0.1, 1).
    """
    A, B, end = range(3)
    from_a = [(A, 0, 1.0, B, 0.0), (A, 1, 1.0, end, 0.0)]
    from_b = [(B, action, 1.0, end, -0.1) for action in range(10)]
    return TabularEnv.from_transitions(
        from_a + from_b,
        terminal=[end],
        start=A,
        noise=[[0], [1], [0]],
        max_steps=None,
        state_names=["A", "B", "end"],
        action_names=["left", "right", *map(str, range(2, 10))],
    )
