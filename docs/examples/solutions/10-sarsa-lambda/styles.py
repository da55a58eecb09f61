"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""


def sarsa_lambda__traces_in_a_dict(env, Q, choose_action, lam, alpha, gamma):
    traces = {}
    state = env.reset()[0]
    pair = state, choose_action(Q[state])
    while True:
        state, reward, terminated, truncated, _ = env.step(pair[1])
        following = None if terminated else (state, choose_action(Q[state]))
        delta = reward + (0 if terminated else gamma * Q[following]) - Q[pair]
        traces = {visited: gamma * lam * trace for visited, trace in traces.items()}
        traces[pair] = traces.get(pair, 0) + 1
        for visited, trace in traces.items():
            Q[visited] += alpha * delta * trace
        if terminated or truncated:
            return Q.tolist()
        pair = following
