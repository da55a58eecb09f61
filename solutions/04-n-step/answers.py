"""The questions of 04-n-step. Its coding exercises are in rlenv.reference."""


def which_n_wins() -> str:
    """On the 19-state chain, which of these n reaches the lowest error, at its own best α?

    A: n = 1
    B: n = 4
    C: n = 16
    D: n = 32

    Return one letter, in quotes.
    """
    return "B"


def best_alpha_as_n_grows() -> str:
    """In the same figure, what happens to the best α as n grows from 1 to 32?

    A: It rises.
    B: It stays near 0.5.
    C: It falls, then rises again.
    D: It falls.

    Return one letter, in quotes.
    """
    return "D"


def how_far_a_reward_travels() -> str:
    """V starts at 0. One episode visits ten different states, and only its last step pays.

    How many values does 4-step TD change?

    A: 1
    B: 3
    C: 4
    D: 5
    E: 10

    Return one letter, in quotes.
    """
    return "C"


def bias_and_variance_by_n() -> str:
    """Explain the shape of your error-against-α figure in terms of bias and variance.

    What holds back a small n, what holds back a large one, and what does that mean for the step
    size of each? Return four to six sentences, in triple quotes.
    """
    return """
    A 1-step target is one reward plus a current estimate. The estimates start at 0, so early
    targets are biased towards 0, and news of a reward moves back only one state for each visit:
    ten episodes are too few to spread it far from the ends. A long return leans less on the
    estimates and so is less biased, but it is nearly the +1 or -1 of one random walk, which has
    a high variance. A large step copies that noise into the table, so a large n needs a small α
    and then learns slowly, while n = 1 can afford a large α. A middle n spreads each reward over
    several states at a tolerable level of noise, and so reaches the lowest error.
    """
