"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case, weight
from rlenv import TabularEnv, uniform_policy
from rlenv.arguments import policy_for

THETA = 1e-7
# θ leaves an error of at most θ times the steps to come, and no case expects more than 150 of them.
SLACK = 1000
SLOW = "this one takes more than 1,000 sweeps"
EXAMPLE = "the handout's worked example"
STATES = [f"state {state}" for state in range(20)]


def model(rows, *terminal):
    """Each row is (state, action, probability, next state, reward)."""
    return TabularEnv.from_transitions(rows, terminal=terminal, start=rows[0][0])


def example():
    return model([(0, 0, 1, 2, 1), (0, 1, 1, 1, -1), (1, 0, 0.5, 2, 60), (1, 0, 0.5, 0, 0)], 2)


def amount(draw, low, high):
    return round(draw.number(low, high), 2)


def random_model(draw, n_actions, outcomes=2, low=0.1, high=5):
    """State s has n_actions[s] actions, or is terminal if that is 0. Each action may end it."""
    ends = [state for state, count in enumerate(n_actions) if not count]
    inner = [state for state, count in enumerate(n_actions) if count]
    rows = []
    for state in inner:
        for action in range(n_actions[state]):
            *others, likeliest = sorted(draw.probabilities(outcomes))
            moves = [(likeliest, draw.choice(ends)), *((p, draw.choice(inner)) for p in others)]
            for chance, target in draw.sample(moves, outcomes):
                rows.append((state, action, chance, target, amount(draw, low, high)))
    return model(rows, *ends)


def losing_model(draw, n_actions, outcomes=2):
    return random_model(draw, n_actions, outcomes, -5, -1)


def corridor(draw, length, onward=1):
    """Every step costs. One action goes towards the end; the other goes back, or stays in 0."""
    rows = []
    for state in range(length):
        rows.append((state, 1 - onward, 1, max(state - 1, 0), amount(draw, -1, -0.5)))
        rows.append((state, onward, 1, state + 1, amount(draw, -3, -1.5)))
    return model(sorted(rows), length)


def toll_road(draw, length, leave_pays=0):
    """Leave, or pay to go on. The prize at the far end is worth all the tolls.

    The uniform policy seldom gets there, so the good news takes many improvements to travel.
    """
    rows = []
    for state in range(length):
        leave, go_on = draw.sample([0, 1], 2)
        pay = amount(draw, length, length + 1) if state == length - 1 else amount(draw, -1, -0.8)
        pay += leave_pays * (state == length - 1)
        rows += sorted([(state, leave, 1, length, leave_pays), (state, go_on, 1, state + 1, pay)])
    return model(rows, length)


def two_routes(draw):
    """From state 0, actions 1 and 2 are exactly as good as each other, and action 0 is worse."""
    first, second = amount(draw, 2, 3), amount(draw, 2, 3)
    rows = [(0, 0, 1, 3, 1), (0, 1, 1, 1, first), (0, 2, 1, 2, first)]
    return model(rows + [(s, a, 1, 3, second) for s in (1, 2) for a in range(3)], 3)


def nothing_is_best(draw):
    """The best action is legal and worth exactly 0, as an illegal one would be."""
    rows = [(0, 0, 1, 2, amount(draw, -3, -1)), (0, 1, 1, 2, 0), (0, 2, 1, 2, -4)]
    return model([*rows, (1, 0, 1, 2, -1), (1, 1, 1, 2, 0)], 2)


def long_wait(reward, leave):
    """One state, which is left after 1 / leave steps on average."""
    return model([(0, 0, 1 - leave, 0, reward), (0, 0, leave, 1, 0)], 1)


def trap(prize, cost=0, risk=0.5):
    """From state 0, action 0 ends. Action 1 may lead to state 1, where action 1 stays for ever."""
    rows = [(0, 0, 1, 2, prize), (0, 1, risk, 1, 0), (0, 1, 1 - risk, 2, prize)]
    return model([*rows, (1, 0, 1, 2, prize), (1, 1, 1, 1, -cost)], 2)


def always(env, *actions):
    """The policy that takes these actions in the states 0, 1, ... and action 0 in the rest."""
    return np.eye(env.n_actions)[[*actions, *[0] * (env.n_states - len(actions))]]


