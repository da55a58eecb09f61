"""An autograder for Otter: its own scripts, our tests and stored outputs, and no solved code."""

import json
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path

from autograder.build.contents import Files, inside
from autograder.build.otter_tests import otter_tests
from autograder.build.stored_key import key_files
from autograder.course.edition import Edition
from autograder.course.kit import files_under
from autograder.errors import InputError
from rlcheck.errors import StaffFault
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE
from rlcheck.student.otter_tests import SEED_FILE, STAFF_FOLDER
from rlcheck.student.release import MANIFEST_FILE


def otter_files(edition: Edition, student: Files, seed: str) -> Files:
    tests = files_under(edition.assignment.folder, PUBLIC_FILE, HIDDEN_FILE)
    if b"rlenv.reference" in tests[HIDDEN_FILE]:
        raise StaffFault(
            f"{HIDDEN_FILE} of {edition.assignment.name} uses rlenv.reference, which an Otter "
            "autograder does not hold. Use the `reference` fixture."
        )
    key, plan = key_files(edition, list(tests), seed)
    staff = {
        MANIFEST_FILE: json.dumps(asdict(edition.manifest)).encode(),
        SEED_FILE: seed.encode(),
    }
    # Otter copies files/ beside the submission, where a second script would confuse it.
    kit = {name: student[name] for name in student if name.startswith(("rlcheck/", "rlenv/"))}
    return (
        _otters_own(student["requirements.txt"])
        | otter_tests(plan, with_hidden=True)
        | inside(STAFF_FOLDER, tests | staff | key)
        | inside("files", kit | edition.solution.supplies)
    )


def _otters_own(requirements: bytes) -> Files:
    """setup.sh, run_autograder and the rest, as `otter generate` writes them."""
    try:
        from otter.generate import main as generate
    except ImportError:
        raise InputError(
            '--otter needs Otter: python -m pip install "otter-grader[grading]==7.0.0"'
        ) from None
    with tempfile.TemporaryDirectory() as name:
        needs, made = Path(name, "requirements.txt"), Path(name, "autograder.zip")
        needs.write_bytes(requirements)
        generate(
            tests_dir=name,
            output_path=str(made),
            requirements=str(needs),
            no_config=True,
            no_environment=True,
        )
        with zipfile.ZipFile(made) as archive:
            return {member: archive.read(member) for member in archive.namelist()}
