"""`python -m rlcheck`, in a student's folder."""

import argparse
import io
import sys
from pathlib import Path

from rlcheck.errors import StaffFault
from rlcheck.judging.display import clean, wrap
from rlcheck.judging.summary import NOT_YOUR_FAULT
from rlcheck.student.backups import restore
from rlcheck.student.handin import check_before_handing_in
from rlcheck.student.public import load_work, public_plan
from rlcheck.student.release import FOLDER, MANIFEST_FILE, read_manifest
from rlcheck.student.update import update
from rlcheck.student.work import saved_work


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
            text, done = _look_into(options)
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


def _look_into(options: argparse.Namespace) -> tuple[str, bool]:
    # Imported here, so that the check before handing in does not wait for them.
    import webbrowser

    from rlcheck.student.watching import write_page
    from rlcheck.watch.debugging import debug
    from rlenv.experiments import NotDrawn

    manifest = read_manifest(FOLDER)
    work = saved_work(FOLDER, manifest)
    runner = load_work(work, manifest)
    print(clean("\n\n".join([*runner.outline().notes, f"Running the saved {work.name}."])))
    try:
        if options.command == "debug":
            debug(options.exercise, public_plan(FOLDER), runner)
            return "", True
        _, path = write_page(options.exercise, runner, FOLDER, options.out)
    except NotDrawn as reason:
        return str(reason), False
    if not options.out and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())
    return f"Wrote {path}", True


if __name__ == "__main__":
    sys.exit(main())
