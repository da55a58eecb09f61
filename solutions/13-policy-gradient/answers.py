"""The open exercise and the questions of 13-policy-gradient. The rest is in rlenv.reference."""

import corridor
import numpy as np
import term

from rlenv import Table
from rlenv.reference import baseline_gradient, reinforce_gradient


def quiet_baseline(probabilities: Table, rewards: Table, limit: float) -> float:
    """A baseline with which the gradient bandit's update has a variance of at most `limit`.

    Arm a is pulled with probabilities[a] > 0, and always pays rewards[a]. The update is the change
    that `gradient_bandit_update` makes with α = 1. Its variance is that of each preference's
    change, added up over the preferences. Some baseline meets the limit, but the mean reward does
    not. Any number that does is right. Do not change any argument.
    """
    scores = np.eye(len(rewards)) - probabilities
    weights = probabilities * (scores**2).sum(axis=1)
    return float(weights @ rewards / weights.sum())


def variance_ratio() -> float:
    """By what factor does a baseline cut the variance, on this term's 30 recorded episodes?

    They are corridor.replay(moves) for each entry of term.walks. Use γ = 1,
    corridor.ACTION_FEATURES and corridor.theta_for({{ term.p_right }}). Take the second entry of
    each episode's gradient. Return its variance without a baseline, divided by its variance with
    the baseline (-12, -10, -6, 0), to three significant figures or more.
    """
    theta, baseline = corridor.theta_for(term.p_right), np.array([-12.0, -10, -6, 0])
    episodes = [corridor.replay(moves) for moves in term.walks]
    features = corridor.ACTION_FEATURES
    without = [reinforce_gradient(theta, each, features, 1.0)[1] for each in episodes]
    with_one = [baseline_gradient(theta, each, features, baseline, 1.0)[1] for each in episodes]
    return float(np.var(without) / np.var(with_one))


def what_an_offset_does() -> str:
    """In the bandit figure, what does adding 4 to every reward do to the share of best pulls?

    A: It falls clearly, both with the baseline and without.
    B: It rises clearly without the baseline, and hardly moves with it.
    C: It falls clearly without the baseline, and hardly moves with it.
    D: It hardly moves, with the baseline or without.

    Return one letter, in quotes.
    """
    return "C"


def where_the_blind_critic_leads() -> str:
    """With the blind critic, where is the probability of going right after the last episode?

    A: Below 0.3
    B: Between 0.3 and 0.5
    C: Between 0.7 and 0.85
    D: Above 0.85

    Return one letter, in quotes.
    """
    return "D"


def baseline_or_critic() -> str:
    """REINFORCE's baseline in your figure is one number for all states. So is the blind critic.

    Why can a wrong baseline only add noise to the gradient, while a wrong critic can change its
    mean? What does a good critic offer in return for that risk? Use your figures. Return four to
    six sentences, in triple quotes.
    """
    return """
    A baseline does not depend on the action, and the score averages to 0 over the actions, so
    subtracting it leaves the expected gradient as it was: in my spread figure the two means agree,
    and only the width changes. A critic also replaces the rest of the return with its value of the
    next state, which does depend on the action, so its errors bias the gradient. The blind critic
    gives every next state the same value, so only the step into the goal looks good, and that step
    is always to the right. Its actor therefore passes the best probability and keeps going. A good
    critic gives a target with less noise than a whole return, and lets the actor learn at every
    step.
    """
