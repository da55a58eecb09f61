"""The questions of 09-tree-backup. Its coding exercises are in rlenv.reference."""


def slowest_off_the_mark() -> str:
    """Side by side at α = 0.1, which of these has the largest error after 30 episodes?

    A: Tree backup
    B: Q-learning
    C: Expected SARSA
    D: Off-policy SARSA

    Return one letter, in quotes.
    """
    return "A"


def who_blows_up() -> str:
    """At α = 0.8, which learners have a larger error than if they had learned nothing (α = 0)?

    A: Tree backup
    B: Q-learning
    C: SARSA, uncorrected
    D: Expected SARSA
    E: Off-policy SARSA

    Return every letter that applies, in one pair of quotes.
    """
    return "BDE"


def weight_of_a_distant_reward() -> str:
    """γ = 1, and π and b are the same policy: a fair coin between two actions.

    What weight does the tree-backup return from step t give to the reward R_{t+4}, for n >= 4?

    A: 1
    B: 1/2
    C: 1/8
    D: 1/16

    Return one letter, in quotes.
    """
    return "C"


def why_no_ratio_is_needed() -> str:
    """Tree backup and uncorrected SARSA both ignore b. Why does only one learn the values of π?

    Then use your figures to say what tree backup gains over the methods with ratios, and what it
    gives up. Return four to six sentences, in triple quotes.
    """
    return """
    Uncorrected SARSA counts each later action as often as b takes it, so it learns the values of
    b. Tree backup weights every action of every state on the way by its probability under π, and b
    only decides which branch is estimated by a sample instead of by the table. If the table is
    right, both have the same mean, so the values of π are where the updates settle, whatever b is.
    No weight is above 1, so no update overshoots: my figure shows it stable at every α, while the
    methods with ratios blow up. The price is that the weight of a later reward shrinks with each
    action on the way, and is 0 after one that π never takes. So it bootstraps more than its n
    suggests, and at the same small α it starts more slowly.
    """
