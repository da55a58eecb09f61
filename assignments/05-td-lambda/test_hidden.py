"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    STATES,
    all_but_the_last,
    learner_case,
    learner_tour,
    no_revisit_case,
    return_case,
    return_tour,
    some_lam,
    the_last,
    trace_case,
    traces_at_the_ends,
)

from rlcheck.cases import Case
from rlenv import mini_chain_episodes


def test_lambda_weights__decay(student, draw):
    """The weights of the shorter returns."""
    cases = [Case(steps=n, lam=some_lam(draw)) for n in (2, draw.randint(3, 9), 40)]
    student.check(cases, view=all_but_the_last)


def test_lambda_weights__last(student, draw):
    """The weight of the longest return."""
    cases = [Case(steps=n, lam=some_lam(draw)) for n in (1, 2, draw.randint(3, 9))]
    student.check(cases, view=the_last)


def test_lambda_weights__whole(student, draw):
    """All the weights, also for λ = 0 and λ = 1."""
    lams = (0.0, 1.0, some_lam(draw))
    student.check(Case(steps=n, lam=lam) for n in (1, draw.randint(4, 12)) for lam in lams)


def test_lambda_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check(return_case(draw, steps, 0) for steps in (1, 2, draw.randint(3, 9)))
    student.check([long_return_case(draw, 0)])
    student.check([return_tour(draw, 1)])


def test_lambda_return__later(student, draw):
    """Returns from later steps."""
    starts = [(draw.randint(1, 6), left) for left in (1, 2, 4, 9)]
    student.check(return_case(draw, t + left, t) for t, left in starts)
    student.check([long_return_case(draw, draw.randint(1, 6))])


def long_return_case(draw, t):
    """γλ is so near 1 that the last of 60 steps still counts."""
    V, episode = draw.values(6), draw.walk(6, t + 60)
    return Case(V=V, episode=episode, t=t, lam=draw.number(0.9, 0.99), gamma=1.0)


def test_lambda_return__extremes(student, draw):
    """λ = 0 and λ = 1."""
    starts = [(draw.randint(0, 4), left, lam) for left in (1, 3, 7) for lam in (0.0, 1.0)]
    student.check(return_case(draw, t + left, t, lam=lam) for t, left, lam in starts)


def test_lambda_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    starts = [(t, left) for left in (1, 2, 5) for t in (0, draw.randint(1, 6))]
    student.check(return_case(draw, t + left, t, terminated=False) for t, left in starts)
    student.check(return_case(draw, 4, 1, False, lam) for lam in (0.0, 1.0))
    student.check(return_tour(draw, last) for last in (0, 2))


def no_revisits(draw):
    return [no_revisit_case(draw, steps) for steps in (1, 2, draw.randint(3, 5), 8)]


def revisits(draw, longest):
    cases = [learner_case(draw, draw.randint(5, 9), lam=lam) for lam in (None, None, 0.0, 1.0)]
    return [*cases, learner_case(draw, longest, n_states=12), learner_tour(draw, 1)]


def cut_off(draw):
    cases = [learner_case(draw, steps, False) for steps in (1, 2, 5, draw.randint(6, 9))]
    return [*cases, learner_tour(draw, 0), learner_tour(draw, 2)]


def test_forward_td_lambda__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check(no_revisits(draw))


def test_forward_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, 25))  # a plain answer takes time as the cube of the length


def test_forward_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw))


def test_eligibility_update__first_visit(student, draw):
    """A visit to a state whose trace is 0."""
    student.check(trace_case(draw, n, replacing, 0) for n in (4, 9) for replacing in (False, True))


def test_eligibility_update__accumulating(student, draw):
    """A second visit, with accumulating traces."""
    student.check(second_visits(draw, replacing=False))
    student.check(traces_at_the_ends(draw, replacing=False))


def test_eligibility_update__replacing(student, draw):
    """A second visit, with replacing traces."""
    student.check(second_visits(draw, replacing=True))
    student.check(traces_at_the_ends(draw, replacing=True))


def second_visits(draw, replacing):
    for lam in (None, 0.0, 1.0):
        for before in (draw.number(0.1, 0.9), draw.number(2.1, 4)):
            yield trace_case(draw, draw.randint(4, 9), replacing, before, lam)


def test_td_lambda__mini_chain(student, draw):
    """The episodes of the mini 5-chain, with other λ, α and starting values."""
    cases = (
        Case(V=draw.values(7), episode=episode, lam=some_lam(draw), alpha=draw.alpha(), gamma=1.0)
        for episode in mini_chain_episodes()
    )
    student.check(cases, labels=STATES)


def test_td_lambda__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    student.check(no_revisits(draw), stepwise=True)


def test_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, 100), stepwise=True)


def test_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw), stepwise=True)


def test_replacing_td_lambda__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check(no_revisits(draw), stepwise=True)


def test_replacing_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, 100), stepwise=True)


def test_replacing_td_lambda__cut_off(student, draw):
    """Episodes that were cut off, with states visited more than once."""
    student.check(cut_off(draw), stepwise=True)


def test_gap_between_the_views__answer(student):
    """Your choice."""
    student.check_answer()


def test_which_lambda_wins__answer(student):
    """Your choice."""
    student.check_answer()


def test_traces_at_a_large_alpha__answer(student):
    """Your choice."""
    student.check_answer()
