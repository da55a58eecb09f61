"""The questions of 02-planning. Its coding exercises are in rlenv.reference."""


def improvements_on_the_walk() -> str:
    """On the slippery walk, from the uniform policy, after how many improvements is it optimal?

    A: 0
    B: 1
    C: 2
    D: 3 or more

    Return one letter, in quotes.
    """
    return "B"


def what_crossed_controls_change() -> str:
    """What does crossing the controls of the slippery walk change?

    A: The optimal state values, but not the best actions.
    B: The optimal state values, and also the best actions.
    C: Neither the best actions nor the optimal state values.
    D: The best actions, but not the optimal state values.

    Return one letter, in quotes.
    """
    return "D"


def steps_through_the_wind() -> str:
    """In the windy gridworld the goal is seven columns from the start. How long is the best route?

    A: 7 steps
    B: 11 steps
    C: 15 steps
    D: 19 steps

    Return one letter, in quotes.
    """
    return "C"


def are_state_values_enough() -> str:
    """An agent is given the optimal state values of the slippery walk, and nothing else.

    Can it act optimally? Would "head for the neighbour with the highest value" work, if it knew
    which action leads towards which neighbour? What changes if it is given the optimal action
    values instead? Use your figures. Return four to six sentences, in triple quotes.
    """
    return """
    It cannot: the ordinary and the crossed walk have the same optimal state values and opposite
    best actions, so no rule that sees only those values is right in both. To choose, it must look
    one step ahead, which takes the probability, next state and reward of every outcome of every
    action: the model. Heading for the best neighbour fails too, because it ignores the reward on
    the way: from G the right end is worth 0 and F is worth 0.95, yet right is the move that pays.
    Action values have that look-ahead already done, so the agent just takes the action with the
    highest one. That is why a learner that has no model estimates Q rather than V.
    """
