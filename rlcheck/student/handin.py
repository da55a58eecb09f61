"""The check before handing in: `python -m rlcheck`, and what `export` shares with it."""

import time
from collections.abc import Iterator
from pathlib import Path

from rlcheck.judging.display import clean, indent, wrap
from rlcheck.judging.marks import show_points, total
from rlcheck.manifest import Manifest
from rlcheck.student.backups import back_up
from rlcheck.student.public import public_plan
from rlcheck.student.saved import Tested, try_saved_work
from rlcheck.student.work import saved_work

READY, NOT_READY = "Ready to hand in.", "Not ready yet."


def check_before_handing_in(folder: Path) -> tuple[str, bool]:
    """The report, and whether all is well. Raises ValueError with words for the student."""
    plan = public_plan(folder)
    manifest = plan.manifest
    work = saved_work(folder, manifest)
    lost = back_up(work, manifest)
    tested = try_saved_work(plan, work)
    left = list(what_is_left(tested))
    lines = [*what_it_earns(tested), *left, *lost, *_older_release(tested, manifest)]
    parts = [
        f"{manifest.assignment}, release {manifest.version}",
        *map(clean, tested.progress.notes),
        *(wrap(clean(line)) for line in lines),
        f"{NOT_READY if left else READY} {_what_to_upload(tested, ready=not left)}",
    ]
    return "\n".join(parts), not left


def what_it_earns(tested: Tested) -> Iterator[str]:
    """When each file was saved, its public points, and its answers to the questions."""
    for path in dict.fromkeys(copy.path for copy in tested.choice.copies):
        yield f"{path} was saved {_when((tested.work.folder / path).stat().st_mtime)}."
    progress = tested.progress
    exercises = progress.manifest.exercises
    points = total(m.score for m in progress.marks), total(e.public_points for e in exercises)
    yield f"Public tests: {' / '.join(map(show_points, points))} points."
    if answers := [f"{m.exercise} = {m.choice}" for m in progress.marks if m.choice]:
        yield f"Your answers: {', '.join(answers)}."
    for name, text in progress.written.items():
        if text:
            yield f"{name}: {len(text.split())} words, for staff to read."


def what_is_left(tested: Tested) -> Iterator[str]:
    statuses = {name: pick.status for name, pick in tested.choice.picks.items()}
    headings = {"failed": "Failing", "waiting": "Waiting", "not started": "Not started"}
    for status, heading in headings.items():
        if names := [name for name in statuses if statuses[name] == status]:
            yield f"{heading}: {', '.join(names)}."
    yield from tested.warnings


def _when(saved: float) -> str:
    minutes = max(0, int(time.time() - saved) // 60)
    ago = "just now" if not minutes else f"{minutes} min ago" if minutes < 120 else ""
    clock = time.strftime("on %Y-%m-%d at %H:%M:%S", time.localtime(saved))
    return f"{clock} ({ago})" if ago else clock


def _older_release(tested: Tested, manifest: Manifest) -> Iterator[str]:
    copy = tested.choice.copies[0]
    if copy.document.release not in (None, manifest.version):
        yield (
            f"{copy.path} began as release {copy.document.release}, and your results will say so. "
            f"Once you have gone through what changed, put {manifest.version} in the comment "
            "above its imports."
        )


def _what_to_upload(tested: Tested, ready: bool) -> str:
    folder, files = tested.work.folder, tested.files
    if not tested.work.submission.copies:
        return f"There is nothing to upload yet. Is your work saved in {folder}?"
    upload = "Upload" if ready else "To hand it in as it is, upload"
    if len(files) == 1:
        return f"{upload} this one file: {folder / files[0]}"
    how = "as one zip that keeps their folders" if "/" in "".join(files) else "together"
    return f"{upload} these files from {folder}, {how}:\n" + indent("\n".join(files))
