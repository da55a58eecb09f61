"""The public tests. Run them with `pytest`."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rlcheck.cases import Case
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode

INF = math.inf
# The arguments that each kind of function takes.
SARSA = "Q episode t n gamma"
EXPECTED = "Q episode t n pi gamma"
ERROR = "Q episode t n pi b gamma"
PDIS = "V episode t n pi b gamma"
LOOP = "env Q choose_action n alpha error"
LEARNER = "env Q choose_action n pi b alpha gamma"

EXAMPLE = {
    "episode": Episode([1, 2, 3, 4], [1, 1, 0], [2.0, 4.0, 8.0]),
    "pi": np.array([[0.5, 0.5], [0.2, 0.8], [0.25, 0.75], [0.25, 0.75], [0.5, 0.5]]),
    "b": np.array([[0.5, 0.5], [0.6, 0.4], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]]),
    "Q": np.array([[0.0, 0], [1, 1], [2, 6], [4, 8], [0, 0]]),
    "V": np.array([0.0, 1, 5, 7, 0]),
    "t": 0,
    "n": 2,
    "first": 1,
    "last": 2,
    "alpha": 0.5,
    "gamma": 0.5,
}


def case(names, values, title="", expected=None):
    return Case(title, expected=expected, **{name: values[name] for name in names.split()})


def example(names, expected):
    env = ScriptedEnv([1, 2, 3, 4], [2.0, 4.0, 8.0], True, 5, 2, [2] * 5)
    live = {"env": env, "choose_action": ScriptedChooser(env, [1, 1, 0, 0])}
    return case(names, EXAMPLE | live, "the handout's worked example", expected)


def primes(t, n, terminated, product):
    """Three steps whose ratios are primes, so that a result shows which of them it used."""
    rewards = [float(k == t) for k in range(3)]
    if terminated:
        episode, ratios = Episode([1, 2, 3, 0], [1] * 3, rewards), "ρ_0 to ρ_2 are 2, 3, 5"
    else:
        episode, ratios = (
            Episode([1, 2, 3, 4], [1] * 4, rewards, False),
            "ρ_0 to ρ_3 are 2, 3, 5, 7",
        )
    pi = np.array([[0.5, 0.5], [0.8, 0.2], [0.7, 0.3], [0.5, 0.5], [0.3, 0.7]])
    b, Q = np.tile([0.9, 0.1], (5, 1)), np.zeros((5, 2))
    title = f"here G - Q is 1 and {ratios}, so the result shows which ratios were used"
    return Case(title, expected=product, Q=Q, episode=episode, t=t, n=n, pi=pi, b=b, gamma=1.0)


def policy(draw, n_legal):
    """Each legal action gets at least 0.2, which keeps the ratios of a moderate size."""
    whole = 10 ** min(draw.decimals, 2)
    table = np.zeros((len(n_legal), max(n_legal)))
    for row, count in zip(table, n_legal, strict=True):
        spare = whole - count * whole // 5
        cuts = [0, *sorted(draw.randint(0, spare) for _ in range(count - 1)), spare]
        row[:count] = [(whole // 5 + high - low) / whole for low, high in pairwise(cuts)]
    return table


def recorded(draw, steps, t, n, terminated=True, n_actions=2, zero_at=None, on_policy=False):
    """Arguments for a function of a recorded episode. π never takes the action of step zero_at."""
    n_states = 6 if zero_at is None else steps + 3
    episode = draw.episode(n_states, steps, terminated, n_actions)
    pi, b = (policy(draw, [n_actions] * n_states) for _ in range(2))
    if zero_at is not None:  # with no revisits, so that no other ratio is 0
        states = draw.sample(range(1, n_states - 1), steps + 1)
        episode = replace(episode, states=[*states[:-1], 0] if terminated else states)
        pi[states[zero_at]] = np.eye(n_actions)[episode.actions[zero_at] - 1]
    tables = {"V": draw.values(n_states), "Q": draw.action_values(n_states, n_actions)}
    policies = {"pi": pi, "b": pi.copy() if on_policy else b}
    return {"episode": episode, "t": t, "n": n, "gamma": draw.gamma(), **tables, **policies}


def cases(draw, names, shapes, **options):
    """A case for each (steps, t, n)."""
    return [case(names, recorded(draw, *shape, **options)) for shape in shapes]


def ratio_case(draw, steps, first, last, **options):
    values = recorded(draw, steps, 0, 1, **options) | {"first": first, "last": last}
    return case("episode first last pi b", values)


def live(draw, steps, n, terminated=True, n_legal=(2,) * 5, greedy=0.4):
    """Arguments for a function that plays. With three inner states, four steps revisit one."""
    env = draw.env(len(n_legal), max(n_legal), steps, terminated, list(n_legal))
    Q = draw.action_values(env.n_states, env.n_actions)
    for state in range(1, env.n_states - 1):
        Q[state, n_legal[state] :] = 9  # tempting, but not legal
    values = {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy), "n": n}
    values |= {"pi": policy(draw, n_legal), "b": policy(draw, n_legal)}
    return values | {"alpha": draw.alpha(), "gamma": draw.gamma(), "error": ScriptedErrorFunction()}


def souring(draw, steps, n):
    """One state and only losses, so that the updates keep changing which action looks best."""
    values = live(draw, steps, n, n_legal=(2, 2, 2), greedy=1)
    values["env"].rewards = draw.numbers(steps, -3, -2).tolist()
    return values | {"Q": draw.action_values(3, 2, -0.4, -0.1), "alpha": draw.number(0.3, 0.4)}


def one_narrow_state(draw, narrow):
    """Greedy steps in the states 1 and 2, of which only `narrow` has a spare column."""
    values = live(draw, 2, 1, n_legal=[3 - (state == narrow) for state in range(4)], greedy=1)
    values["env"].states = [1, 2, 3]
    return values


def extreme_policies(draw, steps, n):
    """A π that never takes action 0, and then π = b."""
    never, same = live(draw, steps, n, greedy=0), live(draw, steps, n)
    never["choose_action"].script[:3] = [1, 0, 1]
    return [never | {"pi": np.tile([0.0, 1.0], (5, 1))}, same | {"pi": same["b"].copy()}]


def samples(draw, count):
    return Case(x=draw.numbers(count), y=draw.numbers(count), mean_y=draw.number(1, 4))


def test_importance_ratio__products(student, draw):
    """Products over one step or more."""
    student.check([example("episode first last pi b", 0.75)])
    student.check(ratio_case(draw, *shape) for shape in [(1, 0, 0), (3, 0, 1), (6, 2, 5)])
    student.check([ratio_case(draw, 2, 1, 2, terminated=False, n_actions=3)])


def test_importance_ratio__special(student, draw):
    """No steps at all, π = b, and an action that π never takes."""
    student.check([ratio_case(draw, 1, 1, 0), ratio_case(draw, 3, 2, 1)])
    student.check([ratio_case(draw, 2, 0, 1, on_policy=True)])
    student.check(ratio_case(draw, 3, 1, 2, zero_at=k) for k in (0, 2))


def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(SARSA, 5), *cases(draw, SARSA, [(2, 0, 1), (4, 1, 2), (7, 2, 4)])])


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(cases(draw, SARSA, [(1, 0, 1), (3, 1, 4), (3, 0, INF)]))
    student.check(cases(draw, SARSA, [(1, 0, 1), (3, 1, 4), (3, 1, INF)], terminated=False))


def test_n_step_off_policy_sarsa_error__ranges(student):
    """Which ratios count in an episode that terminates."""
    products = [(0, 1, 3), (0, 2, 3 * 5), (1, 1, 5), (0, 3, 3 * 5), (2, 1, 1), (1, INF, 5)]
    student.check(primes(t, n, True, product) for t, n, product in products)


def test_n_step_off_policy_sarsa_error__cut_off(student, draw):
    """Which ratios count in an episode that was cut off."""
    products = [(2, 1, 7), (0, 2, 3 * 5), (1, INF, 5 * 7)]
    student.check(primes(t, n, False, product) for t, n, product in products)
    student.check(cases(draw, ERROR, [(1, 0, 3)], terminated=False))


def test_n_step_off_policy_sarsa_error__weighting(student, draw):
    """The weighted error, also with ρ = 0 and with π = b."""
    student.check([example(ERROR, 3), *cases(draw, ERROR, [(1, 0, 1), (6, 1, 3)])])
    student.check(case(ERROR, recorded(draw, 2, 0, 1, zero_at=k)) for k in (0, 1))
    student.check(cases(draw, ERROR, [(3, 0, 2)], on_policy=True))


def test_n_step_expected_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(EXPECTED, 5.75), *cases(draw, EXPECTED, [(2, 0, 1), (4, 1, 2)])])
    student.check(cases(draw, EXPECTED, [(7, 2, 4)], n_actions=3))


def test_n_step_expected_sarsa_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(cases(draw, EXPECTED, [(1, 0, 1), (3, 1, INF)]))
    student.check(cases(draw, EXPECTED, [(1, 0, 1), (3, 1, 4), (3, 0, INF)], terminated=False))


def test_n_step_expected_sarsa_error__ranges(student):
    """Which ratios count in an episode that terminates."""
    products = [(0, 1, 1), (0, 2, 3), (1, 2, 5), (0, 3, 3 * 5), (2, 4, 1), (0, INF, 3 * 5)]
    student.check(primes(t, n, True, product) for t, n, product in products)


def test_n_step_expected_sarsa_error__cut_off(student, draw):
    """Which ratios count in an episode that was cut off."""
    student.check([primes(2, 1, False, 1), primes(1, INF, False, 5)])
    student.check(cases(draw, ERROR, [(2, 0, 3)], terminated=False))


def test_n_step_expected_sarsa_error__weighting(student, draw):
    """The weighted error, also with ρ = 0 and with π = b."""
    student.check([example(ERROR, 7.125), *cases(draw, ERROR, [(1, 0, 1), (6, 1, 3)])])
    student.check(case(ERROR, recorded(draw, 3, 0, 2, zero_at=k)) for k in (1, 2))
    student.check(cases(draw, ERROR, [(3, 0, 2)], on_policy=True))


def test_n_step_control__timing(student, draw):
    """Each step is updated once, as soon as n more have been taken or the episode is over."""
    shapes = [(1, 1), (2, 1), (3, 2), (2, 4), (3, INF), (12, 3)]
    student.check((case(LOOP, live(draw, *shape)) for shape in shapes), stepwise=True)


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    shapes = [(1, 1), (3, 2), (3, INF)]
    student.check((case(LOOP, live(draw, *shape, False)) for shape in shapes), stepwise=True)


def test_n_step_control__choosing(student, draw):
    """Actions are chosen among the legal ones, and before the update."""
    limited = [live(draw, 5, 2, n_legal=legal, greedy=1) for legal in [(3, 2, 3), (3, 1, 2, 3, 3)]]
    values = [souring(draw, 3, 1), souring(draw, 6, 2), *limited]
    values += [one_narrow_state(draw, state) for state in (1, 2)]
    student.check((case(LOOP, each) for each in values), stepwise=True)


def test_n_step_off_policy_sarsa__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    student.check([example(LEARNER, [[0, 0], [1, 2.5], [2, 6.5], [6, 8], [0, 0]])])
    values = [live(draw, 1, 1), live(draw, 4, 2, False), live(draw, 4, INF), souring(draw, 5, 1)]
    student.check((case(LEARNER, each) for each in values), stepwise=True)


def test_n_step_off_policy_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check((case(LEARNER, each) for each in extreme_policies(draw, 4, 1)), stepwise=True)


def test_n_step_expected_sarsa__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    student.check([example(LEARNER, [[0, 0], [1, 4.5625], [2, 6.5], [6, 8], [0, 0]])])
    values = [live(draw, 1, 1), live(draw, 4, 2, False), live(draw, 4, INF), souring(draw, 5, 1)]
    student.check((case(LEARNER, each) for each in values), stepwise=True)


def test_n_step_expected_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check((case(LEARNER, each) for each in extreme_policies(draw, 4, 2)), stepwise=True)


def test_control_variate_samples__pairs(student, draw):
    """One corrected sample for each pair."""
    x, y = np.array([3.0, 7.0]), np.array([1.0, 4.0])
    student.check([Case("the handout's example", expected=[4, 5], x=x, y=y, mean_y=2.0)])
    student.check(samples(draw, count) for count in (1, 4))


def test_pdis_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(PDIS, 15.25), *cases(draw, PDIS, [(2, 0, 1), (7, 2, 4)])])


def test_pdis_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(cases(draw, PDIS, [(1, 0, 1), (3, 1, INF)]))
    student.check(cases(draw, PDIS, [(1, 0, 1), (3, 1, 4)], terminated=False))


def test_pdis_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, recorded(draw, 3, 0, 2, zero_at=k)) for k in (0, 1, 2))
    student.check(cases(draw, PDIS, [(3, 0, 2)], on_policy=True))


def test_pdis_cv_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(PDIS, 11.75), *cases(draw, PDIS, [(2, 0, 1), (7, 2, 4)])])


def test_pdis_cv_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(cases(draw, PDIS, [(1, 0, 1), (3, 1, INF)]))
    student.check(cases(draw, PDIS, [(1, 0, 1), (3, 1, 4)], terminated=False))


def test_pdis_cv_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, recorded(draw, 3, 0, 2, zero_at=k)) for k in (0, 1, 2))
    student.check(cases(draw, PDIS, [(3, 0, 2)], on_policy=True))


def test_variance_as_n_grows__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_who_sits_out_a_zero_ratio__form(student):
    """The answer is one letter or more."""
    student.check_form("ABCD", several=True)


def test_when_a_control_variate_helps__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
