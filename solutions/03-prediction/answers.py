"""The questions of 03-prediction. Its coding exercises are in rlenv.reference."""


def where_mc_targets_lie() -> str:
    """In the targets figure, where are the Monte Carlo targets of the last 100 episodes?

    A: In one narrow band, near 1/2.
    B: In two narrow bands, near 1/3 and 2/3.
    C: In two narrow bands, at 0 and 1.
    D: Spread evenly between 0 and 1.

    Return one letter, in quotes.
    """
    return "C"


def where_td_targets_settle() -> str:
    """In the same figure, where are the TD targets of the last 100 episodes?

    A: In one narrow band, near 1/2.
    B: In two narrow bands, near 1/3 and 2/3.
    C: In two narrow bands, at 0 and 1.
    D: Spread evenly between 0 and 1.

    Return one letter, in quotes.
    """
    return "B"


def early_targets_on_average() -> str:
    """In the targets_over_runs figure, where is each mean target in the first ten episodes?

    A: Monte Carlo's is near the true value, and TD's is far below it.
    B: Monte Carlo's is near the true value, and TD's is far above it.
    C: TD's is near the true value, and Monte Carlo's is far below it.
    D: Monte Carlo's and TD's are both near the true value.
    E: Monte Carlo's and TD's are both far below the true value.

    Return one letter, in quotes.
    """
    return "A"


def mc_against_td() -> str:
    """Compare the targets of Monte Carlo and TD(0) in terms of bias and variance.

    Say where each method's bias or variance comes from, whether it fades with more episodes, and
    where your figures show it. Return four to six sentences, in triple quotes.
    """
    return """
    A Monte Carlo target is a real return, whose expectation is the true value by definition, so it
    is unbiased: its mean over the runs is near 0.5 from the first episode. It depends on every
    random step to the end of the walk, so its variance is high and never falls: the targets are
    still 0 or 1 after 500 episodes. A TD target depends on one random step and then reads the
    table, so it varies much less, and ends in two bands near 1/3 and 2/3. The price is bias: the
    table starts at 0, so the early TD targets are far too low, and that fades only as the
    estimates improve. In the running estimates this is why Monte Carlo reaches the right level
    sooner but jumps about more, while TD climbs slowly and more smoothly.
    """
