"""The sweep, and what a student sees from `python experiment.py` and in a notebook."""

import importlib
import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import rlenv
from rlenv.experiments import Code, Lab, NotDrawn, draw, history, sweep

ROOT = Path(__file__).parents[2]
n_step = importlib.import_module("rlenv.reference.n_step")
td_lambda = importlib.import_module("rlenv.reference.td_lambda")


def data(assignment):
    made = runpy.run_path(str(ROOT / "solutions" / assignment / "data.py"))["data"]()
    return json.loads(json.dumps(made))


def drawn(assignment, reference, name):
    experiments = runpy.run_path(str(ROOT / "assignments" / assignment / "experiment.py"))
    return experiments[name](Lab(Code(vars(reference)), data(assignment), broadcasts=True)).axes


def lines(ax):
    return {line.get_label().split(":")[0]: np.asarray(line.get_ydata()) for line in ax.lines}


@settings(max_examples=10, derandomize=True, deadline=None)
@given(
    st.integers(0, 1000),
    st.lists(st.floats(0, 1), min_size=1, max_size=8),
    st.sampled_from([(n_step.n_step_td, [1, 3]), (td_lambda.td_lambda, [0, 0.5])]),
)
def test_columns_give_the_same_errors_as_one_step_size_at_a_time(seed, alphas, method):
    learner, values = method
    env, rng = rlenv.chain(5), np.random.default_rng(seed)
    runs = [rlenv.record_episodes(env, 3, rng=rng) for _ in range(2)]
    start, truth = np.zeros(7), rng.normal(size=7)

    def learn(V, episode, value, alpha):
        return learner(V, episode, value, alpha, 0.9)

    def error(V):
        return n_step.rms_error(V, truth, env.terminal)

    plain, columns = (
        sweep(Lab(Code({}), {}, broadcasts=wide), learn, error, values, alphas, runs, start)
        for wide in (False, True)
    )
    assert plain.shape == (2, len(alphas))
    np.testing.assert_allclose(columns, plain, rtol=1e-12)


def test_code_may_spoil_its_arguments():
    def spoil(V, episode):
        V += episode.rewards.pop()
        return V

    V, episode = np.zeros(1), rlenv.Episode((1, 2), (1,), [1.0])
    assert Code({"spoil": spoil}).spoil(V, episode=episode) == [1]
    assert (V, episode.rewards) == ([0], [1.0])


def test_a_table_of_the_wrong_shape_is_named():
    with pytest.raises(NotDrawn, match=r"\(7,\) came back as \(5,\)"):
        history(lambda V, episode: V[1:-1], np.zeros(7), [None])


def test_the_mini_chain_tables_end_as_worked_by_hand():
    axes = drawn("04-n-step", n_step, "mini_chain_tables")
    last = [" ".join(ax.tables[0][4, c].get_text().get_text() for c in range(1, 6)) for ax in axes]
    assert last == ["−0.25 0 0 0.25 0.75", "0 0 0.375 0.75 0.75", "0.25 0.375 0.375 0.75 0.75"]


def test_a_reward_travels_n_states_an_episode():
    reached = lines(drawn("04-n-step", n_step, "reward_travel")[1])
    for n in (1, 2, 4, 8):
        assert reached[f"n = {n}"].tolist() == [min(10, n * count) for count in range(1, 13)]


def test_four_steps_win_on_the_19_state_chain():
    errors = lines(drawn("04-n-step", n_step, "error_against_alpha")[0])
    assert [curve[0] for curve in errors.values()] == pytest.approx([0.5477] * 6, abs=1e-4)
    lowest = {name: curve.min() for name, curve in errors.items()}
    known = [0.345, 0.278, 0.265, 0.280, 0.321, 0.364]
    assert list(lowest.values()) == pytest.approx(known, abs=0.01)
    assert min(lowest, key=lowest.get) == "n = 4"


