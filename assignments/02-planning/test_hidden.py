"""The hidden tests. `draw` is seeded from the course's secret seed.

No model has a loop that pays for ever, so that code which forgets γ still ends and gets its hint.
"""

import numpy as np
from test_public import (
    always,
    amount,
    check_greedy,
    check_optimal,
    check_refusal_comes_first,
    check_refusals,
    check_small_theta,
    check_values,
    corridor,
    evaluation_case,
    long_wait,
    look_ahead_case,
    losing_model,
    model,
    nothing_is_best,
    random_model,
    sweep_case,
    toll_road,
    trap,
    two_routes,
)

from rlcheck.cases import Case, weight


def shuffled(draw, *n_actions):
    """So that terminal states, and those with fewer actions, may be anywhere."""
    return draw.sample(n_actions, len(n_actions))


def now_or_later(draw):
    """State 0 should wait for the larger reward at γ = 0.9, and not at γ = 0.5."""
    later, (take, wait) = amount(draw, 4, 9), draw.sample([0, 1], 2)
    rows = sorted([(0, take, 1, 2, round(0.7 * later, 2)), (0, wait, 1, 1, 0)])
    return model([*rows, (1, 0, 1, 2, later), (1, 1, 1, 2, 1)], 2), np.array([0, later, 0])


def test_q_from_v__sure_outcomes(student, draw):
    """Each action has one outcome."""
    envs = [corridor(draw, 2), toll_road(draw, 4), random_model(draw, [0, 3, 3, 0], 1)]
    student.check(look_ahead_case(draw, env) for env in envs)


@weight(3)
def test_q_from_v__chance(student, draw):
    """Several outcomes, which may share a next state."""
    shapes = [([2, 0], 3), (shuffled(draw, 2, 2, 0), 2), (shuffled(draw, 3, 3, 3, 3, 0, 0), 3)]
    student.check(look_ahead_case(draw, random_model(draw, *shape, -3), -3) for shape in shapes)


def test_q_from_v__fewer_actions(student, draw):
    """States with fewer actions than others."""
    shapes = [shuffled(draw, 1, 2, 0), shuffled(draw, 4, 1, 2, 0, 0)]
    student.check(look_ahead_case(draw, random_model(draw, shape)) for shape in shapes)


def test_q_from_v__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    env = random_model(draw, shuffled(draw, 2, 2, 0), 3)
    student.check(look_ahead_case(draw, env, gamma=gamma) for gamma in (0.0, 1.0))


def test_policy_evaluation__discounting(student, draw):
    """Policies that take one action in each state."""
    for shape in [2, 0], shuffled(draw, 3, 3, 3, 0):
        env = random_model(draw, shape, 3)
        pi = always(env, *draw.choices(range(1, env.n_actions), k=env.n_states))
        check_values(student, [sweep_case(env, draw.gamma(), pi=pi)])


@weight(4)
def test_policy_evaluation__mixed_policies(student, draw):
    """Policies that choose at random."""
    envs = [random_model(draw, shuffled(draw, *shape), 3) for shape in ([2, 0], [4, 4, 4, 0, 0])]
    check_values(student, (evaluation_case(draw, env) for env in envs))


def test_policy_evaluation__fewer_actions(student, draw):
    """States with fewer actions than others."""
    envs = [random_model(draw, shuffled(draw, *shape)) for shape in ([1, 2, 0], [4, 1, 2, 0, 0])]
    check_values(student, (evaluation_case(draw, env) for env in envs))


def test_policy_evaluation__losses(student, draw):
    """Values that fall from sweep to sweep."""
    envs = [losing_model(draw, [0, 2]), random_model(draw, shuffled(draw, 2, 2, 2, 0), 3, -5, 3)]
    check_values(student, (evaluation_case(draw, env) for env in envs))


def test_policy_evaluation__settling(student, draw):
    """A small θ, and values that take many sweeps to settle."""
    check_small_theta(student, draw.number(0.2, 0.4), pi=np.ones((2, 1)))
    check_values(student, [evaluation_case(draw, long_wait(draw.number(1, 3), 0.05), 0.98)])


def test_policy_evaluation__never_ending(student, draw):
    """A policy that might never end is refused at γ = 1, and only then."""
    check_refusals(student, prize=amount(draw, 3, 9), risk=amount(draw, 0.01, 0.3))


def test_policy_evaluation__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    env, prize = random_model(draw, shuffled(draw, 2, 2, 2, 0), 3), amount(draw, 3, 9)
    check_values(student, (evaluation_case(draw, env, gamma) for gamma in (0.0, 1.0)))
    check_values(student, [sweep_case(trap(prize), 1.0, pi=always(trap(prize), 1, 0))])
    check_refusal_comes_first(student, prize)


@weight(4)
def test_policy_improvement__greedy(student, reference, draw):
    """Rewards, discounting and chance all count."""
    env, V = now_or_later(draw)
    cases = [Case(env=env, V=V, gamma=gamma) for gamma in (0.5, 0.9)]
    for outcomes in 2, 3:
        env = random_model(draw, shuffled(draw, 3, 3, 3, 3, 3, 0), outcomes)
        cases.append(look_ahead_case(draw, env, high=18))
    check_greedy(student, reference, cases)


def test_policy_improvement__losses(student, reference, draw):
    """Every action loses."""
    stuck = Case(env=corridor(draw, 1), V=np.array([draw.number(-20, -9), 0]), gamma=draw.gamma())
    losing = look_ahead_case(draw, losing_model(draw, shuffled(draw, 3, 3, 3, 3, 0)), -9, -1)
    check_greedy(student, reference, [stuck, losing])


