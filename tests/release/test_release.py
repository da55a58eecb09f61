import json
import zipfile

import pytest
from click.testing import CliRunner

from autograder.cli import main

FOLDER = "assignments/04-n-step"
SETTINGS, HANDOUT = f"{FOLDER}/assignment.toml", f"{FOLDER}/README.md"
PUBLIC, HIDDEN = f"{FOLDER}/test_public.py", f"{FOLDER}/test_hidden.py"
EXPERIMENT = f"{FOLDER}/experiment.py"
ZIPS = ["student.zip", "gradescope.zip", "solution.zip"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out" / "04-n-step"


@pytest.fixture
def release(n_step_course, out):
    return lambda: n_step_course.run("release", "--out", out.parent)


def test_the_same_inputs_give_the_same_bytes(shared_course, n_step_release, out):
    shared_course.run("release", "04-n-step", "--out", out.parent)
    for name in ZIPS:
        assert (out / name).read_bytes() == (n_step_release / name).read_bytes()


def test_downloads_carry_the_assignments_name(n_step_release):
    for path in [*ZIPS, "student/handout.html"]:
        named = n_step_release / f"04-n-step-{path.removeprefix('student/')}"
        assert named.read_bytes() == (n_step_release / path).read_bytes()


def test_the_student_folder_is_the_student_zip(n_step_release):
    archive = zipfile.ZipFile(n_step_release / "student.zip")
    folder = n_step_release / "student"
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert {name: archive.read(name) for name in archive.namelist()} == {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in files
    }


def test_students_get_no_stray_file_answer_or_seed(n_step_course, n_step_answer, release, out):
    for stray in ("notes.py", ".ipynb_checkpoints/n_step.py", "__pycache__/x.pyc", "figures/a.py"):
        n_step_course.write(f"{FOLDER}/{stray}", n_step_answer())
    n_step_course.write(f"{FOLDER}/n_step.py", n_step_answer())  # tried out in the stub
    assert release().exit_code == 0
    archive = zipfile.ZipFile(out / "student.zip")
    everything = b"".join(archive.read(name) + name.encode() for name in archive.namelist())
    secrets = [
        "(G - V[state])",
        "rlenv/reference",
        "the-seed-of",
        "A middle n wins",
        "returns_to_the",
    ]
    assert [secret for secret in secrets if secret.encode() in everything] == []


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (HIDDEN, "def test_rms_error", "def rms_error", "rms_error has no tests"),
        (PUBLIC, "[0, 0, 0.375,", "[0, 0, 0.5,", "a case expects n_step_td to return"),
        (PUBLIC, 'check_form("ABCDE")', 'check_form("AB")', "how_far_a_reward_travels fails"),
        (PUBLIC, 'check_form("ABCDE")', "check_answer()", "would give away the answer"),
        (HIDDEN, "mini_chain_variants(draw, 1, 3)", "mini_chain_cases(1, 3)", "is public"),
        (HIDDEN, "check_answer()", 'check_form("ABCDE")', "accepts a wrong answer"),
        (HIDDEN, "n_step_td__zero_gamma", "n_step_td__revisits", "twice"),
        (HIDDEN, "n_step_td__cut_off", "n_step_td__truncated", "Correct its unless_failed"),
        (HIDDEN, "range(2)), stepwise=True", 'range(2)), unless_failed="cut_off"', "always counts"),
        (EXPERIMENT, "code.rms_error", "code.rms_eror", "Did you mean rms_error?"),
        (EXPERIMENT, "Table, plots", "Table, plots, reference", "which students do not have"),
        (SETTINGS, "[exercises]\n", 'given = ["rms_error"]\n[exercises]\n', "also an exercise"),
        (HANDOUT, "fast enough.\n", "fast enough.\nP.S.\n", "students would not see it"),
        (HANDOUT, "### `rms_error`", "### RMS", "does not describe rms_error"),
        (
            PUBLIC,
            'student.check_form("ABCDE")',
            "try: student.how_far_a_reward_travels()\n    except Exception: pass",
            "the stub passes",
        ),
    ],
)
def test_an_unsound_release_is_refused(n_step_course, release, out, path, old, new, reason):
    n_step_course.edit(path, old, new)
    done = release()
    assert done.exit_code != 0
    assert reason in done.output
    assert not out.exists()