def random_policy(draw, env):
    rows = [[*draw.probabilities(count), *[0] * (env.n_actions - count)] for count in env.n_legal]
    return np.array(rows)


def look_ahead_case(draw, env, low=0.1, high=5, gamma=None):
    V = np.where(env.terminal, 0, draw.numbers(env.n_states, low, high))
    return Case(env=env, V=V, gamma=draw.gamma() if gamma is None else gamma)


def sweep_case(env, gamma, title="", expected=None, **more):
    return Case(title, expected=expected, env=env, gamma=gamma, theta=THETA, **more)


def evaluation_case(draw, env, gamma=None):
    return sweep_case(env, draw.gamma() if gamma is None else gamma, pi=random_policy(draw, env))


def check_values(student, cases, theta=THETA, **options):
    student.check(cases, tolerance=SLACK * theta, labels=STATES, **options)


def check_small_theta(student, reward, **more):
    case = Case(env=long_wait(reward, 0.25), gamma=0.9, theta=1e-12, **more)
    check_values(student, [case], theta=1e-12)


def worth_under(Q, heading):
    """Judges a policy by the value of its actions, so that any way of breaking ties is right."""

    def view(pi, case):
        if np.ndim(pi) != 2:
            raise ValueError("a policy is a table, with a row of probabilities for each state")
        return np.einsum("sa,sa->s", policy_for(case.arguments["env"], "pi", pi), Q)

    view.__doc__ = heading
    return view


def check_greedy(student, reference, cases, **options):
    heading = "In each state, the Q of the actions that the policy takes, on average:"
    for case in cases:
        Q = reference.q_from_v(**case.arguments)
        check_values(student, [case], view=worth_under(Q, heading), **options)


def check_optimal(student, reference, cases, **options):
    """A policy is optimal exactly if its first step loses nothing, from any state."""
    heading = "Each state's value, if the policy takes the first step and an optimal one the rest:"
    for case in cases:
        V = np.array(reference.value_iteration(**case.arguments))
        Q = reference.q_from_v(case.arguments["env"], V, case.arguments["gamma"])
        check_values(student, [case], view=worth_under(Q, heading), **options)


def check_refusals(student, prize, risk):
    env = trap(prize, risk=risk)
    might_not, not_from_state_1 = always(env, 1, 1), always(env, 0, 1)
    refused = [sweep_case(env, 1.0, expected=ValueError, pi=might_not)]
    refused.append(sweep_case(env, 1.0, expected=ValueError, pi=not_from_state_1))
    check_values(student, [sweep_case(env, 0.9, pi=might_not), *refused])


def check_refusal_comes_first(student, prize):
    """Sweeps never settle in a trap that costs, so code that refuses nothing is spared this."""
    env = trap(prize, cost=1)
    case = sweep_case(env, 1.0, expected=ValueError, pi=always(env, 1, 1))
    check_values(student, [case], unless_failed="never_ending")


def test_q_from_v__sure_outcomes(student, draw):
    """Each action has one outcome."""
    envs = [model([(0, 0, 1, 1, 2)], 1), corridor(draw, 1), corridor(draw, 3)]
    student.check(look_ahead_case(draw, env) for env in envs)


@weight(3)
def test_q_from_v__chance(student, draw):
    """Several outcomes, which may share a next state."""
    shapes = [([1, 0], 2), ([1, 0], 3), ([0, 2, 2], 2)]
    student.check(look_ahead_case(draw, random_model(draw, *shape, -3), -3) for shape in shapes)


def test_q_from_v__fewer_actions(student, draw):
    """States with fewer actions than others."""
    V, expected = np.array([8.0, 32, 0]), [[1, 15], [32, 0], [0, 0]]
    student.check([Case(EXAMPLE, expected=expected, env=example(), V=V, gamma=0.5)])
    student.check([look_ahead_case(draw, random_model(draw, [1, 0, 3, 2]))])


def test_q_from_v__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(look_ahead_case(draw, random_model(draw, [2, 0]), gamma=g) for g in (0.0, 1.0))


def test_policy_evaluation__discounting(student, draw):
    """Policies that take one action in each state."""
    line, loop = model([(0, 0, 1, 1, 2), (1, 0, 1, 2, 4)], 2), random_model(draw, [2, 2, 0])
    cases = [sweep_case(line, 0.5, pi=always(line)), sweep_case(loop, 0.9, pi=always(loop, 1, 0))]
    check_values(student, cases)


