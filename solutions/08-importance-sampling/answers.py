"""The questions of 08-importance-sampling. Its coding exercises are in rlenv.reference."""


def variance_as_n_grows() -> str:
    """From n = 1 to n = 5, what happens to the variance of the plain per-decision return?

    A: It falls to about a fifth.
    B: It grows less than twofold.
    C: It grows about fivefold.
    D: It grows more than tenfold.

    Return one letter, in quotes.
    """
    return "D"


def who_sits_out_a_zero_ratio() -> str:
    """In your figure, take the walk whose only zero ratio is ρ_1.

    Which of the four methods leave the estimate for step 0 exactly as it is?

    A: Off-policy SARSA
    B: Per-decision, plain
    C: Expected SARSA
    D: Per-decision, with the control variate

    Return every letter that applies, in one pair of quotes.
    """
    return "AC"


def when_a_control_variate_helps() -> str:
    """For which Cov(X, Y) does X + (μ_Y - Y) have a lower variance than X?

    A: All those above 0
    B: All those above Var(Y) / 2
    C: All those above Var(Y)
    D: All those below Var(Y) / 2

    Return one letter, in quotes.
    """
    return "B"


def why_the_control_variate_works() -> str:
    """Explain the distance between the two per-decision curves in your variance figure.

    Why does the term (1 - ρ) V(S) leave the mean of the return alone, and why does it change the
    variance? What happens to it at b = π, and would it still help if V were badly wrong? Return
    four to six sentences, in triple quotes.
    """
    return """
    Under b the mean of ρ is 1 in every state, and V(S) is fixed before the action is drawn, so
    (1 - ρ) V(S) has mean 0 whatever V holds. The plain return multiplies the whole of R + γG by ρ,
    so it swings from nearly 0 to far above the true value even when the walk itself holds no
    surprise. With the extra term a step is V(S) + ρ (R + γG - V(S)), so ρ multiplies only the
    error, which is small when V is right: that is the distance between the curves. At b = π every
    ρ is 1, the term vanishes and the two curves meet. A badly wrong V would still add no bias
    through this term, but the error could be larger than the return itself, and then the variance
    would rise.
    """
