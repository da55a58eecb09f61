"""The first step: downloads, rosters and gradebooks go into the store."""

from collections import defaultdict

from msgspec.structs import replace

from autograder.classroom.decisions import Withdraw, in_force
from autograder.classroom.enrolment import STRAY, Enrolment, relist
from autograder.classroom.exported import exported_result, percent_taken_off, with_dates
from autograder.classroom.records import (
    CARRIED_OVER,
    IMPORTED,
    Attempt,
    DownloadRecord,
    Listing,
    StoredGradebook,
)
from autograder.classroom.store import Store, now
from autograder.course.edition import hash_files
from autograder.errors import InputError
from autograder.intake.downloads import Download, Entry
from autograder.intake.files import Unreadable
from autograder.intake.moodle import worksheet_timings
from autograder.intake.roster import Member, combine, members_of
from autograder.report.standing import Scheme

FEW_FILES = 3  # more could be a class, with the stub lying beside it


def counted_downloads(store: Store) -> list[DownloadRecord]:
    changes = (each.change for each in in_force(store.decisions()).values())
    withdrawn = {change.download for change in changes if isinstance(change, Withdraw)}
    return [each for each in store.downloads() if each.id not in withdrawn]


def add_download(store: Store, scheme: Scheme, download: Download, name: str) -> None:
    """No attempt counts until the whole download is recorded, so a kill adds none of them."""
    sources = [each.student for each in download.entries]
    if download.layout == "folder" and scheme.module in sources and len(sources) <= FEW_FILES:
        raise InputError(
            "This looks like one student's files, and nothing says whose. Put them in a folder "
            "that bears the student's name or ID, and give the folder around that one."
        )
    adding = _Adding(store, scheme, name)
    entries = [(each, download.layout) for each in download.entries]
    entries += [(each, STRAY) for each in download.strays]
    attempts = [adding.add(entry, layout) for entry, layout in entries]
    is_copy = any(each.attempts == attempts for each in adding.downloads)
    for attempt in store.attempts() if adding.came_again and not is_copy else ():
        if attempt.id in adding.came_again and not attempt.came_again:
            store.put(replace(attempt, came_again=True))
    last = adding.last_from_here
    if not last or (last.attempts, last.stray_files) != (attempts, download.unmatched):
        store.put(DownloadRecord(0, name, now(), attempts, download.unmatched))


class _Adding:
    def __init__(self, store: Store, scheme: Scheme, name: str) -> None:
        self._store, self._scheme = store, scheme
        self._uses_exported_results = not store.state().regrades
        self.downloads = counted_downloads(store)
        self.last_from_here = next((e for e in reversed(self.downloads) if e.name == name), None)
        self._here_before = set(self.last_from_here.attempts if self.last_from_here else ())
        self.came_again: set[int] = set()
        counted = {number for each in self.downloads for number in each.attempts}
        self._known: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in store.attempts():
            if attempt.id in counted:
                self._known[attempt.source].append(attempt)

    def add(self, entry: Entry, layout: str) -> int:
        try:
            files, unreadable = entry.files(), ""
        except Unreadable as why:
            files, unreadable = {}, str(why)
        digest = hash_files(files or {"": ascii(unreadable).encode()})
        results = entry.results
        attempt = Attempt(
            *(0, entry.student, layout, entry.people, entry.group, digest, now()),
            *(with_dates(entry.timing, results), unreadable),
            *(entry.override, percent_taken_off(results)),
        )
        result = None
        if layout == "gradescope" and self._uses_exported_results:
            result = exported_result(results, files, self._scheme)
        known = self._same_as(attempt)
        if known:
            attempt = _updated(known, attempt)
        with self._store.transaction():
            if attempt != known:
                self._store.put_files(digest, files)
                attempt = replace(attempt, id=self._store.put(attempt))
            if result and result != self._store.result(attempt.id):
                self._store.put_result(attempt.id, result, IMPORTED)
        return attempt.id

    def _same_as(self, new: Attempt) -> Attempt | None:
        known = self._known[new.source]
        same = next((each for each in reversed(known) if _is_same(each, new)), None)
        if same and same is not known[-1] and new.layout == "gradescope":
            self.came_again.add(same.id)  # there, a student can go back to an earlier attempt
        if not same or same is known[-1] or new.timing.time or new.timing.sequence:
            return same
        # Nothing says when these files were handed in, and newer ones are known.
        if same.id in self._here_before:
            return same
        if known[-1].id in self._here_before:  # the newer ones were replaced where they lay
            return None
        self.came_again.add(same.id)
        return same


def _is_same(known: Attempt, new: Attempt) -> bool:
    old, told = known.timing, new.timing
    if known.layout == CARRIED_OVER and old.time:
        return old.time == told.time
    stamps = [(old.time, told.time), (old.sequence, told.sequence)]
    return known.digest == new.digest and all(a == b for a, b in stamps if a and b)


def _updated(known: Attempt, new: Attempt) -> Attempt:
    """A later download may know more, such as an override, but it never unsays a time."""
    if known.layout != CARRIED_OVER and new.layout in ("folder", STRAY):
        return known
    knows_less = known.timing.time and not new.timing.time
    if knows_less or (new.layout == "moodle" and known.layout == "moodle"):
        return known
    return replace(new, id=known.id, added_at=known.added_at, came_again=known.came_again)


def list_members(store: Store) -> None:
    """Bring the list of people up to date with the stored roster and gradebook."""
    gradebook = store.fact("gradebook", StoredGradebook, None)
    in_gradebook = [member for _, member in members_of(gradebook.sheet)] if gradebook else []
    in_lms = combine(store.fact("students on Canvas", list[Member], []), in_gradebook)
    members = combine(store.fact("roster", list[Member], []), in_lms)
    known = store.fact("people", list[Listing], [])
    if members != [each.member for each in known if each.current]:
        attempts = [each for each in store.attempts() if each.layout != STRAY]
        store.note("people", relist(known, members, attempts), affects_grades=True)


def note_moodle_times(store: Store, enrolment: Enrolment, attempts: list[Attempt]) -> None:
    """A worksheet tells only of each student's latest files, which we may not have."""
    gradebook = store.fact("gradebook", StoredGradebook, None)
    if not gradebook or gradebook.canvas:
        return
    timings = worksheet_timings(gradebook.sheet)
    by_source = defaultdict(list)
    for attempt in attempts:
        if attempt.layout == "moodle":
            by_source[attempt.source].append(attempt)
    for *earlier, newest in by_source.values():
        authors = (enrolment.students[name] for name in enrolment.authors[newest.id])
        rows = (timings.get(each.person.lms_id) for each in authors if each.listed)
        told, known = next(filter(None, rows), None), newest.timing
        if not told or (told.time and told.time in (each.timing.time for each in earlier)):
            continue
        if not known.time or known.time == told.time or known.draft:
            updated = replace(newest, timing=told)
        elif told.time and told.time.timestamp() > known.time.timestamp():
            updated = replace(newest, changed_at=told.time)
        else:
            continue
        if updated != newest:
            store.put(updated)
