"""The puzzles and questions of 10-agent-lab. Its coding exercises are in rlenv.reference."""

import numpy as np
import term
from lab_tasks import route_values

import rlenv
from rlcheck.scripted_agents import RankChooser
from rlenv.reference import NStepSarsaAgent, train_agent


def route_settings() -> tuple[float, float, float]:
    """Return (gamma, slip, step_reward) that make the {{ term.route }} the best route.

    It must be worth at least 0.25 more than each other route, and within 0.25 of {{ term.worth }}.
    Any numbers that achieve this are right, if they keep to these limits:

        0 <= gamma <= 1,    0 <= slip <= 0.5,    -2 <= step_reward <= 2
    """
    grid = np.meshgrid(np.arange(1, 21) / 20, np.arange(11) / 20, np.arange(-10, 11) / 5)
    values = route_values(*grid)
    wanted = values.pop(term.route)
    lead = wanted - np.max(list(values.values()), axis=0)
    fits = (lead > 0.3) & (abs(wanted - term.worth) < 0.2)
    return tuple(float(axis[fits][0]) for axis in grid)


def parting_episode() -> list[tuple[int, int, float]]:
    """Return an episode after which two agents disagree, as a list of (state, action, reward).

    It has at most 8 steps, and terminates after the last. Use states 1 to 4, actions 0 and 1, and
    rewards from 0 to 5. Both agents start from zeros, with α = 0.5 and γ = 1.

    Look at action {{ term.action }} in state {{ term.state }}.
    With n = {{ term.reach }}, its value must end at least 1 above that of the other action there.
    With n one larger, it must end at least 1 below. Any episode that does both is right.
    """
    elsewhere = term.state % 4 + 1
    return [
        (term.state, 1 - term.action, 0),
        *[(elsewhere, 0, 0)] * (term.reach - 1),
        (elsewhere, 1, 5),
        (term.state, term.action, 2.5),
    ]


def tuned_agent() -> tuple[int, float, float]:
    """Return (n, alpha, first_value) with which the agent earns {{ term.goal }} or more an episode.

    That is the expected mean over its first 10 episodes on lab_tasks.small_grid({{ term.cost }}),
    with γ = 0.9 and lab_tasks.explorer as its chooser. Every entry of Q starts at first_value. n is
    a whole number from 1 to 16, and 0 < alpha <= 1. Any settings that reach the goal are right.
    """
    return 2, 0.7, -9 * term.cost


def steps_in_the_wind() -> int:
    """How many steps does your agent take, in all, over 5 episodes of rlenv.windy_gridworld()?

    Start from zeros, with n = {{ term.n }}, α = {{ term.alpha }} and γ = 1. Its chooser is
    rlcheck.scripted_agents.RankChooser(0), which always takes the first best action.
    Return the number.
    """
    env = rlenv.windy_gridworld()
    agent = NStepSarsaAgent(np.zeros((70, 4)), RankChooser(0), term.n, term.alpha, 1.0)
    return round(-sum(train_agent(env, agent, 5)))


def which_n_in_the_study() -> str:
    """In the study with many seeds, which of n = 1 and n = 8 earns more?

    A: n = 1, both at α = 0.1 and at α = 0.7
    B: n = 1 at α = 0.1, but n = 8 at α = 0.7
    C: n = 8 at α = 0.1, but n = 1 at α = 0.7
    D: n = 8, both at α = 0.1 and at α = 0.7

    Return one letter, in quotes.
    """
    return "C"


def what_the_bars_say() -> str:
    """A classmate runs three seeds, and reports the setting with the highest mean as the best.

    Use both panels of your study to say what they may and may not conclude. Why is a run, and not
    an episode, the unit that the standard error counts? Why should they measure the winner again
    with new seeds? Return four to six sentences, in triple quotes.
    """
    return """
    With three seeds, the bars of the leading settings overlap, so their order may be luck; only
    large gaps, such as that between α = 0.1 and α = 0.7 at n = 1, can be trusted. With many seeds
    the bars shrink with the square root of their number, and another setting turns out to be the
    best. Episodes of one run share a table, so they are not independent, and counting
    them would make the bars too short or measure the learning instead of the noise. The highest of
    many noisy means is partly the luckiest, so it overstates the winner. New seeds do not share
    that luck, and give a fair figure.
    """