def test_policy_improvement__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    envs = [random_model(draw, shuffled(draw, *shape)) for shape in ([1, 2, 0], [2, 3, 4, 0])]
    check_greedy(student, reference, (look_ahead_case(draw, env) for env in envs))
    losing = look_ahead_case(draw, losing_model(draw, shuffled(draw, 1, 2, 3, 3, 0)), -3, -1)
    check_greedy(
        student,
        reference,
        [losing, look_ahead_case(draw, nothing_is_best(draw))],
        unless_failed="losses",
    )


def test_policy_improvement__ties(student, reference, draw):
    """Several actions are best."""
    best = amount(draw, 3, 9)
    rewards = shuffled(draw, best, best, best, 1)
    triplets = model([(1, action, 1, 0, reward) for action, reward in enumerate(rewards)], 0)
    routes = Case(env=two_routes(draw), V=np.array([0, best, best, 0]), gamma=draw.gamma())
    check_greedy(student, reference, [look_ahead_case(draw, triplets), routes])


def test_policy_improvement__extreme_gamma(student, reference, draw):
    """γ = 0 and γ = 1."""
    env, V = now_or_later(draw)
    check_greedy(student, reference, (Case(env=env, V=V, gamma=gamma) for gamma in (0.0, 1.0)))


def test_policy_iteration__discounting(student, reference, draw):
    """Small problems with chance and discounting."""
    env, _ = now_or_later(draw)
    cases = [sweep_case(env, gamma) for gamma in (0.5, 0.9)]
    cases.append(sweep_case(random_model(draw, shuffled(draw, 3, 3, 3, 3, 0), 3), draw.gamma()))
    check_optimal(student, reference, cases)


@weight(4)
def test_policy_iteration__several_rounds(student, reference, draw):
    """One improvement is not enough."""
    check_optimal(student, reference, (sweep_case(toll_road(draw, n), 0.97) for n in (2, 4, 6)))


def test_policy_iteration__many_rounds(student, reference, draw):
    """More than ten improvements are needed."""
    check_optimal(student, reference, (sweep_case(toll_road(draw, n), 0.998) for n in (2, 16)))


def test_policy_iteration__losses(student, reference, draw):
    """Every policy loses."""
    envs = [losing_model(draw, shuffled(draw, 3, 3, 0)), toll_road(draw, 5, leave_pays=-12)]
    check_optimal(student, reference, (sweep_case(env, 0.99) for env in envs))


def test_policy_iteration__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    envs = [random_model(draw, shuffled(draw, *shape)) for shape in ([1, 2, 0], [3, 3, 2, 1, 0])]
    check_optimal(student, reference, (sweep_case(env, draw.gamma()) for env in envs))
    losing = sweep_case(losing_model(draw, shuffled(draw, 1, 2, 3, 0)), draw.gamma())
    check_optimal(
        student, reference, [losing, sweep_case(nothing_is_best(draw), 0.9)], unless_failed="losses"
    )


def test_policy_iteration__ties(student, reference, draw):
    """Routes that are equally good."""
    best = amount(draw, 3, 9)
    twins = model([(1, 0, 1, 0, best), (1, 1, 1, 0, 1), (1, 2, 1, 0, best)], 0)
    check_optimal(student, reference, (sweep_case(env, 0.8) for env in (twins, two_routes(draw))))


def test_policy_iteration__extreme_gamma(student, reference, draw):
    """γ = 0, and γ = 1, where some policies never end."""
    cases = [sweep_case(toll_road(draw, 3), 0.0), sweep_case(toll_road(draw, 5), 1.0)]
    check_optimal(student, reference, cases)
    endless = [sweep_case(corridor(draw, 2), 1.0)]
    check_optimal(student, reference, endless, unless_failed="losses")


@weight(4)
def test_value_iteration__discounting(student, draw):
    """Small problems with chance and discounting."""
    envs = [random_model(draw, shuffled(draw, *shape), 3) for shape in ([2, 0], [3, 3, 3, 3, 0, 0])]
    check_values(student, (sweep_case(env, draw.gamma()) for env in envs))


def test_value_iteration__losses(student, draw):
    """Every action loses."""
    envs = [corridor(draw, 2, onward=0), losing_model(draw, shuffled(draw, 3, 3, 3, 0))]
    check_values(student, (sweep_case(env, draw.number(0.8, 0.9)) for env in envs))


def test_value_iteration__legal(student, draw):
    """The maximum is over the legal actions, even if all of them lose."""
    envs = [random_model(draw, shuffled(draw, *shape)) for shape in ([1, 2, 0], [3, 1, 2, 0])]
    check_values(student, (sweep_case(env, draw.gamma()) for env in envs))
    envs = [losing_model(draw, shuffled(draw, 1, 2, 3, 0)), nothing_is_best(draw)]
    check_values(student, (sweep_case(env, draw.gamma()) for env in envs), unless_failed="losses")


def test_value_iteration__settling(student, draw):
    """A small θ, and values that take many sweeps to settle."""
    check_small_theta(student, draw.number(0.2, 0.4))
    envs = [toll_road(draw, 8, leave_pays=1), long_wait(draw.number(1, 3), 0.05)]
    check_values(student, (sweep_case(env, 0.98) for env in envs))


def test_value_iteration__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_values(student, (sweep_case(random_model(draw, [2, 0, 2]), g) for g in (0.0, 1.0)))
    check_values(student, [sweep_case(corridor(draw, 6, onward=0), 1.0)], unless_failed="losses")


def test_improvements_on_the_walk__answer(student):
    """Your choice."""
    student.check_answer()


def test_what_crossed_controls_change__answer(student):
    """Your choice."""
    student.check_answer()


def test_steps_through_the_wind__answer(student):
    """Your choice."""
    student.check_answer()
