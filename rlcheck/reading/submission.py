"""Finds the work in a set of files: the same for a student's folder and for what they hand in."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from rlcheck.manifest import Manifest
from rlcheck.reading.companions import Companions
from rlcheck.reading.definitions import DEFINITIONS, defined_names, definitions, facts_of, written
from rlcheck.reading.documents import MOST_CODE, Document, Empty, read_document
from rlcheck.reading.files import (
    NOT_READ,
    is_code,
    is_notebook,
    recency,
    stem,
    why_unopened,
)
from rlcheck.reading.imports import SHIPPED_PACKAGES, SHIPPED_SCRIPTS, own_modules
from rlcheck.reading.program import Program, Source, listing
from rlcheck.reading.statements import statements_of
from rlcheck.reading.syntax import parse

MOST_CODE_IN_ALL = 5 * MOST_CODE
MOST_LISTED = 8


@dataclass(frozen=True)
class Wanted:
    assignment: str  # "04-n-step"
    module: str  # "n_step"
    exercises: tuple[str, ...]
    others: Mapping[str, Collection[str]] = field(default_factory=dict)  # assignment -> exercises
    prose: tuple[str, ...] = ()  # the exercises that are written answers
    supplied: Collection[str] = ()  # the paths of the assignment's own modules and data

    @classmethod
    def of(cls, manifest: Manifest, supplied: Collection[str]) -> "Wanted":
        names = tuple(manifest.names)
        return cls(manifest.assignment, manifest.module, names, {}, tuple(manifest.prose), supplied)


@dataclass(frozen=True, eq=False)
class Copy:
    """A script or a notebook that holds work."""

    path: str
    document: Document
    program: Program  # from top to bottom
    files: tuple[str, ...]  # its path, and those of the modules and data that it needs
    begun: frozenset[str]  # here, or in a module of the student's
    rank: tuple[int, ...] = ()  # the higher is preferred; equal if nothing says which is later

    @property
    def sources(self) -> list[Source]:
        modules = (Source(*module) for module in self.program.modules.items())
        return [*self.document.sources, *modules]

    def versions(self, exercise: str) -> list[str]:
        """The different ways in which it is written here."""
        found = written(self.sources, [exercise]).get(exercise, [])
        codes = [definition.code for definition in found]
        return list(dict.fromkeys(codes))


@dataclass(frozen=True)
class Submission:
    copies: list[Copy]  # the most recent first; none if nothing can be graded, and notes say why
    notes: list[str]
    unread: list[str]  # the notes about files that may hold more work
    untouched: list[Copy]  # as they were released

    def or_untouched(self) -> "Submission":
        """Before any work is begun, a student's tools still have something to test."""
        return self if self.copies else Submission(self.untouched[:1], [], [], [])

    @property
    def text(self) -> str:
        return text_of(self.copies)


def text_of(copies: Iterable[Copy]) -> str:
    """A module that two of them share is given once."""
    sources: list[Source] = []
    for copy in copies:
        known = {source.text for source in sources}
        sources += [source for source in copy.sources if source.text not in known]
    return listing(sources)


def gather(files: Mapping[str, bytes], wanted: Wanted, only: str | None = None) -> Submission:
    """Never raises on a student's input. `only` is the path of the one file to look for work in."""
    for cached in parse, facts_of, statements_of:
        cached.cache_clear()  # what they hold of an earlier submission may be large
    return _Gathering(files, wanted).submission(only)


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - MOST_LISTED} more" if len(every) > MOST_LISTED else ""
    return ", ".join(name[:200] for name in every[:MOST_LISTED]) + more


