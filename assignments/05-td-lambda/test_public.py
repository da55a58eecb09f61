"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case, weight
from rlenv import Episode, mini_chain_episodes

EXTREMES = (0.0, 1.0)
WALKS = ["B C D E, +1", "C B A, -1", "A B C D E, +1"]
STATES = ["", "A", "B", "C", "D", "E", ""]
# The values of A to E after each episode of TD(0.5).
TABLES = [
    [0, 0.0625, 0.125, 0.25, 0.5],
    [-0.5, -0.21875, -0.046875, 0.25, 0.5],
    [-0.248046875, 0.00390625, 0.2265625, 0.5, 0.75],
]


def mini_chain_cases():
    V = np.zeros(7)
    for k, episode in enumerate(mini_chain_episodes()):
        after = np.array([0, *TABLES[k], 0], dtype=float)
        title = f"your TD(0.5) table first differs after episode {k + 1} ({WALKS[k]})"
        yield Case(title, expected=after, V=V, episode=episode, lam=0.5, alpha=0.5, gamma=1.0)
        V = after


def worked_example(expected, **more):
    V, episode = np.array([0.0, 16, 8, 0]), Episode([1, 2, 1, 0], [1, 0, 0], [4.0, 4.0, 32.0])
    title = "the handout's worked example"
    return Case(title, expected=expected, V=V, episode=episode, lam=0.5, gamma=0.5, **more)


def some_lam(draw):
    """Well away from 1/2, where λ and 1 − λ are the same."""
    return draw.alpha()


def all_but_the_last(weights, case):
    """Every weight but the last:"""
    return weights[:-1]


def the_last(weights, case):
    """The last weight:"""
    return weights[-1]


def rates(draw, **changes):
    return {"lam": some_lam(draw), "gamma": draw.gamma()} | changes


def return_case(draw, episode, t, **changes):
    return Case(V=draw.values(5), episode=episode, t=t, **rates(draw, **changes))


def returns(draw, shapes, **changes):
    """A case for each (steps, t)."""
    return [return_case(draw, draw.walk(5, steps), t, **changes) for steps, t in shapes]


def cut_off_episodes(draw, *lengths):
    """Such an episode may hold the next action A_T, or not."""
    return [make(5, steps, False) for steps in lengths for make in (draw.walk, draw.episode)]


def return_tour(draw, last):
    return Case(**draw.tour(last), t=0, **rates(draw))


def trace_case(draw, n_states, replacing, before, **changes):
    """`before` is the visited state's old trace."""
    E, state = draw.values(n_states, 0.1, 3), draw.randint(1, n_states - 2)
    E[state] = before
    return Case(E=E, state=state, replacing=replacing, **rates(draw, **changes))


def second_visits(draw, **changes):
    return [trace_case(draw, 4, kind, draw.number(2.1, 4), **changes) for kind in (False, True)]


def learner_case(draw, n_states, episode, **changes):
    V = draw.values(n_states)
    return Case(V=V, episode=episode, alpha=draw.alpha(), **rates(draw, **changes))


def no_revisits(draw, *lengths, **changes):
    for steps in lengths:
        states = [*draw.sample(range(1, steps + 2), steps), draw.choice([0, steps + 2])]
        episode = Episode(states, [0] * steps, draw.numbers(steps).tolist())
        yield learner_case(draw, steps + 3, episode, **changes)


def revisits(draw, *lengths, **changes):
    """With three inner states, any episode of four steps revisits one."""
    return [learner_case(draw, 5, draw.walk(5, steps), **changes) for steps in lengths]


def cut_off(draw, *lengths, **changes):
    return [learner_case(draw, 5, each, **changes) for each in cut_off_episodes(draw, *lengths)]


def learner_tour(draw, last):
    return Case(**draw.tour(last), alpha=draw.alpha(), **rates(draw))


def test_lambda_weights__decay(student, draw):
    """The weights of the shorter returns."""
    cases = [Case(steps=steps, lam=some_lam(draw)) for steps in (2, 3, 4, 7)]
    student.check(cases, view=all_but_the_last)


def test_lambda_weights__last(student, draw):
    """The weight of the longest return."""
    student.check((Case(steps=steps, lam=some_lam(draw)) for steps in (1, 2, 3, 6)), view=the_last)


@weight(2)
def test_lambda_weights__whole(student, draw):
    """All the weights."""
    example = Case("the handout's worked example", expected=[0.5, 0.25, 0.25], steps=3, lam=0.5)
    student.check([example, *(Case(steps=steps, lam=some_lam(draw)) for steps in (1, 2, 5))])


