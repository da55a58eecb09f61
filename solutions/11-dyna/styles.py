"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools

import numpy as np


def TableModel_record__chained_indices(self, state, action, reward, next_state):
    self.next_states[state][action], self.rewards[state][action] = next_state, reward


def TableModel_pairs__by_action(self):
    n_states, n_actions = self.rewards.shape
    return [
        (s, a) for a in range(n_actions) for s in range(n_states) if self.next_states[s, a] != -1
    ]


def TableModel_predecessors__numpy_integers(self, state):
    return [tuple(pair) for pair in np.argwhere(self.next_states == state)][::-1]


def DynaQ_update__weighted_mean(self, state, action, reward, next_state):
    target = reward + self.gamma * np.max(self.Q[next_state])
    self.Q[state, action] = (1 - self.alpha) * self.Q[state, action] + self.alpha * target
    return self.Q


def DynaQ_plan__early_return(self):
    known = self.model.pairs()
    if len(known) == 0 or self.planning_steps == 0:
        return
    for pair in self.choose_pairs(known, self.planning_steps):
        self.update(*pair, self.model.rewards[pair], self.model.next_states[pair])


def DynaQ_learn__model_first(self, state, action, reward, next_state):
    self.remember(state, action, reward, next_state)
    self.update(state, action, reward, next_state)
    self.plan()


def DynaQ_play__spare_choice(self, env):
    state = env.reset()[0]
    action = self.choose_action(self.Q[state])
    for steps in itertools.count(1):
        following, reward, *ended, _ = env.step(action)
        self.learn(state, action, reward, following)
        state, action = following, self.choose_action(self.Q[following])
        if any(ended):
            return steps
    return None


def DynaQPlus_remember__with_a_mask(self, state, action, reward, next_state):
    self.model.record(state, action, reward, next_state)
    row = self.model.next_states[state]
    row[row == -1] = state
    self.last_tried[state, action] = self.time = self.time + 1


def DynaQPlus_plan__all_bonuses_at_once(self):
    rewards = self.model.rewards + self.kappa * (self.time - self.last_tried) ** 0.5
    pairs = self.model.pairs()
    for s, a in self.choose_pairs(pairs, self.planning_steps) if pairs else []:
        self.update(s, a, rewards[s, a], self.model.next_states[s, a])


def PrioritizedSweeping_enqueue__one_comparison(self, state, action):
    pair = state, action
    ahead = max(self.Q[self.model.next_states[pair]])
    gap = np.abs(self.Q[pair] - self.model.rewards[pair] - self.gamma * ahead)
    if gap > max(self.threshold, self.priorities[pair]):
        self.priorities[pair] = gap


def PrioritizedSweeping_plan__sorted_queue(self):
    left = self.planning_steps
    while left and (queue := [(-p, *at) for at, p in np.ndenumerate(self.priorities) if p > 0]):
        _, s, a = min(queue)
        self.update(s, a, self.model.rewards[s, a], self.model.next_states[s, a])
        self.priorities[s, a], left = 0, left - 1
        for earlier, move in reversed(self.model.predecessors(s)):
            self.enqueue(earlier, move)


def PrioritizedSweeping_learn__straight_to_the_model(self, state, action, reward, next_state):
    self.model.record(state, action, reward, next_state)
    self.enqueue(state, action)
    self.plan()


def planning_order__forwards_and_reversed(next_states, start, goal, budget):
    paths = {start: []}
    while goal not in paths:
        for state, path in list(paths.items()):
            for action in reversed(range(next_states.shape[1])):
                paths.setdefault(next_states[state, action], [*path, (state, action)])
    return np.array(paths[goal][::-1])
