"""The puzzle and questions of 12-function-approximation. The rest is in rlenv.reference."""

import baird
import numpy as np
import term

from rlenv.reference import semi_gradient_td


def diverging_features() -> list[float]:
    """Return one feature for each of the states 0 to 4, such that semi-gradient TD(0) diverges.

    Each is a number from -1 to 1, and the value of a state is its feature times the one weight w.
    A pass learns from these steps in turn, each a cut-off episode [state, next state] that pays 0:

        {{ term.steps }}

    With α = 0.1 and γ = 0.99, one pass must multiply w by at least 1.04. Any such features are
    right.
    """
    choices = np.stack(np.meshgrid(*[np.linspace(0, 1, 6)] * 5)).reshape(5, -1)
    x, ahead = choices[np.transpose(term.steps)]
    return choices[:, np.prod(1 + 0.1 * x * (0.99 * ahead - x), axis=0).argmax()].tolist()


def bairds_largest_weight() -> float:
    """In Baird's counterexample, what is the largest weight after {{ term.passes }} passes?

    Use semi_gradient_td with α = {{ term.alpha }}, and take all else from the module `baird`.
    Return the number, to three significant figures or more.
    """
    w = np.array(baird.FIRST_WEIGHTS)
    for step in baird.ONE_PASS * term.passes:
        w = np.asarray(semi_gradient_td(w, step, baird.FEATURES, term.alpha, baird.GAMMA))
    return float(w.max())


def the_outermost_groups() -> str:
    """On the 1,000-state walk, how do the two staircases compare in the outermost groups?

    A: Monte Carlo's is above TD's, at both ends.
    B: TD's is above Monte Carlo's, at both ends.
    C: Monte Carlo's is nearer to 0 than TD's, at both ends.
    D: TD's is nearer to 0 than Monte Carlo's, at both ends.

    Return one letter, in quotes.
    """
    return "D"


def where_the_car_is_worst_off() -> str:
    """After the last episode on Mountain Car, which of these has the highest cost-to-go?

    A: Position -0.5, at rest: on the valley floor
    B: Position -1.1, at rest: high on the left, and furthest from the goal
    C: Position -0.5, at velocity -0.05: on the floor, and speeding away from the goal
    D: Position 0.1, at rest: part of the way up to the goal

    Return one letter, in quotes.
    """
    return "A"


def why_it_diverges() -> str:
    """The same semi_gradient_td settles on the walk, and diverges on Baird's states. Why?

    Name the three things that come together in the counterexample, and say which of them the walk
    lacks. Use your diverging_features to say how an update can raise its own target. Why does that
    not run away in the right-hand panel of your figure? Return four to six sentences, in triple
    quotes.
    """
    return """
    The counterexample combines function approximation, bootstrapping and off-policy training. The
    walk has the first two, but its states are updated as often as the policy visits them. In my
    features, a state with a small feature leads to one with a larger one, so raising w to meet the
    target raises the target by more. On-policy, every step into a state is followed by a step out
    of it, which pulls its value back down. Baird's passes enter state 6 seven times and leave it
    once. In the right-hand panel the same features follow the policy, which stays in state 6, and
    the weights remain bounded.
    """
