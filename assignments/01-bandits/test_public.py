"""The public tests. Run them with `pytest`.

Random choices are judged by how often each action comes back. Whatever the number of draws, correct
code fails such a case less than once in a hundred million: see rlcheck/judging/frequencies.py.
"""

import math

import numpy as np

from rlcheck.cases import Case, weight
from rlcheck.scripted import ScriptedChooser, ScriptedEnv

EXAMPLE = "the handout's worked example"
Q, COUNTS = np.array([1.0, 2.0, 0.0]), np.array([3.0, 1.0, 0.0])  # after its four pulls


def floats(values):
    return np.array(values, dtype=float)


def estimates_and_counts(pair, case):
    q, counts = pair
    return {"q": q, "counts": counts}


def choice_case(draw, q, expected, **arguments):
    return Case(expected=expected, q=floats(q), rng=draw.rng(), **arguments)


def check_learner(student, cases):
    student.check(cases, view=estimates_and_counts, stepwise=True)


def learner_case(draw, arms, pulls, terminated=True, greedy=0.4, counts=None):
    env = draw.env(3, arms, pulls, terminated)
    q = np.zeros(arms) if counts is None else draw.numbers(arms)
    counts = np.zeros(arms) if counts is None else floats(counts)
    return Case(env=env, q=q, counts=counts, choose_action=draw.chooser(env, greedy))


def reset_case(draw, pulls):
    case = learner_case(draw, 2, pulls, greedy=0.8)
    case.arguments["env"].needs_reset = True
    return case


def check_starts(student, shapes):
    cases = (Case(n_arms=arms, value=value, weight=pulls) for arms, value, pulls in shapes)
    student.check(cases, view=estimates_and_counts)


def regret_case(draw, arms, actions, low=0.1, high=5):
    return Case(true_values=draw.numbers(arms, low, high), actions=np.array(actions))


def ucb_case(draw, counts, t, c):
    return Case(q=draw.numbers(len(counts)), counts=floats(counts), t=t, c=c)


def thompson_case(draw, successes, failures, expected):
    successes, failures = floats(successes), floats(failures)
    return Case(expected=expected, successes=successes, failures=failures, rng=draw.rng())


def test_incremental_mean__first_rewards(student):
    """The first and the second reward."""
    shapes = [(0.0, 1, 4.0), (5.0, 1, -2.0), (4.0, 2, 0.0), (-1.0, 2, 2.0)]
    student.check(Case(mean=mean, count=count, reward=reward) for mean, count, reward in shapes)


@weight(3)
def test_incremental_mean__later_rewards(student, draw):
    """Later rewards."""
    student.check([Case(EXAMPLE, expected=1.0, mean=2.0, count=3, reward=-1.0)])
    student.check(Case(mean=draw.number(), count=n, reward=draw.number()) for n in (4, 10, 1000))


@weight(3)
def test_greedy_action__one_best(student):
    """One action is best."""
    rows = [[0.5], [0.2, 0.8], [3, -4], [0.1, 0.2, 0.3], [1, 4, 2, 3]]
    student.check(Case(q=floats(q)) for q in rows)


def test_greedy_action__negative(student):
    """Every estimate is negative."""
    student.check(Case(q=floats(q)) for q in ([-2, -1], [-0.5, -3], [-300, -200, -150]))


def test_greedy_action__ties(student):
    """Several actions are best, and any of them will do."""
    rows = [([0, 0], (0, 1)), ([1, 2, 2], (1, 2)), ([3, 1, 2, 3], (0, 3))]
    student.check_frequencies((Case(expected={best: 1}, q=floats(q)) for q, best in rows), draws=5)


def test_random_action__uniform(student, draw):
    """Every action is equally likely."""
    student.check_frequencies([choice_case(draw, [0.2, 0.8], {0: 0.5, 1: 0.5})], draws=50)
    case = choice_case(draw, [4, -1, 2], {0: 1 / 3, 1: 1 / 3, 2: 1 / 3})
    student.check_frequencies([case])


@weight(4)
def test_epsilon_greedy_action__mixes(student, draw):
    """An ε between 0 and 1."""
    case = Case(EXAMPLE, expected={0: 0.2, 1: 0.6, 2: 0.2}, q=Q, epsilon=0.6, rng=draw.rng())
    student.check_frequencies([case], draws=2000)
    student.check_frequencies([choice_case(draw, [2, 1], {0: 0.9, 1: 0.1}, epsilon=0.2)])