@weight(4)
def test_policy_evaluation__mixed_policies(student, draw):
    """Policies that choose at random."""
    envs = [random_model(draw, [2, 0], 1), random_model(draw, [0, 3, 3, 0, 3], 3)]
    check_values(student, (evaluation_case(draw, env) for env in envs))


def test_policy_evaluation__fewer_actions(student, draw):
    """States with fewer actions than others."""
    env = example()
    check_values(student, [sweep_case(env, 0.5, EXAMPLE, [8, 32, 0], pi=uniform_policy(env))])
    check_values(student, [evaluation_case(draw, random_model(draw, [0, 2, 3, 1], 3))])


def test_policy_evaluation__losses(student, draw):
    """Values that fall from sweep to sweep."""
    shapes = [[2, 0], [2, 2, 0]]
    check_values(student, (evaluation_case(draw, losing_model(draw, each)) for each in shapes))


def test_policy_evaluation__settling(student):
    """A small θ, and values that take many sweeps to settle."""
    check_small_theta(student, 0.3, pi=np.ones((2, 1)))
    check_values(student, [sweep_case(long_wait(0.002, 0.006), 0.999, SLOW, pi=np.ones((2, 1)))])


def test_policy_evaluation__never_ending(student):
    """A policy that might never end is refused at γ = 1, and only then."""
    check_refusals(student, prize=2, risk=0.5)


def test_policy_evaluation__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_values(
        student, (evaluation_case(draw, random_model(draw, [2, 0]), g) for g in (0.0, 1.0))
    )
    check_values(student, [sweep_case(trap(2), 1.0, pi=always(trap(2), 1, 0))])
    check_refusal_comes_first(student, prize=2)


@weight(4)
def test_policy_improvement__greedy(student, reference, draw):
    """Rewards, discounting and chance all count."""
    now_or_later = model([(0, 0, 1, 2, 3), (0, 1, 1, 1, 0), (1, 0, 1, 2, 4), (1, 1, 1, 2, 1)], 2)
    cases = [Case(env=now_or_later, V=np.array([0.0, 4, 0]), gamma=gamma) for gamma in (0.5, 0.9)]
    cases.append(look_ahead_case(draw, random_model(draw, [0, 3, 3, 3], 3)))
    check_greedy(student, reference, cases)


def test_policy_improvement__losses(student, reference, draw):
    """Every action loses."""
    stuck = Case(env=corridor(draw, 1), V=np.array([-9.0, 0]), gamma=0.9)
    losing = look_ahead_case(draw, losing_model(draw, [3, 3, 3, 0]), -9, -1)
    check_greedy(student, reference, [stuck, losing])


def test_policy_improvement__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    V, expected = np.array([8.0, 32, 0]), [[0, 1], [1, 0], [1, 0]]
    cases = [Case(EXAMPLE, expected=expected, env=example(), V=V, gamma=0.5)]
    check_greedy(student, reference, [*cases, look_ahead_case(draw, random_model(draw, [2, 3, 0]))])
    losing = look_ahead_case(draw, losing_model(draw, [1, 2, 0], 1), -3, -1)
    check_greedy(
        student,
        reference,
        [losing, look_ahead_case(draw, nothing_is_best(draw))],
        unless_failed="losses",
    )


def test_policy_improvement__ties(student, reference, draw):
    """Several actions are best."""
    twins = model([(0, 0, 1, 1, 2), (0, 1, 1, 1, 2), (0, 2, 1, 1, 1)], 1)
    routes = Case(env=two_routes(draw), V=np.array([0.0, 2, 2, 0]), gamma=0.9)
    check_greedy(student, reference, [look_ahead_case(draw, twins), routes])


def test_policy_improvement__extreme_gamma(student, reference, draw):
    """γ = 0 and γ = 1."""
    env, V = toll_road(draw, 2, leave_pays=1), np.array([0.0, 4, 0])
    check_greedy(student, reference, (Case(env=env, V=V, gamma=gamma) for gamma in (0.0, 1.0)))


