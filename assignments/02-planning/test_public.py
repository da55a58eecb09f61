"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case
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


def amount(draw, low=-3, high=3):
    return round(draw.number(low, high), 2)


def random_model(draw, n_actions, outcomes=2, low=-3, high=3, loops=True):
    """State s has n_actions[s] actions, or is terminal if that is 0. Each action may end it.

    Without loops, iteration ends even on top of a wrong helper, so that helper is charged once.
    """
    ends = [state for state, count in enumerate(n_actions) if not count]
    inner = [state for state, count in enumerate(n_actions) if count]
    rows = []
    for state in inner:
        onward = inner if loops else [each for each in inner if each > state] or ends
        for action in range(n_actions[state]):
            *others, likeliest = sorted(draw.probabilities(outcomes))
            moves = [(likeliest, draw.choice(ends)), *((p, draw.choice(onward)) for p in others)]
            for chance, target in draw.sample(moves, outcomes):
                rows.append((state, action, chance, target, amount(draw, low, high)))
    return model(rows, *ends)


def corridor(draw, length, onward=1):
    """Every step costs. One action goes towards the end; the other goes back, or stays in 0."""
    rows = []
    for state in range(length):
        rows.append((state, 1 - onward, 1, max(state - 1, 0), amount(draw, -1, -0.5)))
        rows.append((state, onward, 1, state + 1, amount(draw, -3, -1.5)))
    return model(sorted(rows), length)


def toll_road(draw, length):
    """Leave for nothing, or pay to go on. The prize at the far end is worth all the tolls."""
    rows = []
    for state in range(length):
        leave, go_on = draw.sample([0, 1], 2)
        pay = amount(draw, length, length + 1) if state == length - 1 else amount(draw, -1, -0.8)
        rows += sorted([(state, leave, 1, length, 0), (state, go_on, 1, state + 1, pay)])
    return model(rows, length)


def two_routes(draw):
    """From state 0, actions 1 and 2 are exactly as good as each other, and action 0 is worse."""
    first, second = amount(draw, -2, -1), amount(draw, -2, -1)
    rows = [(0, 0, 1, 3, -9), (0, 1, 1, 1, first), (0, 2, 1, 2, first)]
    return model([*rows, (1, 0, 1, 3, second), (2, 0, 1, 3, second), (2, 1, 1, 3, second)], 3)


def long_wait(reward, leave=0.05):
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


def look_ahead_case(draw, env, low=-3, high=3):
    V = np.where(env.terminal, 0, draw.numbers(env.n_states, low, high))
    return Case(env=env, V=V, gamma=draw.gamma())


def sweep_case(env, gamma, title="", expected=None, **more):
    return Case(title, expected=expected, env=env, gamma=gamma, theta=THETA, **more)


def check_values(student, cases, view=None, theta=THETA):
    student.check(cases, view=view, tolerance=SLACK * theta, labels=STATES)


def check_small_theta(student, reward, **more):
    case = Case(env=long_wait(reward, 0.25), gamma=1.0, theta=1e-12, **more)
    check_values(student, [case], theta=1e-12)


def worth_under(Q, heading):
    """Judges a policy by the value of its actions, so that any way of breaking ties is right."""

    def view(pi, case):
        if np.ndim(pi) != 2:
            raise ValueError("a policy is a table, with a row of probabilities for each state")
        return np.einsum("sa,sa->s", policy_for(case.arguments["env"], "pi", pi), Q)

    view.__doc__ = heading
    return view


def check_greedy(student, reference, cases):
    heading = "In each state, the Q of the actions that the policy takes, on average:"
    for case in cases:
        Q = reference.q_from_v(**case.arguments)
        check_values(student, [case], view=worth_under(Q, heading))


def check_optimal(student, reference, cases):
    """A policy is optimal exactly if its first step loses nothing, from any state."""
    heading = "Each state's value, if the policy takes the first step and an optimal one the rest:"
    for case in cases:
        V = np.array(reference.value_iteration(**case.arguments))
        Q = reference.q_from_v(case.arguments["env"], V, case.arguments["gamma"])
        check_values(student, [case], view=worth_under(Q, heading))


def check_refusals(student, prize, risk):
    env = trap(prize, risk=risk)
    ends, might_not, not_from_state_1 = always(env, 1, 0), always(env, 1, 1), always(env, 0, 1)
    cases = [
        sweep_case(env, 1.0, expected=ValueError, pi=might_not),
        sweep_case(env, 1.0, expected=ValueError, pi=not_from_state_1),
        sweep_case(env, 1.0, pi=ends),
        sweep_case(env, 0.9, pi=might_not),
    ]
    check_values(student, cases)

    def refuses(env):
        try:
            student.policy_evaluation(env, might_not, 1.0, THETA)
        except ValueError:
            return True
        return False

    # Sweeps never settle in a trap that costs, so code that has no check is spared that case.
    if refuses(env) and not refuses(trap(prize, cost=1, risk=risk)):
        raise AssertionError("At γ = 1, a policy that may pay -1 for ever must raise ValueError.")


def test_q_from_v__sure_outcomes(student, draw):
    """Each action has one outcome."""
    envs = [model([(0, 0, 1, 1, 2)], 1), corridor(draw, 1), corridor(draw, 3)]
    student.check(look_ahead_case(draw, env) for env in envs)


def test_q_from_v__chance(student, draw):
    """Several outcomes, which may share a next state."""
    envs = [
        random_model(draw, [1, 0]),
        random_model(draw, [1, 0], 3),
        random_model(draw, [0, 2, 2]),
    ]
    student.check(look_ahead_case(draw, env) for env in envs)


