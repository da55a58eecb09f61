"""The public tests. Run them with `pytest`."""

import math

import numpy as np

from rlcheck.cases import Case, weight
from rlenv import Episode, mini_chain_episodes

INF = math.inf
WALKS = ["B C D E, +1", "C B A, -1", "A B C D E, +1"]
STATES = ["", "A", "B", "C", "D", "E", ""]
# For each n, the values of A to E after each episode.
TABLES = {
    1: [[0, 0, 0, 0, 0.5], [-0.5, 0, 0, 0, 0.5], [-0.25, 0, 0, 0.25, 0.75]],
    3: [[0, 0, 0.5, 0.5, 0.5], [-0.5, -0.5, -0.25, 0.5, 0.5], [0, 0, 0.375, 0.75, 0.75]],
    math.inf: [
        [0, 0.5, 0.5, 0.5, 0.5],
        [-0.5, -0.25, -0.25, 0.5, 0.5],
        [0.25, 0.375, 0.375, 0.75, 0.75],
    ],
}


def mini_chain_cases(*ns):
    for n in ns:
        V = np.zeros(7)
        for k, episode in enumerate(mini_chain_episodes()):
            after = np.array([0, *TABLES[n][k], 0], dtype=float)
            name = "∞" if n == INF else n
            title = f"your {name}-step table first differs after episode {k + 1} ({WALKS[k]})"
            yield Case(title, expected=after, V=V, episode=episode, n=n, alpha=0.5, gamma=1.0)
            V = after


def return_case(draw, episode, t, n, **changes):
    return Case(V=draw.values(6), episode=episode, t=t, n=n, **{"gamma": draw.gamma()} | changes)


def returns(draw, shapes, **changes):
    """A case for each (steps, t, n)."""
    return [return_case(draw, draw.walk(6, T), t, n, **changes) for T, t, n in shapes]


def cut_off_returns(draw, shapes):
    """A cut-off episode may hold the next action A_T, or not."""
    kinds = (draw.walk, draw.episode)
    return [return_case(draw, kind(6, T, False), t, n) for T, t, n in shapes for kind in kinds]


def td_case(draw, n_states, episode, n, **changes):
    rates = {"alpha": draw.alpha(), "gamma": draw.gamma()}
    return Case(V=draw.values(n_states), episode=episode, n=n, **rates | changes)


def no_revisits(draw, shapes, **changes):
    """A case for each (steps, n)."""
    for steps, n in shapes:
        states = [*draw.sample(range(1, steps + 2), steps), draw.choice([0, steps + 2])]
        episode = Episode(states, [0] * steps, draw.numbers(steps).tolist())
        yield td_case(draw, steps + 3, episode, n, **changes)


def revisits(draw, shapes):
    """With three inner states, any episode of four steps revisits one."""
    return [td_case(draw, 5, draw.walk(5, steps), n) for steps, n in shapes]


def cut_off(draw, shapes):
    kinds = (draw.walk, draw.episode)
    return [td_case(draw, 5, kind(5, steps, False), n) for steps, n in shapes for kind in kinds]


def return_tour(draw, last, n):
    return Case(**draw.tour(last), t=1, n=n, gamma=draw.gamma())


def td_tour(draw, last):
    return Case(**draw.tour(last), n=2, alpha=draw.alpha(), gamma=draw.gamma())


def error_case(draw, terminal):
    terminal = np.array(terminal)
    V, true_values = (np.where(terminal, 0, draw.numbers(len(terminal))) for _ in range(2))
    return Case(V=V, true_values=true_values, terminal=terminal)


@weight(4)
def test_n_step_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(returns(draw, [(2, 0, 1), (3, 1, 1), (3, 0, 2), (4, 1, 2), (6, 2, 3), (9, 3, 5)]))


def test_n_step_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(returns(draw, [(1, 0, 1), (2, 0, 2), (2, 1, 3), (4, 2, 2), (4, 1, 5)]))


def test_n_step_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    V, episode = np.array([0.0, 1, 3, 8, 0]), Episode([1, 2, 3], [1, 1], [2.0, 4.0], False)
    student.check(
        Case("the handout's example", expected=G, V=V, episode=episode, t=t, n=3, gamma=0.5)
        for t, G in [(0, 6), (1, 8)]
    )
    student.check(cut_off_returns(draw, [(1, 0, 1), (2, 0, 2), (2, 1, 3), (4, 1, 2), (4, 2, 4)]))


def test_n_step_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(returns(draw, [(1, 0, INF), (3, 0, INF), (5, 2, INF)]))
    student.check(cut_off_returns(draw, [(3, 1, INF)]), unless_failed="cut_off")


def test_n_step_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(returns(draw, [(2, 0, 1), (4, 1, 2)], gamma=gamma))


def test_n_step_return__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(return_tour(draw, 1, n) for n in (1, 2))
    student.check((return_tour(draw, last, 3) for last in (0, 2)), unless_failed="cut_off")


@weight(2)
def test_n_step_td__mini_chain(student):
    """The tables of the mini 5-chain."""
    student.check(mini_chain_cases(1, 3), labels=STATES, stepwise=True)


@weight(3)
def test_n_step_td__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    student.check(no_revisits(draw, [(1, 1), (2, 1), (2, 2), (3, 2), (5, 3)]), stepwise=True)


@weight(3)
def test_n_step_td__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, [(2, 1), (4, 1), (4, 2), (5, 2), (6, 3), (30, 4)]), stepwise=True)


def test_n_step_td__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, [(1, 1), (3, 2), (4, 3)]), stepwise=True)


def test_n_step_td__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    student.check(no_revisits(draw, [(1, INF), (1, 3), (3, INF)]), stepwise=True)
    student.check(mini_chain_cases(INF), labels=STATES, unless_failed="mini_chain")
    student.check(revisits(draw, [(5, INF)]), unless_failed="revisits")
    student.check(cut_off(draw, [(1, 2), (3, INF)]), unless_failed="cut_off")


def test_n_step_td__zero_gamma(student, draw):
    """γ = 0."""
    student.check(no_revisits(draw, [(1, 1), (3, 2)], gamma=0.0), stepwise=True)


def test_n_step_td__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((td_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check((td_tour(draw, last) for last in (0, 2)), unless_failed="cut_off")


@weight(2)
def test_rms_error__chains(student, draw):
    """Chains, whose two ends are terminal."""
    student.check(error_case(draw, [True, *[False] * n, True]) for n in (1, 2, 3, 5))


def test_rms_error__any_terminal_states(student, draw):
    """Terminal states elsewhere, or none."""
    masks = [[False, False], [False, True, False], [False, True, True, False, False]]
    student.check(error_case(draw, mask) for mask in masks)


def test_which_n_wins__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_best_alpha_as_n_grows__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_how_far_a_reward_travels__form(student):
    """The answer is one letter."""
    student.check_form("ABCDE")
