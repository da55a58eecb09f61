"""The hidden tests. `draw` is seeded from the course's secret seed."""

import math
from functools import cache

import numpy as np
import term
from lab_tasks import EPISODES, GAMMA, explorer, small_grid
from test_public import (
    FLUSH,
    agent,
    buffered,
    costly_loop,
    dropped,
    judge_episode_form,
    judge_one_choice,
    judge_route,
    judge_tuning_form,
    live,
    start,
    steps,
    study,
    training,
    turning,
    updated,
)

from rlcheck.cases import Case, Script, weight
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlenv import reference

RUNS, ALLOWANCE = (
    100,
    5,
)  # a true mean lies 5 standard errors above ours less than once in a million


def path(draw, length):
    return draw.choices([1, 2, 3, 4], k=length)


def judge_episode(answer, case):
    if fault := judge_episode_form(answer, case):
        return fault
    states, actions, rewards = zip(*answer, strict=True)
    for n, sign in (term.reach, 1), (term.reach + 1, -1):
        env = ScriptedEnv([*map(int, states), 0], rewards, True, 5, 2, [2] * 5)
        chooser = ScriptedChooser(env, [*map(int, actions)])
        q = reference.n_step_sarsa(env, np.zeros((5, 2)), chooser, n, 0.5, 1)[term.state]
        if sign * (q[term.action] - q[1 - term.action]) < 1 - 1e-9:
            return f"With n = {n}, state {term.state} ends with the values {q.tolist()}."
    return None


def judge_tuning(answer, case):
    return judge_tuning_form(answer, case) or shortfall(*answer)