def test_policy_iteration__discounting(student, reference, draw):
    """Small problems with chance and discounting."""
    envs = [random_model(draw, [3, 0]), random_model(draw, [0, 3, 3, 3])]
    check_optimal(student, reference, (sweep_case(env, 0.8) for env in envs))
    now_or_later = model([(0, 0, 1, 2, 3), (0, 1, 1, 1, 0), (1, 0, 1, 2, 4), (1, 1, 1, 2, 1)], 2)
    check_optimal(student, reference, (sweep_case(now_or_later, gamma) for gamma in (0.5, 0.9)))


@weight(4)
def test_policy_iteration__several_rounds(student, reference, draw):
    """One improvement is not enough."""
    check_optimal(student, reference, (sweep_case(toll_road(draw, n), 0.98) for n in (1, 3, 5)))


def test_policy_iteration__many_rounds(student, reference, draw):
    """More than ten improvements are needed."""
    check_optimal(student, reference, (sweep_case(toll_road(draw, n), 0.999) for n in (1, 15)))


def test_policy_iteration__losses(student, reference, draw):
    """Every policy loses."""
    envs = [corridor(draw, 1), toll_road(draw, 4, leave_pays=-9)]
    check_optimal(student, reference, map(sweep_case, envs, (0.8, 0.99)))


def test_policy_iteration__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    cases = [sweep_case(example(), 0.5, EXAMPLE, [[0, 1], [1, 0], [1, 0]])]
    check_optimal(student, reference, [*cases, sweep_case(random_model(draw, [0, 2, 1, 3]), 0.8)])
    losing = sweep_case(losing_model(draw, [1, 2, 0]), 0.8)
    check_optimal(
        student, reference, [losing, sweep_case(nothing_is_best(draw), 0.9)], unless_failed="losses"
    )


def test_policy_iteration__ties(student, reference, draw):
    """Routes that are equally good."""
    twins = model([(0, 0, 1, 1, 2), (0, 1, 1, 1, 2), (0, 2, 1, 1, 1)], 1)
    check_optimal(student, reference, (sweep_case(env, 0.9) for env in (twins, two_routes(draw))))


def test_policy_iteration__extreme_gamma(student, reference, draw):
    """γ = 0, and γ = 1, where some policies never end."""
    cases = [sweep_case(toll_road(draw, 2), 0.0), sweep_case(toll_road(draw, 4), 1.0)]
    check_optimal(student, reference, cases)
    endless = [sweep_case(corridor(draw, length), 1.0) for length in (1, 2)]
    check_optimal(student, reference, endless, unless_failed="losses")


@weight(4)
def test_value_iteration__discounting(student, draw):
    """Small problems with chance and discounting."""
    envs = [random_model(draw, [2, 0]), random_model(draw, [0, 3, 3, 3])]
    check_values(student, (sweep_case(env, 0.8) for env in envs))


def test_value_iteration__losses(student, draw):
    """Every action loses."""
    envs = [corridor(draw, 1, onward=0), losing_model(draw, [2, 2, 0])]
    check_values(student, (sweep_case(env, 0.9) for env in envs))


def test_value_iteration__legal(student, draw):
    """The maximum is over the legal actions, even if all of them lose."""
    cases = [sweep_case(example(), 0.5, EXAMPLE, [16, 34, 0])]
    check_values(student, [*cases, sweep_case(random_model(draw, [0, 2, 1, 3]), 0.8)])
    envs = [losing_model(draw, [1, 2, 0]), nothing_is_best(draw)]
    check_values(student, (sweep_case(env, 0.9) for env in envs), unless_failed="losses")


def test_value_iteration__settling(student, draw):
    """A small θ, and values that take many sweeps to settle."""
    check_small_theta(student, 0.3)
    slow = sweep_case(long_wait(0.002, 0.006), 0.999, SLOW)
    check_values(student, [sweep_case(toll_road(draw, 4, leave_pays=1), 0.98), slow])


def test_value_iteration__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_values(student, (sweep_case(toll_road(draw, n), g) for n, g in [(1, 0.0), (4, 1.0)]))
    check_values(student, [sweep_case(corridor(draw, 3, onward=0), 1.0)], unless_failed="losses")


def test_improvements_on_the_walk__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_what_crossed_controls_change__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_steps_through_the_wind__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
