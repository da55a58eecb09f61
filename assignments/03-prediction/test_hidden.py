"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    BOTH,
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

from rlcheck.cases import Case


def test_discounted_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check(return_case(draw, steps, 0) for steps in (1, 2, draw.randint(3, 9), 40))
    student.check([Case(episode=draw.tour()["episode"], t=0, gamma=draw.gamma())])


def test_discounted_return__later(student, draw):
    """Returns from later steps."""
    starts = [(draw.randint(1, 9), left) for left in (1, 2, 5, 40)]
    student.check(return_case(draw, t + left, t) for t, left in starts)


def test_discounted_return__extremes(student, draw):
    """γ = 0 and γ = 1."""
    student.check(
        Case(episode=draw.walk(6, steps), t=t, gamma=gamma)
        for steps, t in [(4, 0), (150, draw.randint(1, 9))]
        for gamma in (0.0, 1.0)
    )


def test_all_returns__discounting(student, draw):
    """Discounted returns."""
    lengths = (1, 2, draw.randint(3, 9), 40)
    student.check(Case(episode=draw.walk(6, steps), gamma=draw.gamma()) for steps in lengths)
    student.check([Case(episode=draw.walk(6, 4), gamma=0.0)])
    student.check([Case(episode=draw.tour()["episode"], gamma=draw.gamma())])


def test_all_returns__undiscounted(student, draw):
    """Returns with γ = 1."""
    student.check(Case(episode=draw.walk(6, n), gamma=1.0) for n in (1, draw.randint(2, 9), 100))


def test_visit_times__every_visit(student, draw):
    """Every visit."""
    lengths = (1, draw.randint(4, 9), 60)
    student.check(Case(episode=draw.walk(5, steps), first_visit=False) for steps in lengths)
    student.check([Case(episode=draw.tour()["episode"], first_visit=False)])


def test_visit_times__first_visit(student, draw):
    """First visits."""
    a, b, c, d = draw.sample(range(1, 9), 4)
    episodes = [without_revisits(draw, 1), without_revisits(draw, 7), draw.walk(20, 60)]
    episodes += [through(draw, [a, a, b, a, c, c, b, d, 0]), with_revisits(draw, 9)]
    student.check(Case(episode=episode, first_visit=True) for episode in episodes)
    student.check([Case(episode=draw.tour()["episode"], first_visit=True)])


def simple_episodes(draw):
    """Each with a setting of first_visit."""
    for steps in (1, draw.randint(2, 4), 8):
        for first_visit in BOTH:
            yield without_revisits(draw, steps), first_visit


def looping_episodes(draw):
    """Each with its number of states."""
    a, b, c = draw.sample(range(1, 4), 3)
    yield 5, through(draw, [a, a, b, a, c, b, 4])
    yield 5, with_revisits(draw, draw.randint(5, 12))
    yield 15, draw.walk(15, 60)


def test_mc_sample_mean__first_returns(student, draw):
    """States that have no return yet."""
    cases = (mean_case(draw, 10, episode, first, False) for episode, first in simple_episodes(draw))
    student.check(cases, view=named)


def test_mc_sample_mean__earlier_returns(student, draw):
    """States that have returns from earlier episodes."""
    cases = (mean_case(draw, 10, episode, first) for episode, first in simple_episodes(draw))
    student.check(cases, view=named)


def mean_revisits(draw, first_visit):
    for seen_before in BOTH:
        for n_states, episode in looping_episodes(draw):
            yield mean_case(draw, n_states, episode, first_visit, seen_before)
    yield mean_tour(draw, first_visit)


def test_mc_sample_mean__first_visit(student, draw):
    """First-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, True), view=named)


def test_mc_sample_mean__every_visit(student, draw):
    """Every-visit means, when states are visited more than once."""
    student.check(mean_revisits(draw, False), view=named)


def test_mc_step_size__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check(
        learner_case(draw, 10, e, first_visit=first) for e, first in simple_episodes(draw)
    )


def test_mc_step_size__first_visit(student, draw):
    """First-visit updates, when states are visited more than once."""
    student.check(learner_case(draw, n, e, first_visit=True) for n, e in looping_episodes(draw))
    student.check([learner_tour(draw, first_visit=True)])


def test_mc_step_size__every_visit(student, draw):
    """Every-visit updates, when states are visited more than once."""
    student.check(learner_case(draw, n, e, first_visit=False) for n, e in looping_episodes(draw))
    student.check([learner_tour(draw, first_visit=False)])


def test_td_target__terminated(student, draw):
    """Targets in an episode that terminates."""
    student.check(targets(draw, terminated=True))
    student.check(target_tours(draw, 1))


def test_td_target__cut_off(student, draw):
    """Targets in an episode that was cut off."""
    student.check(targets(draw, terminated=False))
    student.check(target_tours(draw, 0, 2))


def targets(draw, terminated):
    for left in (1, 2, 7):
        for t in (0, draw.randint(1, 9)):
            yield target_case(draw, t + left, t, terminated)


def test_td_zero__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    episodes = [without_revisits(draw, steps) for steps in (1, 2, draw.randint(3, 6), 8)]
    student.check((learner_case(draw, 10, episode) for episode in episodes), stepwise=True)


def test_td_zero__revisits(student, draw):
    """States that are visited more than once."""
    student.check((learner_case(draw, n, e) for n, e in looping_episodes(draw)), stepwise=True)
    student.check([learner_tour(draw)], stepwise=True)


def test_td_zero__cut_off(student, draw):
    """Episodes that were cut off."""
    episodes = [draw.walk(6, steps, False) for steps in (1, 2, draw.randint(3, 9), 20)]
    student.check((learner_case(draw, 6, episode) for episode in episodes), stepwise=True)
    student.check((learner_tour(draw, last) for last in (0, 2)), stepwise=True)


def test_where_mc_targets_lie__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_td_targets_settle__answer(student):
    """Your choice."""
    student.check_answer()


def test_early_targets_on_average__answer(student):
    """Your choice."""
    student.check_answer()
