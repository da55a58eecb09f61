"""The hidden tests. `draw` is seeded from the course's secret seed.

No model has a loop that pays for ever, so that code which forgets γ still ends and gets its hint.
"""

import numpy as np
from test_public import (
    always,
    amount,
    check_greedy,
    check_optimal,
    check_refusals,
    check_small_theta,
    check_values,
    corridor,
    long_wait,
    look_ahead_case,
    model,
    random_model,
    random_policy,
    sweep_case,
    toll_road,
    two_routes,
)

from rlcheck.cases import Case


def shuffled(draw, *n_actions):
    """So that terminal states, and those with fewer actions, may be anywhere."""
    return draw.sample(n_actions, len(n_actions))


def now_or_later(draw):
    """State 0 should wait for the larger reward at γ = 0.9, and not at γ = 0.5."""
    later, (take, wait) = amount(draw, 4, 9), draw.sample([0, 1], 2)
    rows = sorted([(0, take, 1, 2, round(0.7 * later, 2)), (0, wait, 1, 1, 0)])
    return model([*rows, (1, 0, 1, 2, later)], 2), np.array([0, later, 0])


def test_q_from_v__sure_outcomes(student, draw):
    """Each action has one outcome."""
    envs = [corridor(draw, 2), toll_road(draw, 4), random_model(draw, [0, 3, 3, 0], 1)]
    student.check(look_ahead_case(draw, env) for env in envs)


def test_q_from_v__chance(student, draw):
    """Several outcomes, which may share a next state."""
    shapes = [([2, 0], 3), (shuffled(draw, 2, 2, 0), 2), (shuffled(draw, 3, 3, 3, 3, 0, 0), 3)]
    student.check(look_ahead_case(draw, random_model(draw, *shape)) for shape in shapes)


def test_q_from_v__fewer_actions(student, draw):
    """States with fewer actions than others."""
    shapes = [shuffled(draw, 1, 2, 0), shuffled(draw, 4, 1, 2, 0, 0)]
    student.check(look_ahead_case(draw, random_model(draw, shape)) for shape in shapes)


def test_policy_evaluation__discounting(student, draw):
    """Policies that take one action in each state, with γ < 1."""
    line, loop = corridor(draw, 5), random_model(draw, shuffled(draw, 3, 3, 3, 0), 3)
    cases = [
        sweep_case(line, draw.gamma(), pi=always(line, *[1] * 5)),
        sweep_case(loop, draw.gamma(), pi=always(loop, *draw.choices(range(3), k=4))),
    ]
    check_values(student, cases)


def test_policy_evaluation__mixed_policies(student, draw):
    """Policies that choose at random, among the legal actions."""
    envs = [random_model(draw, shuffled(draw, *shape), 3) for shape in ([2, 2, 0], [4, 1, 2, 0, 0])]
    cases = (sweep_case(env, draw.gamma(), pi=random_policy(draw, env)) for env in envs)
    check_values(student, cases)


def test_policy_evaluation__settling(student, draw):
    """At γ = 1, values that fall or that take many sweeps to settle."""
    envs = [long_wait(draw.number(-3, -1)), random_model(draw, shuffled(draw, 2, 2, 2, 0), 3)]
    cases = (sweep_case(env, 1.0, pi=random_policy(draw, env)) for env in envs)
    check_values(student, cases)
    check_small_theta(student, draw.number(0.2, 0.4), pi=np.ones((2, 1)))


def test_policy_evaluation__never_ending(student, draw):
    """A policy that might never end is refused at γ = 1, and only then."""
    check_refusals(student, prize=amount(draw, 3, 9), risk=amount(draw, 0.01, 0.3))


def test_policy_improvement__greedy(student, reference, draw):
    """Rewards, discounting and chance all count."""
    env, V = now_or_later(draw)
    cases = [Case(env=env, V=V, gamma=gamma) for gamma in (0.5, 0.9)]
    for outcomes in 2, 3:
        env = random_model(draw, shuffled(draw, 3, 3, 3, 3, 3, 0), outcomes)
        cases.append(look_ahead_case(draw, env, -9, 9))
    check_greedy(student, reference, cases)


def test_policy_improvement__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    losing = random_model(draw, shuffled(draw, 1, 2, 3, 3, 0), high=-1)
    stuck = Case(env=corridor(draw, 1), V=np.array([draw.number(-20, -9), 0]), gamma=draw.gamma())
    check_greedy(student, reference, [look_ahead_case(draw, losing, high=-1), stuck])


def test_policy_improvement__ties(student, reference, draw):
    """Several actions are best."""
    best = amount(draw, 3, 9)
    rewards = shuffled(draw, best, best, best, 1)
    triplets = model([(1, action, 1, 0, reward) for action, reward in enumerate(rewards)], 0)
    routes = Case(env=two_routes(draw), V=np.array([0, best, best, 0]), gamma=draw.gamma())
    check_greedy(student, reference, [look_ahead_case(draw, triplets), routes])


def test_policy_iteration__discounting(student, reference, draw):
    """Small problems with chance and γ < 1."""
    env, _ = now_or_later(draw)
    cases = [sweep_case(env, gamma) for gamma in (0.5, 0.9)]
    onward = random_model(draw, shuffled(draw, 3, 3, 2, 1, 0), 3, loops=False)
    cases.append(sweep_case(onward, draw.gamma()))
    check_optimal(student, reference, cases)


def test_policy_iteration__many_rounds(student, reference, draw):
    """One improvement is not enough."""
    cases = [sweep_case(toll_road(draw, 5), 0.98), sweep_case(toll_road(draw, 16), 1.0)]
    check_optimal(student, reference, cases)


def test_policy_iteration__costs_and_ties(student, reference, draw):
    """At γ = 1, with policies that never end and with equally good routes."""
    losing = random_model(draw, shuffled(draw, 1, 2, 3, 0), high=-1, loops=False)
    envs = [corridor(draw, 2), two_routes(draw), losing]
    check_optimal(student, reference, (sweep_case(env, 1.0) for env in envs))


def test_value_iteration__discounting(student, draw):
    """Small problems with chance and γ < 1."""
    envs = [
        random_model(draw, shuffled(draw, 1, 1, 0), 3),
        random_model(draw, shuffled(draw, 3, 3, 3, 3, 0, 0), 3, loops=False),
    ]
    check_values(student, (sweep_case(env, draw.gamma()) for env in envs))


def test_value_iteration__losses(student, draw):
    """Every action loses, and some states have fewer actions than others."""
    losing = random_model(draw, shuffled(draw, 1, 2, 3, 0), high=-1, loops=False)
    envs = [corridor(draw, 2, onward=0), losing]
    check_values(student, (sweep_case(env, draw.number(0.8, 0.9)) for env in envs))


def test_value_iteration__settling(student, draw):
    """At γ = 1, values that take many sweeps to settle."""
    envs = [long_wait(draw.number(-3, -1)), toll_road(draw, 8), corridor(draw, 6, onward=0)]
    check_values(student, (sweep_case(env, 1.0) for env in envs))
    check_small_theta(student, draw.number(0.2, 0.4))


def test_improvements_on_the_walk__answer(student):
    """Your choice."""
    student.check_answer()


def test_what_crossed_controls_change__answer(student):
    """Your choice."""
    student.check_answer()


def test_steps_through_the_wind__answer(student):
    """Your choice."""
    student.check_answer()
