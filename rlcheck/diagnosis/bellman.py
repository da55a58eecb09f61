"""Where a table of values breaks its Bellman equation, and what that points to."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.inputs import Arguments, find, sweeps
from rlcheck.diagnosis.notation import counted
from rlcheck.judging.key import Key
from rlenv import Table, TabularEnv, uniform_policy

MOST_SWEEPS = 1100


class Equations:
    """A case's model as matrices."""

    def __init__(self, arguments: Arguments, key: Key) -> None:
        env: TabularEnv = find(arguments, TabularEnv)
        self.env, self.gamma, self.pi = env, arguments["gamma"], arguments.get("pi")
        self.moves, self.pay = map(np.array, key.matrices(env))

    def worth(self, values: Table, gamma: float | None = None) -> Table:
        worth: Table = self.pay + (self.gamma if gamma is None else gamma) * self.moves @ values
        return worth

    def right_side(self, values: Table, gamma: float | None = None) -> Table:
        worth = self.worth(values, gamma)
        return self.best(worth) if self.pi is None else np.einsum("sa,sa->s", self.pi, worth)

    def best(self, worth: Table) -> Table:
        best: Table = np.where(self.env.legal, worth, -np.inf).max(axis=1)
        return best

    def value_of(self, policy: Table) -> Table:
        moves = np.einsum("sa,san->sn", policy, self.moves) * ~self.env.terminal[:, None]
        pay = np.einsum("sa,sa->s", policy, self.pay)
        return np.linalg.solve(np.eye(len(pay)) - self.gamma * moves, pay).astype(float)


def planned(evidence: Evidence, ndim: int) -> list[Failure]:
    return [each for each in evidence.failures if _fits(each, ndim)]


def _fits(failure: Failure, ndim: int) -> bool:
    """Whether it returned a finite table, with an entry or a row for each of a model's states."""
    env, value = find(failure.arguments, TabularEnv), failure.reply.value
    if env is None or "gamma" not in failure.arguments or failure.check.expected.error:
        return False
    return np.shape(value) == (env.n_states, env.n_actions)[:ndim] and bool(
        np.isfinite(value).all()
    )


def _sides(failure: Failure) -> str:
    equations, values = (
        Equations(failure.arguments, failure.specimen.key),
        np.array(failure.reply.value),
    )
    after = equations.right_side(values)
    state = int(np.abs(after - values).argmax())
    digits = 6 if abs(after[state] - values[state]) > 1e-4 * abs(values[state]) else 13
    return (
        f"Your V[{state}] is {values[state]:.{digits}g}, but with your own values the right side "
        f"of its Bellman equation is {after[state]:.{digits}g}."
    )


def early_stop(failure: Failure) -> Iterator[Finding]:
    """The result is that of right sweeps, of either kind, so only the moment to stop is wrong."""
    count = _sweeps_made(failure) if sweeps(failure.arguments) and _fits(failure, 1) else None
    if not count:
        return
    theta, values = failure.arguments["theta"], np.array(failure.reply.value)
    comparisons = failure.recording.get("comparisons", [])
    tests = [sides[sides[0] == theta] for *sides, _, _ in comparisons if theta in sides]
    if count < 3 and any(theta in sides and times > count for *sides, _, times in comparisons):
        return  # it swept on, and a wrong equation settled on these values
    what, vagueness = "stops sweeping before the values have settled to within θ", 1
    if "relative" in failure.oddities:
        what = "stops too soon, because isclose and allclose also allow a relative difference"
    elif tests and tests[-1] <= 0 and values.max() <= 0:
        what, vagueness = "stops sweeping when values fall, as if only a rise were a change", 1
    elif tests and tests[-1] == 0:
        what, vagueness = "measures a change of 0 in a sweep that does change the values", 0
    elif tests and tests[-1] < theta:
        what = "compares θ with less than the largest change of the sweep"
    elif tests:
        what = "stops sweeping while the change is still above θ"
    detail = (
        f"With θ = {theta:g}, its result is that of {counted(count, 'sweep')}. {_sides(failure)}"
    )
    topics = frozenset(["stopping"])
    yield Finding(
        f"Yours {what}.", detail, failure, vagueness=vagueness, topics=topics, explains_all=True
    )


def _sweeps_made(failure: Failure) -> int | None:
    equations, yours = (
        Equations(failure.arguments, failure.specimen.key),
        np.array(failure.reply.value),
    )
    for in_place in (False, True):
        values = np.zeros(len(yours))
        for count in range(MOST_SWEEPS):
            if np.abs(values - yours).max() <= 1e-12 * (1 + np.abs(yours).max()):
                return count
            before = values.copy()
            for states in range(len(yours)) if in_place else [slice(None)]:
                values[states] = equations.right_side(values)[states]
            if np.abs(values - before).max() < failure.arguments["theta"]:
                break
    return None


def other_equation(evidence: Evidence) -> Iterator[Finding]:
    failures = [each for each in planned(evidence, 1) if sweeps(each.arguments)]
    if not failures or not any(np.any(each.reply.value) for each in evidence.answers):
        return
    # Another equation must also fit the cases that it gets right.
    replies = [(a.check.call.arguments, a.reply) for a in evidence.answers if not a.reply.error]
    cases = [
        (Equations(given, evidence.plan.key), np.array(reply.value)) for given, reply in replies
    ]
    for words, right_side in OTHER_EQUATIONS.items():
        if all(np.abs(right_side(each, values) - values).max() < 1e-5 for each, values in cases):
            if not all(
                np.abs(each.right_side(values) - values).max() < 1e-4 for each, values in cases
            ):
                yield Finding(f"Yours {words}.", _sides(failures[0]), failures[0])
            return


def broken_equation(evidence: Evidence) -> Iterator[Finding]:
    for failure in planned(evidence, 1)[:1]:
        if sweeps(failure.arguments):
            yield from early_stop(failure)
            yield Finding(
                "Yours breaks the Bellman equation.",
                _sides(failure),
                failure,
                topics=frozenset(["stopping"]),
            )


def _mean(eq: Equations, values: Table) -> Any:
    return (eq.worth(values) * uniform_policy(eq.env)).sum(axis=1)


OTHER_EQUATIONS: dict[str, Callable[[Equations, Table], Any]] = {
    "solves the equation without discounting": lambda eq, values: eq.right_side(values, 1.0),
    "discounts by γ² where γ belongs": lambda eq, values: eq.right_side(values, eq.gamma**2),
    "discounts the reward too": lambda eq, values: eq.gamma * eq.right_side(values, 1.0),
    "counts only the first reward": lambda eq, values: eq.right_side(values, 0.0),
    "takes the best action's value, whatever the policy": lambda eq, v: eq.best(eq.worth(v)),
    "takes the maximum over illegal actions too, which are worth 0": (
        lambda eq, values: eq.worth(values).max(axis=1)
    ),
    "never lets a state's best value fall below 0": lambda eq, v: eq.right_side(v).clip(0),
    "takes the worst action's value": lambda eq, values: -eq.best(-eq.worth(values)),
    "weights all legal actions equally": _mean,
    "averages over all of the table's columns": lambda eq, v: eq.worth(v).mean(axis=1),
    "adds up the actions' values, unweighted": lambda eq, v: eq.worth(v).sum(axis=1),
}
