"""The questions of 01-bandits. Its coding exercises are in rlenv.reference."""


def most_regret_on_the_walk() -> str:
    """On the slippery bandit walk, which strategy has the most regret after 200 pulls?

    A: Random
    B: Optimistic start
    C: Greedy
    D: Decaying ε

    Return one letter, in quotes.
    """
    return "C"


def best_arm_on_the_testbed() -> str:
    """On the ten-armed testbed, near pull 1,000, how often does each ε pull the best arm?

    A: Most often with ε = 0.1, least often with ε = 0.
    B: Most often with ε = 0.01, least often with ε = 0.1.
    C: Most often with ε = 0, least often with ε = 0.1.
    D: About equally often with all three values of ε.

    Return one letter, in quotes.
    """
    return "A"


def least_regret_on_bernoulli_arms() -> str:
    """On the arms that pay 1 or 0, which strategy has the least regret after 1,000 pulls?

    A: ε-greedy, ε = 0.1
    B: Softmax, τ = 0.2
    C: UCB, c = 1
    D: Thompson sampling

    Return one letter, in quotes.
    """
    return "D"


def why_regret_keeps_growing() -> str:
    """Some of your regret curves end as rising straight lines, and others keep bending over.

    Explain why greedy and ε-greedy with a fixed ε both end as straight lines, for different
    reasons, and what UCB or Thompson sampling does instead. Use a slope from one of your figures.
    Return four to six sentences, in triple quotes.
    """
    return """
    The slope of a regret curve is what an average pull gives up, so a straight line means that
    worse arms keep a fixed share of the pulls. Greedy learns only about the arm that it pulls, so
    a better arm with a low estimate is never corrected: on the walk it stays with left and loses
    0.8 - 0.2 = 0.6 a pull. With a fixed ε every estimate does become right, but the learner goes
    on spending a share ε of its pulls at random, which on the walk costs 0.1 * 0.5 * 0.6 = 0.03 a
    pull for ever. UCB and Thompson sampling explore an arm only while it might still be the best:
    the bonus shrinks, or the belief narrows, as the arm is pulled. Worse arms are therefore tried
    ever more rarely, though never ruled out, and the curve keeps flattening.
    """
