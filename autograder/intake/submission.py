"""Chooses the file to grade from what a student handed in."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.intake.files import NOT_READ, is_code
from rlcheck.reading.imports import SHIPPED_PACKAGES, SHIPPED_SCRIPTS, begun_anywhere, own_modules
from rlcheck.reading.magics import Magics
from rlcheck.reading.program import Program, Source
from rlcheck.reading.sources import (
    MOST_CODE,
    State,
    decode_script,
    definitions,
    is_notebook,
    read_sources,
    release_of,
)

MOST_CODE_IN_ALL = 5 * MOST_CODE
MOST_LISTED = 8


@dataclass(frozen=True)
class Wanted:
    assignment: str  # "04-n-step"
    module: str  # "n_step"
    exercises: tuple[str, ...]
    others: Mapping[str, Collection[str]] = field(default_factory=dict)  # assignment -> exercises


@dataclass(frozen=True)
class Submission:
    graded_file: str | None
    program: Program | None  # None when nothing can be graded, and then the notes say why
    notes: list[str]
    release: str | None
    passed_over: list[str] = field(default_factory=list)  # other files that hold work


def choose(files: Mapping[str, bytes], wanted: Wanted) -> Submission:
    """Never raises on a student's input."""
    try:
        return _Chooser(files, wanted).choose()
    except _TooMuchCode:
        note = (
            f"The submission holds more than {MOST_CODE_IN_ALL // 10**6} MB of code, which is "
            "the limit. Hand in only your own work on this assignment."
        )
        return Submission(None, None, [note], None)


class _TooMuchCode(Exception):
    pass


@dataclass(eq=False)
class _Candidate:
    path: str
    sources: tuple[Source, ...]
    exact: bool  # it has the released file's name
    defined: dict[str, list[State]]
    helpers: dict[str, str] = field(default_factory=dict)  # import path -> path in the submission
    begun: set[str] = field(default_factory=set)  # here, or in a helper that it imports them from

    @property
    def has_writing(self) -> bool:
        return any("written" in states for states in self.defined.values())

    @property
    def untouched(self) -> bool:
        return {state for states in self.defined.values() for state in states} == {"stub"}


