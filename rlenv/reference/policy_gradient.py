"""The gradient bandit, REINFORCE and one-step actor-critic (S&B 2.8 and 13)."""

import numpy as np

from rlenv import Chooser, Env, Episode, Table


def softmax(preferences: Table) -> Table:
    """Each action's probability, as an array: in proportion to exp(its preference).

    It must stay accurate when preferences are in the thousands, of either sign.
    Do not change preferences.
    """
    weights = np.exp(preferences - preferences.max())
    probabilities: Table = weights / weights.sum()
    return probabilities


def gradient_bandit_update(
    preferences: Table, action: int, reward: float, baseline: float, alpha: float
) -> Table:
    """Learn from one pull of a bandit. Return the new preferences.

    The policy π is softmax(preferences). All the preferences move at once, by α (reward - baseline)
    times the gradient of ln π(action) with respect to them. You may change preferences in place.
    """
    gradient = -softmax(preferences)
    gradient[action] += 1
    preferences += alpha * (reward - baseline) * gradient
    return preferences


def score(theta: Table, x: Table, action: int) -> Table:
    """The gradient of ln π(action) with respect to θ, as an array as long as θ.

    x[a] is the feature vector of action a in the present state, and π is the softmax of the
    preferences x[a] · θ. Do not change any argument.
    """
    gradient: Table = x[action] - softmax(x @ theta) @ x
    return gradient


def baseline_gradient(
    theta: Table, episode: Episode, action_features: Table, baseline: Table, gamma: float
) -> Table:
    """REINFORCE's estimate of the gradient of the start state's value, from one terminated episode.

    It is the sum, over t = 0, ..., T - 1, of γ^t (G_t - baseline[S_t]) times the score of A_t in
    S_t, all at this θ. G_t is the discounted return from step t. S_t is episode.states[t], A_t is
    episode.actions[t] and R_{t+1} is episode.rewards[t]. action_features[s] is the x of `score` for
    state s. A terminal state's baseline may hold anything. Do not change any argument.
    """
    gradient, G = np.zeros(len(theta)), 0.0
    for t in reversed(range(len(episode))):
        G = episode.rewards[t] + gamma * G
        state, action = episode.states[t], episode.actions[t]
        gradient += gamma**t * (G - baseline[state]) * score(theta, action_features[state], action)
    return gradient


def reinforce_gradient(
    theta: Table, episode: Episode, action_features: Table, gamma: float
) -> Table:
    """The estimate of `baseline_gradient`, but with no baseline. Do not change any argument."""
    return baseline_gradient(theta, episode, action_features, np.zeros(len(action_features)), gamma)


class ActorCritic:
    """One-step actor-critic, with a linear softmax actor and a linear critic.

    The actor's weights are `theta`, and action_features[s] is the x of `score` for state s. The
    critic values state s at features[s] · w. The methods update self.theta and self.w, with the
    step sizes alpha_theta and alpha_w. The action for a state is choose_action(the probability of
    each action there).
    """

    def __init__(
        self,
        theta: Table,
        w: Table,
        action_features: Table,
        features: Table,
        choose_action: Chooser,
        alpha_theta: float,
        alpha_w: float,
        gamma: float,
    ) -> None:
        self.theta = theta
        self.w = w
        self.action_features = action_features
        self.features = features
        self.choose_action = choose_action
        self.alpha_theta = alpha_theta
        self.alpha_w = alpha_w
        self.gamma = gamma

    def learn(
        self, t: int, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        """Update the critic and the actor from step t of an episode, where the first step is 0.

        Both use one TD error δ, formed before either changes. If `terminated`, next_state is worth
        0, whatever its features are. The critic takes a semi-gradient TD(0) step. The actor takes
        the step that REINFORCE would for step t, with δ in place of G_t. So γ^t scales the actor's
        step, and not the critic's.
        """
        ahead = 0.0 if terminated else self.features[next_state] @ self.w
        delta = reward + self.gamma * ahead - self.features[state] @ self.w
        self.w += self.alpha_w * delta * self.features[state]
        direction = score(self.theta, self.action_features[state], action)
        self.theta += self.alpha_theta * self.gamma**t * delta * direction

    def play(self, env: Env) -> float:
        """Play one episode, learning after every step. Return its total reward, not discounted.

        Call env.reset() once, which returns (state, info), and env.step(action), which returns
        (next_state, reward, terminated, truncated, info), until terminated or truncated. Choose
        each action after learning from the step before. A truncated episode bootstraps from its
        last state.
        """
        state, _ = env.reset()
        t, total, done = 0, 0.0, False
        while not done:
            action = self.choose_action(softmax(self.action_features[state] @ self.theta))
            next_state, reward, terminated, truncated, _ = env.step(action)
            self.learn(t, state, action, reward, next_state, terminated)
            state, done = next_state, terminated or truncated
            t += 1
            total += reward
        return total
