"""What is wrong with a policy that was planned on a model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlcheck.diagnosis.bellman import Equations, planned
from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.inputs import Arguments, find
from rlcheck.diagnosis.notation import listed, number
from rlenv import Table, TabularEnv, uniform_policy

CLOSE = 1e-6


def wrong_policy(evidence: Evidence) -> Iterator[Finding]:
    # A test judges a policy by one number for each state, and action values entry by entry.
    failures = [e for e in planned(evidence, 2) if np.ndim(e.check.expected.value) == 1]
    rows = [each.reply.value for each in failures]
    if any(len(e) > 2 and sum(e[0]) > 1 for e in rows) and all(e == e[:1] * len(e) for e in rows):
        headline = "Yours returns the same row for every state, in the case below."
        yield Finding(headline, "", failures[0])
        return
    flawed = [found for each in failures for found in _not_a_policy(each)]
    yield from sorted(flawed, key=lambda each: "terminal" in each.headline)
    if sound := [each for each in failures if all(found.failure is not each for found in flawed)]:
        # A rule must also fit the cases that it gets right.
        right = [(a.check.call.arguments, a.reply.value) for a in evidence.answers if a.right]
        yield from _not_greedy(sound, right)


def _not_a_policy(failure: Failure) -> Iterator[Finding]:
    env, policy = find(failure.arguments, TabularEnv), np.array(failure.reply.value, dtype=float)
    totals = policy.sum(axis=1)

    def found(what: str, state: Any, note: str = "", topic: str = "sums") -> Finding:
        detail = f"The row for state {state} is [{', '.join(map(number, policy[state]))}]. {note}"
        return Finding(f"Yours {what}.", detail, failure, topics=frozenset([topic]))

    wrong = np.flatnonzero(abs(totals - 1) > CLOSE)
    inner = [state for state in wrong if not env.terminal[state]]
    for state in inner[:1]:
        if not totals[state]:
            yield found("gives a state no action at all", state)
        elif set(policy[state]) <= {0, 1}:
            yield found("gives probability 1 to several actions", state, "They must share it.")
        else:
            yield found("has a row that does not sum to 1", state)
    for state in [each for each in wrong if env.terminal[each]][:1]:
        topic = "sums" if totals[state] else "terminal"
        yield found("has a row for a terminal state that does not sum to 1", state, topic=topic)
    for state, action in np.argwhere((policy > 0) & ~env.legal)[:1]:
        note = f"Action {action} is not legal there."
        yield found("gives probability to an action that is not legal", state, note, "legal")


def _not_greedy(failures: list[Failure], right: list[tuple[Arguments, Any]]) -> Iterator[Finding]:
    replies = [(each.arguments, each.reply.value) for each in failures] + right
    key = failures[0].specimen.key
    cases = [(Equations(given, key), np.array(value), given.get("V")) for given, value in replies]
    equations, policy, given = cases[0]
    worth = equations.worth(equations.value_of(policy) if given is None else given)
    taken, best = (policy * worth).sum(axis=1), equations.best(worth)
    state = int((best - taken).argmax())
    if best[state] - taken[state] < CLOSE:
        return
    detail = (
        f"In state {state} it takes action {listed(np.flatnonzero(policy[state]))}, worth "
        f"{number(taken[state])} by {'its own values' if given is None else 'V'}, but action "
        f"{list(worth[state]).index(best[state])} is worth {number(best[state])}."
    )
    what = "is not greedy in the values one step ahead"
    what = "stops while its policy can still be improved" if given is None else what
    if all(
        np.allclose(table, uniform_policy(each.env)) for each, table, _ in cases[: len(failures)]
    ):
        what = "returns the uniform policy, in the cases that it gets wrong"
    else:
        rules = (OTHER_ROUNDS if given is None else OTHER_RULES).items()
        fitting = (w for w, rule in rules if all(_is_greedy(e, rule(e, V), p) for e, p, V in cases))
        what = next(fitting, what)
    yield Finding(f"Yours {what}.", detail, failures[0])


def _is_greedy(equations: Equations, scores: Table, policy: Table) -> bool:
    losses = equations.best(scores) - (policy * scores).sum(axis=1)
    return bool(np.abs(losses[~equations.env.terminal]).max() < CLOSE)


def _outcomes(equations: Equations, values: Table) -> Table:
    ahead: Table = equations.gamma * values.take(equations.env.next_states)
    return equations.env.rewards + ahead


Rules = dict[str, Callable[[Equations, Any], Table]]  # the scores in which a policy may be greedy
OTHER_RULES: Rules = {
    "takes the worst action": lambda eq, V: -eq.worth(V),
    "compares the actions without discounting": lambda eq, V: eq.worth(V, 1.0),
    "compares the actions by their rewards alone": lambda eq, V: eq.pay,
    "compares the actions by the next state's value alone": lambda eq, V: eq.moves @ V,
    "compares the actions without weighting their outcomes by probability": (
        lambda eq, V: (_outcomes(eq, V) * (eq.env.probabilities > 0)).sum(axis=2)
    ),
    "compares the actions by their first outcome alone": lambda eq, V: _outcomes(eq, V)[:, :, 0],
    "takes action 0 whenever no action is worth more than 0": (
        lambda eq, V: eq.worth(V).clip(0) + (np.arange(eq.env.n_actions) == 0) * 10 * CLOSE
    ),
}
OTHER_ROUNDS: Rules = {
    "stops after one improvement": lambda eq, _: eq.worth(eq.value_of(uniform_policy(eq.env))),
}
