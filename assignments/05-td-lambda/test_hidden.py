"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    EXTREMES,
    STATES,
    all_but_the_last,
    cut_off,
    cut_off_episodes,
    learner_case,
    learner_tour,
    no_revisits,
    rates,
    return_case,
    return_tour,
    returns,
    revisits,
    second_visits,
    some_lam,
    the_last,
    trace_case,
)

from rlcheck.cases import Case, weight
from rlenv import mini_chain_episodes


def long_return(draw, t):
    """γλ is so near 1 that the last of 60 steps still counts."""
    return returns(draw, [(t + 60, t)], lam=draw.number(0.9, 0.99), gamma=0.99)


def test_lambda_weights__decay(student, draw):
    """The weights of the shorter returns."""
    cases = [Case(steps=n, lam=some_lam(draw)) for n in (2, draw.randint(3, 9), 40)]
    student.check(cases, view=all_but_the_last)


def test_lambda_weights__last(student, draw):
    """The weight of the longest return."""
    cases = [Case(steps=n, lam=some_lam(draw)) for n in (1, 2, draw.randint(3, 9))]
    student.check(cases, view=the_last)


@weight(2)
def test_lambda_weights__whole(student, draw):
    """All the weights."""
    student.check(Case(steps=n, lam=some_lam(draw)) for n in (1, 3, draw.randint(4, 12)))


def test_lambda_weights__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    student.check(Case(steps=n, lam=lam) for n in (1, 2, draw.randint(4, 12)) for lam in EXTREMES)


@weight(2)
def test_lambda_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check(returns(draw, [(1, 0), (2, 0), (draw.randint(3, 9), 0)]) + long_return(draw, 0))


@weight(3)
def test_lambda_return__later(student, draw):
    """Returns from later steps."""
    student.check(returns(draw, [(3, 2), (6, 4), (5, 1), (14, 5)]) + long_return(draw, 3))


def test_lambda_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    for steps, t in (1, 0), (5, 0), (4, 3), (8, 3):
        student.check(return_case(draw, episode, t) for episode in cut_off_episodes(draw, steps))


def test_lambda_return__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(returns(draw, [(2, 1), (3, 0), (9, 2)], lam=lam))
        cut_short = [
            return_case(draw, episode, 1, lam=lam) for episode in cut_off_episodes(draw, 4)
        ]
        student.check(cut_short, unless_failed="cut_off")


def test_lambda_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in EXTREMES:
        student.check(returns(draw, [(2, 0), (4, 1)], gamma=gamma))


def test_lambda_return__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(return_tour(draw, 1) for _ in range(2))
    student.check([return_tour(draw, 0), return_tour(draw, 2)], unless_failed="cut_off")


@weight(3)
def test_forward_td_lambda__no_revisits(student, draw):
    """Discounting and rewards on the way, with no state visited twice."""
    student.check(
        no_revisits(draw, 1, 2, draw.randint(3, 5), 8),
    )


@weight(3)
def test_forward_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(
        revisits(draw, 2, 5, 9, 20),
    )


def test_forward_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        cut_off(draw, 1, 3, 9),
    )


def test_forward_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(
            revisits(draw, 2, 8, lam=lam),
        )
        student.check(cut_off(draw, 4, lam=lam), unless_failed="cut_off")


def test_forward_td_lambda__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(
        (learner_tour(draw, 1) for _ in range(2)),
    )
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], unless_failed="cut_off")


def test_forward_td_lambda__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in EXTREMES:
        student.check(no_revisits(draw, 1, 3, gamma=gamma))


def test_eligibility_update__first_visit(student, draw):
    """A visit to a state whose trace is 0."""
    student.check(trace_case(draw, n, replacing, 0) for n in (4, 9) for replacing in (False, True))


@weight(2)
def test_eligibility_update__accumulating(student, draw):
    """A second visit, with accumulating traces."""
    student.check(
        trace_case(draw, n, False, draw.number(low, 2 * low)) for n, low in [(4, 0.3), (9, 2)]
    )


@weight(2)
def test_eligibility_update__replacing(student, draw):
    """A second visit, with replacing traces."""
    student.check(
        trace_case(draw, n, True, draw.number(low, 2 * low)) for n, low in [(4, 0.3), (9, 2)]
    )


def test_eligibility_update__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    student.check(second_visits(draw, lam=0.0) + second_visits(draw, lam=1.0))


def test_eligibility_update__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(second_visits(draw, gamma=0.0) + second_visits(draw, gamma=1.0))


def test_eligibility_update__any_state(student, draw):
    """The first and the last state have traces too."""
    for state in 0, 2:
        E = draw.numbers(3, 0.1, 3)
        student.check(
            Case(E=E, state=state, replacing=kind, **rates(draw)) for kind in (False, True)
        )


@weight(2)
def test_td_lambda__mini_chain(student, draw):
    """The episodes of the mini 5-chain."""
    cases = (learner_case(draw, 7, episode, gamma=1.0) for episode in mini_chain_episodes())
    student.check(cases, labels=STATES)


@weight(2)
def test_td_lambda__no_revisits(student, draw):
    """Discounting and rewards on the way, with no state visited twice."""
    student.check(no_revisits(draw, 1, 2, draw.randint(3, 5), 8), stepwise=True)


@weight(3)
def test_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, 2, 5, 9, 100), stepwise=True)


def test_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, 1, 3, 9), stepwise=True)


def test_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(revisits(draw, 2, 8, lam=lam), stepwise=True)
        student.check(cut_off(draw, 4, lam=lam), unless_failed="cut_off")


def test_td_lambda__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], unless_failed="cut_off")


def test_td_lambda__zero_gamma(student, draw):
    """γ = 0."""
    student.check(no_revisits(draw, 1, 3, gamma=0.0), stepwise=True)


def test_replacing_td_lambda__no_revisits(student, draw):
    """Discounting and rewards on the way, with no state visited twice."""
    student.check(no_revisits(draw, 1, 2, draw.randint(3, 5), 8), stepwise=True)


@weight(4)
def test_replacing_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, 2, 5, 9, 100), stepwise=True)


def test_replacing_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, 1, 3, 9), stepwise=True)


def test_replacing_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(revisits(draw, 2, 8, lam=lam), stepwise=True)
        student.check(cut_off(draw, 4, lam=lam), unless_failed="cut_off")


def test_replacing_td_lambda__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], unless_failed="cut_off")


def test_replacing_td_lambda__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in EXTREMES:
        student.check(revisits(draw, 2, 5, gamma=gamma), stepwise=True)


def test_gap_between_the_views__answer(student):
    """Your choice."""
    student.check_answer()


def test_which_lambda_wins__answer(student):
    """Your choice."""
    student.check_answer()


def test_traces_at_a_large_alpha__answer(student):
    """Your choice."""
    student.check_answer()
