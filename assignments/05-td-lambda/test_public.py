"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case
from rlenv import Episode, mini_chain_episodes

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


def return_case(draw, steps, t, terminated=True, lam=None):
    V, episode = draw.values(6), draw.walk(6, steps, terminated)
    lam = some_lam(draw) if lam is None else lam
    return Case(V=V, episode=episode, t=t, lam=lam, gamma=draw.gamma())


def trace_case(draw, n_states, replacing, before, lam=None):
    """`before` is the visited state's old trace."""
    E, state = draw.values(n_states, 0.1, 3), draw.randint(1, n_states - 2)
    E[state] = before
    lam = some_lam(draw) if lam is None else lam
    return Case(E=E, state=state, lam=lam, gamma=draw.gamma(), replacing=replacing)


def learner_case(draw, steps, terminated=True, lam=None, n_states=5):
    """With three inner states, any episode of four steps revisits one."""
    return _learning(draw, n_states, draw.walk(n_states, steps, terminated), lam)


def no_revisit_case(draw, steps):
    states = [*draw.sample(range(1, steps + 2), steps), draw.choice([0, steps + 2])]
    episode = Episode(states, [0] * steps, draw.numbers(steps).tolist())
    return _learning(draw, steps + 3, episode, None)


def return_tour(draw, last):
    return Case(**draw.tour(last), t=0, lam=some_lam(draw), gamma=draw.gamma())


def learner_tour(draw, last):
    return Case(**draw.tour(last), lam=some_lam(draw), alpha=draw.alpha(), gamma=draw.gamma())


def traces_at_the_ends(draw, replacing):
    """The first and the last state have traces too, where they are not terminal."""
    for state in (0, 2):
        E, lam = draw.numbers(3, 0.1, 3), some_lam(draw)
        yield Case(E=E, state=state, lam=lam, gamma=draw.gamma(), replacing=replacing)


def _learning(draw, n_states, episode, lam):
    V, lam = draw.values(n_states), some_lam(draw) if lam is None else lam
    return Case(V=V, episode=episode, lam=lam, alpha=draw.alpha(), gamma=draw.gamma())


def test_lambda_weights__decay(student, draw):
    """The weights of the shorter returns."""
    cases = [Case(steps=steps, lam=some_lam(draw)) for steps in (2, 3, 4, 7)]
    student.check(cases, view=all_but_the_last)


def test_lambda_weights__last(student, draw):
    """The weight of the longest return."""
    student.check((Case(steps=steps, lam=some_lam(draw)) for steps in (1, 2, 3, 6)), view=the_last)


def test_lambda_weights__whole(student):
    """All the weights, also for λ = 0 and λ = 1."""
    example = Case("the handout's worked example", expected=[0.5, 0.25, 0.25], steps=3, lam=0.5)
    student.check([example, *(Case(steps=n, lam=lam) for n in (1, 3) for lam in (0.0, 1.0))])


def test_lambda_return__from_the_start(student, draw):
    """Returns from t = 0."""
    student.check([worked_example(10, t=0), *(return_case(draw, n, 0) for n in (1, 2, 3, 5))])
    student.check([return_tour(draw, 1)])


def test_lambda_return__later(student, draw):
    """Returns from later steps."""
    student.check([worked_example(16, t=1), worked_example(32, t=2)])
    student.check(return_case(draw, steps, t) for steps, t in [(2, 1), (3, 1), (5, 2), (20, 3)])


def test_lambda_return__extremes(student, draw):
    """λ = 0 and λ = 1."""
    shapes = [(1, 0), (2, 0), (4, 1)]
    student.check(return_case(draw, steps, t, lam=lam) for steps, t in shapes for lam in (0.0, 1.0))


def test_lambda_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    shapes = [(1, 0), (2, 0), (3, 2), (4, 1)]
    student.check(return_case(draw, steps, t, terminated=False) for steps, t in shapes)
    student.check(return_tour(draw, last) for last in (0, 2))


def test_forward_td_lambda__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check(no_revisit_case(draw, steps) for steps in (1, 2, 3, 4))


def test_forward_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 21, 12, 0], alpha=0.5)])
    student.check(learner_case(draw, steps) for steps in (4, 5, 12))
    student.check(learner_case(draw, 4, lam=lam) for lam in (0.0, 1.0))
    student.check([learner_tour(draw, 1)])


def test_forward_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(learner_case(draw, steps, terminated=False) for steps in (1, 2, 4))
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)])


def test_eligibility_update__first_visit(student, draw):
    """A visit to a state whose trace is 0."""
    student.check(trace_case(draw, n, replacing, 0) for n in (3, 5) for replacing in (False, True))


def test_eligibility_update__accumulating(student, draw):
    """A second visit, with accumulating traces."""
    E, after = np.array([0, 0.25, 1, 0]), [0, 1.0625, 0.25, 0]
    title = "the handout's worked example, at t = 2"
    student.check([Case(title, expected=after, E=E, state=1, lam=0.5, gamma=0.5, replacing=False)])
    student.check(trace_case(draw, 5, False, before) for before in (0.4, 1, 2.5))
    student.check(trace_case(draw, 4, False, 1, lam) for lam in (0.0, 1.0))
    student.check(traces_at_the_ends(draw, replacing=False))


def test_eligibility_update__replacing(student, draw):
    """A second visit, with replacing traces."""
    student.check(trace_case(draw, 5, True, before) for before in (0.4, 1))
    student.check(trace_case(draw, 4, True, before, lam) for before, lam in [(1, 0.0), (2.5, 1.0)])
    student.check(traces_at_the_ends(draw, replacing=True))


def test_td_lambda__mini_chain(student):
    """The table of the mini 5-chain."""
    student.check(mini_chain_cases(), labels=STATES)


def test_td_lambda__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    student.check((no_revisit_case(draw, steps) for steps in (1, 2, 3, 4)), stepwise=True)


def test_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 22.7421875, 11.46875, 0], alpha=0.5)])
    student.check((learner_case(draw, steps) for steps in (4, 5, 25)), stepwise=True)
    student.check((learner_case(draw, 4, lam=lam) for lam in (0.0, 1.0)), stepwise=True)
    student.check([learner_tour(draw, 1)], stepwise=True)


def test_td_lambda__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check((learner_case(draw, steps, False) for steps in (1, 2, 4)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], stepwise=True)


def test_replacing_td_lambda__no_revisits(student, draw):
    """Episodes that visit no state twice."""
    student.check((no_revisit_case(draw, steps) for steps in (1, 2, 4)), stepwise=True)


def test_replacing_td_lambda__revisits(student, draw):
    """States that are visited more than once."""
    student.check([worked_example([0, 22.125, 11.46875, 0], alpha=0.5)])
    student.check((learner_case(draw, steps) for steps in (4, 5, 25)), stepwise=True)
    student.check((learner_case(draw, 4, lam=lam) for lam in (0.0, 1.0)), stepwise=True)
    student.check([learner_tour(draw, 1)], stepwise=True)


def test_replacing_td_lambda__cut_off(student, draw):
    """Episodes that were cut off, with states visited more than once."""
    student.check((learner_case(draw, steps, False) for steps in (1, 4, 6)), stepwise=True)
    student.check([learner_tour(draw, 0), learner_tour(draw, 2)], stepwise=True)


def test_gap_between_the_views__form(student):
    """The answer is one letter."""
    student.check_form("ABCDE")


def test_which_lambda_wins__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_traces_at_a_large_alpha__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