def test_q_from_v__fewer_actions(student, draw):
    """States with fewer actions than others."""
    V, expected = np.array([8.0, 32, 0]), [[1, 15], [32, 0], [0, 0]]
    student.check([Case(EXAMPLE, expected=expected, env=example(), V=V, gamma=0.5)])
    student.check([look_ahead_case(draw, random_model(draw, [1, 0, 3, 2]))])


def test_policy_evaluation__discounting(student, draw):
    """Policies that take one action in each state, with γ < 1."""
    line, loop = corridor(draw, 2), random_model(draw, [2, 2, 0], low=1)
    cases = [
        sweep_case(line, 0.5, pi=always(line, 1, 1)),
        sweep_case(loop, 0.9, pi=always(loop, 1, 0)),
    ]
    check_values(student, cases)


def test_policy_evaluation__mixed_policies(student, draw):
    """Policies that choose at random, among the legal actions."""
    env = example()
    cases = [sweep_case(env, 0.5, EXAMPLE, [8, 32, 0], pi=uniform_policy(env))]
    for env in random_model(draw, [2, 0], 1), random_model(draw, [0, 3, 2, 0, 1], 3):
        cases.append(sweep_case(env, draw.gamma(), pi=random_policy(draw, env)))
    check_values(student, cases)


def test_policy_evaluation__settling(student, draw):
    """At γ = 1, values that fall or that take many sweeps to settle."""
    falling, slow = random_model(draw, [1, 1, 0], high=-1), long_wait(0.002, 0.007)
    cases = [
        sweep_case(falling, 1.0, pi=uniform_policy(falling)),
        sweep_case(slow, 1.0, SLOW, pi=uniform_policy(slow)),
    ]
    check_values(student, cases)
    check_small_theta(student, 0.3, pi=np.ones((2, 1)))


def test_policy_evaluation__never_ending(student):
    """A policy that might never end is refused at γ = 1, and only then."""
    check_refusals(student, prize=2, risk=0.5)


def test_policy_improvement__greedy(student, reference, draw):
    """Rewards, discounting and chance all count."""
    now_or_later = model([(0, 0, 1, 2, 3), (0, 1, 1, 1, 0), (1, 0, 1, 2, 4), (1, 1, 1, 2, 1)], 2)
    cases = [Case(env=now_or_later, V=np.array([0.0, 4, 0]), gamma=gamma) for gamma in (0.5, 0.9)]
    cases.append(look_ahead_case(draw, random_model(draw, [0, 3, 3, 3], 3)))
    check_greedy(student, reference, cases)


def test_policy_improvement__legal(student, reference, draw):
    """Only legal actions are taken, even if all of them lose."""
    V, expected = np.array([8.0, 32, 0]), [[0, 1], [1, 0], [1, 0]]
    cases = [Case(EXAMPLE, expected=expected, env=example(), V=V, gamma=0.5)]
    losing = [corridor(draw, 2), random_model(draw, [1, 2, 0], 1, high=-1)]
    cases += [look_ahead_case(draw, env, high=-1) for env in losing]
    cases.append(Case(env=corridor(draw, 1), V=np.array([-9.0, 0]), gamma=0.9))
    check_greedy(student, reference, cases)


def test_policy_improvement__ties(student, reference, draw):
    """Several actions are best."""
    twins = model([(0, 0, 1, 1, 2), (0, 1, 1, 1, 2), (0, 2, 1, 1, 1)], 1)
    routes = Case(env=two_routes(draw), V=np.array([0.0, -1, -1, 0]), gamma=1.0)
    check_greedy(student, reference, [look_ahead_case(draw, twins), routes])


def test_policy_iteration__discounting(student, reference, draw):
    """Small problems with chance and γ < 1."""
    cases = [sweep_case(example(), 0.5, EXAMPLE, [[0, 1], [1, 0], [1, 0]])]
    envs = [random_model(draw, [3, 0]), random_model(draw, [0, 2, 1, 3], loops=False)]
    cases += [sweep_case(env, 0.8) for env in envs]
    check_optimal(student, reference, cases)


def test_policy_iteration__many_rounds(student, reference, draw):
    """One improvement is not enough."""
    check_optimal(student, reference, (sweep_case(toll_road(draw, n), 1.0) for n in (4, 16)))


def test_policy_iteration__costs_and_ties(student, reference, draw):
    """At γ = 1, with policies that never end and with equally good routes."""
    envs = [corridor(draw, 1), corridor(draw, 2), two_routes(draw)]
    check_optimal(student, reference, (sweep_case(env, 1.0) for env in envs))


def test_value_iteration__discounting(student, draw):
    """Small problems with chance and γ < 1."""
    cases = [sweep_case(example(), 0.5, EXAMPLE, [16, 34, 0])]
    cases += [sweep_case(random_model(draw, shape), 0.8) for shape in ([2, 0], [0, 3, 3, 3])]
    check_values(student, cases)


def test_value_iteration__losses(student, draw):
    """Every action loses, and some states have fewer actions than others."""
    # Action 0 leads to the end, so that sweeps still settle on a helper that wrongly prefers it.
    envs = [corridor(draw, 1, onward=0), random_model(draw, [1, 2, 0], high=-1)]
    check_values(student, (sweep_case(env, 0.9) for env in envs))


def test_value_iteration__settling(student, draw):
    """At γ = 1, values that take many sweeps to settle."""
    envs = [toll_road(draw, 4), corridor(draw, 3, onward=0)]
    check_values(student, (sweep_case(env, 1.0) for env in envs))
    pay_or_stay = model([(0, 0, 1, 1, -1010), (0, 1, 1, 0, -1)], 1)
    check_values(student, [sweep_case(pay_or_stay, 1.0, SLOW)])
    check_small_theta(student, 0.3)


def test_improvements_on_the_walk__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_what_crossed_controls_change__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_steps_through_the_wind__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
