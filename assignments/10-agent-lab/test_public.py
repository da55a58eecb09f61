"""The public tests. Run them with `pytest`."""

import math
from numbers import Real

import numpy as np
import term
from lab_tasks import route_values

from rlcheck.cases import Case, Script, weight
from rlcheck.scripted_agents import (
    RankChooser,
    ScriptedAgent,
    ScriptedEpisodes,
    ScriptedRuns,
    TurningChooser,
)

BUFFER = ["states", "actions", "rewards"]
EVERYTHING = ["Q", *BUFFER]
UPDATE, FLUSH = ("update_oldest", {}), ("flush", {})


def agent(draw, n=9, rank=0, **others):
    """States 1 to 4 have three actions each. States 0 and 5 are terminal."""
    settings = {"n": n, "alpha": draw.alpha(), "gamma": draw.gamma()}
    return {"Q": draw.action_values(6, 3), "choose_action": RankChooser(rank)} | settings | others


def start(state):
    return "start", {"state": state}


def records(draw, states):
    """`start` in the first of these states, and then a `record` for each of the others."""
    return [start(states[0])] + [
        ("record", {"reward": draw.number(), "state": state, "terminated": state in (0, 5)})
        for state in states[1:]
    ]


def steps(draw, states, cut_off=False, rewards=(-3, 3)):
    """`start` in the first of these states, and then a `step` for each of the others."""
    calls = [start(states[0])]
    for t, state in enumerate(states[1:], 2):
        ending = {"terminated": state in (0, 5), "truncated": cut_off and t == len(states)}
        calls.append(("step", {"reward": draw.number(*rewards), "state": state} | ending))
    return calls


def buffered(draw, states, *calls, rank=0, **others):
    return Script(agent(draw, rank=rank, **others), *records(draw, states), *calls, read=EVERYTHING)


def updated(draw, states, **others):
    return Script(agent(draw, **others), *records(draw, states), UPDATE, read=["Q"])


def dropped(draw, states, count):
    return Script(agent(draw), *records(draw, states), *[UPDATE] * count, read=BUFFER)


def live(draw, n, *episodes, cut_off=False, rank=1):
    calls = [call for states in episodes for call in steps(draw, states, cut_off)]
    return Script(agent(draw, n, rank), *calls, read=["Q"])


def costly_loop(draw, n, length):
    """Greedy steps that stay in one state, and cost so much that updates change its best action."""
    calls = steps(draw, [2] * length, rewards=(-90, -60))
    return Script(agent(draw, n), *calls, read=["Q"])


def turning(draw, states, first):
    """No update is due in these steps, so the buffer keeps every action."""
    settings = agent(draw, choose_action=TurningChooser(first))
    return Script(settings, *steps(draw, states), read=["actions"])


def judge_one_choice(replies, case):
    returned, kept = [reply["returned"] for reply in replies], replies[-1]["actions"]
    if returned != kept:
        return (
            f"The actions returned were {returned}, but the buffer holds {kept}. "
            "Two calls of choose_action need not agree, so use one result for both."
        )
    return None


def training(draw, lengths, terminated=True):
    env = ScriptedEpisodes([draw.episode(6, length, terminated, 3) for length in lengths])
    return Case(env=env, agent=ScriptedAgent(env), episodes=len(lengths))


def study(draw, settings, seeds, lengths):
    totals = {
        (setting, seed): draw.numbers(lengths[k % len(lengths)], -9, 9).tolist()
        for setting in settings
        for k, seed in enumerate(seeds)
    }
    return Case(run=ScriptedRuns(totals), settings=settings, seeds=seeds)


def are_numbers(values, count):
    is_list = isinstance(values, list) and len(values) == count
    return is_list and all(isinstance(each, Real) and math.isfinite(each) for each in values)


