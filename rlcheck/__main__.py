"""`python -m rlcheck`, in a student's folder."""

import os
import sys

# `python -m` looks in the student's folder first, where there may be a copy.py or a random.py.
sys.path.insert(0, os.path.dirname(os.__file__))  # noqa: PTH120

import argparse
import io
from pathlib import Path

from rlcheck.errors import StaffFault
from rlcheck.judging.display import clean, wrap
from rlcheck.judging.summary import NOT_YOUR_FAULT
from rlcheck.student.backups import restore
from rlcheck.student.handin import check_before_handing_in
from rlcheck.student.release import FOLDER, MANIFEST_FILE, read_manifest
from rlcheck.student.update import update


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m rlcheck", description="Check your saved work, and see what to upload."
    )
    commands = parser.add_subparsers(dest="command")
    taking = commands.add_parser("update", help="take a corrected release, and keep your work")
    taking.add_argument("release", type=Path, metavar="NEW.zip")
    commands.add_parser("restore", help="get back work that a release was unzipped over")
    watching = commands.add_parser("watch", help="replay your code, step by step, on a page")
    watching.add_argument("exercise", metavar="EXERCISE")
    watching.add_argument("--out", type=Path, metavar="FILE", help="write it here, unopened")
    debugging = commands.add_parser("debug", help="step through a failing case in the debugger")
    debugging.add_argument("exercise", metavar="EXERCISE")
    options = parser.parse_args()
    if not (FOLDER / MANIFEST_FILE).exists():
        parser.error(f"run this in the folder of an unzipped release: there is no {MANIFEST_FILE}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a cp1252 console has no γ

    done = True
    try:
        if options.command == "update":
            text = update(FOLDER, options.release.expanduser())
        elif options.command == "restore":
            text = wrap(restore(FOLDER, read_manifest(FOLDER)))
        elif options.command in ("watch", "debug"):
            from rlcheck.student.watching import look_into  # which handing in need not wait for

            text, done = look_into(options.command, options.exercise, vars(options).get("out"))
        else:
            text, done = check_before_handing_in(FOLDER)
    except (ValueError, OSError) as error:
        text, done = str(error), False
    except StaffFault as fault:
        text, done = f"{NOT_YOUR_FAULT} {fault}", False
    except KeyboardInterrupt as interruption:
        print(clean(str(interruption)) or "Interrupted.")
        return 130
    print(clean(text))
    return 0 if done else 1


if __name__ == "__main__":
    sys.exit(main())