class _Gathering:
    def __init__(self, files: Mapping[str, bytes], wanted: Wanted) -> None:
        self._files, self._wanted = files, wanted
        self._own = [path for path in sorted(files) if not _is_shipped(path, files, wanted)]
        self._companions = Companions({path: files[path] for path in self._own})
        self._documents: dict[str, Document | None] = {}
        self._notes = [path for path in self._own if NOT_READ in path]
        self._unread = [note for note in self._notes if _may_hold_work(note.split(NOT_READ)[0])]
        unopened = [note for path in self._own if (note := why_unopened(path, wanted.module))]
        self._notes += unopened
        self._unread += unopened
        self._code_read = 0

    def submission(self, only: str | None) -> Submission:
        names = [name.encode() for name in defined_names(self._wanted.exercises)]
        paths = sorted(filter(is_code, self._own), key=lambda path: not self._is_exact(path))
        # In UTF-16 every other byte is 0.
        likely = [
            path
            for path in paths
            if self._is_exact(path) or any(each in self._files[path] for each in (*names, b"\0d\0"))
        ]
        found = [copy for path in ([only] if only else likely) for copy in self._copies_in(path)]
        worked = [copy for copy in found if self._holds_work(copy)]
        strays = {copy: other for copy in worked if (other := self._other_assignment(copy))}
        untouched = self._in_order([copy for copy in found if self._is_untouched(copy)], ())
        if len(strays) == len(worked):
            self._explain_nothing(strays, untouched)
            worked = []
        notes, unread = self._notes[:MOST_LISTED], self._unread[:MOST_LISTED]
        return Submission(self._in_order(worked, strays), notes, unread, untouched)

    def _is_exact(self, path: str) -> bool:
        return stem(path) == self._wanted.module

    def _read(self, path: str) -> Document | None:
        if path not in self._documents:
            self._documents[path] = None
            try:
                if self._code_read > MOST_CODE_IN_ALL:
                    most = MOST_CODE_IN_ALL // 10**6
                    raise ValueError(f"{path}{NOT_READ}{most} MB of code in all is the limit.")
                document = read_document(posixpath.basename(path), self._files[path])
                # Even empty cells cost time.
                self._code_read += sum(len(source.text) + 100 for source in document.sources)
                self._documents[path] = document
            except Empty as error:
                self._notes += [str(error)] * self._is_exact(path)
                self._documents[path] = None if self._is_exact(path) else Document(())
            except ValueError as error:
                self._notes.append(str(error))
                self._unread.append(str(error))
        return self._documents[path]

    def _copies_in(self, path: str) -> list[Copy]:
        """The file itself, and each script that it writes with %%writefile."""
        document = self._read(path)
        if document is None:
            return []
        scripts = [Source(*each) for each in document.written.items() if each[0].endswith(".py")]
        inner = [replace(document, sources=(each,), ran=(), of_cells=False) for each in scripts]
        defining = [each for each in [document, *inner] if self._defines(each.sources)]
        return [self._copy(path, each) for each in defining or [document] * self._is_exact(path)]

    def _defines(self, sources: Iterable[Source]) -> bool:
        found = definitions(sources, self._wanted.exercises).values()
        return any(isinstance(each.node, DEFINITIONS) for every in found for each in every)

    def _copy(self, path: str, document: Document) -> Copy:
        folder, files = path.removesuffix(posixpath.basename(path)), [path]
        made = {each: text.encode() for each, text in document.written.items()}
        among_made = Companions(made)

        def read(relative: str) -> str | None:
            found = None if relative in made else self._companions.module(relative, folder)
            if found is None:
                return document.written.get(among_made.module(relative, "") or "")
            if (module := self._read(found)) is None:
                return None
            files.append(found)
            text = "\n".join(source.text for source in module.sources)
            self._code_read += len(text)
            return text

        exercises, in_notebook = self._wanted.exercises, is_notebook(path)
        modules = own_modules(document.sources, read, self._spare_scripts(folder))
        program = Program(document.sources, modules, {}, self._wanted.prose, as_main=in_notebook)
        named = self._companions.data(program, exercises, folder)
        # Code may list a package's folder, to import all that is in it.
        data = {each: text.encode() for each, text in modules.items() if "/" in each}
        data |= {each.removeprefix(folder): bytes(self._files[each]) for each in named} | made
        needed = (*dict.fromkeys([*files, *named]),)
        copy = Copy(path, document, replace(program, data=data), needed, frozenset())
        imported = definitions(document.sources, exercises).items() if modules else ()
        renamed = [name for name, found in imported if found[-1].state == "imported"]
        return replace(copy, begun=frozenset([*written(copy.sources, exercises), *renamed]))

    def _spare_scripts(self, folder: str) -> Iterator[str]:
        """Those in and below the folder that define no exercise, by their paths from there."""
        for path in self._own:
            script = path.startswith(folder) and path.endswith(".py") and self._read(path)
            if script and not self._defines(script.sources):
                yield path.removeprefix(folder)

    def _is_untouched(self, copy: Copy) -> bool:
        return not copy.begun and self._defines(copy.document.sources)

    def _holds_work(self, copy: Copy) -> bool:
        """A rightly named file with no exercise in it is run, so that the tests can say so."""
        return bool(copy.begun) or (self._is_exact(copy.path) and not self._is_untouched(copy))

    def _other_assignment(self, copy: Copy) -> str | None:
        """An exercise that two assignments share is evidence for neither."""
        mine = set(self._wanted.exercises)
        defined = definitions(copy.document.sources, mine).keys()
        evidence = {
            other: len(definitions(copy.document.sources, set(theirs) - mine))
            for other, theirs in self._wanted.others.items()
            if defined <= set(theirs)
        }
        return max(evidence, key=evidence.__getitem__) if any(evidence.values()) else None

    def _in_order(self, copies: list[Copy], strays: Collection[Copy]) -> list[Copy]:
        recent = recency({copy.path: self._files[copy.path] for copy in copies})
        parts = {path for copy in copies for path in copy.files[1:] if not self._is_exact(path)}

        def ranked(copy: Copy) -> Copy:
            whole = copy not in strays and copy.path not in parts and bool(copy.begun)
            has_writing = bool(written(copy.document.sources, self._wanted.exercises))
            return replace(copy, rank=(whole, has_writing, *recent[copy.path]))

        def preference(copy: Copy) -> tuple[object, ...]:
            nearness = self._is_exact(copy.path), -copy.path.count("/")
            return copy.rank, *nearness, len(copy.begun), not is_notebook(copy.path)

        return sorted(map(ranked, copies), key=preference, reverse=True)

    def _explain_nothing(self, strays: dict[Copy, str], untouched: list[Copy]) -> None:
        assignment, module = self._wanted.assignment, self._wanted.module
        expected = f"{module}.py or {module}.ipynb"
        self._notes += [
            f"{copy.path} belongs to {other}, but this is {assignment}. Hand in your {expected}."
            for copy, other in strays.items()
        ]
        if untouched:
            self._notes.append(
                f"No exercise is begun in {listed(sorted(c.path for c in untouched))}: each is "
                "as in the untouched release. Save your work, and hand in the file that holds it."
            )
        elif not self._notes:
            names = self._own or list(self._files)
            found = f"found only {listed(names)}" if names else "found no files"
            self._notes.append(
                f"Looked for {expected}, with the exercises of {assignment}, but {found}."
            )


def _may_hold_work(path: str) -> bool:
    return is_code(path) or path.lower().endswith(".zip")


def _is_shipped(path: str, files: Mapping[str, bytes], wanted: Wanted) -> bool:
    *folders, name = path.split("/")
    if f"/{path}".endswith(tuple(f"/{each}" for each in wanted.supplied)):
        return True
    if folders[-1:] == ["tests"] and b"OK_FORMAT" in files[path]:  # Otter's test for an exercise
        return True
    return name.removesuffix(".py") in SHIPPED_SCRIPTS or any(
        folder in SHIPPED_PACKAGES and "/".join([*folders[:end], "__init__.py"]) in files
        for end, folder in enumerate(folders, 1)
    )