def judge_route(answer, case):
    if not are_numbers(answer, 3):
        return "Return three numbers: gamma, slip and step_reward."
    gamma, slip, step_reward = answer
    if not (0 <= gamma <= 1 and 0 <= slip <= 0.5 and -2 <= step_reward <= 2):
        return "Keep to 0 <= gamma <= 1, 0 <= slip <= 0.5 and -2 <= step_reward <= 2."
    values = route_values(gamma, slip, step_reward)
    shown = ", ".join(f"{name} {value:.3f}" for name, value in values.items())
    wanted = values.pop(term.route)
    if wanted - max(values.values()) < 0.25 - 1e-9:
        return f"The {term.route} does not lead by 0.25. The routes are worth: {shown}."
    if abs(wanted - term.worth) > 0.25 + 1e-9:
        return f"The {term.route} leads, but it is worth {wanted:.3f}, not about {term.worth}."
    return None


def judge_episode_form(answer, case):
    if not (isinstance(answer, list) and all(are_numbers(step, 3) for step in answer)):
        return "Return a list of steps, each of them (state, action, reward)."
    if not 1 <= len(answer) <= 8:
        return f"The episode must have 1 to 8 steps, and yours has {len(answer)}."
    for state, action, reward in answer:
        if state not in (1, 2, 3, 4) or action not in (0, 1) or not 0 <= reward <= 5:
            return "Use states 1 to 4, actions 0 and 1, and rewards from 0 to 5."
    return None


def judge_tuning_form(answer, case):
    if not are_numbers(answer, 3):
        return "Return three numbers: n, alpha and first_value."
    if answer[0] not in range(1, 17) or not 0 < answer[1] <= 1:
        return "n must be a whole number from 1 to 16, and 0 < alpha <= 1."
    return None


@weight(2)
def test_NStepSarsaAgent_start__first_action(student, draw):
    """The first action comes from choose_action, and goes in the buffer."""
    student.check(buffered(draw, [state], rank=state % 3) for state in (1, 2, 3, 4))


def test_NStepSarsaAgent_start__again(student, draw):
    """A new episode starts with a new buffer."""
    student.check(buffered(draw, [state], start(5 - state)) for state in (1, 3))


def test_NStepSarsaAgent_start__one_choice(student, draw):
    """The action that is returned is the one in the buffer, whatever choose_action does."""
    student.check_property([turning(draw, [1], 1)], judge_one_choice)


@weight(2)
def test_NStepSarsaAgent_record__on_the_way(student, draw):
    """Steps into states that are not terminal."""
    student.check(buffered(draw, states, rank=1) for states in ([1, 2], [4, 4, 1], [3, 1, 2, 3]))


def test_NStepSarsaAgent_record__terminal_state(student, draw):
    """A terminal state is not kept."""
    student.check(buffered(draw, states) for states in ([1, 0], [4, 5]))


@weight(4)
def test_NStepSarsaAgent_update_oldest__target(student, draw):
    """The discounted rewards, and then the pair that waits."""
    paths = [1, 2], [2, 3, 4], [4, 1, 3, 2]
    student.check(updated(draw, states, rank=1, n=len(states) - 1) for states in paths)


def test_NStepSarsaAgent_update_oldest__fewer_than_n(student, draw):
    """The buffer holds fewer than n rewards."""
    student.check(updated(draw, states) for states in ([1, 2], [3, 1, 4]))


def test_NStepSarsaAgent_update_oldest__after_the_end(student, draw):
    """The episode has terminated, so no pair waits."""
    paths = [1, 0], [2, 3, 5], [4, 1, 3, 0]
    student.check(updated(draw, states, n=len(states) - 1) for states in paths)


def test_NStepSarsaAgent_update_oldest__leaves_the_buffer(student, draw):
    """The oldest step leaves all three lists."""
    student.check([dropped(draw, [1, 2, 3], 1), dropped(draw, [4, 1, 3, 0], 3)])


def test_NStepSarsaAgent_flush__terminated(student, draw):
    """Every step that is left, in order."""
    student.check(buffered(draw, states, FLUSH) for states in ([1, 0], [2, 3, 5], [1, 2, 1, 2, 0]))


