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
    `update` for every state but the goal, from 0 upwards, and for actions 0 to 3 in each. The
    outcome of action a in state s is env.rewards[s, a, 0] and env.next_states[s, a, 0].
    Return the highest Q of env.start_state, to three significant figures or more.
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
    """Why does Dyna-Q+ fare differently from Dyna-Q in the shortcut maze, and what does it cost?

    Say what each agent's model believes about the gap, and what could correct it. Then predict what
    a κ of 0.1 would do, try it by changing KAPPA in experiment.py, and explain what you see. Return
    four to six sentences, in triple quotes.
    """
    return """
    Both models say that the new gap is a wall, because it was one when they last tried it. Dyna-Q's
    old route pays as it always did, so nothing contradicts its model, and random exploration almost
    never takes the several steps that lead through the gap. In Dyna-Q+ the bonus of those stale
    pairs grows, planning passes it back to the start, and the agent goes to look, after which its
    curve is steeper. The cost is the real steps spent on checking what has not changed. With
    κ = 0.1 the bonuses soon outweigh the goal's reward of 1, so the agent tours the maze and its
    curve stays nearly flat.
    """
