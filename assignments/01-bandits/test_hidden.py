"""The hidden tests. `draw` is seeded from the course's secret seed.

The numbers of draws decide only which wrong programs are caught. Correct code fails a case less
than once in a hundred million: see rlcheck/judging/frequencies.py.
"""

import math

import numpy as np
from test_public import (
    check_learner,
    check_starts,
    choice_case,
    learner_case,
    regret_case,
    reset_case,
    thompson_case,
    ucb_case,
)

from rlcheck.cases import Case, weight


def estimates(draw, arms, best, low=0.1, high=3):
    """The actions in `best` tie for the highest, a little above all the others."""
    q = draw.numbers(arms, low, high - 0.1)
    q[list(best)] = q.max() + draw.number(0.001, 0.09)
    return q


def nearly_tied(draw):
    return draw.number(0.1, 1) + np.array([0, 2e-4, 1e-4])


def epsilon_case(draw, arms, best, epsilon, low=0.1, high=3):
    expected = {action: epsilon / arms for action in range(arms) if action not in best}
    expected[best] = 1 - sum(expected.values())
    return choice_case(draw, estimates(draw, arms, best, low, high), expected, epsilon=epsilon)


def some_counts(draw, arms, least=1):
    return [draw.randint(least, 12) for _ in range(arms)]


def decay_case(draw, decay_steps, t):
    start, end = draw.number(0.5, 1), draw.number(0.01, 0.3)
    return Case(start=start, end=end, decay_steps=decay_steps, t=t)


def against_untried(draw, wins, losses, untried):
    """A draw X from Beta(α, β) beats u uniform ones with probability E[X^u]."""
    alpha, beta = wins + 1, losses + 1
    chance = math.prod((alpha + i) / (alpha + beta + i) for i in range(untried))
    arm, *others = draw.sample(range(untried + 1), untried + 1)
    successes, failures = np.zeros((2, untried + 1))
    successes[arm], failures[arm] = wins, losses
    expected = {arm: chance, tuple(sorted(others)): 1 - chance}
    return thompson_case(draw, successes, failures, expected)


def test_incremental_mean__first_rewards(student, draw):
    """The first and the second reward."""
    student.check(Case(mean=draw.number(), count=n, reward=draw.number()) for n in (1, 1, 2, 2))


@weight(3)
def test_incremental_mean__later_rewards(student, draw):
    """Later rewards."""
    counts = [3, draw.randint(4, 20), draw.randint(1000, 9000)]
    student.check(Case(mean=draw.number(), count=n, reward=draw.number(-50, 50)) for n in counts)


@weight(3)
def test_greedy_action__one_best(student, draw):
    """One action is best."""
    shapes = [(1, 0), (2, 1), (3, 0), (10, 9), (10, draw.randint(2, 8))]
    student.check(Case(q=estimates(draw, arms, [best])) for arms, best in shapes)
    student.check([Case(q=np.array([draw.number(-9, -4), draw.number(1, 3), draw.number(0, 0.9)]))])
    student.check([Case(q=nearly_tied(draw))])


def test_greedy_action__negative(student, draw):
    """Every estimate is negative."""
    shapes = [(2, 1, 1), (3, 0, 1), (6, draw.randint(2, 5), 1e10)]
    student.check(Case(q=scale * estimates(draw, k, [best], -3, -1)) for k, best, scale in shapes)


def test_greedy_action__ties(student, draw):
    """Several actions are best, and any of them will do."""
    shapes = [(3, (0, 1, 2)), (4, (0, 3)), (5, (1, 2, 4))]
    cases = (Case(expected={best: 1}, q=estimates(draw, arms, best)) for arms, best in shapes)
    student.check_frequencies(cases, draws=5)


def test_random_action__uniform(student, draw):
    """Every action is equally likely."""
    for arms, draws in (2, 80), (3, 1000), (4, 1000):
        case = choice_case(draw, draw.numbers(arms), dict.fromkeys(range(arms), 1 / arms))
        student.check_frequencies([case], draws=draws)


