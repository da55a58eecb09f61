"""Makes a new store, and fills it from a class folder of format 1 if that is what is there.

Format 1 kept each student's latest result, under students/, and who they are, in grades.csv. It
kept no submitted files, so these results stand until their download is given again.
"""

import csv
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from autograder.classroom.exported import with_dates
from autograder.classroom.records import CARRIED_OVER, IMPORTED, Attempt, DownloadRecord
from autograder.classroom.rendering import GRADES, output_folder
from autograder.classroom.store import FORMAT, Store, now
from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.times import Timing
from autograder.report.results_json import from_gradescope
from autograder.report.standing import Scheme

BACKUP = "class-format-1.sqlite"


def set_up(store: Store, folder: Path, scheme: Scheme, read_files: Callable[[], None]) -> None:
    """`read_files` reads the roster, gradebook and marks that the folder remembers."""
    if store.format() == FORMAT:  # another process was first
        return
    if not store.assignment():
        store.create(scheme.name)
        return
    with (
        closing(sqlite3.connect(store.path)) as old,
        closing(sqlite3.connect(store.path.with_name(BACKUP))) as backup,
    ):
        old.backup(backup)
    output = output_folder(folder)
    for name, digest in store.rows("SELECT name, digest FROM written"):
        output.adopt(name, digest.hex())
    with store.transaction():
        store.create(scheme.name)
        marks = store.fact("marks", str, "")
        store.change_state(
            roster_file=store.fact("roster", str, ""),
            gradebook_file=store.fact("gradebook", str, ""),
            column=store.fact("column", str, ""),
            marks_files=(marks,) if marks else (),
            regrades=int(bool(store.fact("regrade", str, ""))),
        )
        scores = store.fact("scores", str, "")
        store.rows("DELETE FROM facts WHERE name NOT IN ('assignment', 'state')")
        if scores:
            store.note("scores", json.loads(scores))
            _carry_over(store, folder, scheme)
        store.rows("DROP TABLE results")
        store.rows("DROP TABLE written")
        read_files()


def _carry_over(store: Store, folder: Path, scheme: Scheme) -> None:
    digests = dict(store.rows("SELECT student, inputs FROM results"))
    try:
        with (folder / GRADES).open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["status"] != "missing"]
        attempts = [_attempt(store, folder, scheme, row, digests) for row in rows]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(
            f"Cannot bring {folder} up to date without its {GRADES} and students/ as they were "
            f"written ({error}). Put them back, or grade the download into a new folder."
        ) from None
    store.put(DownloadRecord(0, CARRIED_OVER, now(), attempts, []))


def _attempt(
    store: Store, folder: Path, scheme: Scheme, row: dict[str, str], inputs: dict[str, str]
) -> int:
    row = {title: cell.removeprefix("'") for title, cell in row.items()}
    student, files = row["student"], folder / "students" / row["student"]
    results = json.loads((files / "results.json").read_bytes())
    result, code = from_gradescope(results), files / f"{scheme.module}.py"
    result.code = code.read_bytes().decode(errors="replace") if code.exists() else ""
    time = datetime.fromisoformat(row["submitted_at"]) if row["submitted_at"] else None
    person = Person(row["name"], row["email"], row["sid"])
    digest = inputs.get(student, student).rpartition(" ")[2]
    timing = with_dates(Timing(time), results)
    attempt = Attempt(0, student, CARRIED_OVER, (person,), row["group"], digest, now(), timing)
    number = store.put(attempt)
    store.put_result(number, result, IMPORTED)
    return number
