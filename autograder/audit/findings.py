"""What an audit of one assignment found."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    assignment: str
    counts: Counter[str] = field(default_factory=Counter)  # each claim, and how often it held
    harmless: list[str] = field(default_factory=list)  # mutations, each with its reason
    failing: int = 0  # mutations that fail a public test
    diagnosed: int = 0  # those of them that are told a cause
    advice: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def record(self, claim: str, faults: list[str]) -> None:
        self.counts[claim] += not faults
        self.faults += [fault for fault in faults if fault not in self.faults]
