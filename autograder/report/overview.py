"""A class at a glance: the figures that the report page and the CI summary share."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Cause, Move, Scheme, Standing

BINS = 10


class PassRate(NamedTuple):
    exercise: str
    points: float
    mean: float
    full_marks: int  # how many students


@dataclass
class Overview:
    scheme: Scheme
    standings: list[Standing]
    concerns: list[Concern]
    moves: list[Move]  # since the last finished run

    @cached_property
    def graded(self) -> list[Standing]:
        return [each for each in self.standings if each.by_tests]

    @cached_property
    def scores(self) -> list[float]:
        return [each.score for each in self.standings if each.score is not None]

    @cached_property
    def settled(self) -> int:
        """How many students have a final grade, or rightly have none."""
        return sum(each.is_final or not each.concerns for each in self.standings)

    @property
    def mean(self) -> float | None:
        return round(statistics.fmean(self.scores), 2) if self.scores else None

    @property
    def median(self) -> float | None:
        return round(statistics.median(self.scores), 2) if self.scores else None

    @cached_property
    def histogram(self) -> list[int]:
        """How many scores fall in each tenth of the maximum. The last holds full marks too."""
        shares = (score / (self.scheme.max_score or 1) for score in self.scores)
        counts = Counter(min(BINS - 1, int(round(share * BINS, 9))) for share in shares)
        return [counts[tenth] for tenth in range(BINS)]

    @cached_property
    def pass_rates(self) -> list[PassRate]:
        rates = []
        for name, worth in self.scheme.automatic.items():
            earned = [each.points[name] for each in self.graded]
            mean = round(statistics.fmean(earned or [0]), 2)
            rates.append(PassRate(name, worth, mean, sum(each >= worth for each in earned)))
        return rates

    @cached_property
    def causes(self) -> list[tuple[Cause, list[str]]]:
        """Each diagnosis and who has it, the most common first."""
        makers = defaultdict(list)
        for each in self.standings:
            for cause in each.causes:
                makers[cause].append(each.student.id)
        return sorted(makers.items(), key=lambda pair: (-len(pair[1]), pair[0]))

    @cached_property
    def wrong_choices(self) -> dict[str, dict[str, list[str]]]:
        """Question -> a wrong choice -> who made it, the most common first."""
        choosers: dict[tuple[str, str], list[str]] = defaultdict(list)
        for each in self.standings:
            for pair in each.wrong_choices.items():
                choosers[pair].append(each.student.id)
        questions: dict[str, dict[str, list[str]]] = {}
        for (question, choice), who in sorted(choosers.items(), key=lambda p: (-len(p[1]), p[0])):
            questions.setdefault(question, {})[choice] = who
        return questions

    def choice_counts(self, question: str, right: str) -> dict[str, int]:
        """How many students made each choice, the right one too."""
        chose_right = (
            e for e in self.graded if e.by_tests.get(question) and question not in e.wrong_choices
        )
        wrong = self.wrong_choices.get(question, {})
        return {right: sum(1 for _ in chose_right)} | {k: len(who) for k, who in wrong.items()}

    @cached_property
    def concerns_by_kind(self) -> dict[Kind, list[Concern]]:
        kinds = defaultdict(list)
        for concern in self.concerns:
            kinds[concern.kind].append(concern)
        return dict(kinds)
