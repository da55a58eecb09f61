"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools

import numpy as np

from rlenv.reference import all_returns, discounted_return, td_target, visit_times


def discounted_return__recursive(episode, t, gamma):
    if t == len(episode):
        return 0
    return episode.rewards[t] + gamma * discounted_return__recursive(episode, t + 1, gamma)


def discounted_return__vectorised(episode, t, gamma):
    rewards = np.array(episode.rewards[t:])
    return rewards @ gamma ** np.arange(len(rewards))


def all_returns__each_afresh(episode, gamma):
    return [discounted_return(episode, t, gamma) for t in range(len(episode))]


def all_returns__in_an_array(episode, gamma):
    returns = np.zeros(len(episode) + 1)
    for t in range(len(episode) - 1, -1, -1):
        returns[t] = episode.rewards[t] + gamma * returns[t + 1]
    return returns[:-1]


def visit_times__looks_back(episode, first_visit):
    steps = range(len(episode))
    return (
        [t for t in steps if episode.states[t] not in episode.states[:t]] if first_visit else steps
    )


def visit_times__unique(episode, first_visit):
    if first_visit:
        return np.sort(np.unique(episode.states[:-1], return_index=True)[1])
    return np.arange(len(episode))


def mc_sample_mean__totals(V, counts, episode, first_visit, gamma):
    times = list(visit_times(episode, first_visit))
    states, returns = np.array(episode.states)[times], np.array(all_returns(episode, gamma))[times]
    totals = V * counts + np.bincount(states, returns, len(V))
    counts = counts.astype(int) + np.bincount(states, minlength=len(V))
    return np.divide(totals, counts, out=V, where=counts > 0), counts


def mc_sample_mean__textbook_backwards(V, counts, episode, first_visit, gamma):
    V, counts, G = list(V), list(counts), 0
    for t in reversed(range(len(episode))):
        state, G = episode.states[t], gamma * G + episode.rewards[t]
        if not first_visit or state not in episode.states[:t]:
            V[state] = (V[state] * counts[state] + G) / (counts[state] + 1)
            counts[state] += 1
    return [V, counts]


def mc_sample_mean__return_by_return(V, counts, episode, first_visit, gamma):
    for t in visit_times(episode, first_visit):
        state = episode.states[t]
        total = V[state] * counts[state] + discounted_return(episode, t, gamma)
        counts[state] += 1
        V[state] = total / counts[state]
    return V, counts


def mc_sample_mean__own_visits(V, counts, episode, first_visit, gamma):
    for t, G in enumerate(all_returns(episode, gamma)):
        state = episode.states[t]
        if not first_visit or state not in episode.states[:t]:
            counts[state] += 1
            V[state] += (G - V[state]) / counts[state]
    return V, counts


def mc_sample_mean__own_visits_return_by_return(V, counts, episode, first_visit, gamma):
    for t, state in enumerate(episode.states[:-1]):
        if not first_visit or episode.states.index(state) == t:
            counts[state] += 1
            V[state] += (discounted_return(episode, t, gamma) - V[state]) / counts[state]
    return V, counts


def mc_sample_mean__own_returns(V, counts, episode, first_visit, gamma):
    for t in visit_times(episode, first_visit):
        state, G = episode.states[t], discounted_return__vectorised(episode, t, gamma)
        counts[state] += 1
        V[state] += (G - V[state]) / counts[state]
    return V, counts


def mc_step_size__own_returns(V, episode, first_visit, alpha, gamma):
    for t in visit_times(episode, first_visit):
        state, G = episode.states[t], discounted_return__vectorised(episode, t, gamma)
        V[state] += alpha * (G - V[state])
    return V


def mc_step_size__return_by_return(V, episode, first_visit, alpha, gamma):
    for t in visit_times(episode, first_visit):
        V[episode.states[t]] += alpha * (
            discounted_return(episode, t, gamma) - V[episode.states[t]]
        )
    return V


def mc_step_size__each_return_afresh(V, episode, first_visit, alpha, gamma):
    V = V.tolist()
    for t, state in enumerate(episode.states[:-1]):
        if not first_visit or episode.states.index(state) == t:
            V[state] = (1 - alpha) * V[state] + alpha * discounted_return(episode, t, gamma)
    return V


def mc_step_size__state_by_state(V, episode, first_visit, alpha, gamma):
    returns = all_returns(episode, gamma)
    for state in range(len(V)):
        own = [G for G, visited in zip(returns, episode.states, strict=False) if visited == state]
        for G in own[:1] if first_visit else own:
            V[state] += alpha * (G - V[state])
    return V


def td_target__explicit_end(V, episode, t, gamma):
    if episode.terminated and t == len(episode) - 1:
        return episode.rewards[t]
    return episode.rewards[t] + gamma * float(V[episode.states[t + 1]])


def td_zero__transitions(V, episode, alpha, gamma):
    for (state, after), reward in zip(
        itertools.pairwise(episode.states), episode.rewards, strict=True
    ):
        V[state] = (1 - alpha) * V[state] + alpha * (reward + gamma * V[after])
    return V


def td_zero__new_table_each_step(V, episode, alpha, gamma):
    for t, state in enumerate(episode.states[:-1]):
        V = V + alpha * (td_target(V, episode, t, gamma) - V[state]) * np.eye(len(V))[state]
    return V.tolist()
