"""The questions of 07-q-learning. Its coding exercises are in rlenv.reference."""


def who_is_near_q_star_early() -> str:
    """On the slippery walk, ε is still above 0.5 in episodes 250 to 750, and q*(D, right) is 0.89.

    Whose estimate of Q(D, right) is above 0.8 for most of those episodes?

    A: Double Q-learning
    B: Monte Carlo
    C: Q-learning
    D: SARSA

    Return the letters of all that apply, together in one pair of quotes.
    """
    return "AC"


def who_wins_on_the_cliff() -> str:
    """Compare Q-learning with SARSA and Expected SARSA, over the last 200 episodes on the cliff.

    A: It earns the most, and its greedy path is the shortest.
    B: It earns the most, and its greedy path is the longest.
    C: It earns the least, and its greedy path is the longest.
    D: It earns the least, and its greedy path is the shortest.

    Return one letter, in quotes.
    """
    return "D"


def how_often_left() -> str:
    """In the maximization-bias figure, how high does each curve reach at its highest?

    A: Q-learning about 50%, double Q-learning about 50%
    B: Q-learning above 80%, double Q-learning about 50%
    C: Q-learning about 50%, double Q-learning above 80%
    D: Q-learning above 80%, double Q-learning above 80%

    Return one letter, in quotes.
    """
    return "B"


def why_two_tables() -> str:
    """Going left from A is worth −0.1, yet early on one estimate of it rises to about +0.1. Why?

    Both curves start at 0, and settle slowly because left is rarely tried, so explain only the
    rise. Where does it come from, why does the other learner not share it, and would it remain if
    B's rewards had no noise? Return four to six sentences, in triple quotes.
    """
    return """
    Each of B's ten estimates is an average of a few noisy rewards, so some lie above -0.1 and
    some below. Q-learning's target for going left is the largest of them, which picks out
    whichever was luckiest, and the expected maximum is above the maximum of the expectations: in
    my figure Q(A, left) climbs to about +0.1, so left looks better than right. Double Q-learning
    lets one table pick the action and the other value it. The second table learned from
    different rewards, so its error is independent of the luck that got the action picked, and its
    curve stays at or below about 0. Without noise no estimate in B could rise above its starting
    value of 0, so there would be no lucky ones to pick and the rise would go.
    """
