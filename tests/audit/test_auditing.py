import pytest

from autograder.audit.auditor import audit
from autograder.audit.mutations import mutations
from autograder.course.definitions import bindings
from rlcheck.diagnosis import evidence
from rlcheck.diagnosis.algebra import Formula

FOLDER, SOLUTIONS = "assignments/01-clip", "solutions/01-clip"
TESTS = """
    from rlcheck.cases import Case
    def test_clip__both_sides(student, draw):
        student.check(Case(x=draw.number(low, low + 1)) for low in (-3, 0.1, 0.2, 1.5, 4))
"""


@pytest.fixture
def course(n_step_course):
    files = {
        f"{FOLDER}/assignment.toml": 'title = "Clip"\n[exercises]\nclip = { points = 2 }',
        f"{FOLDER}/README.md": "# Clip\n### `clip`: Clip",
        f"{FOLDER}/test_public.py": TESTS,
        f"{FOLDER}/test_hidden.py": TESTS,
        f"{SOLUTIONS}/answers.py": "def clip(x):\n    return 2 * x if x > 0 else 0\n",
        f"{SOLUTIONS}/harmless.toml": '[clip]\n"return 2 * x if x >= 0 else 0" = "0 either way"',
    }
    for path, text in files.items():
        n_step_course.write(path, text)
    n_step_course.edit(
        f"{FOLDER}/test_public.py",
        "student.check(",
        "student.check([Case(x=-0.5)])\n    student.check(",
    )
    return n_step_course


def faults_of(course):
    return "\n".join(audit(course.open(), "01-clip", seeds=2).faults)


def mistake(name, old, new):
    return f'[clip.{name}]\ndoes = "errs"\nhint = "Look."\nedits = [["{old}", "{new}"]]\n'


def test_a_sound_assignment_passes_and_lists_what_is_harmless(course):
    done = course.run("audit", "01-clip", "--seeds", "2")
    assert done.exit_code == 0, done.output
    assert "0 either way" in done.output


def test_a_mutation_that_slips_through_fails_the_command(course):
    (course.root / SOLUTIONS / "harmless.toml").unlink()
    done = course.run("audit", "01-clip", "--seeds", "1")
    assert done.exit_code == 1
    assert '"return 2 * x if x >= 0 else 0" = "the reason"' in done.output


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("mistakes.toml", mistake("big", "x > 0", "0 < x < 99"), "clip.big passes the public"),
        (
            "mistakes.toml",
            mistake("a", "2 * x", "x") + mistake("b", "2 *", "1 *"),
            "clip.a does not get its own hint",
        ),
        ("styles.py", "def clip__wrong(x):\n    return 2 * abs(x)", "clip__wrong loses points"),
        ("harmless.toml", '[clip]\n"return 3 * x if x > 0 else 0" = "no"', "Remove the entry"),
    ],
)
def test_a_faulty_catalogue_is_reported(course, file, text, fault):
    course.write(f"{SOLUTIONS}/{file}", text)
    assert fault in faults_of(course)


def test_a_test_that_a_constant_or_a_look_up_passes_is_reported(course):
    course.append(
        f"{FOLDER}/test_hidden.py",
        "def test_clip__negative(student, draw):\n    student.check([Case(x=draw.number(-9, -5))])",
    )
    faults = faults_of(course)
    assert 'always returns 0 passes "negative"' in faults
    assert 'looks up the public cases passes "negative"' in faults


def test_a_case_that_rounding_decides_is_reported(course):
    course.write(f"{SOLUTIONS}/answers.py", "def clip(x):\n    return x[0] + x[1] > x[2]\n")
    tests = """
        import numpy as np
        from rlcheck.cases import Case
        def test_clip__sums(student, draw):
            student.check(Case(x=x) for x in [np.array([0.1, 0.2, 0.3]), draw.numbers(3)])
    """
    course.write(f"{FOLDER}/test_public.py", tests)
    course.write(f"{FOLDER}/test_hidden.py", tests)
    assert "rounding decides a case of test_public.py::test_clip__sums" in faults_of(course)


@pytest.mark.parametrize("drawn", ["rng.integers(2)", "np.random.randint(2)"])
def test_a_case_that_random_draws_decide_is_reported(course, drawn):
    answer = f"import numpy as np\ndef clip(x, rng):\n    return x + {drawn}\n"
    course.write(f"{SOLUTIONS}/answers.py", answer)
    for file in ("test_public.py", "test_hidden.py"):
        course.write(f"{FOLDER}/{file}", TESTS.replace("low + 1))", "low + 1), rng=draw.rng())"))
    assert "random draws decide a case of test_hidden.py" in faults_of(course)


def test_pairs_can_be_judged_by_frequency(course):
    course.write(f"{SOLUTIONS}/answers.py", "def clip(x, rng):\n    return x, rng.integers(2)\n")
    tests = """
        from rlcheck.cases import Case
        def test_clip__pairs(student, draw):
            halves = {((7, 0),): 0.5, ((7, 1),): 0.5}
            student.check_frequencies([Case(expected=halves, x=7, rng=draw.rng())])
    """
    for file in ("test_public.py", "test_hidden.py"):
        course.write(f"{FOLDER}/{file}", tests)
    course.write("clip.py", "def clip(x, rng):\n    return [x, int(rng.random() < 0.5)]\n")
    done = course.run("grade", "01-clip", course.root / "clip.py", "--out", course.root / "out")
    assert "Score: 2 / 2" in done.output


def test_operators_constants_and_indices_are_mutated(tmp_path):
    path = tmp_path / "answers.py"
    path.write_text('def f(v, i):\n    """Doc."""\n    v[i] += max(v[1:i]) * 0.5\n    return v\n')
    changed = {mutation.after for mutation in mutations(bindings(path)["f"])}
    assert changed >= {
        "v[i] = max(v[1:i]) * 0.5",
        "v[i] -= max(v[1:i]) * 0.5",
        "v[i + 1] += max(v[1:i]) * 0.5",
        "v[i] += min(v[1:i]) * 0.5",
        "v[i] += max(v[0:i]) * 0.5",
        "v[i] += max(v[1:i - 1]) * 0.5",
        "v[i] += max(v[1:i]) / 0.5",
        "v[i] += max(v[1:i]) * 1.5",
    }


def test_it_counts_the_diagnosed_mutations_and_fails_on_a_formula_that_does_not_hold(
    course, monkeypatch
):
    findings = audit(course.open(), "01-clip", seeds=1)
    assert 0 < findings.diagnosed <= findings.failing

    # With these, diagnosis takes a formula on trust, and misreads a division.
    monkeypatch.setattr(evidence, "_holds", lambda *arguments: True)
    monkeypatch.setattr(Formula, "__truediv__", lambda f, g: f + g if g.symbols() else f * g**-1)
    assert "its formula does not give the program's result" in faults_of(course)
