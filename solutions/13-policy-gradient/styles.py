"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import numpy as np

from rlenv.reference import gradient_bandit_update, score, softmax


def softmax__logarithms(preferences):
    return np.exp(preferences - np.logaddexp.reduce(preferences))


def gradient_bandit_update__arm_by_arm(preferences, action, reward, baseline, alpha):
    step, pi = alpha * (reward - baseline), softmax(preferences)
    return [
        h + step * (1 - pi[a]) if a == action else h - step * pi[a]
        for a, h in enumerate(preferences)
    ]


def score__chain_rule(theta, x, action):
    return x.T @ (np.eye(len(x))[action] - softmax(np.dot(x, theta)))


def reinforce_gradient__a_trace_of_scores(theta, episode, action_features, gamma):
    trace = total = 0
    for t, reward in enumerate(episode.rewards):
        trace = trace + score(theta, action_features[episode.states[t]], episode.actions[t])
        total = total + gamma**t * reward * trace
    return total


def baseline_gradient__a_sum_for_each_return(theta, episode, action_features, baseline, gamma):
    T, terms = len(episode), []
    for t, (s, a) in enumerate(zip(episode.states, episode.actions, strict=False)):
        ahead = np.dot(gamma ** np.arange(t, T), episode.rewards[t:])
        terms.append((ahead - gamma**t * baseline[s]) * score(theta, action_features[s], a))
    return np.sum(terms, axis=0)


def ActorCritic_learn__actor_first(self, t, state, action, reward, next_state, terminated):
    V = self.features @ self.w
    delta = reward + (not terminated) * self.gamma * V[next_state] - V[state]
    direction = score(self.theta, self.action_features[state], action)
    self.theta = self.theta + self.alpha_theta * delta * pow(self.gamma, t) * direction
    self.w = self.w + self.features[state] * (self.alpha_w * delta)
    return delta


def ActorCritic_play__spare_choice(self, env):
    def act(state):
        return self.choose_action(list(softmax(self.action_features[state] @ self.theta)))

    state, rewards, ended = env.reset()[0], [], [False]
    action = act(state)
    while not any(ended):
        following, reward, *ended, _ = env.step(action)
        self.learn(len(rewards), state, action, reward, following, ended[0])
        rewards.append(reward)
        state, action = following, act(following)
    return sum(rewards)


def quiet_baseline__the_first_that_will_do(probabilities, rewards, limit):
    start = np.log(probabilities)
    for baseline in np.linspace(max(rewards), min(rewards), 100):
        pulls = enumerate(rewards)
        moves = np.array([gradient_bandit_update(start.copy(), *p, baseline, 1) for p in pulls])
        if (probabilities @ (moves - probabilities @ moves) ** 2).sum() <= limit:
            return baseline
    return None