def test_NStepSarsaAgent_flush__cut_off(student, draw):
    """The last pair has no reward, and so no update."""
    student.check(buffered(draw, states, FLUSH) for states in ([1, 2], [3, 3, 3], [1, 2, 1, 2, 1]))
    student.check([buffered(draw, [1], FLUSH)])


@weight(4)
def test_NStepSarsaAgent_step__delay(student, draw):
    """Each pair is updated once n rewards have followed it."""
    student.check(live(draw, n, [1, 2, 3, 4, 1][: n + 2]) for n in (1, 2, 3))


@weight(2)
def test_NStepSarsaAgent_step__terminated(student, draw):
    """The updates that are owed when an episode terminates."""
    student.check([live(draw, 1, [1, 0]), live(draw, 3, [1, 2, 5]), live(draw, 2, [1, 2, 3, 0])])
    student.check([live(draw, 3, [1, 2, 0], [3, 4, 5])])


def test_NStepSarsaAgent_step__cut_off(student, draw):
    """The updates that are owed when an episode is truncated."""
    student.check(live(draw, n, [1, 2, 3, 4], cut_off=True) for n in (1, 2, 5))


def test_NStepSarsaAgent_step__both_endings(student, draw):
    """A last step that is both terminated and truncated has terminated."""
    # The terminal state's row is not 0 here, which shows whether it is used.
    settings = agent(draw, 2, Q=draw.numbers(18, 1, 3).reshape(6, 3))
    student.check([Script(settings, *steps(draw, [1, 2, 5], cut_off=True), read=["Q"])])


def test_NStepSarsaAgent_step__when_to_choose(student, draw):
    """The action that is returned was chosen before the update."""
    student.check(costly_loop(draw, n, n + 3) for n in (1, 2))


def test_NStepSarsaAgent_step__one_choice(student, draw):
    """The action that is returned is the one in the buffer, whatever choose_action does."""
    student.check_property([turning(draw, [1, 2, 3], 0)], judge_one_choice)


def test_NStepSarsaAgent_step__infinite_n(student, draw):
    """With n = math.inf, no update is made on the way."""
    student.check([live(draw, math.inf, [1, 2, 3, 1, 4])])


@weight(3)
def test_train_agent__episodes(student, draw):
    """The agent hears of every step, and each episode has its own total."""
    student.check(training(draw, lengths) for lengths in ([1], [3], [2, 1], [4, 3, 5]))


def test_train_agent__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check(training(draw, lengths, False) for lengths in ([1], [3, 2]))


def test_mean_and_error__scores(student, draw):
    """The mean, and its standard error."""
    scores = np.array([-9.0, -9, -3])
    student.check([Case("the handout's worked example", expected=(-7, 2), scores=scores)])
    student.check(Case(scores=draw.numbers(count)) for count in (2, 3, 6))


@weight(3)
def test_parameter_study__runs(student, draw):
    """A mean and a standard error for each setting."""
    student.check([study(draw, [0], [0, 1], [2]), study(draw, [0.5, 0.1], [7, 3, 4], [3])])


def test_parameter_study__unequal_runs(student, draw):
    """Each run counts once, however long it is."""
    student.check([study(draw, [0], [0, 1], [1, 3]), study(draw, [0, 1], [0, 1, 2], [1, 4, 2])])


def test_route_settings__the_stated_route(student):
    """The stated route is best, and is worth what it should be."""
    student.check_property([Case()], judge_route)


def test_parting_episode__form(student):
    """Your episode keeps to the limits. The my_episode figure shows whether it works."""
    student.check_property([Case()], judge_episode_form)


def test_tuned_agent__form(student):
    """Your settings keep to the limits. The my_tuning figure shows whether they work."""
    student.check_property([Case()], judge_tuning_form)


def test_steps_in_the_wind__form(student):
    """Your answer is a number."""
    student.check_number_form()


def test_which_n_in_the_study__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")
