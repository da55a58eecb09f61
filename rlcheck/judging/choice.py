"""Where work can be read in more than one way, chooses a reading for each exercise.

The public tests decide, and then what is most recent. Nothing here sees a hidden test, so two
answers are never two guesses. The student's tools and the grader both choose through `choose`.
"""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from rlcheck.calls import Outline
from rlcheck.judging.marks import Mark
from rlcheck.judging.written import as_shown
from rlcheck.manifest import Manifest
from rlcheck.reading.definitions import typed_answer, written
from rlcheck.reading.program import Program
from rlcheck.reading.readings import Reading, effect, orders, variations
from rlcheck.reading.submission import Copy, Submission, listed
from rlcheck.reading.syntax import parse

MOST_READINGS = 16
MOST_SECONDS = 120  # after which no further reading is begun


@dataclass(eq=False)
class Showing:
    """What the public tests showed of one reading."""

    marks: dict[str, Mark]
    written: dict[str, str]
    outline: Outline


Try = Callable[[Program, Collection[str]], Showing]  # runs these exercises' public tests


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
        """The letters or the prose."""
        if mark := self.showing.marks.get(self.exercise):
            return mark.choice
        called = self.showing.written.get(self.exercise)
        return called or as_shown(typed_answer(self.reading.program.sources, self.exercise))

    @property
    def place(self) -> str | None:
        return self.showing.outline.places.get(self.exercise)

    def beats(self, other: "Pick") -> bool:
        """An exercise that waits for a helper has shown nothing yet, for or against."""
        order = {"not started": 0, "failed": 1, "waiting": 1, "passed": 2}
        if self.status == other.status == "failed":
            return self._score > other._score
        if (self.status, other.status) == ("waiting", "failed"):
            return self.copy is other.copy and other._score == 0
        return order[self.status] > order[other.status]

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
        used = [pick.copy for pick in self.picks.values() if pick.status != "not started"]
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


def choose(
    submission: Submission, manifest: Manifest, run: Try, only: Collection[str] | None = None
) -> Choice:
    """The submission must have a copy. Work that can be read in only one way is run once."""
    names = [name for name in manifest.names if only is None or name in only]
    chooser = _Chooser(manifest, run, names)
    for copy in submission.copies:
        chooser.consider(copy)
    choice = chooser.choice
    choice.picks = {name: choice.picks[name] for name in names}
    for name, pick in choice.picks.items():
        if why := next(iter([*submission.unread, *_doubts(pick, manifest)]), None):
            choice.doubts.setdefault(name, why)
    choice.notes = list(
        dict.fromkeys([*submission.notes, *choice.clashes, *_notes(choice, submission)])
    )
    return choice


