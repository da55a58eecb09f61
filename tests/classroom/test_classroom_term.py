"""A whole term, against totals that this file works out by itself from what each student did."""

import csv
import json
import random
import re
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta, timezone
from fractions import Fraction

import msgspec
import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course.deadlines import LatePolicy

SIZE, SLIP_DAYS = 300, 3
# The second is due first. Each has three exercises, worth 2, 3 and 5.
WEIGHTS = {"01-sums": 1, "02-more-sums": 2, "03-last-sums": 3}
DUE = {name: datetime(2020, 2, day, 23, 59) for name, day in zip(WEIGHTS, (10, 3, 20), strict=True)}
POINTS = {"plus": 2, "minus": 3, "times": 5}
SIGNS = {"plus": "+", "minus": "-", "times": "*"}
SETTINGS = f"""
[late]
time_zone = "UTC"
percent_per_day = 10
slip_days = {SLIP_DAYS}
[late.deadlines]
{chr(10).join(f'{name} = "{time}"' for name, time in DUE.items())}
[term]
drop_lowest = 1
[term.weights]
{chr(10).join(f"{name} = {weight}" for name, weight in WEIGHTS.items())}
"""
# Killed from inside, so that the moment does not depend on how busy the machine is.
KILLED_PART_WAY = """
import os, signal
from autograder.classroom.store import Store
from autograder.cli import main

def put_result(*arguments, put=Store.put_result, stored=[]):
    stored.append(put(*arguments))
    if len(stored) == 100:
        os.kill(os.getpid(), signal.SIGKILL)

Store.put_result = put_result
main()
"""


def program(wrong=(), signs=SIGNS):
    return "".join(
        f'def {name}(a, b):\n    """Do it."""\n    return a {sign} b{" + 1" * (name in wrong)}\n'
        for name, sign in signs.items()
    )


