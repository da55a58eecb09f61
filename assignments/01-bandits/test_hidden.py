"""The hidden tests. `draw` is seeded from the course's secret seed.

The numbers of draws decide only which wrong programs are caught. Correct code fails a case less
than once in a hundred million: see rlcheck/judging/frequencies.py.
"""

import math

import numpy as np
from test_public import (
    choice_case,
    estimates_and_counts,
    learner_case,
    regret_case,
    thompson_case,
    ucb_case,
)

from rlcheck.cases import Case


def estimates(draw, arms, best, low=-3, high=3):
    """The actions in `best` tie for the highest, a little above all the others."""
    q = draw.numbers(arms, low, high - 0.1)
    q[list(best)] = q.max() + draw.number(0.001, 0.09)
    return q


def some_counts(draw, arms, least=1):
    return [draw.randint(least, 12) for _ in range(arms)]


def test_incremental_mean__first_rewards(student, draw):
    """The first and the second reward."""
    student.check(Case(mean=draw.number(), count=n, reward=draw.number()) for n in (1, 1, 2, 2))


def test_incremental_mean__later_rewards(student, draw):
    """Later rewards."""
    counts = [3, draw.randint(4, 20), draw.randint(1000, 9000)]
    student.check(Case(mean=draw.number(), count=n, reward=draw.number(-50, 50)) for n in counts)


def nearly_tied(draw):
    return draw.number(-1, 1) + np.array([0, 2e-4, 1e-4])


def test_greedy_action__one_best(student, draw):
    """One action is best."""
    shapes = [(1, 0), (2, 1), (3, 0), (10, 9), (10, draw.randint(2, 8))]
    student.check(Case(q=estimates(draw, arms, [best], 0.1, 3)) for arms, best in shapes)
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
    for arms, draws in (2, 80), (4, 200):
        case = choice_case(draw, draw.numbers(arms), dict.fromkeys(range(arms), 1 / arms))
        student.check_frequencies([case], draws=draws)


def epsilon_case(draw, arms, best, epsilon, low=-3, high=3):
    expected = {action: epsilon / arms for action in range(arms) if action not in best}
    expected[best] = 1 - sum(expected.values())
    return choice_case(draw, estimates(draw, arms, best, low, high), expected, epsilon=epsilon)


def test_epsilon_greedy_action__exploits(student, draw):
    """With ε = 0 it takes a best action, also among negative or tied estimates."""
    cases = [
        epsilon_case(draw, 2, (0,), 0.0),
        epsilon_case(draw, 10, (draw.randint(1, 9),), 0.0),
        epsilon_case(draw, 4, (3,), 0.0, -9, -2),
        epsilon_case(draw, 5, (1, 3), 0.0),
        choice_case(draw, nearly_tied(draw), {1: 1}, epsilon=0.0),
    ]
    student.check_frequencies(cases, draws=10)


def test_epsilon_greedy_action__explores(student, draw):
    """With ε = 1 every action is equally likely, the best one too."""
    student.check_frequencies([epsilon_case(draw, 3, (draw.randrange(3),), 1.0)], draws=150)


def test_epsilon_greedy_action__mixes(student, draw):
    """An ε between 0 and 1."""
    often = epsilon_case(draw, 4, (draw.randint(1, 3),), draw.number(0.7, 0.8), -9, -2)
    student.check_frequencies([often], draws=500)
    student.check_frequencies([epsilon_case(draw, 3, (0, 2), draw.number(0.1, 0.2))], draws=150)


def decay_case(draw, decay_steps, t):
    start, end = draw.number(0.5, 1), draw.number(0.01, 0.3)
    return Case(start=start, end=end, decay_steps=decay_steps, t=t)