def test_epsilon_greedy_action__exploits(student, draw):
    """With ε = 0 it takes the best action."""
    rows = [([0.2, 0.8], 1), ([2, -3], 0), ([1, 1.0002, 1.0001], 1)]
    cases = (choice_case(draw, q, {best: 1}, epsilon=0.0) for q, best in rows)
    student.check_frequencies(cases, draws=10)


def test_epsilon_greedy_action__explores(student, draw):
    """With ε = 1 every action is equally likely, the best one too."""
    case = choice_case(draw, [0.2, 0.8], {0: 0.5, 1: 0.5}, epsilon=1.0)
    student.check_frequencies([case])


def test_epsilon_greedy_action__negative(student, draw):
    """Every estimate is negative."""
    case = choice_case(draw, [-3, -2, -1], {0: 0.2, 1: 0.2, 2: 0.6}, epsilon=0.6)
    student.check_frequencies([case])


def test_epsilon_greedy_action__ties(student, draw):
    """Several actions are best, and any of them will do."""
    case = choice_case(draw, [1, 2, 2], {0: 0.2, (1, 2): 0.8}, epsilon=0.6)
    student.check_frequencies([case])
    case = choice_case(draw, [2, 1, 2], {(0, 2): 1}, epsilon=0.0)
    student.check_frequencies([case], draws=10, unless_failed="exploits")


@weight(3)
def test_linear_decay__on_the_way(student):
    """From the start until the decay is over."""
    student.check([Case(EXAMPLE, expected=0.8, start=1.0, end=0.2, decay_steps=4, t=1)])
    student.check(Case(start=0.5, end=0.1, decay_steps=10, t=t) for t in (0, 3, 10))


def test_linear_decay__afterwards(student):
    """Around the end of the decay, and long after it."""
    shapes = [(1.0, 0.0, 1, 2), (0.5, 0.1, 10, 9), (0.5, 0.1, 10, 11), (0.8, 0.3, 5, 1000)]
    student.check(Case(start=a, end=b, decay_steps=steps, t=t) for a, b, steps, t in shapes)


@weight(3)
def test_optimistic_start__tables(student):
    """The estimates and the counts."""
    check_starts(student, [(1, 1.0, 1), (2, 5.0, 1), (3, 2.0, 4), (2, -1.0, 10)])


def test_optimistic_start__fractions(student):
    """A value that is not a whole number."""
    check_starts(student, [(1, 0.5, 1), (3, 2.5, 4), (2, -0.5, 10)])


@weight(2)
def test_bandit_learner__from_zero(student, draw):
    """Sample means, from tables of zeros."""
    shapes = [(1, 1), (2, 3), (3, 8)]
    check_learner(student, (learner_case(draw, arms, pulls, greedy=0) for arms, pulls in shapes))


@weight(2)
def test_bandit_learner__head_start(student, draw):
    """Estimates and counts that do not start at 0."""
    shapes = [([1], 1), ([0, 3], 2), ([4, 1, 2], 16)]
    check_learner(student, (learner_case(draw, len(n), pulls, counts=n) for n, pulls in shapes))


@weight(3)
def test_bandit_learner__fresh_estimates(student, draw):
    """Each choice is made from the latest estimates."""
    shapes = [(2, 2), (2, 4), (3, 8), (4, 30)]
    check_learner(student, (learner_case(draw, arms, pulls, greedy=0.8) for arms, pulls in shapes))


def test_bandit_learner__cut_off(student, draw):
    """Episodes that are cut off."""
    env = ScriptedEnv([0] * 5, [4.0, 2.0, 0.0, -1.0], False, 1, 3, [3])
    start = {"q": np.zeros(3), "counts": np.zeros(3)}
    chooser = ScriptedChooser(env, [0, 1, 0, 0, 0])
    example = Case(EXAMPLE, expected=(Q, COUNTS), env=env, choose_action=chooser, **start)
    check_learner(student, [*(learner_case(draw, 2, pulls, False) for pulls in (1, 8)), example])


def test_bandit_learner__reset(student, draw):
    """An environment that must be reset before its first step."""
    check_learner(student, (reset_case(draw, pulls) for pulls in (1, 12)))


def test_cumulative_regret__one_pull(student):
    """A single pull."""
    student.check(Case(true_values=floats([0.2, 0.8]), actions=np.array([a])) for a in (0, 1))


