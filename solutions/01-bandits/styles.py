"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools
import math
import random

import numpy as np

from rlenv.reference import greedy_action, random_action


def incremental_mean__from_the_total(mean, count, reward):
    return (mean * (count - 1) + reward) / count


def greedy_action__last_best(q):
    return max(range(len(q)), key=lambda action: (q[action], action))


def greedy_action__random_best(q):
    return np.random.choice(np.flatnonzero(q == np.max(q)))


def greedy_action__running_maximum(q):
    best, highest = None, -math.inf
    for action, value in enumerate(q):
        if value > highest:
            best, highest = action, value
    return best


def random_action__choice(q, rng):
    return rng.choice(len(q))


def random_action__standard_library(q, rng):
    return random.randrange(len(q))


def random_action__scaled_uniform(q, rng):
    return math.floor(rng.random() * len(q))


def epsilon_greedy_action__choice_with_shared_ties(q, epsilon, rng):
    best = q == max(q)
    return rng.choice(len(q), p=epsilon / len(q) + (1 - epsilon) * best / best.sum())


def epsilon_greedy_action__spare_draw_and_last_best(q, epsilon, rng):
    anything = rng.integers(0, len(q))
    return len(q) - 1 - np.argmax(q[::-1]) if rng.uniform() >= epsilon else anything


def epsilon_greedy_action__global_generator(q, epsilon, rng):
    return np.random.randint(len(q)) if np.random.rand() < epsilon else list(q).index(max(q))


def epsilon_greedy_action__others_at_a_lower_rate(q, epsilon, rng):
    others = list(range(len(q)))
    best = others.pop(np.argmax(q))
    return random.choice(others) if random.random() < epsilon * len(others) / len(q) else best


def epsilon_greedy_action__own_draw(q, epsilon, rng):
    return rng.integers(len(q)) if rng.random() < epsilon else greedy_action(q)


def epsilon_greedy_action__own_maximum(q, epsilon, rng):
    return random_action(q, rng) if rng.random() < epsilon else np.argmax(q)


def linear_decay__interpolated(start, end, decay_steps, t):
    return np.interp(t, [0, decay_steps], [start, end])


def linear_decay__floored(start, end, decay_steps, t):
    return max(end, start - t * (start - end) / decay_steps)


def optimistic_start__lists(n_arms, value, weight):
    return [[value] * n_arms, [weight] * n_arms]


def bandit_learner__totals_and_a_spare_choice(env, q, counts, choose_action):
    totals, q, counts = q * counts, list(q), [int(count) for count in counts]
    env.reset()
    arm = choose_action(np.array(q))
    while True:
        _, reward, *endings, _ = env.step(arm)
        totals[arm] += reward
        counts[arm] += 1
        q[arm] = totals[arm] / counts[arm]
        arm = choose_action(np.array(q))
        if any(endings):
            return q, counts


def cumulative_regret__accumulated(true_values, actions):
    return list(itertools.accumulate(max(true_values) - true_values[a] for a in actions))


def cumulative_regret__best_total_less_own(true_values, actions):
    return np.arange(1, len(actions) + 1) * true_values.max() - true_values[actions].cumsum()


def cumulative_regret__against_the_greedy_arm(true_values, actions):
    return np.cumsum(true_values[greedy_action(true_values)] - true_values[actions])


def softmax_probabilities__log_sum_exp(q, temperature):
    return np.exp(q / temperature - np.logaddexp.reduce(q / temperature))


def softmax_probabilities__lists(q, temperature):
    scaled = [value / temperature for value in q]
    weights = [math.exp(value - max(scaled)) for value in scaled]
    return [weight / sum(weights) for weight in weights]


def ucb_scores__loop(q, counts, t, c):
    pairs = zip(q, counts, strict=True)
    return [value + c * math.sqrt(math.log(t) / n) if n else math.inf for value, n in pairs]


def ucb_scores__where(q, counts, t, c):
    return np.where(counts == 0, np.inf, q + c * (np.log(t) / np.maximum(counts, 1)) ** 0.5)


def thompson_action__standard_library(successes, failures, rng):
    draws = [random.betavariate(s + 1, f + 1) for s, f in zip(successes, failures, strict=True)]
    return draws.index(max(draws))


def thompson_action__gamma_draws(successes, failures, rng):
    return np.argmin(np.random.gamma(failures + 1) / np.random.gamma(successes + 1))
