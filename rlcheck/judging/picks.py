"""The reading that was chosen for each exercise, and how to tell the student."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from rlcheck.calls import Outline
from rlcheck.judging.marks import Mark
from rlcheck.judging.written import as_shown
from rlcheck.reading.definitions import typed_answer, written
from rlcheck.reading.readings import Reading
from rlcheck.reading.submission import Copy, Submission, listed


@dataclass(eq=False)
class Showing:
    """What the public tests showed of one reading."""

    marks: dict[str, Mark]
    written: dict[str, str]
    outline: Outline


@dataclass(frozen=True)
class Pick:
    exercise: str
    copy: Copy
    reading: Reading
    showing: Showing

    @property
    def status(self) -> str:
        if self.exercise in self.showing.marks:
            return self.showing.marks[self.exercise].status
        return "passed" if self.answer else "not started"

    @property
    def answer(self) -> str | None:
        """The letters, the number or the prose."""
        if mark := self.showing.marks.get(self.exercise):
            return mark.choice
        called = self.showing.written.get(self.exercise)
        return called or as_shown(typed_answer(self.reading.program.sources, self.exercise))

    @property
    def place(self) -> str | None:
        return self.showing.outline.places.get(self.exercise)

    @property
    def is_there(self) -> bool:
        """Whether this reading holds an attempt at the exercise."""
        if self.status == "failed":
            return self.place is not None and self.exercise in self.copy.begun
        return self.status != "not started"

    def beats(self, other: "Pick") -> bool:
        if not (self.is_there and other.is_there):
            return self.is_there
        if "passed" in (self.status, other.status):
            return other.status != "passed"
        # One that waits for a helper has shown nothing yet, for or against.
        if "waiting" in (self.status, other.status):
            return other.status == "failed" and other._score == 0
        return self._score > other._score

    @property
    def _score(self) -> float:
        return self.showing.marks[self.exercise].score


@dataclass
class Choice:
    picks: dict[str, Pick]
    notes: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)  # answers that only a person can choose among
    doubts: dict[str, str] = field(default_factory=dict)  # exercise -> why a loss may be unfair

    @property
    def copies(self) -> list[Copy]:
        """Those that an answer was taken from, the one with most answers first."""
        used = [pick.copy for pick in self.picks.values() if pick.is_there]
        every = used or [pick.copy for pick in self.picks.values()]
        return sorted(dict.fromkeys(every), key=every.count, reverse=True)

    @property
    def written(self) -> dict[str, str]:
        picks = self.picks.items()
        return {name: pick.answer or "" for name, pick in picks if name not in pick.showing.marks}

    def held(self, short: Collection[str]) -> str | None:
        """Why staff must decide, given the exercises that are short of full marks."""
        reasons = [*self.clashes, *(why for name, why in self.doubts.items() if name in short)]
        return " ".join(dict.fromkeys(reasons)) or None


def what_was_chosen(choice: Choice, submission: Submission) -> Iterator[str]:
    """Notes for the student, wherever there was a choice, and then those of loading."""
    begun = [pick for pick in choice.picks.values() if pick.is_there]
    used = {path for copy in choice.copies for path in copy.files}
    paths = list(dict.fromkeys(copy.path for copy in submission.copies))
    taken = _grouped(begun, lambda pick: pick.copy.path)
    if len(taken) > 1 or (taken and not used.issuperset(paths)):
        sources = "; ".join(f"{names} from {path}" for path, names in taken.items())
        yield (
            f"There is work in {listed(paths)}. Each answer is taken from the one that does best "
            "on its public tests, or else from the most recent: "
            f"{sources if len(taken) > 1 else f'all from {begun[0].copy.path}'}."
        )
    for how, names in _grouped(begun, lambda pick: pick.reading.how).items():
        if how:
            yield f"For {names}, your code was run {how}, which does better on the public tests."
    for pick in begun:
        name = pick.exercise
        twice = written(pick.copy.sources, [name]).get(name, [])[1:]
        if pick.place and twice and pick.copy.versions(name)[1:]:
            yield f"{name} is written more than once. The one at {pick.place} counts."
    for showing in dict.fromkeys(pick.showing for pick in begun or choice.picks.values()):
        yield from showing.outline.notes


def _grouped(picks: list[Pick], key: Callable[[Pick], str]) -> dict[str, str]:
    return {
        each: ", ".join(pick.exercise for pick in picks if key(pick) == each)
        for each in map(key, picks)
    }
