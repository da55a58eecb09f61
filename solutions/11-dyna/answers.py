"""The open exercise and the questions of 11-dyna. The others are in rlenv.reference."""

import numpy as np
import term

import rlenv
from rlenv import Integers, Pair
from rlenv.reference import DynaQ


def planning_order(next_states: Integers, start: int, goal: int, budget: int) -> list[Pair]:
    """A list of at most `budget` pairs whose updates, in that order, give `start` a value above 0.

    The model is complete: action a in state s leads to next_states[s, a]. A step into `goal` pays 1
    and ends the episode, and no other step pays. Q starts at 0, and each (state, action) in your
    list gets one Q-learning update, with α = 1 and γ = 0.9. A state's value is its highest Q. The
    budget is enough, but leaves nothing to spare. Any list that works is right.
    Do not change next_states.
    """
    orders, frontier = {goal: []}, [goal]
    for reached in frontier:
        for state, action in np.argwhere(next_states == reached).tolist():
            if state not in orders:
                orders[state] = [*orders[reached], (state, action)]
                frontier.append(state)
    return orders[start]


def value_after_sweeps() -> float:
    """What is the start of rlenv.dyna_maze() worth after {{ term.sweeps }} blind sweeps?

    Make a DynaQ with a table of zeros, α = {{ term.alpha }} and γ = 0.95. One sweep calls its
    `update` for the states 0 to 53 in turn, and for actions 0 to 3 in each. It skips the goal,
    which is state 8. It may skip the walls or not: nothing leads into them. The outcome of action a
    in state s is env.rewards[s, a, 0] and env.next_states[s, a, 0]. Return the highest Q of
    env.start_state, to three significant figures or more.
    """
    env = rlenv.dyna_maze()
    agent = DynaQ(np.zeros((54, 4)), None, None, 0, term.alpha, 0.95)
    rewards, next_states = env.rewards[:, :, 0].tolist(), env.next_states[:, :, 0].tolist()
    for state in np.flatnonzero(~env.terminal).tolist() * term.sweeps:
        for action in range(4):
            agent.update(state, action, rewards[state][action], next_states[state][action])
    return float(agent.Q[env.start_state].max())


def who_adapts() -> str:
    """In the changing_mazes figure, what does plain Dyna-Q do after each change?

    A: Its curve climbs again in the blocking maze, and grows steeper in the shortcut maze.
    B: Its curve climbs again in the blocking maze, and keeps its slope in the shortcut maze.
    C: Its curve stays flat in the blocking maze, and grows steeper in the shortcut maze.
    D: Its curve stays flat in the blocking maze, and keeps its slope in the shortcut maze.

    Return one letter, in quotes.
    """
    return "B"


def updates_saved() -> str:
    """In the updates_needed figure, how do the two medians compare on the largest maze?

    A: Prioritized sweeping needs more updates than Dyna-Q.
    B: It needs fewer, but more than half as many.
    C: It needs between a half and a tenth as many.
    D: It needs less than a tenth as many.

    Return one letter, in quotes.
    """
    return "D"


def the_price_of_curiosity() -> str:
    """Explain the three curves of your curiosity figure, before the wall changes and after.

    What does each agent's model say about the cell that opens, and what could correct it? Compare
    each κ's bonus after a few hundred steps with the goal's reward. Return four to six sentences,
    in triple quotes.
    """
    return """
    Every model says that the cell is a wall, because it was one when last tried, and only a real
    step there can correct that. The bonus of such stale pairs grows, and planning passes it back
    to the start, until a detour looks better than the known route. With κ = 0.00001 the bonus is
    far too small for that within this run, so the slope stays as it was. With κ = 0.001 it is a few
    hundredths a step, which adds up over a detour, so the agent looks now and then, and its curve
    steepens after the change. With κ = 0.1 the bonus passes the goal's reward of 1 after 100 steps,
    so the agent tours the maze and seldom reaches the goal, before the change or after.
    """
