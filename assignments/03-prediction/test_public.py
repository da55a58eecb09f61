"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case, weight
from rlenv import Episode

EXAMPLE = Episode([1, 2, 1, 0], [1, 0, 0], [4.0, -2.0, 8.0])
START = np.array([0.0, -1, 6, 0])
BOTH = (True, False)
EXTREMES = (0.0, 1.0)


def worked_example(expected, **arguments):
    return Case("the handout's worked example", expected=expected, episode=EXAMPLE, **arguments)


def through(draw, states):
    """An episode through these states, with a reward on every step."""
    steps = len(states) - 1
    return Episode(states, [0] * steps, draw.numbers(steps).tolist())


def without_revisits(draw, steps):
    """Among the 10 states 0 to 9."""
    return through(draw, [*draw.sample(range(1, 9), steps), draw.choice([0, 9])])


def with_revisits(draw, steps):
    """Among the 5 states 0 to 4. With three inner states, four steps must revisit one."""
    return draw.walk(5, steps)


def cut_off(draw, *lengths):
    """Among the 5 states 0 to 4. Such an episode may hold the next action A_T, or not."""
    return [make(5, steps, False) for steps in lengths for make in (draw.walk, draw.episode)]


def return_case(draw, steps, t):
    return Case(episode=draw.walk(6, steps), t=t, gamma=draw.gamma())


def mean_case(draw, n_states, episode, first_visit, seen_before=True, **changes):
    inner = [draw.randint(1, 9) if seen_before else 0 for _ in range(n_states - 2)]
    tables = {"V": draw.values(n_states), "counts": np.array([0, *inner, 0], dtype=float)}
    return Case(
        **tables, episode=episode, first_visit=first_visit, **{"gamma": draw.gamma()} | changes
    )


def learner_case(draw, n_states, episode, **more):
    rates = {"alpha": draw.alpha(), "gamma": draw.gamma()}
    return Case(V=draw.values(n_states), episode=episode, **rates | more)


def target_case(draw, episode, t, **changes):
    return Case(V=draw.values(5), episode=episode, t=t, **{"gamma": draw.gamma()} | changes)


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


def mean_revisits(draw, first_visit, after):
    counts = np.array([0.0, 1, 0, 0])
    yield worked_example(after, V=START, counts=counts, first_visit=first_visit, gamma=0.5)
    for steps, seen_before in [(4, False), (4, True), (20, True)]:
        yield mean_case(draw, 5, with_revisits(draw, steps), first_visit, seen_before)


def step_size_revisits(draw, first_visit, after):
    yield worked_example(after, V=START, first_visit=first_visit, alpha=0.25, gamma=0.5)
    for steps in (4, 6, 20):
        yield learner_case(draw, 5, with_revisits(draw, steps), first_visit=first_visit)


@weight(2)
def test_discounted_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check([worked_example(5, t=0, gamma=0.5)])
    student.check(return_case(draw, steps, 0) for steps in (1, 2, 3, 6))


@weight(3)
def test_discounted_return__later(student, draw):
    """Returns from later steps."""
    student.check([worked_example(2, t=1, gamma=0.5), worked_example(8, t=2, gamma=0.5)])
    student.check(return_case(draw, steps, t) for steps, t in [(2, 1), (4, 1), (5, 3), (20, 4)])


def test_discounted_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(Case(episode=draw.walk(6, 3), t=t, gamma=g) for t in (0, 1) for g in EXTREMES)


def test_discounted_return__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], t=t, gamma=draw.gamma()) for t in (0, 1))


@weight(4)
def test_all_returns__discounting(student, draw):
    """Discounted returns."""
    student.check([worked_example([5, 2, 8], gamma=0.5)])
    student.check(Case(episode=draw.walk(6, n), gamma=draw.gamma()) for n in (1, 2, 4, 12))


def test_all_returns__long_episodes(student, draw):
    """Long episodes, in which rounding errors must not grow."""
    student.check(Case(episode=draw.walk(6, steps), gamma=0.3) for steps in (2, 30))


def test_all_returns__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(Case(episode=draw.walk(6, T), gamma=g) for T in (2, 4) for g in EXTREMES)


def test_all_returns__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], gamma=draw.gamma()) for _ in range(2))


@weight(2)
def test_visit_times__every_visit(student, draw):
    """Every visit."""
    student.check([worked_example([0, 1, 2], first_visit=False)])
    student.check(Case(episode=draw.walk(5, n), first_visit=False) for n in (1, 2, 6))