@pytest.mark.parametrize("path", [HANDOUT, PUBLIC])
def test_an_answer_in_a_shipped_file_is_refused(n_step_course, release, path):
    body = "".join(n_step_course.read("solutions/04-n-step/n_step.py").split('"""')[4:5])
    helper = "def helper(V, episode, n, alpha, gamma):" + body.partition("def ")[0]
    n_step_course.write(path, f"{helper}\n{n_step_course.read(path)}")
    assert "holds the answer to n_step_td" in release().output


def test_files_of_others_are_kept_and_stale_ones_of_ours_go(n_step_course, release, out):
    n_step_course.write(f"{FOLDER}/figures/old.svg", "<svg/>")
    release()
    (out / "student" / "notes.txt").write_text("mine")
    (out / "student" / "n_step.py").write_text("my attempt")
    (n_step_course.root / FOLDER / "figures/old.svg").unlink()
    assert "Kept a file" in release().output
    assert (out / "student" / "notes.txt").read_text() == "mine"
    assert (out / "set-aside/1/student/n_step.py").read_text() == "my attempt"
    assert "NotImplementedError" in (out / "student" / "n_step.py").read_text("utf-8")
    assert not (out / "student/figures/old.svg").exists()
    assert "notes.txt" not in zipfile.ZipFile(out / "student.zip").namelist()


def test_one_edit_each_changes_points_and_drops_an_exercise(n_step_course, release, out):
    n_step_course.edit(SETTINGS, "points = 8", "points = 10")
    n_step_course.edit(SETTINGS, "rms_error = ", "# rms_error = ")
    assert release().exit_code == 0
    handout = (out / "student/README.md").read_text("utf-8")
    assert "n-step TD (10 points)" in handout
    assert "worth 19 points" in handout
    assert "`rms_error`" not in handout
    assert 'Error("rms_error")' not in (out / "student/n_step.py").read_text("utf-8")
    n_step_course.run("grade", "04-n-step", out / "solution.zip", "--out", out)
    assert json.loads((out / "results.json").read_text())["score"] == 19


def test_expected_values_and_the_version_follow_the_solution(n_step_course, release, out):
    def published():
        assert release().exit_code == 0
        files = ("rlcheck/expected.json", "n_step.py")
        return [(out / "student" / name).read_text("utf-8").partition("\n")[0] for name in files]

    before = published()
    n_step_course.append(
        "solutions/04-n-step/answers.py",
        '''
        def rms_error(V, true_values, terminal):
            """The largest error."""
            return max(abs(V - true_values)[~terminal])
        ''',
    )
    assert all(old != new for old, new in zip(before, published(), strict=True))


def test_without_a_course_a_fresh_seed_is_made_and_kept(tmp_path, monkeypatch):
    monkeypatch.delenv("RLCOURSE_SEED", raising=False)

    def seed_released_in(folder):
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        assert CliRunner().invoke(main, ["release", "04-n-step"]).exit_code == 0
        return zipfile.ZipFile("releases/04-n-step/gradescope.zip").read("course/.rlcourse/seed")

    first, again, other = (seed_released_in(tmp_path / name) for name in "aab")
    assert first == again != other
    assert (tmp_path / "a/.rlcourse/.gitignore").read_text() == "*\n"


def test_the_committed_generated_files_are_fresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(main, ["sync", "--check"])
    assert done.exit_code == 0, done.output


def test_sync_follows_the_settings_and_spares_hand_written_files(n_step_course):
    n_step_course.edit(SETTINGS, "points = 8", "points = 1")
    assert n_step_course.run("sync", "--check").exit_code == 1
    n_step_course.run("sync")
    assert "n-step TD (1 point)" in n_step_course.read(HANDOUT)
    assert n_step_course.run("sync", "--check").exit_code == 0

    n_step_course.write("solutions/04-n-step/n_step.py", "# mine")
    assert "would overwrite" in n_step_course.run("sync").output
    assert n_step_course.read("solutions/04-n-step/n_step.py") == "# mine"
