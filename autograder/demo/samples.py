"""What the demo grades: three submissions, and a class's download."""

from dataclasses import replace
from datetime import datetime, timedelta, timezone

import yaml

from autograder.course.deadlines import LatePolicy
from autograder.course.edition import Edition
from autograder.demo.students import SyntheticStudent, synthetic_students
from autograder.intake.spreadsheets import csv_lines

CLASS_SIZE = 30
DOWNLOAD, ROSTER = "submissions", "roster.csv"
DUE = datetime(2026, 3, 4, 23, 59, 59, tzinfo=timezone.utc)
COPIED_ANSWER = (
    "the curves look like a row of bowls, and the deepest bowl belongs to n = 4. Tiny n trusts "
    "its own bad guesses for too long, whereas huge n swallows every bit of luck in the walk, so "
    "it has to take timid steps or else it overshoots. Somewhere between the two is a sweet spot."
)


def sample_scripts(edition: Edition) -> dict[str, bytes]:
    solution, mistakes = edition.solution, edition.mistakes
    returns_nought = dict.fromkeys(edition.manifest.names, "    return 0\n")
    samples = {
        "right": solution,
        "partly-right": solution.with_bodies({m.known.exercise: m.body for m in mistakes[:1]}),
        "wrong": solution.with_bodies(returns_nought),
    }
    return {name: each.text(edition.manifest.version).encode() for name, each in samples.items()}


def late_policy(assignment: str) -> LatePolicy:
    return LatePolicy("UTC", percent_per_day=10, deadlines={assignment: DUE})


def sample_class(edition: Edition) -> dict[str, bytes]:
    """Laid out as a Gradescope export, the one kind of download that says who was late."""
    everyone = list(synthetic_students(edition, CLASS_SIZE))
    *students, _missing = everyone
    _add_accidents(students, edition.manifest.module)
    files, records = {}, {}
    for number, student in enumerate(students, 1):
        is_late = number == len(students)
        files[f"{DOWNLOAD}/submission_{number}/{student.file_name}"] = student.content
        records[f"submission_{number}"] = {
            ":submitters": [{":name": student.name, ":email": student.email}],
            ":created_at": DUE + timedelta(hours=30 if is_late else -number),
        }
    return files | {
        f"{DOWNLOAD}/submission_metadata.yml": yaml.safe_dump(records, sort_keys=False).encode(),
        ROSTER: _roster(everyone),
    }


def term_download(
    edition: Edition, size: int, due: datetime, with_trouble: bool
) -> dict[str, bytes]:
    """Laid out as Blackboard's, whose names hold the time. The roster is among the files."""
    everyone = list(synthetic_students(edition, size, seed=due.day))
    *students, _missing = everyone
    if with_trouble:
        _add_accidents(students, edition.manifest.module)
        _add_near_copies(students, edition.manifest.prose[0])
        students[-3] = replace(students[-3], email="a-mistyped-login@example.edu")
    files = {ROSTER: _roster(everyone)}
    for number, student in enumerate(students, 1):
        time = due + timedelta(hours=30 if number == len(students) else -number)
        login = student.email.partition("@")[0]
        name = f"Homework_{login}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{student.file_name}"
        files[name] = student.content
    return files


def _add_near_copies(students: list[SyntheticStudent], question: str) -> None:
    scripts = [at for at, each in enumerate(students) if each.file_name.endswith(".py")]
    for at, opening in zip(scripts[-2:], ("In my figure", "As my plot shows,"), strict=True):
        answer = f'\n\ndef {question}():\n    return "{opening} {COPIED_ANSWER}"\n'
        students[at] = replace(students[at], content=students[at].content + answer.encode())


def _roster(students: list[SyntheticStudent]) -> bytes:
    rows = ([each.name, each.email, each.email.partition("@")[0]] for each in students)
    return "".join(csv_lines([["name", "email", "username"], *rows])).encode()


def _add_accidents(students: list[SyntheticStudent], module: str) -> None:
    copied, renamed, broken, *_ = (
        at for at, student in enumerate(students) if student.file_name.endswith(".py")
    )
    students[copied] = replace(students[copied], file_name=f"{module} (2).py")
    students[renamed] = replace(students[renamed], file_name="homework final.py")
    unclosed = students[broken].content.replace(b"\n    return ", b"\n    return (", 1)
    students[broken] = replace(students[broken], content=unclosed)