class TermCourse:
    def __init__(self, root):
        self.root = root
        self.write("course.toml", SETTINGS)
        exercises = "".join(f"{name}.points = {points}\n" for name, points in POINTS.items())
        tests = "from rlcheck.cases import Case\n" + "".join(
            f'def test_{name}__one(student):\n    """One."""\n    student.check([Case(a=7, b=2)])\n'
            for name in POINTS
        )
        for name in WEIGHTS:
            self.write(
                f"assignments/{name}/assignment.toml", f'title = "{name}"\n[exercises]\n{exercises}'
            )
            self.write(f"assignments/{name}/README.md", f"# {name}\n")
            self.write(f"assignments/{name}/test_public.py", tests)
            self.write(f"assignments/{name}/test_hidden.py", tests)
            self.write(f"solutions/{name}/answers.py", program())

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def zip(self, name, files):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)

    def run(self, command, *words, status=0):
        done = CliRunner().invoke(main, [*command.split(), *words], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    def table(self):
        with (self.root / "graded/term.csv").open(newline="") as file:
            return {row["email"] or row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "a seed for tests")
    monkeypatch.chdir(tmp_path)
    return TermCourse(tmp_path)


def name_of(number):
    return f"Pat {chr(65 + number // 26)}{chr(97 + number % 26)}son"


def blackboard(work):
    files = {}
    for number, (wrong, days) in work.items():
        time = DUE["01-sums"] + timedelta(days=days, hours=-2)
        files[f"HW_s{number}_attempt_{time:%Y-%m-%d-%H-%M-%S}_sums.py"] = program(wrong)
    return files


def d2l(work):
    files = {}
    for number, (wrong, days) in work.items():
        time = DUE["02-more-sums"] + timedelta(days=days, hours=-2)
        folder = f"{number}-77 - {name_of(number)} - Feb {time.day}, 2020 959 PM"
        files[f"{folder}/more_sums.py"] = program(wrong)
    return files


def gradescope(work):
    """Students 2k and 2k + 1 hand in together."""
    files, records = {}, {}
    for number, (wrong, days) in work.items():
        if number % 2 == 0:
            time = DUE["03-last-sums"] + timedelta(days=days, hours=-2)
            pair = [{":name": name_of(n), ":email": f"s{n}@u.edu"} for n in (number, number + 1)]
            records[f"submission_{number}"] = {":submitters": pair, ":created_at": f"{time} Z"}
            files[f"submission_{number}/last_sums.py"] = program(wrong)
    return files | {"submission_metadata.yml": json.dumps(records)}


def expected(number, work, excused, forgiven_days):
    left, shares = SLIP_DAYS, {}
    for name in sorted(DUE, key=DUE.get):
        if (name, number) not in excused:
            wrong, days = work[name].get(number, (POINTS, 0))
            days = max(0, days - forgiven_days.get((name, number), 0))
            charged, left = max(0, days - left), max(0, left - days)
            earned = sum(points for each, points in POINTS.items() if each not in wrong)
            shares[name] = Fraction(earned, 10) * Fraction(10 - charged, 10)
    del shares[min(shares, key=lambda name: (shares[name], -WEIGHTS[name]))]
    total = sum(shares[name] * WEIGHTS[name] for name in shares) / sum(map(WEIGHTS.get, shares))
    return pytest.approx(float(100 * total), abs=0.00501), left


def test_a_term_of_300(course):
    rng = random.Random(15)

    def attempt():
        return rng.sample(list(POINTS), rng.choice([0, 0, 1, 2])), rng.choice([0, 0, 0, 1, 2, 5])

    first, second, third = WEIGHTS
    work = {name: {n: attempt() for n in range(SIZE) if rng.random() < 0.95} for name in WEIGHTS}
    work[first] |= {7: ([], 5), 8: (["times"], 0), 9: (["plus"], 0)}
    work[third] = {n + k: work[third][n] for n in work[third] if n % 2 == 0 for k in (0, 1)}
    work[third] |= dict.fromkeys((20, 21), ([], 5))
    people = (f"{name_of(n)},s{n}@u.edu,s{n}\n" for n in range(SIZE))
    course.write("roster.csv", "name,email,login\n" + "".join(people))
    course.zip("1.zip", blackboard(work[first]))
    course.zip("2.zip", d2l(work[second]))
    course.zip("3.zip", gradescope(work[third]))
    grade = "grade-class --roster roster.csv --jobs 1"

    # The first is graded with a faulty test, and before the one that was due earlier.
    course.write(f"solutions/{first}/answers.py", program(["minus"]))
    assert "Slip days left are not known yet" in course.run(
        f"{grade} {first} 1.zip --out graded/01"
    )
    words = f"{grade} {second} 2.zip --out graded/{second}".split()
    assert subprocess.run([sys.executable, "-c", KILLED_PART_WAY, *words]).returncode == -9
    assert "Not graded yet" in course.run("term")
    assert ", 100 unchanged)" in course.run("", *words)
    course.write(f"solutions/{first}/answers.py", program())
    course.run(f"{grade} {first} --out graded/01")
    course.run(f"{grade} {third} 3.zip --out graded/03 --regrade")

    again = {8: ([], 1), 9: (["minus", "times"], 4)}
    work[first] |= again
    course.zip("again.zip", blackboard(again))
    assert "(2 graded," in course.run(f"{grade} {first} again.zip --out graded/01")
    course.zip("trial.zip", blackboard({8: (list(POINTS), 9)}))
    course.run(f"grade-class {first} trial.zip --out graded/trial")
    course.run("decide graded/01 s7@u.edu --extend", str(DUE[first] + timedelta(days=4)))
    course.run("decide graded/03 s21@u.edu --extend", str(DUE[third] + timedelta(days=5)))
    course.run(f"decide graded/{second} s5@u.edu --excuse")
    forgiven = {(first, 7): 4, (third, 20): 5, (third, 21): 5}

    assert "Left out, since its name is no assignment's" in course.run("term")
    table = course.table()
    assert len(table) == SIZE
    for number in range(SIZE):
        row = table[f"s{number}@u.edu"]
        total, left = expected(number, work, {(second, 5)}, forgiven)
        assert (float(row["total"]), int(row["slip_days_left"])) == (total, left), row
        if number in work[third]:
            page = (course.root / f"graded/03/students/s{number}/feedback.html").read_text()
            assert f"{left} slip day" in " ".join(re.sub("<[^>]*>", " ", page).split())


def test_a_total_is_held_while_work_may_be_someone_elses_or_a_weight_is_lacking(course):
    assert "Nothing is graded for the term" in course.run("term", status=1)
    course.write("course.toml", "")
    course.write("roster.csv", "login\nada\nbo\n")
    course.zip("1.zip", {"ada.py": program(["plus"]), "mystery.py": program()})
    course.run("grade-class 01-sums 1.zip --out graded/01 --roster roster.csv --jobs 1")
    assert "mystery may be theirs" in course.run("term")
    assert [row["total"] for row in course.table().values()] == ["80", "", ""]
    course.run("decide graded/01 mystery --belongs-to bo")
    course.run("term")
    assert [row["total"] for row in course.table().values()] == ["80", "100"]
    course.write("course.toml", "term.weights.02-more-sums = 1")
    assert "gives none for 01-sums" in course.run("term", status=1)


def test_missing_work_is_no_zero_while_it_may_be_in_a_groups_submission(course):
    course.write("course.toml", "")
    course.write("roster.csv", "name,canvas_user_id,login\nCy Fenn,11,cy\nDi Moss,12,di\n")
    course.zip("1.zip", {"teamred_11_901_sums.py": program()})
    output = course.run("grade-class 01-sums 1.zip --out graded/01 --roster roster.csv --jobs 1")
    assert "Roster:     roster.csv" in output
    assert "may be in a group with cy" in course.run("term")
    assert {name: row["total"] for name, row in course.table().items()} == {"cy": "100", "di": ""}
    course.run("decide graded/01 cy --belongs-to cy --belongs-to di")
    course.run("term")
    assert [row["total"] for row in course.table().values()] == ["100", "100"]


def test_a_grader_of_one_assignment_takes_nothing_off_and_says_why():
    policy = msgspec.convert(msgspec.toml.decode(SETTINGS)["late"], LatePolicy)
    late = policy.penalty("01-sums", [], datetime(2020, 2, 16, tzinfo=timezone.utc))
    assert (late.days, late.points(10)) == (6, 0)
    assert "cannot know how many slip days you have left" in str(late)
