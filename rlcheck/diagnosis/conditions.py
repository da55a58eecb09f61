"""What the failing cases have in common, and the others do not."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from rlcheck.diagnosis.inputs import DISTRIBUTIONS, Arguments, find, path_of
from rlcheck.diagnosis.notation import letter
from rlenv import Episode, TabularEnv

# How often a fact that has nothing to do with the mistake would part the cases so well.
# The first must do where the fact parts them exactly, and only adds to a cause that was found.
LIKELY, SURELY = 0.05, 0.01
FEWEST_FAILING, FEWEST_OTHERS = 2, 3
TOO_LARGE_FOR_EXP = 700


def shared_by(failing: Sequence[Arguments], others: Sequence[Arguments], alone: bool) -> str | None:
    """A clause that is true of every failing case, and of so few others that it is no accident."""
    if not failing or len(others) < FEWEST_OTHERS:
        return None
    facts, other_facts = ([[*_facts(each)] for each in side] for side in (failing, others))
    exceptions = {
        fact: sum(fact in each for each in other_facts)
        for fact in facts[0]
        if all(fact in each for each in facts)
    }
    if not exceptions:
        return None
    best = min(exceptions, key=exceptions.__getitem__)
    count, extra = len(failing), exceptions[best]
    chance = math.comb(count + extra, count) / math.comb(count + len(others), count)
    if best.endswith("∞") and not extra:  # a hang ends a test, so one such case may be all there is
        return best
    if count < FEWEST_FAILING:
        return None
    return best if chance <= (SURELY if extra or alone else LIKELY) else None


def _facts(arguments: Arguments) -> Iterator[str]:
    """The likeliest causes come first. What is usual, such as γ < 1, points to no cause."""
    scalars = {letter(n): v for n, v in arguments.items() if isinstance(v, int | float)}
    for name, value in scalars.items():
        if isinstance(value, bool) or value == math.inf:
            yield f"{name} is {value if isinstance(value, bool) else '∞'}"
    yield from _of_path(arguments)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.size:
            yield from _of_table(name, value, arguments)
    if (env := find(arguments, TabularEnv)) is not None:
        yield from _of_model(env)
    if len(set(_legal_counts(arguments))) > 1:
        yield "some state has fewer legal actions than the table has columns"
    for name, value in scalars.items():
        if not isinstance(value, bool):
            yield from _of_number(name, value)
    whole = [(name, value) for name, value in scalars.items() if type(value) is int]
    for (first, a), (second, b) in combinations(whole, 2):
        if second != "n":
            yield f"{second} {'>' if b > a else '<' if b < a else '='} {first}"
            yield from _true({f"{second} ≥ {first}": b >= a, f"{second} ≤ {first}": b <= a})


def _legal_counts(arguments: Arguments) -> Sequence[int]:
    counts: Sequence[int] = arguments.get("n_legal", getattr(arguments.get("env"), "n_legal", ()))
    return counts


def _true(facts: dict[str, object]) -> list[str]:
    return [fact for fact, holds in facts.items() if holds]


def _of_number(name: str, value: float) -> Iterator[str]:
    facts = {
        f"is {value:g}": value in (0, 1),
        "is 0 or 1": value in (0, 1) and isinstance(value, float),
        "is above 0": value > 0 and isinstance(value, int),
        "is above 1": value > 1 and name == "n",
        "is negative": value < 0,
    }
    yield from (f"{name} {fact}" for fact in _true({**facts}))


def _of_path(arguments: Arguments) -> Iterator[str]:
    if (path := path_of(arguments)) is None:
        return
    states, steps = list(path.states), len(path)
    ending = "terminates" if path.terminated else "is cut off"
    yield f"the episode {ending}"
    if "n" in arguments or "t" in arguments:
        reach = arguments.get("t", 0) + arguments.get("n", 1)
        name = " + ".join(["t"] * ("t" in arguments) + ["n" if "n" in arguments else "1"])
        for fact in _true({"≥": reach >= steps, ">": reach > steps, "<": reach < steps}):
            yield f"{name} {fact} T, the episode's length"
            yield f"{name} {fact} T in an episode that {ending}"
    if isinstance(path, Episode) and "pi" in arguments:
        taken = zip(states, path.actions, strict=False)
        if not all(arguments["pi"][pair] for pair in taken):
            yield "π gives probability 0 to an action that was taken"
        if {"b", "t", "n"} <= arguments.keys():
            yield from _of_ratios(path, arguments)
    yield from _true(
        {
            "the episode holds an action for its last state": len(getattr(path, "actions", ()))
            > steps,
            "a state is visited twice": len(set(states)) < len(states),
            "a step stays in its state": any(a == b for a, b in pairwise(states)),
            "the episode has one step": steps == 1,
        }
    )


def _of_ratios(episode: Episode, arguments: Arguments) -> Iterator[str]:
    """For the steps that weight an action value's return, and for those of a state value's."""
    pi, b, t, n = (arguments[name] for name in ("pi", "b", "t", "n"))
    taken = list(enumerate(zip(episode.states, episode.actions, strict=False)))
    for first, steps in ((t + 1, "t + 1 to t + n"), (t, "t to t + n − 1")):
        pairs = [pair for k, pair in taken if first <= k < first + n]
        if math.prod(pi[pair] for pair in pairs) > math.prod(b[pair] for pair in pairs):
            yield f"the product of ρ over the steps {steps} is above 1"


def _of_table(name: str, table: NDArray[np.float64], arguments: Arguments) -> list[str]:
    if table.dtype == bool:
        ends = table.ndim == 1 and table[0] and table[-1] and table.sum() == 2
        return [f"{name} marks {'just' if ends else 'other states than'} the first and the last"]
    row = table.ndim == 1 and path_of(arguments) is None and not name[0].isupper()
    size, shown = np.abs(table).max() / (arguments.get("temperature") or 1), letter(name)
    legal, counts = table, _legal_counts(arguments)
    if table.ndim == 2 and len(counts) == len(table):  # an illegal action's chance is always 0
        legal = table[np.arange(table.shape[1]) < np.array(counts)[:, None]]
    return _true(
        {
            f"{shown} has one entry": table.size == 1,
            f"{shown} is very large{' beside τ' * ('temperature' in arguments)}": size
            > TOO_LARGE_FOR_EXP,
            f"entries of {shown} tie for the highest": row and (table == table.max()).sum() > 1,
            f"no entry of {shown} is positive": (row or name == "Q")
            and table.any()
            and table.max() <= 0,
            f"{shown} has a negative entry": row and table.min() < 0,
            f"{shown} holds a 0": (row or name in DISTRIBUTIONS) and not legal.all(),
            f"{shown} starts at 0": not table.any() and not row,
        }
    )


def _of_model(env: TabularEnv) -> list[str]:
    possible = env.probabilities > 0
    reached = [env.next_states[at][possible[at]] for at in np.ndindex(env.legal.shape)]
    return _true(
        {
            "an action has several outcomes": any(len(each) > 1 for each in reached),
            "two outcomes share a next state": any(len(set(e)) < len(e) for e in reached),
            "no reward is positive": env.rewards.max() <= 0,
        }
    )