class _Chooser:
    def __init__(self, files: Mapping[str, bytes], wanted: Wanted) -> None:
        self.files = files
        self.wanted = wanted
        self.own = [path for path in sorted(files) if not _is_shipped(path, files)]
        self.by_name: dict[str, set[str]] = {}
        for path in self.own:
            self.by_name.setdefault(posixpath.basename(path), set()).add(path)
        self.notes = [path for path in self.own if NOT_READ in path][:MOST_LISTED]
        self.rejected: dict[str, str] = {}  # path -> why it cannot be graded
        self.texts: dict[str, str | None] = {}  # of helpers
        self.code_read = 0
        self.magics = Magics()

    def choose(self) -> Submission:
        likeliest_first = sorted(filter(is_code, self.own), key=lambda p: not self._is_exact(p))
        found = [c for path in likeliest_first if (c := self._consider(path))]
        worked = [c for c in found if c.has_writing or (c.exact and c.begun)]
        imported = {path for c in worked for path in c.helpers.values() if path != c.path}
        worked = [c for c in worked if c.exact or c.path not in imported] or worked
        # Failing that, the loader can say what is wrong with a rightly named file.
        best = _finalists(worked or [c for c in found if c.exact and not c.untouched])
        if len(best) == 1:
            return self._grade(best[0], worked)
        if best:
            self.notes.append(
                f"More than one file could be your answer: {_listing(c.path for c in best)}. "
                f"Hand in just one, named {self._names}."
            )
            return Submission(None, None, self.notes, None)
        untouched = [c for c in found if c.untouched]
        self._explain_nothing(untouched)
        release = release_of(source for c in untouched for source in c.sources)
        return Submission(None, None, self.notes, release)

    @property
    def _names(self) -> str:
        return f"{self.wanted.module}.py or {self.wanted.module}.ipynb"

    def _is_exact(self, path: str) -> bool:
        return PurePosixPath(path).stem.lower() == self.wanted.module

    def _consider(self, path: str) -> _Candidate | None:
        try:
            sources = read_sources(posixpath.basename(path), self.files[path], self.magics)
        except ValueError as error:
            self._spend(0 if is_notebook(path) else min(len(self.files[path]), MOST_CODE))
            if not path.endswith("__init__.py"):
                self.rejected[path] = str(error)
            return None
        self._spend(sum(len(source.text) + 100 for source in sources))  # even empty cells cost
        exercises = self.wanted.exercises
        candidate = _Candidate(path, sources, self._is_exact(path), definitions(sources, exercises))
        if other := self._other_assignment(candidate):
            self.rejected[path] = (
                f"{path} belongs to {other}, but this is {self.wanted.assignment}. "
                f"Hand in your {self._names}."
            )
            return None
        if candidate.exact or candidate.has_writing:
            self._follow_imports(candidate)
        return candidate

    def _other_assignment(self, candidate: _Candidate) -> str | None:
        """An exercise that two assignments share is evidence for neither."""
        mine = set(self.wanted.exercises)
        evidence = {
            other: len(definitions(candidate.sources, set(theirs) - mine))
            for other, theirs in self.wanted.others.items()
            if candidate.defined.keys() <= set(theirs)
        }
        return max(evidence, key=evidence.__getitem__) if any(evidence.values()) else None

    def _follow_imports(self, candidate: _Candidate) -> None:
        def read(relative: str) -> str | None:
            path = self._find_module(relative, posixpath.dirname(candidate.path))
            if path is None:
                return None
            candidate.helpers[relative] = path
            text = self._helper_text(path) or ""
            self._spend(len(text) + 100)
            return text

        modules = own_modules(candidate.sources, read)
        candidate.begun = begun_anywhere(candidate.sources, modules, self.wanted.exercises)

    def _find_module(self, relative: str, folder: str) -> str | None:
        beside = posixpath.join(folder, relative)
        if beside in self.by_name.get(posixpath.basename(relative), ()):
            return beside
        # One in another folder was reached through sys.path, or was uploaded apart.
        elsewhere = self.by_name.get(relative, ())
        return min(elsewhere) if len(elsewhere) == 1 else None

    def _helper_text(self, path: str) -> str | None:
        if path not in self.texts:
            try:
                self.texts[path] = decode_script(path, self.files[path])
            except ValueError:  # _consider records why
                self.texts[path] = None
        return self.texts[path]

    def _spend(self, characters: int) -> None:
        self.code_read += characters
        if self.code_read > MOST_CODE_IN_ALL:
            raise _TooMuchCode

    def _grade(self, chosen: _Candidate, worked: list[_Candidate]) -> Submission:
        used = {chosen.path, *chosen.helpers.values()}
        helpers = {
            relative: text
            for relative, path in sorted(chosen.helpers.items())
            if (text := self.texts[path]) is not None
        }
        self.notes += [
            why
            for path, why in self.rejected.items()
            if self._is_exact(path) or (path in used and self.texts[path] is None)
        ][:MOST_LISTED]
        if passed_over := [c.path for c in worked if c.path not in used]:
            self.notes.append(
                f"{chosen.path} was graded. There is also work in {_listing(passed_over)}, "
                "which was not."
            )
        self.notes += [
            f"{name} is defined more than once. The last definition counts, and it is not begun."
            for name, states in chosen.defined.items()
            if states[-1] == "stub" and "written" in states
        ]
        program = Program(chosen.sources, helpers)
        return Submission(chosen.path, program, self.notes, release_of(chosen.sources), passed_over)

    def _explain_nothing(self, untouched: list[_Candidate]) -> None:
        self.notes += list(self.rejected.values())[:MOST_LISTED]
        if untouched:
            self.notes.append(
                f"No exercise is begun in {_listing(c.path for c in untouched)}: each is as in the "
                "untouched release. Save your work, and hand in the file that holds it."
            )
        elif not self.rejected:
            names = [path for path in self.own or self.files if NOT_READ not in path]
            found = f"found only {_listing(names)}" if names else "found no files"
            self.notes.append(
                f"Looked for {self._names}, with the exercises of {self.wanted.assignment}, "
                f"but {found}."
            )


def _is_shipped(path: str, files: Mapping[str, bytes]) -> bool:
    *folders, name = path.split("/")
    if folders[-1:] == ["tests"] and b"OK_FORMAT" in files[path]:  # Otter's test for an exercise
        return True
    return name.removesuffix(".py") in SHIPPED_SCRIPTS or any(
        folder in SHIPPED_PACKAGES and "/".join([*folders[:end], "__init__.py"]) in files
        for end, folder in enumerate(folders, 1)
    )


def _finalists(candidates: list[_Candidate]) -> list[_Candidate]:
    """The one to grade, or several when nothing tells them apart."""
    scripts = _best_named([c for c in candidates if not is_notebook(c.path)])
    notebooks = _best_named([c for c in candidates if is_notebook(c.path)])
    kinds = [kind for kind in (scripts, notebooks) if kind]
    if any(kind[0].exact for kind in kinds):
        kinds = [kind for kind in kinds if kind[0].exact or len(kind) == 1]
    # On a tie, max keeps the first: the script.
    return max(kinds, key=lambda kind: max((len(c.begun), c.exact) for c in kind), default=[])


def _best_named(candidates: list[_Candidate]) -> list[_Candidate]:
    """An exact name wins, the nearer the top the better. Copies of the same code count once."""
    if exact := [c for c in candidates if c.exact]:
        top = min(c.path.count("/") for c in exact)
        candidates = [c for c in exact if c.path.count("/") == top]
    distinct: dict[tuple[str, ...], _Candidate] = {}
    for candidate in candidates:
        distinct.setdefault(tuple(source.text for source in candidate.sources), candidate)
    return list(distinct.values())


def _listing(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - MOST_LISTED} more" if len(every) > MOST_LISTED else ""
    return ", ".join(name[:200] for name in every[:MOST_LISTED]) + more