@cache
def shortfall(n, alpha, first_value):
    env, scores = small_grid(term.cost), []
    while len(scores) < RUNS:
        for seed in range(len(scores), len(scores) + RUNS // 5):
            Q = np.full((env.n_states, env.n_actions), first_value, float)
            agent = reference.NStepSarsaAgent(Q, explorer(seed), n, alpha, GAMMA)
            scores.append(np.mean(reference.train_agent(env, agent, EPISODES)))
        mean, error = reference.mean_and_error(scores)
        # A hopeless agent is slow, so it is not run to the end. Few runs need a wider allowance.
        if mean + ALLOWANCE * error * (1 if len(scores) == RUNS else 3) < term.goal:
            return f"Over {len(scores)} runs it earns {mean:.4g} ± {error:.2g}, not {term.goal}."
    return None


@weight(2)
def test_NStepSarsaAgent_start__first_action(student, draw):
    """The first action comes from choose_action, and goes in the buffer."""
    student.check(buffered(draw, [state], rank=rank) for state in (1, 2, 4) for rank in range(3))


def test_NStepSarsaAgent_start__again(student, draw):
    """A new episode starts with a new buffer."""
    student.check(buffered(draw, [state], start(state), start(5 - state)) for state in (2, 4))


def test_NStepSarsaAgent_start__one_choice(student, draw):
    """The action that is returned is the one in the buffer, whatever choose_action does."""
    student.check_property((turning(draw, [3], first) for first in (0, 2)), judge_one_choice)


@weight(2)
def test_NStepSarsaAgent_record__on_the_way(student, draw):
    """Steps into states that are not terminal."""
    student.check(buffered(draw, path(draw, k), rank=k % 3) for k in (2, 3, 4, 8))


def test_NStepSarsaAgent_record__terminal_state(student, draw):
    """A terminal state is not kept."""
    student.check(buffered(draw, [state, end]) for state in (2, 3) for end in (0, 5))


@weight(4)
def test_NStepSarsaAgent_update_oldest__target(student, draw):
    """The discounted rewards, and then the pair that waits."""
    student.check(updated(draw, path(draw, n + 1), rank=n % 3, n=n) for n in (1, 2, 4, 7))
    student.check([updated(draw, [2, 2, 2], rank=1, n=2)])


def test_NStepSarsaAgent_update_oldest__fewer_than_n(student, draw):
    """The buffer holds fewer than n rewards."""
    student.check(updated(draw, path(draw, k + 1)) for k in (1, 2, 5))


def test_NStepSarsaAgent_update_oldest__after_the_end(student, draw):
    """The episode has terminated, so no pair waits."""
    student.check(updated(draw, [*path(draw, n), n % 2 * 5], n=n) for n in (1, 2, 3, 6))


def test_NStepSarsaAgent_update_oldest__leaves_the_buffer(student, draw):
    """The oldest step leaves all three lists."""
    student.check([dropped(draw, [2, 4, 1, 3, 2], 4), dropped(draw, [3, 1, 5], 2)])


def test_NStepSarsaAgent_flush__terminated(student, draw):
    """Every step that is left, in order."""
    student.check(buffered(draw, [*path(draw, k), k % 2 * 5], FLUSH) for k in (1, 2, 3, 8))


def test_NStepSarsaAgent_flush__cut_off(student, draw):
    """The last pair has no reward, and so no update."""
    paths = [4], [4, 2], [2, 2, 2, 2], [3, 1, 3, 4, 3]
    student.check(buffered(draw, states, FLUSH, rank=1) for states in paths)


@weight(4)
def test_NStepSarsaAgent_step__delay(student, draw):
    """Each pair is updated once n rewards have followed it."""
    # The next state is never the one being updated, so the time of choosing plays no part.
    student.check(live(draw, n, ([3, 1, 4, 2] * 3)[: n + 4], rank=n % 3) for n in (1, 2, 3, 5))


@weight(2)
def test_NStepSarsaAgent_step__terminated(student, draw):
    """The updates that are owed when an episode terminates."""
    student.check(live(draw, n, [4, 2, 1, 3, 5]) for n in (1, 2, 3, 4, 7))
    student.check([live(draw, 3, [2, 0], [2, 4, 1, 5], [1, 3, 0])])


def test_NStepSarsaAgent_step__cut_off(student, draw):
    """The updates that are owed when an episode is truncated."""
    student.check(live(draw, n, [2, 4, 3, 1, 2], cut_off=True) for n in (1, 2, 3, 4, 7))
    student.check([live(draw, 3, [1, 3], [3, 4, 2], cut_off=True)])


def test_NStepSarsaAgent_step__both_endings(student, draw):
    """A last step that is both terminated and truncated has terminated."""
    # The terminal state's row is not 0 here, which shows whether it is used.
    settings = agent(draw, 3, Q=draw.numbers(18, 1, 3).reshape(6, 3))
    student.check([Script(settings, *steps(draw, [4, 1, 3, 2, 0], cut_off=True), read=["Q"])])


def test_NStepSarsaAgent_step__when_to_choose(student, draw):
    """The action that is returned was chosen before the update."""
    student.check(costly_loop(draw, n, n + 5) for n in (1, 2, 3))


def test_NStepSarsaAgent_step__one_choice(student, draw):
    """The action that is returned is the one in the buffer, whatever choose_action does."""
    student.check_property([turning(draw, path(draw, 6), 2)], judge_one_choice)


def test_NStepSarsaAgent_step__infinite_n(student, draw):
    """With n = math.inf, no update is made on the way."""
    student.check(live(draw, math.inf, path(draw, k)) for k in (3, 12))


@weight(3)
def test_train_agent__episodes(student, draw):
    """The agent hears of every step, and each episode has its own total."""
    student.check(training(draw, lengths) for lengths in ([2], [1, 1], [9, 1, 30, 4]))


def test_train_agent__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check(training(draw, lengths, False) for lengths in ([4], [1, 12, 2]))


def test_mean_and_error__scores(student, draw):
    """The mean, and its standard error."""
    student.check(Case(scores=draw.numbers(count, -50, 20)) for count in (2, 3, 5, 40))


@weight(3)
def test_parameter_study__runs(student, draw):
    """A mean and a standard error for each setting."""
    student.check([study(draw, [4, 1, 2], [5, 9], [4]), study(draw, [0.3], [2, 8, 1, 6], [1])])
    student.check([study(draw, [(2, 0.5), (1, 0.5)], [11, 12, 13], [5])])


def test_parameter_study__unequal_runs(student, draw):
    """Each run counts once, however long it is."""
    student.check(
        [study(draw, [0, 1, 2], [0, 1, 2, 3], [6, 1, 3]), study(draw, [0], [0, 1], [2, 5])]
    )


def test_route_settings__the_stated_route(student):
    """The stated route is best, and is worth what it should be."""
    student.check_property([Case()], judge_route)


def test_parting_episode__the_agents_disagree(student):
    """The two agents end up preferring different actions."""
    student.check_property([Case()], judge_episode)


def test_tuned_agent__reaches_the_goal(student):
    """Your settings reach the goal."""
    student.check_property([Case()], judge_tuning)


def test_steps_in_the_wind__answer(student):
    """Your number."""
    student.check_number(tolerance=0.5)


def test_which_n_in_the_study__answer(student):
    """Your choice."""
    student.check_answer()
