"""What must hold before a release is written."""

from collections.abc import Iterator

from autograder.build.contents import Files
from autograder.course.assignment import HANDOUT_FILE
from autograder.course.definitions import bindings
from autograder.course.handout import EXPERIMENT, sections
from autograder.grade.grader import Grader
from rlcheck.judging.key import digest
from rlcheck.reading.program import Program, Source


def find_problems(grader: Grader, solved: Files) -> Iterator[str]:
    edition = grader.edition
    described = [section.exercise for section in sections(edition.assignment.handout())]
    for name in edition.manifest.names:
        if name not in described:
            yield f"{HANDOUT_FILE} does not describe {name}. Add a heading: ### `{name}`: Title"

    experiments = edition.assignment.folder / "experiment.py"
    for name in EXPERIMENT.findall(edition.assignment.handout()):
        if not experiments.exists() or name not in bindings(experiments):
            yield f"{HANDOUT_FILE} marks the experiment {name}, which experiment.py does not define"

    for name, content in solved.items():
        if name.endswith((".py", ".ipynb")):
            result = grader.grade({name: content})
            if result.fault or not result.graded_file:
                yield f"the solution, {name}, is not graded: {result.fault or result.notes}"
                continue
            for mark in result.marks:
                if mark.status != "passed":
                    details = "\n".join([*result.notes, mark.feedback])
                    yield f"the solution fails {mark.exercise}:\n{details}"

    # An untouched exercise gets its 0 without a look at the tests, so also try one that is empty.
    stub = edition.solution.stub()
    for blank in (stub, stub.with_bodies(dict.fromkeys(edition.manifest.names, "    pass\n"))):
        for mark in grader.grade_program(Program((Source("stub", blank.text()),))).marks:
            for title in (title for title, passed in mark.tests if passed):
                yield f'the stub passes "{title}", a test of {mark.exercise}'

    runs = [(test, test.run) for test in grader.suite.tests if test.run]
    public = {digest(check.call) for test, run in runs if not test.hidden for check in run.checks}
    for test, run in runs:
        all_public = test.hidden and all(digest(check.call) in public for check in run.checks)
        if all_public and test.exercise.kind == "code":
            yield f"every case of {test.item.nodeid} is public. Add some that come from `draw`."
