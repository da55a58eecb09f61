"""The real run_autograder, in Gradescope's folders under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

LATE = """
    [late]
    time_zone = "America/Los_Angeles"
    percent_per_day = 10
    deadlines = { 04-n-step = "2027-03-04 23:59:00" }
"""


def lay_out(root, release, files, metadata=None):
    zipfile.ZipFile(release / "gradescope.zip").extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "submission_metadata.json").write_text(json.dumps(metadata or {}))
    for folder in ("submission", "results"):
        (root / folder).mkdir()
    for name, text in files.items():
        (root / "submission" / name).write_text(text, encoding="utf-8")


def run_autograder(root):
    environment = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    done = subprocess.run(["./run_autograder"], cwd=root, env=environment, capture_output=True)
    return done.returncode, json.loads((root / "results" / "results.json").read_text())


def test_the_solution_earns_everything_and_hidden_tests_wait(
    tmp_path, n_step_release, n_step_answer
):
    planted = {"conftest.py": "raise SystemExit", "numpy.py": "1 / 0", "pytest.ini": "[pytest"}
    lay_out(tmp_path, n_step_release, {"n_step.py": n_step_answer()} | planted)
    status, results = run_autograder(tmp_path)
    assert (status, results["score"], results["output_format"]) == (0, 20, "text")
    for test in results["tests"]:
        assert test["visibility"] == ("after_published" if "hidden" in test["name"] else "visible")
        assert test["name"].startswith(test["tags"][0])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"report.txt": "Hello"}, "n_step.py"),
        ({"n_step.py": "def n_step_td(V, episode, n, alpha, gamma)\n    return V"}, "Syntax error"),
    ],
)
def test_what_cannot_run_gets_a_zero_and_a_message(tmp_path, n_step_release, files, message):
    lay_out(tmp_path, n_step_release, files)
    status, results = run_autograder(tmp_path)
    assert (status, results["score"]) == (0, 0)
    assert message in results["output"]
    assert sum(test["max_score"] for test in results["tests"]) == pytest.approx(20)


def test_student_code_cannot_read_the_source_folder(tmp_path, n_step_release, n_step_answer):
    secrets = ["course/.rlcourse/seed", "solution/n_step.py", "kit/rlenv/reference/n_step.py"]
    paths = [str(tmp_path / "source" / each) for each in secrets]
    paths.append(str(tmp_path / "submission_metadata.json"))
    spy = f"""
        def bias_and_variance_by_n():
            found = []
            for path in {paths}:
                try:
                    found.append(open(path).read())
                except OSError:
                    found.append("refused")
            return " ".join(found)
    """
    lay_out(tmp_path, n_step_release, {"n_step.py": n_step_answer(spy)})
    assert all(map(os.path.exists, paths))
    written = run_autograder(tmp_path)[1]["extra_data"]["rlcourse"]["written"]
    assert written["bias_and_variance_by_n"].split() == ["refused"] * 4


@pytest.mark.parametrize(
    ("handed_in", "own_due_date", "score"),
    [
        ("2027-03-05T07:30:00.123456+00:00", "2027-03-04T23:59:00.000000-08:00", 20),
        ("2027-03-06T09:00:00.000000-08:00", "2027-03-04T23:59:00.000000-08:00", 16),
        ("2027-03-06T09:00:00.000000-08:00", "2027-03-07T23:59:00.000000-08:00", 20),
    ],
)
def test_lateness_comes_from_the_metadata(
    tmp_path, n_step_release, n_step_answer, handed_in, own_due_date, score
):
    metadata = {
        "created_at": handed_in,
        "assignment": {"due_date": "2027-03-04T23:59:00.000000-08:00", "total_points": "20.0"},
        "users": [{"email": "a@example.edu", "sid": "", "assignment": {"due_date": own_due_date}}],
    }
    lay_out(tmp_path, n_step_release, {"n_step.py": n_step_answer()}, metadata)
    with (tmp_path / "source/course/course.toml").open("a") as settings:
        settings.write(LATE)
    results = run_autograder(tmp_path)[1]
    assert (results["score"], results["extra_data"]["rlcourse"]["raw_score"]) == (score, 20)
    assert ("late" in results["output"]) == (score < 20)


def test_a_broken_course_is_not_a_students_zero(tmp_path, n_step_release, n_step_answer):
    lay_out(tmp_path, n_step_release, {"n_step.py": n_step_answer()})
    (tmp_path / "source/course/assignments/04-n-step/assignment.toml").write_text("title =")
    status, results = run_autograder(tmp_path)
    assert status == 3
    assert "not your grade" in results["output"]


def test_the_zip_has_its_scripts_at_the_root_and_every_version_pinned(n_step_release):
    archive = zipfile.ZipFile(n_step_release / "gradescope.zip")
    for script in ("setup.sh", "run_autograder"):
        assert archive.read(script).startswith(b"#!")
        assert archive.getinfo(script).external_attr >> 16 & 0o111
    pins = [
        line for line in archive.read("requirements.txt").decode().splitlines() if line[0] != "#"
    ]
    assert all("==" in pin for pin in pins)
    assert not [pin for pin in pins if pin.startswith(("otter", "rlenv", "rlcourse"))]
