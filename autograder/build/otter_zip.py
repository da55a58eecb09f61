"""An autograder for Otter: its own scripts, our tests and stored outputs, and no solved code."""

import json
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from autograder.build.contents import Files, inside
from autograder.build.otter_tests import otter_tests
from autograder.course.edition import Edition
from autograder.course.kit import files_under
from autograder.errors import InputError
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call, Reply
from rlcheck.errors import StaffFault
from rlcheck.key import SOLUTION, VARIANTS, digest, store
from rlcheck.manifest import Exercise, Manifest
from rlcheck.marking import Marking
from rlcheck.otter_tests import SEED_FILE, STAFF_FOLDER
from rlcheck.release import KEY_FILE, MANIFEST_FILE
from rlcheck.suite import HIDDEN_FILE, PUBLIC_FILE, Suite


def otter_files(edition: Edition, student: Files, seed: str) -> Files:
    tests = files_under(edition.assignment.folder, PUBLIC_FILE, HIDDEN_FILE)
    if b"rlenv.reference" in tests[HIDDEN_FILE]:
        raise StaffFault(
            f"{HIDDEN_FILE} of {edition.assignment.name} uses rlenv.reference, which an Otter "
            "autograder does not hold. Use the `reference` fixture."
        )
    key = _Recorder(edition)
    suite = Suite(edition.manifest, key, seed)
    suite.collect(edition.assignment.folder / name for name in tests)
    staff = {
        MANIFEST_FILE: json.dumps(asdict(edition.manifest)).encode(),
        KEY_FILE: json.dumps(key.record(suite), separators=(",", ":")).encode(),
        SEED_FILE: seed.encode(),
    }
    # Otter copies files/ beside the submission, where a second script would confuse it.
    kit = {name: student[name] for name in student if name.startswith(("rlcheck/", "rlenv/"))}
    return (
        _otters_own(student["requirements.txt"])
        | otter_tests(suite, with_hidden=True)
        | inside(STAFF_FOLDER, tests | staff)
        | inside("files", kit)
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


class _Recorder(LiveKey):
    """Stores every reply that marking could ask a key for, hidden cases included."""

    def __init__(self, edition: Edition) -> None:
        super().__init__(edition)
        self._stored: dict[str, dict[str, Any]] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = super().replies(calls)
        for call, reply in zip(calls, replies, strict=True):
            self._stored.setdefault(digest(call), {SOLUTION: store(reply)})
        return replies

    def record(self, suite: Suite) -> dict[str, Any]:
        solution = self.runner()
        for hidden in (False, True):  # this also stores what the tests ask of `reference`
            Marking(suite, solution).marks(hidden)
        variants, endless = {}, set()
        for exercise in suite.manifest.exercises:
            runs = [suite.run(test, solution) for test in suite.tests if test.exercise is exercise]
            checks = [check for run in runs for check in run.checks]
            for prefix in (prefix for check in checks for prefix in check.prefixes()):
                prefix.accepts(self.replies([prefix.call])[0])
            calls = [check.call for check in checks]
            self.replies(calls)
            entries = [self._stored[digest(call)] for call in calls]
            for mistakes in dict.fromkeys(_combinations(exercise, suite.manifest)):
                name = "+".join(sorted(mistakes))
                variants[name] = exercise.name
                replies = self.mistaken_replies(calls, mistakes)
                if replies is None:
                    endless.add(name)
                for entry, reply in zip(entries, replies or (), strict=False):
                    if store(reply) != entry[SOLUTION]:
                        entry[name] = store(reply)
        return {VARIANTS: {n: e for n, e in variants.items() if n not in endless}, **self._stored}


def _combinations(exercise: Exercise, manifest: Manifest) -> Iterator[tuple[str, ...]]:
    """Each set of known mistakes that this exercise and its helpers can be found to make."""
    exercises = {each.name: each for each in manifest.exercises}

    def made_in(*names: str) -> list[str]:
        return [mistake.name for mistake in manifest.mistakes if mistake.exercise in names]

    yield from ((name,) for name in made_in(exercise.name))
    choices = [["", *made_in(helper, *exercises[helper].uses)] for helper in exercise.uses]
    # Its own mistake on top of theirs changes a score only where another exercise calls it.
    if any(exercise.name in each.uses for each in manifest.exercises):
        choices.append(["", *made_in(exercise.name)])
    yield from (made for chosen in product(*choices) if (made := tuple(filter(None, chosen))))