def test_lambda_weights__extreme_lambda(student):
    """λ = 0 and λ = 1."""
    student.check(Case(steps=steps, lam=lam) for steps in (1, 3) for lam in EXTREMES)


@weight(2)
def test_lambda_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check([worked_example(10, t=0), *returns(draw, [(1, 0), (2, 0), (3, 0), (5, 0)])])


@weight(3)
def test_lambda_return__later(student, draw):
    """Returns from later steps."""
    student.check([worked_example(16, t=1), worked_example(32, t=2)])
    student.check(returns(draw, [(2, 1), (3, 1), (5, 2), (20, 3)]))


def test_lambda_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    for steps, t in (1, 0), (2, 0), (3, 2), (4, 1):
        student.check(return_case(draw, episode, t) for episode in cut_off_episodes(draw, steps))


def test_lambda_return__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(returns(draw, [(1, 0), (2, 0), (4, 1)], lam=lam))
        cut_short = [
            return_case(draw, episode, 1, lam=lam) for episode in cut_off_episodes(draw, 2)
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
        no_revisits(draw, 1, 2, 3, 4),
    )


@weight(3)
def test_forward_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 21, 12, 0], alpha=0.5)])
    student.check(
        revisits(draw, 2, 4, 5, 12),
    )


def test_forward_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        cut_off(draw, 1, 2, 5),
    )


def test_forward_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(
            revisits(draw, 2, 5, lam=lam),
        )
        student.check(cut_off(draw, 2, lam=lam), unless_failed="cut_off")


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
    student.check(trace_case(draw, n, replacing, 0) for n in (3, 5) for replacing in (False, True))


@weight(2)
def test_eligibility_update__accumulating(student, draw):
    """A second visit, with accumulating traces."""
    E, after = np.array([0, 0.25, 1, 0]), [0, 1.0625, 0.25, 0]
    title = "the handout's worked example, at t = 2"
    student.check([Case(title, expected=after, E=E, state=1, lam=0.5, gamma=0.5, replacing=False)])
    student.check(trace_case(draw, 5, False, before) for before in (0.4, 1, 2.5))


@weight(2)
def test_eligibility_update__replacing(student, draw):
    """A second visit, with replacing traces."""
    student.check(trace_case(draw, 4, True, before) for before in (0.4, 1, 2.5))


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
def test_td_lambda__mini_chain(student):
    """The episodes of the mini 5-chain."""
    student.check(mini_chain_cases(), labels=STATES, stepwise=True)


@weight(2)
def test_td_lambda__no_revisits(student, draw):
    """Discounting and rewards on the way, with no state visited twice."""
    student.check(no_revisits(draw, 1, 2, 3, 4), stepwise=True)


@weight(3)
def test_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 22.7421875, 11.46875, 0], alpha=0.5)], stepwise=True)
    student.check(revisits(draw, 2, 4, 5, 12), stepwise=True)


def test_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, 1, 2, 5), stepwise=True)


def test_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(revisits(draw, 2, 5, lam=lam), stepwise=True)
        student.check(cut_off(draw, 2, lam=lam), unless_failed="cut_off")


def test_td_lambda__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], unless_failed="cut_off")


def test_td_lambda__zero_gamma(student, draw):
    """γ = 0."""
    student.check(no_revisits(draw, 1, 3, gamma=0.0), stepwise=True)


def test_replacing_td_lambda__no_revisits(student, draw):
    """Discounting and rewards on the way, with no state visited twice."""
    student.check(no_revisits(draw, 1, 2, 3, 4), stepwise=True)


@weight(4)
def test_replacing_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 22.125, 11.46875, 0], alpha=0.5)], stepwise=True)
    student.check(revisits(draw, 2, 4, 5, 12), stepwise=True)


def test_replacing_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, 1, 2, 5), stepwise=True)


def test_replacing_td_lambda__extreme_lambda(student, draw):
    """λ = 0 and λ = 1."""
    for lam in EXTREMES:
        student.check(revisits(draw, 2, 5, lam=lam), stepwise=True)
        student.check(cut_off(draw, 2, lam=lam), unless_failed="cut_off")


def test_replacing_td_lambda__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((learner_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], unless_failed="cut_off")


def test_replacing_td_lambda__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in EXTREMES:
        student.check(revisits(draw, 2, 5, gamma=gamma), stepwise=True)


def test_gap_between_the_views__form(student):
    """The answer is one letter."""
    student.check_form("ABCDE")


def test_which_lambda_wins__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_traces_at_a_large_alpha__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