def test_a_middling_lambda_wins_and_larger_ones_need_smaller_steps():
    errors = lines(drawn("05-td-lambda", td_lambda, "error_against_alpha")[0])
    assert min(errors, key=lambda name: np.nanmin(errors[name])) == "λ = 0.8"
    best_steps = [np.nanargmin(curve) for curve in errors.values()]
    assert best_steps == sorted(best_steps, reverse=True)


def test_only_accumulating_traces_pass_1():
    accumulating, replacing = map(lines, drawn("05-td-lambda", td_lambda, "traces"))
    assert accumulating["C"][:3] == pytest.approx([1, 0.8, 1.64])
    assert max(trace.max() for trace in replacing.values()) == 1


def test_the_weights_shown_sum_to_1():
    weights = lines(drawn("05-td-lambda", td_lambda, "weights")[0])
    assert [line.sum() for line in weights.values()] == pytest.approx([1] * 5)


def test_both_methods_settle_near_the_true_values():
    axes = drawn("05-td-lambda", td_lambda, "estimates")
    assert [ax.get_xscale() for ax in axes] == ["linear", "linear", "log", "log"]
    for ax in axes:
        final = [lines(ax)[state][-1] for state in "ABCDE"]
        assert final == pytest.approx(np.arange(1, 6) / 6, abs=0.07)


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "assignments/05-td-lambda/experiment.py", tmp_path)
    (tmp_path / "data.json").write_text(json.dumps(data("05-td-lambda")))
    return tmp_path


def run(folder, program, *arguments):
    (folder / "td_lambda.py").write_text(program)
    command = [sys.executable, folder / "experiment.py", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command, capture_output=True, encoding="cp1252", env=environment)


UNFINISHED = """\
def eligibility_update(E, state, lam, gamma, replacing):
    return E[state + 100]
def td_lambda(V, episode, lam, alpha, gamma):
    raise NotImplementedError("td_lambda")
def lambda_weights(steps, lam):
    return [1 / steps] * steps
"""


def test_unfinished_code_is_reported_by_line_and_the_rest_is_drawn(folder):
    result = run(folder, UNFINISHED, "traces", "estimates", "weights")
    assert (
        "td_lambda.py:2, in eligibility_update\n    return E[state + 100]\nIndexError"
        in result.stdout
    )
    assert "td_lambda is not written yet." in result.stdout
    assert "Why does the last one jump?" in result.stdout
    assert "Traceback" not in result.stderr
    assert [path.name for path in (folder / "my_figures").iterdir()] == ["weights.png"]
    assert result.returncode == 1


def test_a_figure_caps_printing(folder):
    noisy = "def lambda_weights(steps, lam):\n    print('x' * 10**6)\n    return [0.0] * steps"
    said = run(folder, noisy, "weights").stdout
    assert len(said) < 3000
    assert "Your code printed more, which is left out." in said
    assert "Drew" in said


def test_a_syntax_error_names_its_line(folder):
    result = run(folder, "x = 1\ndef (:\n")
    assert "td_lambda.py could not be loaded" in result.stdout
    assert "td_lambda.py, line 2" in result.stdout


def test_an_unknown_figure_lists_the_known_ones(folder):
    assert "choose from weights, traces" in run(folder, "", "wieghts").stderr


def test_a_notebook_shows_one_image_or_one_reason(folder):
    weights = runpy.run_path(str(folder / "experiment.py"))["weights"]
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            assert draw(weights, vars(td_lambda)) is None
            draw(weights, {})
            draw(weights, {"lambda_weights": lambda steps, lam: None})
            (folder / "data.json").unlink()
            draw(weights, vars(td_lambda))
    finally:
        InteractiveShell.clear_instance()
    assert ["image/png" in output.data for output in captured.outputs] == [True]
    missing, none, no_data = captured.stdout.splitlines()
    assert "no function called lambda_weights" in missing
    assert "lambda_weights returned None" in none
    assert "data.json is missing" in no_data