class _Chooser:
    def __init__(self, manifest: Manifest, run: Try, names: list[str]) -> None:
        self._manifest, self._run, self._names = manifest, run, names
        self._runs, self._start = 0, time.monotonic()
        self._tried: dict[tuple[Copy, str], set[object]] = {}
        self._unexamined: dict[tuple[Copy, str], list[Program]] = {}  # run, but not yet in `_tried`
        self.choice = Choice({})

    def consider(self, copy: Copy) -> None:
        first, *others = orders(copy)
        picks = self.choice.picks
        rivals = [name for name in picks if self._is_rival(copy, picks[name])]
        self._try(copy, first, [*self._open(copy), *rivals] if picks else self._names)
        for reading in others:
            # With counts from several kernels, nothing says which of two answers ran last.
            unsure = copy.document.restarted and reading is others[-1]
            twice = [name for name in self._names if unsure and _versions(copy, name)[1:]]
            self._try(copy, reading, [*self._open(copy), *twice])
        # Helpers first: a reading that mends one is then where its callers' readings start.
        base = others[0] if others else first
        for exercise in sorted(self._manifest.exercises, key=lambda each: len(each.may_use)):
            name = exercise.name
            if name not in self._open(copy):
                continue
            varied = variations(copy, base.program, name, self._manifest.names)
            for reading in islice(varied, MOST_READINGS):
                how = ", and ".join(
                    filter(None, [base.how * bool(base.program.without), reading.how])
                )
                self._try(copy, replace(reading, how=how), self._open(copy), for_the_sake_of=name)
                if name not in self._open(copy):
                    break
            pick = picks[name]
            if pick.status != "passed" and pick.copy is copy and _too_slow(pick, self._manifest):
                patient = replace(pick.reading.program, patient=True)
                self._try(copy, replace(pick.reading, program=patient), self._open(copy))
            if picks[name].copy is copy and picks[name].reading not in (first, *others):
                base = picks[name].reading

    def _open(self, copy: Copy) -> list[str]:
        """The exercises on which this copy might yet do better."""
        picks = self.choice.picks
        return [n for n in self._names if _begun(copy, n) and picks[n].status != "passed"]

    def _is_rival(self, copy: Copy, pick: Pick) -> bool:
        """Whether it may hold another answer, with nothing to say which is the later."""
        if copy.rank != pick.copy.rank or not _begun(copy, pick.exercise):
            return False
        is_code = self._manifest.exercise(pick.exercise).kind == "code"
        return not is_code or _versions(copy, pick.exercise) != _versions(pick.copy, pick.exercise)

    def _try(
        self, copy: Copy, reading: Reading, names: list[str], for_the_sake_of: str = ""
    ) -> None:
        if for_the_sake_of and not self._is_new(copy, reading.program, for_the_sake_of):
            return
        names = [name for name in dict.fromkeys(names) if self._is_new(copy, reading.program, name)]
        if not names:
            return
        if self._runs >= MOST_READINGS or time.monotonic() - self._start > MOST_SECONDS:
            why = "The work can be read in more ways than there was time to try."
            self.choice.doubts.update(dict.fromkeys(names, why))
            return
        self._runs += 1
        showing = self._run(reading.program, names)
        for name in names:
            self._unexamined.setdefault((copy, name), []).append(reading.program)
            new, best = Pick(name, copy, reading, showing), self.choice.picks.get(name)
            if best is None or new.beats(best):
                self.choice.picks[name] = new
            elif not best.beats(new) and new.status != "not started":
                self._compare(best, new)

    def _is_new(self, copy: Copy, program: Program, name: str) -> bool:
        """Most work has one reading, so what a reading runs is worked out only for a second."""
        names, tried = self._manifest.names, self._tried.setdefault((copy, name), set())
        tried.update(effect(each, name, names) for each in self._unexamined.pop((copy, name), []))
        return not tried or effect(program, name, names) not in tried

    def _compare(self, best: Pick, other: Pick) -> None:
        """They did equally well on the public tests."""
        name, one_file = best.exercise, best.copy is other.copy
        if one_file:
            if not best.copy.document.restarted or other.reading != orders(best.copy)[-1]:
                return
            where = f"{best.copy.path} holds"
        elif self._is_rival(other.copy, best):
            where = f"{best.copy.path} and {other.copy.path} hold"
        else:
            return
        why = f"{where} different answers to {name}, and nothing shows which is the later."
        differ = best.answer is None and (not one_file or bool(_versions(best.copy, name)[1:]))
        if self._manifest.exercise(name).kind != "question":
            clash = best.answer != other.answer
        else:  # one that is answered with a number has no letters to compare
            versions = _versions(best.copy, name), _versions(other.copy, name)
            clash = best.answer != other.answer or (
                differ and (one_file or versions[0] != versions[1])
            )
        if clash:
            self.choice.clashes.append(why)
        elif differ and self._manifest.exercise(name).kind != "question":
            self.choice.doubts[name] = why


def _begun(copy: Copy, exercise: str) -> bool:
    return exercise in copy.begun


def _versions(copy: Copy, exercise: str) -> list[str]:
    """The different ways in which it is written."""
    found = written(copy.sources, [exercise]).get(exercise, [])
    return list(dict.fromkeys(definition.code for definition in found))


def _too_slow(pick: Pick, manifest: Manifest) -> list[str]:
    """The statements that it may need, and that were left out because they took too long."""
    program, places = pick.reading.program, pick.showing.outline.too_slow
    needs = effect(program, pick.exercise, manifest.names) if places else ()
    return [place for place in places if place in needs or place.startswith((*program.modules,))]


def _doubts(pick: Pick, manifest: Manifest) -> Iterator[str]:
    if not _begun(pick.copy, pick.exercise):
        return
    for place in _too_slow(pick, manifest):
        yield f"{place} was left out because it took too long, and {pick.exercise} may need it."
    for source in pick.copy.sources if sys.version_info < (3, 12) else ():
        for broken in parse(source.text).broken:
            if broken.message.startswith("f-string") and pick.status == "failed":
                yield f"{source.label}, line {broken.line}, may need a newer Python than ours."


def _notes(choice: Choice, submission: Submission) -> Iterator[str]:
    """What was chosen, wherever there was a choice."""
    begun = [pick for pick in choice.picks.values() if pick.status != "not started"]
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
        if pick.place and twice and _versions(pick.copy, name)[1:]:
            yield f"{name} is written more than once. The one at {pick.place} counts."
    for showing in dict.fromkeys(pick.showing for pick in begun or choice.picks.values()):
        yield from showing.outline.notes


def _grouped(picks: list[Pick], key: Callable[[Pick], str]) -> dict[str, str]:
    return {
        each: ", ".join(pick.exercise for pick in picks if key(pick) == each)
        for each in map(key, picks)
    }
