"""The one record behind every report of a submission."""

from dataclasses import dataclass, field

from rlcheck.judging.marks import Mark, total


@dataclass
class Result:
    assignment: str  # such as "04-n-step"
    version: str  # of the release whose tests were run
    graded_file: str | None  # None if nothing could be graded; the notes say why
    marks: list[Mark]  # for each exercise, a public one and a hidden one
    notes: list[str] = field(default_factory=list)  # safe to show before grades are published
    written: dict[str, str] = field(default_factory=dict)  # written question -> answer
    code: str = ""  # what was graded, as plain Python
    fault: str | None = None  # ours or the instructor's: the scores then mean nothing
    passed_over: list[str] = field(default_factory=list)  # other files that hold work
    held: str | None = None  # why staff must decide before this becomes a grade

    @property
    def score(self) -> float:
        """Before any late penalty or manual mark."""
        return total(mark.score for mark in self.marks)

    @property
    def max_score(self) -> float:
        return total(mark.max_score for mark in self.marks)
