"""The reusable pictures, judged by what they plot and say."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib.patches import Circle, FancyArrowPatch

import rlenv
from rlenv import Episode, plots
from rlenv.experiments import png
from rlenv.plots.style import number


@pytest.fixture
def ax():
    return plots.panels("A title")[1][0]


def texts(ax):
    return [text.get_text() for text in ax.texts]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def shapes(ax, kind):
    return [patch for patch in ax.patches if isinstance(patch, kind)]


def test_only_drawing_imports_matplotlib_and_nothing_imports_pyplot_or_an_answer():
    program = (
        "import sys, rlenv.experiments; assert 'matplotlib' not in sys.modules; import rlenv.plots;"
        "assert not {'matplotlib.pyplot', 'rlenv.reference'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_numbers_have_no_trailing_zeros_and_no_minus_zero():
    assert [number(value) for value in (0.5, -0.001, -13.0, 0.8449)] == ["0.5", "0", "−13", "0.84"]


def test_no_two_of_twenty_curves_look_alike(ax):
    plots.curves(ax, {str(index): [index] * 3 for index in range(20)}, "Episode", "Reward")
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 20


def test_curves_are_labelled_and_marked(ax):
    plots.curves(ax, {"SARSA": [-90, -30]}, "Episode", "Reward", marks={"best": -13})
    assert (ax.get_xlabel(), ax.get_ylabel(), legend(ax)) == (
        "Episode",
        "Reward",
        ["SARSA", "best"],
    )
    assert ax.lines[0].get_xydata().tolist() == [[1, -90], [2, -30]]
    assert list(ax.lines[1].get_ydata()) == [-13, -13]


def test_each_true_value_has_its_estimates_colour(ax):
    plots.running_estimates(ax, [[0, 1], [2, 3]], [5, 6], ["A", "B"], log=True)
    drawn = {tuple(line.get_ydata()): line.get_color() for line in ax.lines}
    assert drawn[0, 2] == drawn[5, 5] != drawn[1, 3] == drawn[6, 6]
    assert (ax.get_xscale(), legend(ax)) == ("log", ["A", "B", "true value"])


def test_the_true_values_may_have_another_name(ax):
    plots.running_estimates(ax, [[0], [2]], [5], ["A"], truth="q*")
    assert legend(ax) == ["A", "q*"]


def test_a_diverging_curve_neither_wins_nor_squashes_the_chart(ax):
    errors = {"calm": [0.5, 0.4, 0.3, 0.4], "wild": [0.5, 0.2, 1e200, np.nan]}
    plots.error_against_alpha(ax, [0, 0.1, 0.5, 1], errors, "Error")
    assert legend(ax) == ["calm: 0.300 at α = 0.50", "wild: 0.200 at α = 0.10"]
    assert ax.get_ylim() == pytest.approx((0.18, 0.52))
    assert png(ax.figure).startswith(b"\x89PNG")


def test_step_table_describes_long_and_cut_off_episodes_and_shades_changes(ax):
    long = Episode([2, 1] * 6 + [0], [0] * 12, [0] * 11 + [-1])
    cut = Episode([2, 3], [1], [0], terminated=False)
    tables = [[0, -0.5, 0, 0, 0], [0, -0.5, 0.25, 0, 0]]
    plots.step_table(ax, rlenv.chain(3), np.zeros(5), tables, [long, cut])
    cells = ax.tables[0].get_celld()
    assert [[cells[r, c].get_text().get_text() for c in range(4)] for r in range(4)] == [
        ["", "A", "B", "C"],
        ["At the start", "0", "0", "0"],
        ["After 1: B A B … A B A (−1)", "−0.5", "0", "0"],
        ["After 2: B C (cut off)", "−0.5", "0.25", "0"],
    ]
    assert {at for at, cell in cells.items() if min(cell.get_facecolor()) < 1} == {(2, 1), (3, 2)}


@pytest.mark.parametrize(
    ("env", "words"),
    [
        (rlenv.chain(5), {"−1", "+1", "Either action moves right (p = 1/2) or moves left"}),
        (rlenv.bandit_walk(), {"0", "+1", "“left” moves left (p = 1)."}),
        (rlenv.slippery_bandit_walk(), {"“right” moves right (p = 4/5) or moves left (p = 1/5)"}),
        (rlenv.slippery_walk(), {"“right” moves right (p = 1/2) or stays (p = 1/3)"}),
    ],
)
def test_a_walk_states_its_rewards_and_rule(ax, env, words):
    plots.walk_diagram(ax, env)
    assert all(word in "\n".join(texts(ax)) for word in words)
    assert len(shapes(ax, Circle)) == env.n_states - 2


def test_a_walk_shows_values_and_tied_actions(ax):
    pi = [[1, 0], [0.5, 0.5], [0.1, 0.9], [1, 0]]
    plots.walk_diagram(ax, rlenv.random_walk(2), V=[0, 0.25, 0.75, 0], pi=pi)
    assert {text.get_text(): text.get_position()[0] for text in ax.texts}["0.75"] == 2
    assert len(shapes(ax, FancyArrowPatch)) == 4 + 3  # the moves, then the policy


def test_the_bias_diagram_names_its_noise(ax):
    plots.bias_diagram(ax, rlenv.maximization_bias())
    assert {"A", "B", "N(−0.1, 1)", "10 actions", "left", "right"} <= set(texts(ax))


def test_the_cliff_has_values_and_arrows_only_where_one_can_stand(ax):
    up = np.tile([1, 0, 0, 0], (48, 1))
    path = {"walked": Episode([36, 24, 25], [0, 1], [-1, -1], terminated=False)}
    plots.grid_diagram(ax, rlenv.cliff(), V=np.arange(48), pi=up, paths=path)
    assert [text for text in texts(ax) if text.isdigit()] == [str(state) for state in range(37)]
    assert ax.lines[0].get_xydata().tolist() == [[0, 3], [0, 2], [1, 2]]
    arrows = shapes(ax, FancyArrowPatch)
    png(ax.figure)
    tail, *_, head = ax.transData.transform(arrows[0].get_path().vertices[:3])
    assert len(arrows) == 37
    assert head[1] > tail[1]  # up the page


def test_the_wind_is_written_under_its_columns(ax):
    plots.grid_diagram(ax, rlenv.windy_gridworld())
    assert "0 0 0 ↑1 ↑1 ↑1 ↑2 ↑2 ↑1 0" in " ".join(texts(ax))


def test_backups_have_their_nodes_and_only_q_learning_takes_a_maximum():
    for method, nodes in {
        "TD(0)": 3,
        "Expected SARSA": 5,
        "Q-learning": 5,
        "Tree backup": 13,
    }.items():
        _, (ax,) = plots.panels(method)
        plots.backup_diagrams(ax, method)
        assert len(shapes(ax, Circle)) == nodes
        assert ("max" in texts(ax)) == (method == "Q-learning")


def test_the_key_names_the_symbols_that_are_drawn(ax):
    plots.backup_diagrams(ax, "SARSA")
    assert legend(ax) == ["state", "action"]
    plots.backup_diagrams(ax, "Monte Carlo")
    assert legend(ax) == ["state", "action", "terminal state"]


def test_the_wrong_kind_of_picture_is_refused(ax):
    with pytest.raises(ValueError, match="Choose backups from TD"):
        plots.backup_diagrams(ax, "Sarsa")
    with pytest.raises(ValueError, match="not a gridworld"):
        plots.grid_diagram(ax, rlenv.chain(5))