def test_linear_decay__on_the_way(student, draw):
    """From the start until the decay is over."""
    steps = draw.randint(5, 900)
    student.check(decay_case(draw, steps, t) for t in (0, 1, steps // 2, steps))


def test_linear_decay__afterwards(student, draw):
    """Around the end of the decay, and long after it."""
    steps = draw.randint(5, 900)
    student.check(decay_case(draw, *shape) for shape in [(1, 2), (steps, 9999)])
    student.check(decay_case(draw, steps, t) for t in (steps - 1, steps + 1))


def test_optimistic_start__tables(student, draw):
    """The estimates and the counts."""
    shapes = [(1, 1), (10, 1), (draw.randint(2, 9), draw.randint(2, 50))]
    cases = (Case(n_arms=arms, value=draw.number(-3, 9), weight=weight) for arms, weight in shapes)
    student.check(cases, view=estimates_and_counts)


def test_bandit_learner__from_zero(student, draw):
    """Sample means, from tables of zeros."""
    cases = (learner_case(draw, arms, pulls) for arms, pulls in [(2, 1), (2, 5), (10, 30)])
    student.check(cases, view=estimates_and_counts, stepwise=True)


def test_bandit_learner__head_start(student, draw):
    """Estimates and counts that do not start at 0."""
    shapes = [(2, 1, 1), (3, 7, 1), (5, 12, 0)]
    cases = (learner_case(draw, k, n, counts=some_counts(draw, k, least)) for k, n, least in shapes)
    student.check(cases, view=estimates_and_counts, stepwise=True)


def test_bandit_learner__fresh_estimates(student, draw):
    """Each choice is made from the latest estimates."""
    shapes = [(2, 6), (3, 12), (10, 120)]
    cases = (learner_case(draw, arms, pulls, greedy=0.7) for arms, pulls in shapes)
    student.check(cases, view=estimates_and_counts, stepwise=True)


def test_bandit_learner__terminated(student, draw):
    """Episodes that terminate, and are not cut off."""
    cases = (learner_case(draw, 3, pulls, True, 0.5) for pulls in (1, draw.randint(4, 9)))
    student.check(cases, view=estimates_and_counts, stepwise=True)


def test_cumulative_regret__one_pull(student, draw):
    """A single pull."""
    true_values = draw.numbers(3, 0.1, 3)
    student.check(Case(true_values=true_values, actions=np.array([a])) for a in range(3))


def test_cumulative_regret__running_total(student, draw):
    """Many pulls."""
    shapes = [(2, 5), (4, 4), (10, 60)]
    student.check(regret_case(draw, k, draw.choices(range(k), k=pulls)) for k, pulls in shapes)
    never_the_best = np.array(draw.choices([0, 1, 3], k=6))
    student.check([Case(true_values=estimates(draw, 4, [2]), actions=never_the_best)])


def test_cumulative_regret__negative(student, draw):
    """Every arm's value is negative."""
    student.check(regret_case(draw, k, draw.choices(range(k), k=8), -9, -1) for k in (2, 5))


def test_softmax_probabilities__plain(student, draw):
    """A temperature of 1."""
    student.check(Case(q=draw.numbers(arms), temperature=1.0) for arms in (1, 2, 10))


def test_softmax_probabilities__temperature(student, draw):
    """Other temperatures."""
    shapes = [(2, draw.number(0.5, 0.9)), (4, draw.number(2, 20)), (10, draw.number(0.1, 0.4))]
    student.check(Case(q=draw.numbers(arms), temperature=tau) for arms, tau in shapes)


def test_softmax_probabilities__extremes(student, draw):
    """Where exp overflows, or gives 0."""
    shapes = [([2000] * 3, 1.0), ([-2000] * 3, 1.0), ([-3000, 3000, 3000], 0.002)]
    student.check(Case(q=(draw.numbers(3) + far) * tau, temperature=tau) for far, tau in shapes)


def test_ucb_scores__bonus(student, draw):
    """Every arm has been pulled."""
    for counts in [1, 2], some_counts(draw, 3), some_counts(draw, 10):
        student.check([ucb_case(draw, counts, sum(counts) + 1, draw.number(0.2, 3))])


def test_ucb_scores__any_step(student, draw):
    """Counts that do not add up to t - 1, as after an optimistic start."""
    steps = [1, 2, draw.randint(100, 5000)]
    student.check(ucb_case(draw, some_counts(draw, 3), t, draw.number(0.2, 3)) for t in steps)


def test_ucb_scores__untried(student, draw):
    """Arms that have never been pulled."""
    shapes = [([0, 0, 0], 1, 1.0), ([2, 0, 1, 0], 4, draw.number(0.2, 3)), ([0, 5], 6, 0.0)]
    student.check(ucb_case(draw, counts, t, c) for counts, t, c in shapes)


def test_thompson_action__clear_evidence(student, draw):
    """After many pulls, the arm with the highest rate of success wins."""
    for best in 0, draw.randint(1, 3):
        # The others have more successes, or fewer failures.
        records = [(draw.randint(5000, 6000), 9000), (draw.randint(30, 60), 300), (900, 2000)]
        records.insert(best, (draw.randint(1500, 2000), 500))
        case = thompson_case(draw, *zip(*records, strict=True), {best: 1})
        student.check_frequencies([case], draws=10)


def against_untried(draw, wins, losses, untried):
    """A draw X from Beta(α, β) beats u uniform ones with probability E[X^u]."""
    alpha, beta = wins + 1, losses + 1
    chance = math.prod((alpha + i) / (alpha + beta + i) for i in range(untried))
    arm, *others = draw.sample(range(untried + 1), untried + 1)
    successes, failures = np.zeros((2, untried + 1))
    successes[arm], failures[arm] = wins, losses
    expected = {arm: chance, tuple(sorted(others)): 1 - chance}
    return thompson_case(draw, successes, failures, expected)


def test_thompson_action__uncertainty(student, draw):
    """An arm is pulled as often as it is believed to be the best."""
    student.check_frequencies([against_untried(draw, 0, 1, 1)], draws=150)
    # A wrong prior moves the chance furthest against several untried arms.
    known = against_untried(draw, draw.randint(790, 830), 200, 4)
    student.check_frequencies([known], draws=400)


def test_most_regret_on_the_walk__answer(student):
    """Your choice."""
    student.check_answer()


def test_best_arm_on_the_testbed__answer(student):
    """Your choice."""
    student.check_answer()


def test_least_regret_on_bernoulli_arms__answer(student):
    """Your choice."""
    student.check_answer()