@weight(4)
def test_epsilon_greedy_action__mixes(student, draw):
    """An ε between 0 and 1."""
    student.check_frequencies([epsilon_case(draw, 2, (0,), draw.number(0.1, 0.2))])
    often = epsilon_case(draw, 4, (draw.randint(1, 3),), draw.number(0.7, 0.8))
    student.check_frequencies([often], draws=2000)


def test_epsilon_greedy_action__exploits(student, draw):
    """With ε = 0 it takes the best action."""
    cases = [epsilon_case(draw, 2, (0,), 0.0), epsilon_case(draw, 10, (draw.randint(1, 9),), 0.0)]
    cases.append(choice_case(draw, nearly_tied(draw), {1: 1}, epsilon=0.0))
    student.check_frequencies(cases, draws=10)


def test_epsilon_greedy_action__explores(student, draw):
    """With ε = 1 every action is equally likely, the best one too."""
    student.check_frequencies([epsilon_case(draw, 3, (draw.randrange(3),), 1.0)])


def test_epsilon_greedy_action__negative(student, draw):
    """Every estimate is negative."""
    student.check_frequencies([epsilon_case(draw, 4, (3,), draw.number(0.4, 0.5), -9, -2)])


def test_epsilon_greedy_action__ties(student, draw):
    """Several actions are best, and any of them will do."""
    student.check_frequencies([epsilon_case(draw, 4, (0, 2), draw.number(0.4, 0.5))])
    case = epsilon_case(draw, 5, (1, 3), 0.0)
    student.check_frequencies([case], draws=10, unless_failed="exploits")


