"""Where work can be read in more than one way, chooses a reading for each exercise.

The public tests decide, and then what is most recent. Nothing here sees a hidden test, so two
answers are never two guesses. The student's tools and the grader both choose through `choose`.
"""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice

from rlcheck.judging.picks import Choice, Pick, Showing, what_was_chosen
from rlcheck.manifest import Manifest
from rlcheck.reading.program import Program
from rlcheck.reading.readings import Reading, effect, orders, variations
from rlcheck.reading.submission import Copy, Submission
from rlcheck.reading.syntax import parse

MOST_READINGS = 16
MOST_SECONDS = 120  # after which no further reading is begun
Try = Callable[[Program, Collection[str]], Showing]  # runs these exercises' public tests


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
        dict.fromkeys([*submission.notes, *choice.clashes, *what_was_chosen(choice, submission)])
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
            twice = [name for name in self._names if unsure and copy.versions(name)[1:]]
            self._try(copy, reading, [*self._open(copy), *twice])
        # Helpers first: a reading that mends one is then where its callers' readings start.
        passed_over: frozenset[str] = frozenset()
        for exercise in sorted(self._manifest.exercises, key=lambda each: len(each.may_use)):
            if (name := exercise.name) in self._open(copy):
                here = picks[name].copy is copy and picks[name].is_there
                start = picks[name].reading if here else others[0] if others else first
                without = start.program.without | passed_over
                self._vary(copy, replace(start.program, without=without), name)
                if picks[name].copy is copy:
                    passed_over |= picks[name].reading.program.without

    def _vary(self, copy: Copy, program: Program, name: str) -> None:
        for reading in islice(variations(copy, program, name, self._manifest.names), MOST_READINGS):
            if self._is_new(copy, reading.program, name):
                self._try(copy, reading, self._open(copy))
            if name not in self._open(copy):
                return
        pick = self.choice.picks[name]
        if pick.copy is copy and _too_slow(pick, self._manifest):
            patient = replace(pick.reading.program, patient=True)
            self._try(copy, replace(pick.reading, program=patient), self._open(copy))

    def _open(self, copy: Copy) -> list[str]:
        """The exercises on which this copy might yet do better."""
        picks = self.choice.picks
        return [n for n in self._names if n in copy.begun and picks[n].status != "passed"]

    def _is_rival(self, copy: Copy, pick: Pick) -> bool:
        """Whether it may hold another answer, with nothing to say which is the later."""
        if copy.rank != pick.copy.rank or pick.exercise not in copy.begun:
            return False
        is_code = self._manifest.exercise(pick.exercise).kind == "code"
        return not is_code or copy.versions(pick.exercise) != pick.copy.versions(pick.exercise)

    def _try(self, copy: Copy, reading: Reading, names: list[str]) -> None:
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
            elif new.is_there and not best.beats(new):
                self._compare(best, new)

    def _is_new(self, copy: Copy, program: Program, name: str) -> bool:
        """Most work has one reading, so what a reading runs is worked out only for a second."""
        names, tried = self._manifest.names, self._tried.setdefault((copy, name), set())
        tried.update(effect(each, name, names) for each in self._unexamined.pop((copy, name), []))
        return not tried or effect(program, name, names) not in tried

    def _compare(self, best: Pick, other: Pick) -> None:
        """They did equally well in public. If either may be the later, staff may have to decide."""
        name, copy = best.exercise, best.copy
        if copy is other.copy:
            unsure = copy.document.restarted and other.reading == orders(copy)[-1]
            differ, where = len(copy.versions(name)) > 1, f"{copy.path} holds"
        else:
            unsure = self._is_rival(other.copy, best)
            differ = copy.versions(name) != other.copy.versions(name)
            where = f"{copy.path} and {other.copy.path} hold"
        if best.answer or other.answer:  # letters or prose, which are compared as they are
            differ = best.answer != other.answer
        if unsure and differ:
            why = f"{where} different answers to {name}, and nothing shows which is the later."
            if self._manifest.exercise(name).kind in ("question", "written"):
                self.choice.clashes.append(why)
            else:
                self.choice.doubts[name] = why


def _too_slow(pick: Pick, manifest: Manifest) -> list[str]:
    """The statements that it may need, and that were left out because they took too long."""
    program, places = pick.reading.program, pick.showing.outline.too_slow
    needs = effect(program, pick.exercise, manifest.names) if places else ()
    return [place for place in places if place in needs or place.startswith((*program.modules,))]


def _doubts(pick: Pick, manifest: Manifest) -> Iterator[str]:
    if pick.exercise not in pick.copy.begun:
        return
    if pick.showing.outline.stopped:
        yield f"{pick.copy.path} could not be loaded within the limits."
    for place in _too_slow(pick, manifest):
        yield f"{place} was left out because it took too long, and {pick.exercise} may need it."
    for source in pick.copy.sources if sys.version_info < (3, 12) else ():
        for broken in parse(source.text).broken:
            if broken.message.startswith("f-string") and pick.status == "failed":
                yield f"{source.label}, line {broken.line}, may need a newer Python than ours."