@weight(3)
def test_visit_times__first_visit(student, draw):
    """First visits."""
    student.check([worked_example([0, 1], first_visit=True)])
    walks = [[1, 0], [2, 2, 0], [3, 2, 1, 0], [3, 2, 3, 2, 1, 2, 3, 4, 5]]
    student.check(Case(episode=through(draw, states), first_visit=True) for states in walks)


def test_visit_times__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], first_visit=first) for first in BOTH)


def test_mc_sample_mean__first_returns(student, draw):
    """States that have no return yet."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    cases = (mean_case(draw, 10, episode, first, False) for episode in episodes for first in BOTH)
    student.check(cases, view=named)


@weight(2)
def test_mc_sample_mean__earlier_returns(student, draw):
    """States that have returns from earlier episodes."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    cases = (mean_case(draw, 10, episode, first) for episode in episodes for first in BOTH)
    student.check(cases, view=named)


@weight(2)
def test_mc_sample_mean__first_visit(student, draw):
    """First-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, True, ([0, 2, 2, 0], [0, 2, 1, 0])), view=named)


@weight(2)
def test_mc_sample_mean__every_visit(student, draw):
    """Every-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, False, ([0, 4, 2, 0], [0, 3, 1, 0])), view=named)


def test_mc_sample_mean__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    episodes = [without_revisits(draw, 2), with_revisits(draw, 4)]
    cases = (mean_case(draw, 10, e, True, gamma=g) for e in episodes for g in EXTREMES)
    student.check(cases, view=named)


def test_mc_sample_mean__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((mean_tour(draw, first_visit) for first_visit in BOTH), view=named)


@weight(2)
def test_mc_step_size__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, 3)]
    student.check(learner_case(draw, 10, e, first_visit=first) for e in episodes for first in BOTH)


@weight(2)
def test_mc_step_size__first_visit(student, draw):
    """First-visit updates, when states are visited more than once."""
    student.check(step_size_revisits(draw, True, [0, 0.5, 5, 0]))


@weight(2)
def test_mc_step_size__every_visit(student, draw):
    """Every-visit updates, when states are visited more than once."""
    student.check(step_size_revisits(draw, False, [0, 2.375, 5, 0]))


def test_mc_step_size__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for episode in without_revisits(draw, 2), with_revisits(draw, 4):
        student.check(learner_case(draw, 10, episode, first_visit=True, gamma=g) for g in EXTREMES)


def test_mc_step_size__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(learner_tour(draw, first_visit=first_visit) for first_visit in BOTH)


@weight(3)
def test_td_target__terminated(student, draw):
    """Targets in an episode that terminates."""
    student.check([worked_example(7, V=START, t=0, gamma=0.5)])
    shapes = [(1, 0), (2, 0), (2, 1), (4, 2), (9, 7)]
    student.check(target_case(draw, draw.walk(5, steps), t) for steps, t in shapes)


def test_td_target__cut_off(student, draw):
    """Targets in an episode that was cut off."""
    student.check(target_case(draw, e, t) for e in cut_off(draw, 1, 3) for t in range(len(e)))


def test_td_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(target_case(draw, draw.walk(5, 3), 1, gamma=gamma) for gamma in EXTREMES)


def test_td_target__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(target_tours(draw, 1))
    student.check(target_tours(draw, 0, 2), unless_failed="cut_off")


@weight(3)
def test_td_zero__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    cases = (learner_case(draw, 10, without_revisits(draw, steps)) for steps in (1, 2, 3, 5))
    student.check(cases, stepwise=True)


@weight(3)
def test_td_zero__revisits(student, draw):
    """States that are visited more than once."""
    student.check(
        [worked_example([0, 2.75, 4.125, 0], V=START, alpha=0.25, gamma=0.5)], stepwise=True
    )
    episodes = [through(draw, [1, 1, 0]), *(with_revisits(draw, steps) for steps in (4, 6, 25))]
    student.check((learner_case(draw, 5, episode) for episode in episodes), stepwise=True)


def test_td_zero__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check((learner_case(draw, 5, e) for e in cut_off(draw, 1, 2, 5)), stepwise=True)


def test_td_zero__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(learner_case(draw, 10, without_revisits(draw, 3), gamma=g) for g in EXTREMES)


def test_td_zero__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw) for _ in range(2)), stepwise=True)
    student.check((learner_tour(draw, last) for last in (0, 2)), unless_failed="cut_off")


def test_where_mc_targets_lie__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_where_td_targets_settle__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_early_targets_on_average__form(student):
    """The answer is one letter."""
    student.check_form("ABCDE")