@weight(3)
def test_linear_decay__on_the_way(student, draw):
    """From the start until the decay is over."""
    steps = draw.randint(5, 900)
    student.check(decay_case(draw, steps, t) for t in (0, 1, steps // 2, steps))


def test_linear_decay__afterwards(student, draw):
    """Around the end of the decay, and long after it."""
    steps = draw.randint(5, 900)
    student.check(decay_case(draw, *shape) for shape in [(1, 2), (steps, 9999)])
    student.check(decay_case(draw, steps, t) for t in (steps - 1, steps + 1))


@weight(3)
def test_optimistic_start__tables(student, draw):
    """The estimates and the counts."""
    shapes = [(1, 2), (10, 1), (draw.randint(2, 9), draw.randint(2, 50))]
    check_starts(student, [(arms, float(draw.randint(6, 90)), pulls) for arms, pulls in shapes])


def test_optimistic_start__fractions(student, draw):
    """A value that is not a whole number."""
    check_starts(student, [(arms, draw.number(-3, 9), draw.randint(2, 50)) for arms in (1, 4)])


@weight(2)
def test_bandit_learner__from_zero(student, draw):
    """Sample means, from tables of zeros."""
    shapes = [(2, 1), (2, 5), (10, 30)]
    check_learner(student, (learner_case(draw, arms, pulls, greedy=0) for arms, pulls in shapes))


@weight(2)
def test_bandit_learner__head_start(student, draw):
    """Estimates and counts that do not start at 0."""
    for arms, pulls, least in (2, 1, 1), (3, 7, 1), (5, 14, 0):
        counts = some_counts(draw, arms, least)
        check_learner(student, [learner_case(draw, arms, pulls, counts=counts)])


@weight(3)
def test_bandit_learner__fresh_estimates(student, draw):
    """Each choice is made from the latest estimates."""
    shapes = [(2, 2), (2, 6), (3, 12), (10, 120)]
    check_learner(student, (learner_case(draw, arms, pulls, greedy=0.7) for arms, pulls in shapes))


def test_bandit_learner__cut_off(student, draw):
    """Episodes that are cut off."""
    check_learner(student, (learner_case(draw, 3, pulls, False) for pulls in (1, 4, 12)))


def test_bandit_learner__reset(student, draw):
    """An environment that must be reset before its first step."""
    check_learner(student, (reset_case(draw, pulls) for pulls in (2, 12)))


def test_cumulative_regret__one_pull(student, draw):
    """A single pull."""
    true_values = draw.numbers(3, 0.1, 3)
    student.check(Case(true_values=true_values, actions=np.array([a])) for a in range(3))


@weight(3)
def test_cumulative_regret__running_total(student, draw):
    """Many pulls."""
    shapes = [(2, 2), (2, 5), (4, 4), (10, 60)]
    student.check(regret_case(draw, k, draw.choices(range(k), k=pulls)) for k, pulls in shapes)
    never_the_best = np.array(draw.choices([0, 1, 3], k=6))
    student.check([Case(true_values=estimates(draw, 4, [2], -1), actions=never_the_best)])


def test_cumulative_regret__negative(student, draw):
    """Every arm's value is negative."""
    shapes = [(2, 2), (2, 8), (5, 8)]
    student.check(regret_case(draw, k, draw.choices(range(k), k=n), -9, -1) for k, n in shapes)


def test_softmax_probabilities__plain(student, draw):
    """A temperature of 1."""
    student.check(Case(q=draw.numbers(arms), temperature=1.0) for arms in (1, 2, 10))


@weight(3)
def test_softmax_probabilities__temperature(student, draw):
    """Other temperatures."""
    shapes = [(2, draw.number(0.5, 0.9)), (4, draw.number(2, 20)), (10, draw.number(0.1, 0.4))]
    student.check(Case(q=draw.numbers(arms), temperature=tau) for arms, tau in shapes)


def test_softmax_probabilities__extremes(student, draw):
    """Where exp overflows, or gives 0."""
    shapes = [([2000] * 3, 1.0), ([-2000] * 3, 1.0), ([-3000, 3000, 3000], 0.002)]
    student.check(Case(q=(draw.numbers(3) + far) * tau, temperature=tau) for far, tau in shapes)


@weight(3)
def test_ucb_scores__bonus(student, draw):
    """Every arm has been pulled."""
    for counts in [1, 2], some_counts(draw, 3), some_counts(draw, 10):
        student.check([ucb_case(draw, counts, sum(counts) + 1, draw.number(0.2, 3))])


def test_ucb_scores__any_step(student, draw):
    """Any t and c: counts that do not add up to t - 1, t = 1 and c = 0."""
    steps = [1, 2, draw.randint(100, 5000)]
    student.check(ucb_case(draw, some_counts(draw, 3), t, draw.number(0.2, 3)) for t in steps)
    student.check([ucb_case(draw, some_counts(draw, 2), 9, 0.0)])


def test_ucb_scores__untried(student, draw):
    """Arms that have never been pulled."""
    student.check(ucb_case(draw, n, 4, draw.number(0.2, 3)) for n in ([3, 0], [2, 0, 1, 0]))
    no_bonus = [ucb_case(draw, [0, 0, 0], 1, 1.0), ucb_case(draw, [0, 5], 6, 0.0)]
    student.check(no_bonus, unless_failed="any_step")


def test_thompson_action__clear_evidence(student, draw):
    """After many pulls, the arm with the highest rate of success wins."""
    for best in 0, draw.randint(1, 3):
        # The others have more successes, or fewer failures.
        records = [(draw.randint(5000, 6000), 9000), (draw.randint(30, 60), 300), (900, 2000)]
        records.insert(best, (draw.randint(1500, 2000), 500))
        case = thompson_case(draw, *zip(*records, strict=True), {best: 1})
        student.check_frequencies([case], draws=10)


@weight(3)
def test_thompson_action__uncertainty(student, draw):
    """An arm is pulled as often as it is believed to be the best."""
    # A draw from Beta(3, 2) beats one from Beta(2, 3) with probability 53/70.
    case = thompson_case(draw, [2, 1], [1, 2], {0: 53 / 70, 1: 17 / 70})
    student.check_frequencies([case])


@weight(2)
def test_thompson_action__prior(student, draw):
    """Arms that have never been pulled, of which only the prior speaks."""
    student.check_frequencies([against_untried(draw, 0, 1, 1)])
    # A wrong prior moves the chance furthest against several untried arms.
    known = against_untried(draw, draw.randint(790, 830), 200, 4)
    student.check_frequencies([known])


def test_most_regret_on_the_walk__answer(student):
    """Your choice."""
    student.check_answer()


def test_best_arm_on_the_testbed__answer(student):
    """Your choice."""
    student.check_answer()


def test_least_regret_on_bernoulli_arms__answer(student):
    """Your choice."""
    student.check_answer()
