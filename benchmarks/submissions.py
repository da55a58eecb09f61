"""One correct script, as a whole process: graded, and checked by its author."""

import shutil
import sys

from autograder.course.edition import Edition
from benchmarks.bench import (
    Bench,
    each_assignment,
    earning_everything,
    passed_public_tests,
    write,
    write_solution,
)
from benchmarks.peers import Peers
from benchmarks.timing import Command, at_least, at_most, median, table
from benchmarks.unforeseen import unforeseen_class


def grade(bench: Bench) -> None:
    editions = {name: bench.edition(name) for name in bench.names}
    edition, folder = editions[bench.assignment], bench.folder()
    script, tests = write_solution(edition, folder), Peers(bench, edition).otter_zip()
    words = ["otter", "run", script, "-a", tests, "-o", "results"]
    otter = earning_everything(words, folder, edition)
    their_memory, theirs = otter.watch()[1], otter.time(bench.runs).wall

    rows: list[list[object]] = [["`otter run`", theirs, "", "", their_memory]]
    columns = {}
    for title, make in (("`rlcourse grade`", _grade), ("`run_autograder`", _run_autograder)):
        memory = make(bench, edition).watch()[1]
        seconds = {name: make(bench, each).time(bench.runs).wall for name, each in editions.items()}
        ours, columns[f"{title}, seconds"] = seconds[bench.assignment], seconds
        rows.append(
            [
                title,
                ours,
                *at_least(theirs / ours, 15),
                memory,
                *at_most(memory / their_memory, 0.5),
            ]
        )
    table(
        f"One submission, {bench.assignment}",
        f"Medians of {bench.runs}. Memory is that of the whole process tree, in a run of its own.",
        ["Command", "Seconds", "Ratio", "Target", "Peak MB", "Ratio", "Target"],
        rows,
    )
    each_assignment("One submission, each assignment", f"Medians of {bench.runs}.", columns)


def _grade(bench: Bench, edition: Edition) -> Command:
    return bench.grade(edition, write_solution(edition, bench.folder()))


def _run_autograder(bench: Bench, edition: Edition) -> Command:
    """From gradescope.zip, in Gradescope's folders, compiled as setup.sh leaves it."""
    root = bench.folder()
    shutil.copy(bench.unpack(edition, "gradescope.zip", root / "source") / "run_autograder", root)
    write(root / "submission_metadata.json", "{}")
    write_solution(edition, root / "submission")
    return earning_everything(["bash", "run_autograder"], root, edition)


def student(bench: Bench) -> None:
    edition, folder = bench.edition(bench.assignment), bench.folder()
    Peers(bench, edition).write_otter_tests(folder, with_hidden=False)
    words = ["otter", "check", write_solution(edition, folder).name]
    otter = Command(words, folder, lambda printed: "All tests passed!" in printed)
    theirs = otter.time(bench.runs).wall

    # In turn, since these two are short and close.
    pytest = _pytest(bench, edition)
    bare = Command([sys.executable, "-c", "import numpy, pytest"], folder)
    failing = _failing_pytest(bench, edition)
    pairs = [(pytest.run(), failing.run(), bare.run()) for _ in range(3 * bench.runs)]
    ours, diagnosed, least = (median(times).wall for times in zip(*pairs, strict=True))
    table(
        f"A student's check, {bench.assignment}",
        f"The public tests. Medians of {len(pairs)}, and of {bench.runs} for Otter.",
        ["Command", "Seconds", "Ratio", "Target"],
        [
            ["`import numpy, pytest`", least],
            ["`pytest`, passing", ours, *at_most(ours / least, 1.5)],
            ["`pytest`, failing, with a diagnosis", diagnosed, *at_most(diagnosed / least, 2)],
            ["`otter check`, against our passing one", theirs, *at_least(theirs / ours, 15)],
        ],
    )

    seconds = {bench.assignment: ours}
    for name in bench.names[1:]:
        seconds[name] = _pytest(bench, bench.edition(name)).time(bench.runs).wall
    each_assignment(
        "A student's check, each assignment",
        f"Medians of {bench.runs} for each further assignment.",
        {"`pytest`, seconds": seconds},
    )


def _pytest(bench: Bench, edition: Edition) -> Command:
    command = Command(["pytest"], bench.student_folder(edition), passed_public_tests(edition))
    command.run()  # pytest compiles the test files itself
    return command


def _failing_pytest(bench: Bench, edition: Edition) -> Command:
    """On the first script of the unforeseen class that has one mistake."""
    students = unforeseen_class(edition, 200, endless=0)
    student = next(s for s in students if len(s.flaws) == 1 and s.file_name.endswith(".py"))
    folder = bench.student_folder(edition)
    write(folder / student.file_name, student.content)
    command = Command(["pytest"], folder, lambda printed: "FAILED" in printed, status=1)
    command.run()
    return command
