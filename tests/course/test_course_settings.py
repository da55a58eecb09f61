import pytest

from autograder.course.edition import read_edition
from autograder.errors import InputError

SETTINGS = "assignments/04-n-step/assignment.toml"
STYLES = "solutions/04-n-step/styles.py"
TITLE = 'title = "A test course"'


def edition_of(course):
    return read_edition(course.open().assignment("04-n-step"))


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (SETTINGS, "points = 8", "pionts = 8", "exercises.n_step_td: .* Did you mean points"),
        (SETTINGS, "points = 8", 'points = "8"', "n_step_td.points: write a number, not text"),
        (SETTINGS, "points = 8", "points = -8", "n_step_td.points: write a number >= 0"),
        (SETTINGS, "points = 8", "points = nan", "n_step_td.points: write a number"),
        (SETTINGS, "points = 8,", "", "n_step_td: points is missing"),
        (SETTINGS, "points = 8", "points = 8,5", "not valid TOML(.|\n)*points = 8,5"),
        (SETTINGS, '"written"', '"writen"', "bias_and_variance_by_n.kind: .* Did you mean written"),
        (SETTINGS, "rms_error =", "rms_eror =", "exercises: there is no function rms_eror"),
        (SETTINGS, "rms_error =", "libraries = []\nrms_error =", "go above \\[exercises\\]"),
        (SETTINGS, "[exercises]\n", "[limits]\ncpu = 1\n[exercises]\n", "limits: .*cpu_seconds"),
        (STYLES, "def rms_error__masked", "def rms__masked", "named for no exercise"),
        ("course.toml", "title", "titel", "Did you mean title"),
        ("course.toml", '"A test course"', "“A course”", "straight"),
        ("course.toml", TITLE, 'assignments = ["04-nstep"]', "Did you mean 04-n-step"),
        ("course.toml", TITLE, "assignments = []", "does not list 04-n-step"),
        ("course.toml", TITLE, "[late.deadlines]\n04-n-step = 2027-03-04 23:59:00", "time zone"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(n_step_course, path, old, new, message):
    n_step_course.edit(path, old, new)
    with pytest.raises(InputError, match=message) as raised:
        _ = edition_of(n_step_course).styles
    assert str(n_step_course.root / path) in str(raised.value)


def test_files_saved_on_windows_give_the_same_assignment(n_step_course):
    before = edition_of(n_step_course)
    for path in n_step_course.root.rglob("*"):
        if path.suffix in (".toml", ".md", ".py") or path.name == "seed":
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    after = edition_of(n_step_course)
    assert (after.solution.text(), after.mistakes) == (before.solution.text(), before.mistakes)
    assert after.manifest == before.manifest
    assert n_step_course.open().seed() == "the-seed-of-the-test-course"


def test_helpers_go_into_the_solution_and_only_given_ones_into_the_stub(n_step_course):
    n_step_course.append(
        "solutions/04-n-step/answers.py",
        '''
        from statistics import fmean
        from rlenv.reference import lambda_weights
        SCALE = 2
        def secret(x):
            return SCALE * fmean(lambda_weights(x, 0.5))
        def shown(x):
            return x + 1
        def extra(x):
            """An exercise."""
            return shown(secret(x))
        ''',
    )
    n_step_course.edit(
        SETTINGS, "[exercises]\n", 'given = ["shown"]\n[exercises]\nextra.points = 1\n'
    )
    solution = edition_of(n_step_course).solution
    alone = {}
    exec(solution.text(), alone)
    assert alone["extra"](4) == 1.5
    assert "rlenv.reference" not in solution.text()
    assert set(solution.stub().definitions) == {"shown", *solution.assignment.names}


def test_the_seed_may_come_from_the_environment_but_not_be_empty(n_step_course, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "from-ci\n")
    assert n_step_course.open().seed() == "from-ci"
    monkeypatch.setenv("RLCOURSE_SEED", "")
    with pytest.raises(InputError, match="RLCOURSE_SEED is empty"):
        n_step_course.open().seed()
