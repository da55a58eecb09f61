"""Judges random choices by how often each comes up, never by the draws behind them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rlcheck.calls import Call, Reply, Runner
from rlcheck.judging.checks import Check
from rlcheck.judging.display import show_table
from rlcheck.running.execute import plain

# The chance that correct code fails one case. So a hundred cases together fail it less than once
# in a million.
RISK = 1e-8
# Two tallies from one program are further apart than this about once in a million.
MOST_DISTANCE = 12.0
OTHER = "other"


def ask(runner: Runner, calls: Sequence[Call], seconds: Sequence[float] = ()) -> list[Reply]:
    """`runner.run`, with the draws of each repeated call turned into a tally."""
    return [
        replace(reply, value=dict(Counter(map(_label, reply.value))))
        if call.draws and isinstance(reply.value, list)
        else reply
        for call, reply in zip(calls, runner.run(calls, seconds), strict=False)
    ]


def _label(choice: object) -> str:
    whole = isinstance(choice, int) or (isinstance(choice, float) and choice.is_integer())
    return str(int(choice)) if isinstance(choice, int | float) and whole else repr(choice)[:40]


@dataclass(eq=False)
class FrequencyCheck(Check):
    """`case.expected` maps each action, or tuple of tied actions, to its probability."""

    def accepts(self, reply: Reply) -> bool:
        return not reply.error and not self._implausible(self._counts(reply))

    def same_tallies(self, first: dict[str, int], second: dict[str, int]) -> bool:
        """Whether one program could have given both."""
        ours, theirs = self._counts(Reply(first)), self._counts(Reply(second))
        draws = self.call.draws
        for group in ours:
            rates = ours[group] / draws, theirs[group] / draws
            if draws * sum(_divergence(rate, sum(rates) / 2) for rate in rates) > MOST_DISTANCE:
                return False
        return True

    def show_values(self, reply: Reply) -> str:
        counts = self._counts(reply)
        implausible = self._implausible(counts)
        columns = [["action", "expected", "yours", ""]] + [
            [
                " or ".join(map(str, group)) if isinstance(group, tuple) else str(group),
                f"{self.case.expected.get(group, 0):.1%}",
                f"{count / self.call.draws:.1%}",
                "^" if group in implausible else "",
            ]
            for group, count in counts.items()
            if group != OTHER or count
        ]
        text = (
            f"How often each action came back, in {self.call.draws} calls:\n{show_table(columns)}"
        )
        if counts[OTHER] and isinstance(reply.value, dict):
            named = {label for group in self.case.expected for label in _labels(group)}
            text += f"\nOne of the other values was {min(set(reply.value) - named, default=None)}."
        return text

    def _counts(self, reply: Reply) -> dict[object, int]:
        tally = reply.value if isinstance(reply.value, dict) else {}
        counts = {
            group: sum(count for label in _labels(group) if type(count := tally.get(label)) is int)
            for group in self.case.expected
        }
        return counts | {OTHER: self.call.draws - sum(counts.values())}

    def _implausible(self, counts: dict[object, int]) -> list[object]:
        # Chernoff: N draws with probability p give a rate with N·KL(rate, p) > x with a chance of
        # at most 2·exp(−x). The limit shares RISK among the groups.
        draws, limit = self.call.draws, math.log(2 * len(counts) / RISK)
        return [
            group
            for group, count in counts.items()
            if draws * _divergence(count / draws, self.case.expected.get(group, 0)) > limit
        ]


def _labels(group: object) -> list[str]:
    return [_label(plain(action)) for action in (group if isinstance(group, tuple) else [group])]


def _divergence(rate: float, probability: float) -> float:
    """KL between two coins. It is infinite if something impossible happened."""
    sides = [(rate, probability), (1 - rate, 1 - probability)]
    return sum(
        seen * math.log(seen / chance) if chance > 0 else math.inf
        for seen, chance in sides
        if seen > 0
    )
