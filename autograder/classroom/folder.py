"""One assignment's class folder: what the commands and the staff site call."""

import getpass
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.classroom import migration, reading, rendering
from autograder.classroom.checks import check_extensions, check_in_class
from autograder.classroom.decisions import (
    WHOLE_CLASS,
    Accept,
    Change,
    Decision,
    Match,
    Signature,
)
from autograder.classroom.directory import Directory
from autograder.classroom.gradebooks import Upload
from autograder.classroom.grading import GradingOptions, Progress, find_near_copies, grade_attempts
from autograder.classroom.ledger import Ledger
from autograder.classroom.marks import Cells, import_marks, read_marks
from autograder.classroom.moodle_feedback import parcels
from autograder.classroom.named_files import NamedFiles
from autograder.classroom.near_copies import everyones_text
from autograder.classroom.records import Attempt, DownloadRecord
from autograder.classroom.slip_days import earlier_days, term_folder, term_order, term_places
from autograder.classroom.store import DATABASE, FORMAT, STATE_FOLDER, Store, now
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.intake.downloads import Download, open_download
from autograder.intake.roster import Member
from autograder.report import pages
from autograder.report.concerns import Concern
from autograder.report.overview import Overview
from autograder.report.standing import Move, Scheme, Standing


class ClassFolder:
    """Keep it open: it remembers standings, and notices what other threads and processes write.

    The course's settings are read once, so open it again after they change.
    """

    def __init__(
        self,
        course: Course,
        path: Path,
        assignment: str | None = None,
        term: "dict[str, ClassFolder] | None" = None,
    ) -> None:
        """With `assignment`, a new folder is made if there is none.

        Slip days need the term's earlier folders. Those that share a `term` open each only once.
        """
        if not assignment and not (path / DATABASE).is_file():
            raise InputError(f"{path} holds no grades. Give the --out folder of `grade-class`.")
        wanted = course.assignment(assignment).name if assignment else None
        self.course, self.path, self.store = course, path, Store(path)
        self._files = NamedFiles(path, self.store)
        self._ledger: Ledger | None = None
        self._earlier = {} if term is None else term
        self._owns_earlier = term is None
        self._earlier_seen: object = None
        try:
            held = self.store.assignment()
            if held and wanted and held != wanted:
                raise InputError(f"{path} holds the grades of {held}. Choose another --out.")
            if self.store.format() > FORMAT:
                raise InputError(f"A newer rlcourse wrote {path}. Upgrade to read it.")
            self.assignment = course.assignment(held or wanted or path.name)
            self._scheme = Scheme.of(course.title, self.assignment)
            if self.store.format() < FORMAT:
                with self._lock("writing"):
                    migration.set_up(self.store, path, self._scheme, self._read_everything)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for folder in self._earlier.values() if self._owns_earlier else ():
            folder.close()
        self.store.close()

    def __enter__(self) -> "ClassFolder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def scheme(self) -> Scheme:
        with self.ledger(slip_days=False) as ledger:
            return ledger.facts.scheme

    @property
    def is_in_term(self) -> bool:
        places = term_places(self.course, self.assignment.name)
        return self.path.resolve() in (each.resolve() for each in places)

    # Reading

    def add(
        self,
        download: Path | Download | None = None,
        roster: Path | None = None,
        gradebook: Path | None = None,
        column: str | None = None,
    ) -> None:
        """What each file holds is stored. A roster or gradebook replaces the one before it."""
        with self._lock("grading", wait=False):
            lists = self._files.read_lists(self._scheme, roster, gradebook, column)
            if isinstance(download, Path):
                with open_download(download) as opened:
                    reading.add_download(
                        self.store, self._scheme, opened, self._files.name(download)
                    )
            elif download:
                reading.add_download(self.store, self._scheme, download, download.layout)
            with self.store.transaction():
                self._files.remember_lists(lists)
                reading.list_members(self.store)
                self._note_moodle_times()
        with self.ledger(slip_days=False) as ledger:
            check_extensions(ledger)

    def read_marks(self, files: Sequence[Path] = ()) -> dict[str, Cells]:
        """Check these marks files, those named before and marks.csv. Nothing is stored."""
        with self.ledger(slip_days=False) as ledger:
            return read_marks(self._files.marks(files), ledger.facts)

    def import_marks(self, files: Sequence[Path] = (), by: str | None = None) -> None:
        """Make a decision of each cell that is new or has changed in any marks file."""
        with self.store.transaction():
            with self.ledger(slip_days=False) as ledger:
                import_marks(self.store, ledger.facts, self._files.marks(files), _signed(by))
            self._files.remember_marks(files)

    # Grading

    def grade(
        self,
        options: GradingOptions | None = None,
        progress: Progress = lambda done, of: None,
        marks: Sequence[Path] = (),
    ) -> set[int]:
        """Grade, in other processes, each attempt that needs it. Gives the ids of those.

        A mistake in the `marks` files, or in the remembered ones, is named before the wait.
        """
        everyones = cache(partial(everyones_text, self.assignment))

        def while_workers_start() -> None:
            self.read_marks(marks)
            everyones()
            pages.compile_templates()

        with self._lock("grading", wait=False):
            with self.ledger(slip_days=False) as ledger:
                attempts = list(ledger.attempts.values())
            name, options = self.assignment.name, options or GradingOptions()
            graded = grade_attempts(
                self.store, self.course, name, attempts, options, progress, while_workers_start
            )
            find_near_copies(self.store, self._one_attempt_of_each(), everyones)
            return graded

    # Looking things up

    def standings(self) -> list[Standing]:
        """In order of id. Do not change them: they are shared."""
        with self.ledger() as ledger:
            return ledger.standings()

    def standing(self, student: str) -> Standing:
        """Raises KeyError if no student has this id."""
        with self.ledger() as ledger:
            return ledger.standing(student)

    def find(self, name: str) -> list[str]:
        """The id of whoever has this name, email, login or number, or those of a group."""
        with self.ledger(slip_days=False) as ledger:
            return Directory(ledger.facts.enrolment).called(name)

    def attempts(self, student: str) -> list[Attempt]:
        """The oldest first."""
        with self.ledger(slip_days=False) as ledger:
            return ledger.facts.attempts(student)

    def attempt(self, number: int) -> Attempt:
        with self.ledger(slip_days=False) as ledger:
            return ledger.attempts[number]

    def sources(self) -> set[str]:
        """The names that work is filed under, each of which a `Match` can give to its authors."""
        with self.ledger(slip_days=False) as ledger:
            return {each.source for each in ledger.attempts.values()}

    def files(self, attempt: int) -> dict[str, bytes]:
        """Only scripts and notebooks have content."""
        return self.store.files(self.attempt(attempt).digest)

    def result(self, attempt: int) -> Result | None:
        return self.store.result(attempt)

    def downloads(self) -> list[DownloadRecord]:
        with self.ledger(slip_days=False) as ledger:
            return ledger.downloads

    def upload(self) -> Upload | None:
        """What gradebook.csv holds, or None if no gradebook was given."""
        with self.ledger() as ledger:
            gradebook = ledger.gradebook
            return gradebook.upload(ledger.facts.scheme, ledger.standings()) if gradebook else None

    def concerns(self) -> list[Concern]:
        """All that is not settled, the gravest kind first."""
        with self.ledger() as ledger:
            upload = self.upload()
            others = [
                *ledger.class_concerns(),
                *parcels(ledger)[1],
                *(upload.concerns if upload else ()),
            ]
            theirs = [concern for each in ledger.standings() for concern in each.concerns]
            return sorted([*theirs, *ledger.unsettled(others)], key=lambda each: each.kind.place)

    def overview(self) -> Overview:
        with self.ledger() as ledger:
            standings = ledger.standings()
            scores = {each.student.id: each.score for each in standings}
            before = self.store.fact("scores", dict[str, float | None], scores)
            pairs = (Move(name, before.get(name), scores.get(name)) for name in scores | before)
            moves = [move for move in pairs if move.before != move.after]
            return Overview(ledger.facts.scheme, standings, self.concerns(), moves)

    # Deciding

    def decide(
        self,
        student: str,
        change: Change,
        by: str | None = None,
        why: str = "",
        at: datetime | None = None,
    ) -> Decision:
        """`student` is an id, or WHOLE_CLASS for a `Match` or a `Withdraw`.

        To make several decisions as one, or only if nothing has changed since you looked, call
        this inside `with folder.store.transaction()`. Those with one `at` are shown as one.
        """
        with self.store.transaction(), self.ledger(slip_days=False) as ledger:
            check_in_class(student, change, ledger)
            attempt = ledger.standing(student).attempt if student else None
            decision = self.store.add_decision(student, change, attempt, _signed(by, why, at))
            if isinstance(change, Match):
                self._note_moodle_times()
            return decision

    def accept(
        self, concern: Concern, by: str | None = None, why: str = "", at: datetime | None = None
    ) -> Decision:
        if "accept" not in concern.kind.remedies:
            raise InputError(f'"{concern.kind}" cannot be accepted. {concern.kind.advice}')
        with self.ledger(slip_days=False) as ledger:
            is_student = concern.who in ledger.facts.enrolment.students
        return self.decide(
            concern.who if is_student else WHOLE_CLASS, Accept.of(concern), by, why, at
        )

    def undo(self, decision: int, by: str | None = None, why: str = "") -> Decision:
        """The decision stays on record, and the one before it in its slot counts again."""
        return self.store.undo(decision, _signed(by, why))

    def decisions(self, student: str | None = None) -> list[Decision]:
        """The oldest first, undone ones too. `decisions.in_force` picks out those that count."""
        with self.ledger(slip_days=False) as ledger:
            if student is None:
                return list(ledger.decisions.values())
            return list(ledger.facts.decisions.get(student, ()))

    # Rendering

    def write(self) -> Overview:
        """Bring every file in the folder up to date. Its moves are those since the last time."""
        with self._lock("writing"):
            with self.ledger() as ledger:
                overview, upload = self.overview(), self.upload()
                extras = rendering.Extras(upload, self.store.result_revisions(), parcels(ledger)[0])
            rendering.write_folder(self.path, self.store, self.assignment, overview, extras)
            self.store.note("scores", {each.student.id: each.score for each in overview.standings})
            return overview

    @contextmanager
    def ledger(self, slip_days: bool = True) -> Iterator[Ledger]:
        """What the store holds at one moment. Without `slip_days`, penalties may be out of date."""
        with self.store.transaction(writing=False):
            revisions, ledger = self.store.revisions(), self._ledger
            if not ledger or ledger.seen.people != revisions.people or self.store.rolled_back:
                self.store.rolled_back, self._earlier_seen = False, None
                ledger = self._ledger = Ledger(self.store, self._scheme, self.course.late)
            ledger.catch_up()
            if slip_days and self.course.late.slip_days:
                self._count_earlier_days(ledger)
            yield ledger

    def _count_earlier_days(self, ledger: Ledger) -> None:
        order = term_order(self.course)
        names = order[: order.index(self.assignment.name)]
        for name in names:
            if name not in self._earlier and (path := term_folder(self.course, name)):
                self._earlier[name] = ClassFolder(self.course, path, name)
        seen = {n: self._earlier[n].store.revisions() for n in names if n in self._earlier}
        if seen != self._earlier_seen:
            counted = (n for n in names if n in seen or n in self.course.late.deadlines)
            classes = {
                n: self._earlier[n].class_list(False) if n in seen else None for n in counted
            }
            ledger.set_earlier_days(earlier_days(ledger.members, classes))
            self._earlier_seen = seen

    def class_list(self, slip_days: bool = True) -> list[tuple[Member, Standing]]:
        """Each standing, with its student as other assignments can know them."""
        with self.ledger(slip_days) as ledger:
            return list(zip(ledger.members.values(), ledger.standings(), strict=True))

    def _one_attempt_of_each(self) -> list[int]:
        """Of each student or group. Canvas gives every member a copy of the group's work."""
        with self.ledger(slip_days=False) as ledger:
            counting = (ledger.attempts[e.attempt] for e in ledger.standings() if e.attempt)
            return sorted(
                {(e.group, e.digest) if e.group else e.id: e.id for e in counting}.values()
            )

    def _note_moodle_times(self) -> None:
        with self.ledger(slip_days=False) as ledger:
            attempts = list(ledger.attempts.values())
            reading.note_moodle_times(self.store, ledger.facts.enrolment, attempts)

    def _read_everything(self) -> None:
        self.add()
        self.import_marks()

    @contextmanager
    def _lock(self, name: str, wait: bool = True) -> Iterator[None]:
        """The system frees it if this process is killed."""
        lock = FileLock(self.path / STATE_FOLDER / f"{name}.lock", timeout=-1 if wait else 0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is using {self.path}. Let it end.") from None
        try:
            yield
        finally:
            lock.release()


def _signed(by: str | None, why: str = "", at: datetime | None = None) -> Signature:
    return Signature(by or user_name(), at or now(), why)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container whose user has no name
        return "staff"