@weight(3)
def test_cumulative_regret__running_total(student, draw):
    """Many pulls."""
    example = {"true_values": floats([1, 1.5, 3]), "actions": np.array([0, 1, 0, 0])}
    student.check([Case(EXAMPLE, expected=[2, 3.5, 5.5, 7.5], **example)])
    student.check([regret_case(draw, 2, [1, 0, 1]), regret_case(draw, 4, [3, 0, 0, 2, 1, 3])])


def test_cumulative_regret__negative(student, draw):
    """Every arm's value is negative."""
    student.check(regret_case(draw, 3, actions, -9, -1) for actions in ([0, 1], [2, 1, 1, 0]))


def test_softmax_probabilities__plain(student):
    """A temperature of 1."""
    expected = [0.2447284711, 0.6652409558, 0.0900305732]
    student.check([Case(EXAMPLE, expected=expected, q=Q, temperature=1.0)])
    student.check(Case(q=floats(q), temperature=1.0) for q in ([2], [0, 0], [-1, -3]))


@weight(3)
def test_softmax_probabilities__temperature(student, draw):
    """Other temperatures."""
    shapes = [(2, 0.5), (2, 2.0), (3, 0.2), (5, 10.0)]
    student.check(Case(q=draw.numbers(arms), temperature=tau) for arms, tau in shapes)


def test_softmax_probabilities__extremes(student):
    """Where exp overflows, or gives 0."""
    shapes = [([1000, 1001], 1.0), ([-1000, -1001], 1.0), ([-2, 3, 3.001], 0.001)]
    student.check(Case(q=floats(q), temperature=tau) for q, tau in shapes)


@weight(3)
def test_ucb_scores__bonus(student, draw):
    """Every arm has been pulled."""
    shapes = [([1], 2, 1.0), ([1, 4], 6, 2.0), ([10, 2, 5], 18, 0.5)]
    student.check(ucb_case(draw, counts, t, c) for counts, t, c in shapes)


def test_ucb_scores__any_step(student, draw):
    """Any t and c: counts that do not add up to t - 1, t = 1 and c = 0."""
    student.check(
        ucb_case(draw, [5, 6], t, c) for t, c in [(2, 2.0), (100, 2.0), (1, 2.0), (5, 0.0)]
    )


def test_ucb_scores__untried(student, draw):
    """Arms that have never been pulled."""
    expected = [2.4648949507, 4.5372724824, math.inf]
    student.check([Case(EXAMPLE, expected=expected, q=Q, counts=COUNTS, t=5, c=2.0)])
    student.check([ucb_case(draw, [0, 3], 4, 0.5)])
    no_bonus = [ucb_case(draw, [0, 0], 1, 2.0), ucb_case(draw, [0, 1], 2, 0.0)]
    student.check(no_bonus, unless_failed="any_step")


def test_thompson_action__clear_evidence(student, draw):
    """After many pulls, the arm with the highest rate of success wins."""
    cases = [
        thompson_case(draw, [900, 100], [100, 900], {0: 1}),
        thompson_case(draw, [3000, 100, 800], [7000, 150, 200], {2: 1}),
    ]
    student.check_frequencies(cases, draws=10)


@weight(3)
def test_thompson_action__uncertainty(student, draw):
    """An arm is pulled as often as it is believed to be the best."""
    # A draw from Beta(3, 2) beats one from Beta(2, 2) with probability 22/35.
    case = thompson_case(draw, [1, 2], [1, 1], {0: 13 / 35, 1: 22 / 35})
    student.check_frequencies([case])


@weight(2)
def test_thompson_action__prior(student, draw):
    """Arms that have never been pulled, of which only the prior speaks."""
    case = thompson_case(draw, [0, 1], [0, 0], {0: 1 / 3, 1: 2 / 3})
    student.check_frequencies([Case(EXAMPLE, expected=case.expected, **case.arguments)])
    # Arm 0 is all but known to be worth 0.8, which beats four uniform draws 0.8⁴ of the time.
    case = thompson_case(
        draw, [8000, 0, 0, 0, 0], [2000, 0, 0, 0, 0], {0: 0.4096, (1, 2, 3, 4): 0.5904}
    )
    student.check_frequencies([case])


def test_most_regret_on_the_walk__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_best_arm_on_the_testbed__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_least_regret_on_bernoulli_arms__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
