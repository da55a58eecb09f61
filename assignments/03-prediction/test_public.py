"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case
from rlenv import Episode

EXAMPLE = Episode([1, 2, 1, 0], [1, 0, 0], [4.0, -2.0, 8.0])
START = np.array([0.0, -1, 6, 0])
BOTH = (True, False)


def worked_example(expected, **arguments):
    return Case("the handout's worked example", expected=expected, episode=EXAMPLE, **arguments)


def through(draw, states, terminated=True):
    """An episode through these states, with a reward on every step."""
    steps = len(states) - 1
    return Episode(states, [0] * steps, draw.numbers(steps).tolist(), terminated)


def without_revisits(draw, steps):
    """Among the 10 states 0 to 9."""
    return through(draw, [*draw.sample(range(1, 9), steps), draw.choice([0, 9])])


def with_revisits(draw, steps):
    """Among the 5 states 0 to 4. With three inner states, four steps must revisit one."""
    return draw.walk(5, steps)


def return_case(draw, steps, t):
    return Case(episode=draw.walk(6, steps), t=t, gamma=draw.gamma())


def mean_case(draw, n_states, episode, first_visit, seen_before=True):
    inner = [draw.randint(1, 9) if seen_before else 0 for _ in range(n_states - 2)]
    V, counts = draw.values(n_states), np.array([0, *inner, 0], dtype=float)
    return Case(V=V, counts=counts, episode=episode, first_visit=first_visit, gamma=draw.gamma())


def learner_case(draw, n_states, episode, **more):
    V = draw.values(n_states)
    return Case(V=V, episode=episode, alpha=draw.alpha(), gamma=draw.gamma(), **more)


def target_case(draw, steps, t, terminated=True):
    return Case(V=draw.values(6), episode=draw.walk(6, steps, terminated), t=t, gamma=draw.gamma())


def target_tours(draw, *lasts):
    return [Case(**draw.tour(last), t=t, gamma=draw.gamma()) for last in lasts for t in (2, 3)]


def learner_tour(draw, last=1, **more):
    return Case(**draw.tour(last), alpha=draw.alpha(), gamma=draw.gamma(), **more)


def mean_tour(draw, first_visit):
    counts = np.array([2.0, 0, 1])
    return Case(**draw.tour(), counts=counts, first_visit=first_visit, gamma=draw.gamma())


def named(pair, case):
    if len(pair) != 2:
        raise ValueError("return the pair (V, counts)")
    return {"V": pair[0], "counts": pair[1]}


def test_discounted_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check([worked_example(5, t=0, gamma=0.5)])
    student.check(return_case(draw, steps, 0) for steps in (1, 2, 3, 6))
    student.check([Case(episode=draw.tour()["episode"], t=0, gamma=draw.gamma())])


def test_discounted_return__later(student, draw):
    """Returns from later steps."""
    student.check([worked_example(2, t=1, gamma=0.5), worked_example(8, t=2, gamma=0.5)])
    student.check(return_case(draw, steps, t) for steps, t in [(2, 1), (4, 1), (5, 3), (20, 4)])


def test_discounted_return__extremes(student, draw):
    """γ = 0 and γ = 1."""
    student.check(Case(episode=draw.walk(6, 3), t=t, gamma=g) for t in (0, 1) for g in (0.0, 1.0))


def test_all_returns__discounting(student, draw):
    """Discounted returns."""
    student.check([worked_example([5, 2, 8], gamma=0.5)])
    student.check(Case(episode=draw.walk(6, n), gamma=draw.gamma()) for n in (1, 2, 4, 20))
    student.check([Case(episode=draw.tour()["episode"], gamma=draw.gamma())])


def test_all_returns__undiscounted(student, draw):
    """Returns with γ = 1."""
    student.check(Case(episode=draw.walk(6, steps), gamma=1.0) for steps in (1, 2, 5))


def test_visit_times__every_visit(student, draw):
    """Every visit."""
    student.check([worked_example([0, 1, 2], first_visit=False)])
    student.check(Case(episode=draw.walk(5, n), first_visit=False) for n in (1, 2, 6))
    student.check([Case(episode=draw.tour()["episode"], first_visit=False)])


