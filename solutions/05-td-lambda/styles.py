"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import numpy as np

from rlenv.reference import eligibility_update, lambda_return, lambda_weights


def lambda_weights__vectorised(steps, lam):
    weights = lam ** np.arange(steps)
    weights[:-1] *= 1 - lam
    return weights


def lambda_weights__the_last_takes_what_is_left(steps, lam):
    weights = [(1 - lam) * lam**k for k in range(steps - 1)]
    return [*weights, 1 - sum(weights)]


def lambda_return__recursive(V, episode, t, lam, gamma):
    ahead = V[episode.states[t + 1]]
    if t + 1 < len(episode):
        ahead = (1 - lam) * ahead + lam * lambda_return__recursive(V, episode, t + 1, lam, gamma)
    return episode.rewards[t] + gamma * ahead


def lambda_return__each_return_afresh(V, episode, t, lam, gamma):
    def n_step(n):
        G = sum(gamma**k * episode.rewards[t + k] for k in range(n))
        ended = episode.terminated and t + n == len(episode)
        return G if ended else G + gamma**n * V[episode.states[t + n]]

    left = len(episode) - t
    return np.dot(lambda_weights(left, lam), [n_step(n + 1) for n in range(left)])


def lambda_return__sum_of_td_errors(V, episode, t, lam, gamma):
    values = V[list(episode.states[t:])]
    errors = np.array(episode.rewards[t:]) + gamma * values[1:] - values[:-1]
    return values[0] + errors @ (gamma * lam) ** np.arange(len(errors))


def forward_td_lambda__frozen_copy(V, episode, lam, alpha, gamma):
    new = list(V)
    for t, state in enumerate(episode.states[:-1]):
        new[state] += alpha * (lambda_return(V, episode, t, lam, gamma) - V[state])
    return new


def forward_td_lambda__from_the_weights(V, episode, lam, alpha, gamma):
    new = V.copy()
    for t in range(len(episode.rewards)):
        G = lambda_return__each_return_afresh(V, episode, t, lam, gamma)
        new[episode.states[t]] += alpha * (G - V[episode.states[t]])
    return new


def forward_td_lambda__offline_traces(V, episode, lam, alpha, gamma):
    E, total = np.zeros(len(V)), np.zeros(len(V))
    for t, reward in enumerate(episode.rewards):
        E = gamma * lam * E + np.eye(len(V))[episode.states[t]]
        total += (reward + gamma * V[episode.states[t + 1]] - V[episode.states[t]]) * E
    return V + alpha * total


def eligibility_update__in_place(E, state, lam, gamma, replacing):
    for s in range(len(E)):
        E[s] *= lam * gamma
    E[state] = 1 if replacing else E[state] + 1
    return E


def eligibility_update__capped(E, state, lam, gamma, replacing):
    traces = [gamma * lam * trace + (s == state) for s, trace in enumerate(E)]
    if replacing:
        traces[state] = min(traces[state], 1)
    return np.array(traces)


def td_lambda__fades_at_the_end_of_the_step(V, episode, lam, alpha, gamma):
    E = np.zeros(len(V))
    for t, reward in enumerate(episode.rewards):
        E[episode.states[t]] += 1
        V = V + alpha * (reward + gamma * V[episode.states[t + 1]] - V[episode.states[t]]) * E
        E *= gamma * lam
    return V


def td_lambda__plain_loops(V, episode, lam, alpha, gamma):
    E = np.zeros(len(V))
    for t in range(len(episode)):
        ended = episode.terminated and t == len(episode) - 1
        ahead = 0 if ended else V[episode.states[t + 1]]
        delta = episode.rewards[t] + gamma * ahead - V[episode.states[t]]
        E = eligibility_update(E, episode.states[t], lam, gamma, replacing=False)
        for s in range(len(V)):
            V[s] += alpha * delta * E[s]
    return V


def replacing_td_lambda__time_of_the_last_visit(V, episode, lam, alpha, gamma):
    last_visit = {}
    for t, reward in enumerate(episode.rewards):
        last_visit[episode.states[t]] = t
        delta = reward + gamma * V[episode.states[t + 1]] - V[episode.states[t]]
        for state, then in last_visit.items():
            V[state] += alpha * delta * (gamma * lam) ** (t - then)
    return V.tolist()
