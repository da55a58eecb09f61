"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    BOTH,
    EXTREMES,
    cut_off,
    learner_case,
    learner_tour,
    mean_case,
    mean_tour,
    named,
    return_case,
    target_case,
    target_tours,
    through,
    with_revisits,
    without_revisits,
)

from rlcheck.cases import Case, weight


def simple_episodes(draw):
    """Each with a setting of first_visit."""
    for steps in (1, draw.randint(2, 4), 8):
        for first_visit in BOTH:
            yield without_revisits(draw, steps), first_visit


def looping_episodes(draw):
    """Each with its number of states."""
    a, b, c = draw.sample(range(1, 4), 3)
    yield 5, through(draw, [a, a, 0])
    yield 5, through(draw, [a, a, b, a, c, b, 4])
    yield 5, with_revisits(draw, draw.randint(5, 12))
    yield 15, draw.walk(15, 60)


def mean_revisits(draw, first_visit):
    for seen_before in BOTH:
        for n_states, episode in looping_episodes(draw):
            yield mean_case(draw, n_states, episode, first_visit, seen_before)


@weight(2)
def test_discounted_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check(return_case(draw, steps, 0) for steps in (1, 2, draw.randint(3, 9), 40))


@weight(3)
def test_discounted_return__later(student, draw):
    """Returns from later steps."""
    starts = [(draw.randint(1, 9), left) for left in (1, 2, 5, 40)]
    student.check(return_case(draw, t + left, t) for t, left in starts)


def test_discounted_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    shapes = [(3, 0), (150, draw.randint(1, 9))]
    student.check(Case(episode=draw.walk(6, T), t=t, gamma=g) for T, t in shapes for g in EXTREMES)


def test_discounted_return__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], t=t, gamma=draw.gamma()) for t in (0, 1))


@weight(4)
def test_all_returns__discounting(student, draw):
    """Discounted returns."""
    student.check(Case(episode=draw.walk(6, n), gamma=draw.gamma()) for n in (1, 2, 5, 14))


def test_all_returns__long_episodes(student, draw):
    """Long episodes, in which rounding errors must not grow."""
    student.check(Case(episode=draw.walk(6, n), gamma=draw.number(0.5, 0.6)) for n in (2, 100))


def test_all_returns__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(Case(episode=draw.walk(6, T), gamma=g) for T in (2, 9) for g in EXTREMES)


def test_all_returns__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], gamma=draw.gamma()) for _ in range(2))


@weight(2)
def test_visit_times__every_visit(student, draw):
    """Every visit."""
    student.check(Case(episode=draw.walk(5, n), first_visit=False) for n in (1, 7, 60))


@weight(3)
def test_visit_times__first_visit(student, draw):
    """First visits."""
    a, b, c, d = draw.sample(range(1, 9), 4)
    episodes = [without_revisits(draw, 1), without_revisits(draw, 7), draw.walk(20, 60)]
    episodes += [through(draw, [a, a, b, a, c, c, b, d, 0]), with_revisits(draw, 9)]
    student.check(Case(episode=episode, first_visit=True) for episode in episodes)


def test_visit_times__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(Case(episode=draw.tour()["episode"], first_visit=first) for first in BOTH)


def test_mc_sample_mean__first_returns(student, draw):
    """States that have no return yet."""
    cases = (mean_case(draw, 10, episode, first, False) for episode, first in simple_episodes(draw))
    student.check(cases, view=named)


@weight(2)
def test_mc_sample_mean__earlier_returns(student, draw):
    """States that have returns from earlier episodes."""
    cases = (mean_case(draw, 10, episode, first) for episode, first in simple_episodes(draw))
    student.check(cases, view=named)


@weight(2)
def test_mc_sample_mean__first_visit(student, draw):
    """First-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, True), view=named)


@weight(2)
def test_mc_sample_mean__every_visit(student, draw):
    """Every-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, False), view=named)


def test_mc_sample_mean__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    shapes = [(without_revisits(draw, 2), False), (with_revisits(draw, 7), True)]
    cases = (mean_case(draw, 10, *shape, gamma=g) for shape in shapes for g in EXTREMES)
    student.check(cases, view=named)


def test_mc_sample_mean__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((mean_tour(draw, first_visit) for first_visit in BOTH), view=named)


@weight(2)
def test_mc_step_size__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check(
        learner_case(draw, 10, e, first_visit=first) for e, first in simple_episodes(draw)
    )


@weight(2)
def test_mc_step_size__first_visit(student, draw):
    """First-visit updates, when states are visited more than once."""
    student.check(learner_case(draw, n, e, first_visit=True) for n, e in looping_episodes(draw))


@weight(2)
def test_mc_step_size__every_visit(student, draw):
    """Every-visit updates, when states are visited more than once."""
    student.check(learner_case(draw, n, e, first_visit=False) for n, e in looping_episodes(draw))


def test_mc_step_size__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for episode, first in (without_revisits(draw, 2), False), (with_revisits(draw, 7), True):
        student.check(learner_case(draw, 10, episode, first_visit=first, gamma=g) for g in EXTREMES)


def test_mc_step_size__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(learner_tour(draw, first_visit=first_visit) for first_visit in BOTH)


@weight(3)
def test_td_target__terminated(student, draw):
    """Targets in an episode that terminates."""
    starts = [(t, left) for left in (1, 2, 7) for t in (0, draw.randint(1, 9))]
    student.check(target_case(draw, draw.walk(5, t + left), t) for t, left in starts)


def test_td_target__cut_off(student, draw):
    """Targets in an episode that was cut off."""
    student.check(target_case(draw, e, t) for e in cut_off(draw, 2, 8) for t in (0, len(e) - 1))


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
    episodes = [without_revisits(draw, steps) for steps in (1, 2, draw.randint(3, 6), 8)]
    student.check((learner_case(draw, 10, episode) for episode in episodes), stepwise=True)


@weight(3)
def test_td_zero__revisits(student, draw):
    """States that are visited more than once."""
    student.check((learner_case(draw, n, e) for n, e in looping_episodes(draw)), stepwise=True)


def test_td_zero__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check((learner_case(draw, 5, e) for e in cut_off(draw, 1, 3, 20)), stepwise=True)


def test_td_zero__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(learner_case(draw, 10, without_revisits(draw, 3), gamma=g) for g in EXTREMES)


def test_td_zero__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw) for _ in range(2)), stepwise=True)
    student.check((learner_tour(draw, last) for last in (0, 2)), unless_failed="cut_off")


def test_where_mc_targets_lie__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_td_targets_settle__answer(student):
    """Your choice."""
    student.check_answer()


def test_early_targets_on_average__answer(student):
    """Your choice."""
    student.check_answer()