def test_visit_times__first_visit(student, draw):
    """First visits."""
    student.check([worked_example([0, 1], first_visit=True)])
    walks = [[1, 0], [2, 2, 0], [3, 2, 1, 0], [3, 2, 3, 2, 1, 2, 3, 4, 5]]
    student.check(Case(episode=through(draw, states), first_visit=True) for states in walks)
    student.check([Case(episode=draw.tour()["episode"], first_visit=True)])


def test_mc_sample_mean__first_returns(student, draw):
    """States that have no return yet."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    cases = (mean_case(draw, 10, episode, first, False) for episode in episodes for first in BOTH)
    student.check(cases, view=named)


def test_mc_sample_mean__earlier_returns(student, draw):
    """States that have returns from earlier episodes."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    cases = (mean_case(draw, 10, episode, first) for episode in episodes for first in BOTH)
    student.check(cases, view=named)


def mean_revisits(draw, first_visit, after):
    counts = np.array([0.0, 1, 0, 0])
    yield worked_example(after, V=START, counts=counts, first_visit=first_visit, gamma=0.5)
    for steps, seen_before in [(4, False), (4, True), (20, True)]:
        yield mean_case(draw, 5, with_revisits(draw, steps), first_visit, seen_before)
    yield mean_tour(draw, first_visit)


def test_mc_sample_mean__first_visit(student, draw):
    """First-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, True, ([0, 2, 2, 0], [0, 2, 1, 0])), view=named)


def test_mc_sample_mean__every_visit(student, draw):
    """Every-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, False, ([0, 4, 2, 0], [0, 3, 1, 0])), view=named)


def test_mc_step_size__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    student.check(learner_case(draw, 10, e, first_visit=first) for e in episodes for first in BOTH)


def step_size_revisits(draw, first_visit, after):
    yield worked_example(after, V=START, first_visit=first_visit, alpha=0.25, gamma=0.5)
    for steps in (4, 6, 20):
        yield learner_case(draw, 5, with_revisits(draw, steps), first_visit=first_visit)
    yield learner_tour(draw, first_visit=first_visit)


def test_mc_step_size__first_visit(student, draw):
    """First-visit updates, when states are visited more than once."""
    student.check(step_size_revisits(draw, True, [0, 0.5, 5, 0]))


def test_mc_step_size__every_visit(student, draw):
    """Every-visit updates, when states are visited more than once."""
    student.check(step_size_revisits(draw, False, [0, 2.375, 5, 0]))


def test_td_target__terminated(student, draw):
    """Targets in an episode that terminates."""
    student.check([worked_example(7, V=START, t=0, gamma=0.5)])
    student.check(target_case(draw, n, t) for n, t in [(1, 0), (2, 0), (2, 1), (4, 2), (9, 7)])
    student.check(target_tours(draw, 1))


def test_td_target__cut_off(student, draw):
    """Targets in an episode that was cut off."""
    student.check(target_case(draw, n, t, False) for n, t in [(1, 0), (3, 1), (3, 2)])
    student.check(target_tours(draw, 0, 2))


def test_td_zero__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    cases = (learner_case(draw, 10, without_revisits(draw, steps)) for steps in (1, 2, 3, 5))
    student.check(cases, stepwise=True)


def test_td_zero__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 2.75, 4.125, 0], V=START, alpha=0.25, gamma=0.5)])
    episodes = [through(draw, [1, 1, 0]), *(with_revisits(draw, steps) for steps in (4, 6, 25))]
    student.check((learner_case(draw, 5, episode) for episode in episodes), stepwise=True)
    student.check([learner_tour(draw)], stepwise=True)


def test_td_zero__cut_off(student, draw):
    """Episodes that were cut off."""
    cases = (learner_case(draw, 5, draw.walk(5, steps, False)) for steps in (1, 2, 5))
    student.check(cases, stepwise=True)
    student.check((learner_tour(draw, last) for last in (0, 2)), stepwise=True)


def test_where_mc_targets_lie__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_where_td_targets_settle__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_early_targets_on_average__form(student):
    """The answer is one letter."""
    student.check_form("ABCDE")
