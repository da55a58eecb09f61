"""The questions of 06-on-policy-control. Its coding exercises are in rlenv.reference."""


def which_schedules_meet_robbins_monro() -> str:
    """Which of the step sizes in your figure meet both Robbins-Monro conditions?

    A: α_k = 0.1
    B: α_k = 1 / k^0.5
    C: α_k = 1 / k^0.75
    D: α_k = 1 / k
    E: α_k = 1 / k^2
    F: an exponential decay from 0.5 to 0.01, which then stays there

    Return the letters of all that do, together in one pair of quotes.
    """
    return "CD"


def where_sarsa_settles() -> str:
    """On the slippery walk with ε held at 0.5, where do SARSA's estimates settle?

    A: Below q*, and right is worth more than left in every state.
    B: Below q*, and left is worth more than right in most states.
    C: Above q*, and right is worth more than left in every state.
    D: At q* itself, just as closely as they do with a smaller ε.

    Return one letter, in quotes.
    """
    return "A"


def slowest_in_the_wind() -> str:
    """In the windy gridworld, which learner needs the most steps to finish its 170 episodes?

    A: SARSA
    B: 4-step SARSA
    C: 64-step SARSA
    D: None: all three are within a tenth of each other

    Return one letter, in quotes.
    """
    return "C"


def why_not_monte_carlo_in_the_wind() -> str:
    """Monte Carlo control did well enough on the slippery walk. Why is it left out in the wind?

    Say what can happen to an episode while the table stays fixed, what SARSA does in the same
    spot, and how your windy figure bears this out. Return four to six sentences, in triple quotes.
    """
    return """
    Monte Carlo changes nothing until the episode ends, so it follows one policy throughout. In
    the windy gridworld the greedy actions of a half-learned table easily push against a wall or go
    round a loop, and then only a lucky run of random steps reaches the goal, which can take
    practically for ever. SARSA updates after every step, and every step pays -1, so the actions in
    a loop lose value until another one looks best and the walker moves on within the same
    episode. On the slippery walk this does not matter, because slipping ends every policy's
    episodes soon. In my figure the learner closest to Monte Carlo, which waits 64 steps before
    each update and has the noisiest returns, needs over twice as many steps as SARSA.
    """
