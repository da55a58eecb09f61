"""Dyna-Q, Dyna-Q+ and prioritized sweeping (S&B 8.2 to 8.4)."""

import math

import numpy as np

from rlenv import Chooser, Env, Pair, PairChooser, Table


class TableModel:
    """What each action did the last time that it was tried.

    Action a in state s paid rewards[s, a], and led to next_states[s, a]. For a pair that is not in
    the model, next_states holds -1 and rewards holds 0.
    """

    def __init__(self, n_states: int, n_actions: int) -> None:
        self.rewards = np.zeros((n_states, n_actions))
        self.next_states = np.full((n_states, n_actions), -1)

    def record(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Keep this outcome, in place of any earlier one of the same pair."""
        self.rewards[state, action] = reward
        self.next_states[state, action] = next_state

    def pairs(self) -> list[Pair]:
        """A list of every (state, action) that is in the model, once each, in any order."""
        states, actions = np.nonzero(self.next_states >= 0)
        return list(zip(states.tolist(), actions.tolist(), strict=True))

    def predecessors(self, state: int) -> list[Pair]:
        """A list of every pair that the model now says leads to `state`, in any order."""
        states, actions = np.nonzero(self.next_states == state)
        return list(zip(states.tolist(), actions.tolist(), strict=True))


class DynaQ:
    """Q-learning that also learns from steps which its model makes up.

    self.Q[s, a] is the table that the methods update. Every action is legal in every state,
    and the row of a terminal state holds zeros. `model` is a TableModel. The action for state s is
    choose_action(self.Q[s]). choose_pairs(pairs, count) draws from a list of pairs, which must not
    be empty, and returns a list of `count` of them. It may give a pair more than once.
    """

    def __init__(
        self,
        Q: Table,
        choose_action: Chooser,
        choose_pairs: PairChooser,
        planning_steps: int,
        alpha: float,
        gamma: float,
    ) -> None:
        self.Q = Q
        self.model = TableModel(*Q.shape)
        self.choose_action = choose_action
        self.choose_pairs = choose_pairs
        self.planning_steps = planning_steps
        self.alpha = alpha
        self.gamma = gamma

    def remember(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Teach the model a real step. It is a method so that DynaQPlus can do more here."""
        self.model.record(state, action, reward, next_state)

    def update(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Make one Q-learning update from this step, real or made up. Only Q changes."""
        target = reward + self.gamma * max(self.Q[next_state].tolist())
        self.Q[state, action] += self.alpha * (target - self.Q[state, action])

    def plan(self) -> None:
        """Make `planning_steps` updates, which may be 0, from the model. Only Q changes.

        One call of choose_pairs draws them all from the pairs that are in the model. Update them in
        the order drawn, each on the table as it then stands. With an empty model, do nothing.
        """
        if pairs := self.model.pairs():
            for state, action in self.choose_pairs(pairs, self.planning_steps):
                reward = self.model.rewards[state, action]
                self.update(state, action, reward, self.model.next_states[state, action])

    def learn(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Learn from one real step: directly first, and then by planning.

        By the time that it plans, the model knows this step. Go through self.remember and
        self.plan, because the other two agents replace those methods.
        """
        self.update(state, action, reward, next_state)
        self.remember(state, action, reward, next_state)
        self.plan()

    def play(self, env: Env) -> int:
        """Play one episode, calling self.learn after every step. Return the number of steps.

        Call env.reset() once, which returns (state, info), and env.step(action), which returns
        (next_state, reward, terminated, truncated, info), until terminated or truncated. Choose
        each action after learning from the step before. The model is kept between episodes.
        """
        state, _ = env.reset()
        steps, done = 0, False
        while not done:
            action = self.choose_action(self.Q[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            self.learn(state, action, reward, next_state)
            state, done = next_state, terminated or truncated
            steps += 1
        return steps


class DynaQPlus(DynaQ):
    """Dyna-Q that grows curious about what it has not tried for a long time.

    `time` counts the real steps of all episodes. last_tried[s, a] is the time of the pair's latest
    real step, or 0 if it has had none. `kappa` is κ. All else is as in DynaQ.
    """

    def __init__(
        self,
        Q: Table,
        choose_action: Chooser,
        choose_pairs: PairChooser,
        planning_steps: int,
        alpha: float,
        gamma: float,
        kappa: float,
    ) -> None:
        super().__init__(Q, choose_action, choose_pairs, planning_steps, alpha, gamma)
        self.kappa = kappa
        self.time = 0
        self.last_tried = np.zeros(Q.shape, dtype=int)

    def remember(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Teach the model a real step, and keep the time. The first step of all is at time 1.

        Each other action of `state` that is not yet in the model enters it too, as a step that pays
        0 and stays in `state`. That does not count as trying it. Q stays as it is.
        """
        self.time += 1
        self.last_tried[state, action] = self.time
        for other in range(self.Q.shape[1]):
            if self.model.next_states[state, other] < 0:
                self.model.record(state, other, 0.0, state)
        self.model.record(state, action, reward, next_state)

    def plan(self) -> None:
        """Plan as DynaQ does, but add κ√τ to each made-up reward. Only Q changes.

        τ is the number of real steps since the pair was last tried: 0 for the latest step's pair,
        and all of them for a pair that was never tried. Planning takes no time.
        """
        if pairs := self.model.pairs():
            for state, action in self.choose_pairs(pairs, self.planning_steps):
                bonus = self.kappa * math.sqrt(self.time - self.last_tried[state, action])
                reward = self.model.rewards[state, action] + bonus
                self.update(state, action, reward, self.model.next_states[state, action])


class PrioritizedSweeping(DynaQ):
    """Dyna-Q that plans where its table is most out of date, and so draws no pairs.

    The array `priorities` is the queue: priorities[s, a] is above 0 for a pair that waits in it,
    and 0 for any other. It is kept from step to step. All else is as in DynaQ.
    """

    def __init__(
        self,
        Q: Table,
        choose_action: Chooser,
        planning_steps: int,
        alpha: float,
        gamma: float,
        threshold: float,
    ) -> None:
        super().__init__(Q, choose_action, lambda pairs, count: [], planning_steps, alpha, gamma)
        self.threshold = threshold
        self.priorities = np.zeros(Q.shape)

    def enqueue(self, state: int, action: int) -> None:
        """Queue a pair that is in the model, if it is urgent enough. Only `priorities` changes.

        Its priority is the distance from its value to its Q-learning target under the model, and
        must be strictly above `threshold`. A pair that already waits keeps the higher of its two
        priorities.
        """
        reward = self.model.rewards[state, action]
        target = reward + self.gamma * self.Q[self.model.next_states[state, action]].max()
        priority = abs(target - self.Q[state, action])
        if priority > self.threshold:
            self.priorities[state, action] = max(self.priorities[state, action], priority)

    def plan(self) -> None:
        """Make `planning_steps` updates from the model, or fewer if the queue runs empty.

        Each time, take the pair with the highest priority out of the queue, and update it. Then
        offer the queue every pair that leads to that pair's state. If priorities tie, the lowest
        state goes first, and then the lowest action.
        """
        for _ in range(self.planning_steps):
            if not self.priorities.any():
                break
            state, action = divmod(int(self.priorities.argmax()), self.Q.shape[1])
            self.priorities[state, action] = 0
            reward = self.model.rewards[state, action]
            self.update(state, action, reward, self.model.next_states[state, action])
            for pair in self.model.predecessors(state):
                self.enqueue(*pair)

    def learn(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Learn from one real step: teach it to the model, offer its pair to the queue, and plan.

        There is no direct update. The real step waits for its turn like any other.
        """
        self.remember(state, action, reward, next_state)
        self.enqueue(state, action)
        self.plan()
