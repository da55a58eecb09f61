"""`rlcourse figures`, on a course of one small assignment."""

import pytest
from click.testing import CliRunner

from autograder.cli import main

EXPERIMENT = """\
from rlenv import plots

def result(lab):
    assert (lab.broadcasts, lab.data, lab.code.lambda_weights(1, 0.5)) == (True, {"x": 1}, [1])
    assert not lab.full, "too large"
    return plots.panels("Result")[0]

def diagram(lab):
    return plots.panels("Diagram")[0]

FIGURES, DIAGRAMS = [result], [diagram]
"""


@pytest.fixture
def figures(tmp_path, monkeypatch):
    settings = 'title = "Small"\n[exercises]\nlambda_weights = { points = 1 }\n'
    files = {
        "course.toml": "",
        "assignments/01-small/assignment.toml": settings,
        "assignments/01-small/README.md": "# Small\n",
        "assignments/01-small/experiment.py": EXPERIMENT,
        "assignments/02-no-pictures/assignment.toml": settings,
        "solutions/01-small/data.py": "def data():\n    return {'x': 1}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(main, ["figures", *arguments])
        return result, sorted(p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.png"))

    return run


def test_everything_is_drawn_from_the_solution(figures):
    result, drawn = figures("--out", "out", "--quick")
    assert (result.exit_code, drawn) == (0, ["out/01-small/diagram.png", "out/01-small/result.png"])


def test_the_default_is_full_size_and_a_failure_names_its_figure(figures):
    result, _ = figures("--out", "out")
    assert result.exit_code == 3
    assert "result in" in result.output
    assert "too large" in result.output


def test_a_handout_gets_no_result(figures):
    assert figures("--diagrams")[1] == ["assignments/01-small/figures/diagram.png"]


def test_somewhere_to_draw_is_needed(figures):
    result, drawn = figures()
    assert ("Give --out DIR" in result.output, drawn) == (True, [])
