"""The check before handing in: `python -m rlcheck`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rlcheck.judging.display import clean, indent, wrap
from rlcheck.manifest import Manifest
from rlcheck.reading.sources import definitions, release_of
from rlcheck.student.backups import back_up
from rlcheck.student.libraries import missing_imports
from rlcheck.student.public import load_work, public_plan, run_public_tests
from rlcheck.student.release import answer_files
from rlcheck.student.work import Work, read_work, saved_work


def check_before_handing_in(folder: Path) -> tuple[str, bool]:
    """The report, and whether all is done. Raises ValueError with words for the student."""
    plan = public_plan(folder)
    manifest = plan.manifest
    work = saved_work(folder, manifest)
    lost = back_up(folder, manifest, work)
    progress = run_public_tests(plan, load_work(work, manifest))

    statuses = {mark.exercise: mark.status for mark in progress.marks}
    statuses |= {name: "not started" for name, text in progress.written.items() if not text}
    left = [
        f"{heading}: {', '.join(names)}."
        for heading, status in (("Not started", "not started"), ("Failing", "failed"))
        if (names := [name for name in manifest.names if statuses.get(name) == status])
    ]
    needed, spare = missing_imports(folder, work, manifest)
    left += needed
    remarks = [
        *spare,
        *lost,
        *_work_elsewhere(folder, work, manifest),
        *_older_release(work, manifest),
    ]
    parts = [
        f"{manifest.assignment}, release {manifest.version}: checked the saved {work.name}.",
        progress.show(),
        *(wrap(clean(text)) for text in [*left, *remarks]),
        _what_to_upload(folder, work),
    ]
    return "\n\n".join(parts), not left


def _work_elsewhere(folder: Path, work: Work, manifest: Manifest) -> Iterator[str]:
    for path in sorted([*folder.glob("*.py"), *folder.glob("*.ipynb")]):
        if path.name in (*work.files, *answer_files(manifest)):
            continue
        with contextlib.suppress(ValueError):
            sources = read_work(folder, path.name, manifest).program.sources
            if any("written" in states for states in definitions(sources, manifest.names).values()):
                yield (
                    f"There is also work in {path.name}, which was not checked. If that is the "
                    f"one to hand in, name it {manifest.module}{path.suffix} and check again."
                )


def _older_release(work: Work, manifest: Manifest) -> Iterator[str]:
    began = release_of(work.program.sources)
    if began not in (None, manifest.version):
        yield (
            f"{work.name} began as release {began}, and your results will say so. Once you have "
            f"gone through what changed, put {manifest.version} in the comment above its imports."
        )


def _what_to_upload(folder: Path, work: Work) -> str:
    if not work.begun:
        return f"There is nothing to upload yet. Is your work saved in {folder}?"
    if not work.program.helpers:
        return f"Upload this one file: {folder / work.name}"
    nested = any("/" in name for name in work.files)
    how = "as one zip that keeps their folders" if nested else "together"
    return f"Upload these files from {folder}, {how}:\n" + indent("\n".join(work.files))
