"""The public tests. Run them with `pytest`."""

import math

import numpy as np

from rlcheck.cases import Case
from rlenv import Episode, mini_chain_episodes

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


def mini_chain_cases():
    for n, tables in TABLES.items():
        V = np.zeros(7)
        for k, episode in enumerate(mini_chain_episodes()):
            after = np.array([0, *tables[k], 0], dtype=float)
            name = "∞" if n == math.inf else n
            title = f"your {name}-step table first differs after episode {k + 1} ({WALKS[k]})"
            yield Case(title, expected=after, V=V, episode=episode, n=n, alpha=0.5, gamma=1.0)
            V = after


def return_case(draw, steps, t, n, terminated=True):
    episode = draw.walk(6, steps, terminated)
    return Case(V=draw.values(6), episode=episode, t=t, n=n, gamma=draw.gamma())


def td_case(draw, steps, n, terminated=True, n_states=5):
    """With three inner states, any episode of four steps revisits one."""
    V, episode = draw.values(n_states), draw.walk(n_states, steps, terminated)
    return Case(V=V, episode=episode, n=n, alpha=draw.alpha(), gamma=draw.gamma())


def return_tour(draw, last, n):
    return Case(**draw.tour(last), t=1, n=n, gamma=draw.gamma())


def td_tour(draw, last):
    return Case(**draw.tour(last), n=2, alpha=draw.alpha(), gamma=draw.gamma())


def error_case(draw, terminal):
    terminal = np.array(terminal)
    V, true_values = (np.where(terminal, 0, draw.numbers(len(terminal))) for _ in range(2))
    return Case(V=V, true_values=true_values, terminal=terminal)


def test_n_step_return__inside(student, draw):
    """Returns that end before the episode does."""
    shapes = [(2, 0, 1), (3, 1, 1), (3, 0, 2), (4, 1, 2), (6, 2, 3), (9, 3, 5)]
    student.check(return_case(draw, steps, t, n) for steps, t, n in shapes)
    student.check(return_tour(draw, 1, n) for n in (1, 2))


def test_n_step_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    shapes = [
        (1, 0, 1),
        (2, 0, 2),
        (2, 1, 3),
        (4, 2, 2),
        (4, 1, 5),
        (3, 0, math.inf),
        (5, 2, math.inf),
    ]
    student.check(return_case(draw, steps, t, n) for steps, t, n in shapes)


def test_n_step_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    V, episode = np.array([0.0, 1, 3, 8, 0]), Episode([1, 2, 3], [1, 1], [2.0, 4.0], False)
    student.check(
        Case("the handout's example", expected=G, V=V, episode=episode, t=t, n=3, gamma=0.5)
        for t, G in [(0, 6), (1, 8)]
    )
    shapes = [(1, 0, 1), (2, 0, 2), (2, 1, 3), (4, 1, 2), (4, 2, 4), (3, 1, math.inf)]
    student.check(return_case(draw, steps, t, n, terminated=False) for steps, t, n in shapes)
    student.check(return_tour(draw, last, 3) for last in (0, 2))


def test_n_step_td__mini_chain(student):
    """The tables of the mini 5-chain."""
    student.check(mini_chain_cases(), labels=STATES)


def test_n_step_td__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    shapes = [(1, 1), (1, 3), (2, 1), (2, 2), (3, 2), (3, math.inf)]
    student.check((td_case(draw, steps, n, n_states=8) for steps, n in shapes), stepwise=True)


def test_n_step_td__revisits(student, draw):
    """States that are visited more than once."""
    shapes = [(4, 1), (4, 2), (5, 2), (6, 3), (5, math.inf), (30, 4)]
    student.check((td_case(draw, steps, n) for steps, n in shapes), stepwise=True)
    student.check([td_tour(draw, 1)], stepwise=True)


def test_n_step_td__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 1), (1, 2), (3, 2), (4, 3), (4, math.inf)]
    student.check((td_case(draw, steps, n, False) for steps, n in shapes), stepwise=True)
    student.check((td_tour(draw, last) for last in (0, 2)), stepwise=True)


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
