"""The questions of 05-td-lambda. Its coding exercises are in rlenv.reference."""


def gap_between_the_views() -> str:
    """In the two_views figure, what happens to the gap each time α is divided by 10?

    A: It stays about the same.
    B: It is divided by about 3.
    C: It is divided by about 10.
    D: It is divided by about 100.
    E: It is divided by about 1,000.

    Return one letter, in quotes.
    """
    return "D"


def which_lambda_wins() -> str:
    """In the error_against_alpha figure, which of these λ gets lowest, at its own best α?

    A: λ = 0
    B: λ = 0.8
    C: λ = 0.95
    D: λ = 1

    Return one letter, in quotes.
    """
    return "B"


def traces_at_a_large_alpha() -> str:
    """In the kinds_of_trace figure, which learners do worse at α = 0.8 than by not learning?

    Not learning is α = 0. A curve that has left by the top of the chart is worse than that.

    A: Only the one with accumulating traces.
    B: Only the one with replacing traces.
    C: Both of them, whatever the kind of trace.
    D: Neither of them, whatever the kind of trace.

    Return one letter, in quotes.
    """
    return "A"


def why_traces_work() -> str:
    """How does the backward view get nearly the forward view's result without looking ahead?

    Say what a trace records, and why the two views do not agree exactly. Then use your traces
    figure to explain your kinds_of_trace figure. Return five to seven sentences, in triple quotes.
    """
    return """
    The error of a λ-return is the sum of the TD errors that follow, the one k steps later weighted
    by (γλ)^k. A state's trace records exactly that weight, summed over its visits so far, so each
    TD error can be handed back to the earlier states as soon as it is known. The totals would be
    the forward view's if the table stood still, but the backward view changes it at every step, so
    its later TD errors differ a little. A state moves by α times its trace times the TD error.
    In my traces figure, quick revisits lift an accumulating trace above 2, so with a large α the
    state overshoots its target, which makes the next errors larger, and that curve leaves the
    chart. A replacing trace never passes 1, so that learner still works at a large α.
    """
