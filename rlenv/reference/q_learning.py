"""Q-learning, Expected SARSA and double Q-learning (S&B 6.5 to 6.7)."""

from rlenv import Chooser, Coin, Env, Table


def q_learning_target(reward: float, next_q: Table, gamma: float) -> float:
    """R + γ max_a Q(S', a), where next_q holds Q(S', a) for the legal actions of S'.

    Do not change next_q: a learner passes a row of its table Q.
    """
    best: float = next_q[next_q.argmax()]
    return reward + gamma * best


def q_learning(env: Env, Q: Table, choose_action: Chooser, alpha: float, gamma: float) -> Table:
    """Play one episode, learning by Q-learning after every step. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α (R_{t+1} + γ max_a Q(S_{t+1}, a) - Q(S_t, A_t))

    Call env.reset() once, which returns (state, info), and env.step(action), which returns
    (next_state, reward, terminated, truncated, info), until terminated or truncated. The action in
    state s is choose_action(Q[s, :env.n_legal[s]]), chosen after the previous step's update. The
    maximum is over those legal actions only. A terminal state is worth 0, and Q holds 0 for it. A
    truncated episode bootstraps from its last state.

    You may change Q in place.
    """
    state, _ = env.reset()
    done = False
    while not done:
        action = choose_action(Q[state, : env.n_legal[state]])
        next_state, reward, terminated, truncated, _ = env.step(action)
        target = q_learning_target(reward, Q[next_state, : env.n_legal[next_state]], gamma)
        Q[state, action] += alpha * (target - Q[state, action])
        state, done = next_state, terminated or truncated
    return Q


def expected_sarsa_target(reward: float, next_q: Table, epsilon: float, gamma: float) -> float:
    """R + γ Σ_a π(a|S') Q(S', a), where π is ε-greedy in next_q.

    next_q holds Q(S', a) for the legal actions of S', and exploration covers all of them.

    Do not change next_q: a learner passes a row of its table Q.
    """
    # With probability ε the action is uniform, and otherwise it is a best one.
    values: list[float] = next_q.tolist()
    expected = epsilon * sum(values) / len(values) + (1 - epsilon) * max(values)
    return reward + gamma * expected


def expected_sarsa(
    env: Env, Q: Table, choose_action: Chooser, epsilon: float, alpha: float, gamma: float
) -> Table:
    """Play one episode, learning by Expected SARSA after every step. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α (R_{t+1} + γ Σ_a π(a|S_{t+1}) Q(S_{t+1}, a) - Q(S_t, A_t))

    π is ε-greedy, over the legal actions only, in the table as it stands just before the update.
    `epsilon` shapes only that target: actions come from choose_action. Everything else is as in
    `q_learning`, so each action is chosen after the previous update.

    You may change Q in place.
    """
    state, _ = env.reset()
    done = False
    while not done:
        action = choose_action(Q[state, : env.n_legal[state]])
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_q = Q[next_state, : env.n_legal[next_state]]
        target = expected_sarsa_target(reward, next_q, epsilon, gamma)
        Q[state, action] += alpha * (target - Q[state, action])
        state, done = next_state, terminated or truncated
    return Q


def double_q_target(reward: float, select_q: Table, evaluate_q: Table, gamma: float) -> float:
    """R + γ evaluate_q[a*], where a* is the action with the highest select_q.

    Both arrays hold values for the legal actions of the next state. If several actions tie in
    select_q, a* is the one with the lowest index.

    Do not change select_q or evaluate_q: a learner passes rows of its tables.
    """
    value: float = evaluate_q[select_q.argmax()]
    return reward + gamma * value


def double_q_learning(
    env: Env, Q1: Table, Q2: Table, choose_action: Chooser, flip: Coin, alpha: float, gamma: float
) -> tuple[Table, Table]:
    """Play one episode, learning by double Q-learning after every step. Return (Q1, Q2).

    Play as in `q_learning`, but show choose_action the sum or the mean of Q1 and Q2 for the state's
    legal actions. Call flip() once a step, and use that result for both roles: which table learns,
    and which values a*. If it returns True:

        a* = argmax_a Q1(S_{t+1}, a),    over the legal actions, the lowest index on a tie
        Q1(S_t, A_t) <- Q1(S_t, A_t) + α (R_{t+1} + γ Q2(S_{t+1}, a*) - Q1(S_t, A_t))

    If it returns False, Q1 and Q2 swap roles. Both hold 0 for terminal states, and a truncated
    episode bootstraps from its last state.

    You may change Q1 and Q2 in place.
    """
    state, _ = env.reset()
    done = False
    while not done:
        action = choose_action((Q1[state] + Q2[state])[: env.n_legal[state]])
        next_state, reward, terminated, truncated, _ = env.step(action)
        updated, other = (Q1, Q2) if flip() else (Q2, Q1)
        legal = env.n_legal[next_state]
        select_q, evaluate_q = updated[next_state, :legal], other[next_state, :legal]
        target = double_q_target(reward, select_q, evaluate_q, gamma)
        updated[state, action] += alpha * (target - updated[state, action])
        state, done = next_state, terminated or truncated
    return Q1, Q2
