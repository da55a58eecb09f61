"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    as_indices,
    in_any_order,
    judge_features,
    linear,
    playing,
    points_env,
    sarsa,
    tiling,
    updates,
    values,
)

from rlcheck.cases import Case, weight
from rlcheck.scripted_agents import FixedChooser


def actions(draw, count):
    return draw.choices([0, 1], k=count)


@weight(2)
def test_aggregation_features__equal_groups(student):
    """The states divide evenly among the groups."""
    student.check(Case(n_states=n, n_groups=k) for n, k in [(1, 1), (12, 3), (8, 8), (40, 4)])


def test_aggregation_features__unequal_groups(student):
    """The states do not divide evenly."""
    student.check(Case(n_states=n, n_groups=k) for n, k in [(5, 2), (10, 4), (9, 8), (23, 5)])


@weight(2)
def test_gradient_mc__one_step(student, draw):
    """Each weight moves in proportion to its feature."""
    student.check(linear(draw, 1, size) for size in (1, 4, 5, 7))


@weight(3)
def test_gradient_mc__episodes(student, draw):
    """Discounted returns, from the first step to the last, on the weights as they stand."""
    student.check(linear(draw, steps, size) for steps, size in [(2, 5), (5, 1), (60, 3)])
    student.check([linear(draw, 4, terminal_features=True)])


@weight(4)
def test_semi_gradient_td__updates(student, draw):
    """Each target uses the weights as they stand, and is treated as a constant."""
    student.check(linear(draw, steps, size) for steps, size in [(1, 3), (2, 5), (5, 1), (60, 3)])


def test_semi_gradient_td__terminal_features(student, draw):
    """A terminal state is worth 0, although its features are not."""
    student.check(linear(draw, steps, 3, terminal_features=True) for steps in (1, 2, 7))


def test_semi_gradient_td__cut_off(student, draw):
    """Episodes that are cut off."""
    student.check(linear(draw, steps, 3, terminated=False) for steps in (1, 2, 9))


def test_active_tiles__one_tiling(student, draw):
    """One coordinate, measured in tile widths from low."""
    student.check((tiling(draw, 1, 1, n) for n in (1, 4, 6, 7, 12, 30)), view=in_any_order)


@weight(2)
def test_active_tiles__shifted_tilings(student, draw):
    """Each tiling is shifted, and has numbers of its own."""
    shapes = (2, 5), (3, 1), (5, 6), (8, 8), (16, 3)
    student.check((tiling(draw, 1, *shape, unit_box=True) for shape in shapes), view=in_any_order)


@weight(2)
def test_active_tiles__several_coordinates(student, draw):
    """Each coordinate has its own shift, and the last runs fastest."""
    shapes = (2, 1, 5), (2, 5, 4), (2, 8, 6), (3, 8, 3), (4, 16, 2)
    student.check((tiling(draw, *shape) for shape in shapes), view=in_any_order)


def test_active_tiles__at_the_limits(student):
    """A point at low or at high."""
    for n in (2, 8):
        box = {"low": (0.0,), "high": (4.0,), "n_tilings": 1, "n_tiles": n}
        student.check((Case(point=(x,), **box) for x in (0.0, 4.0)), view=in_any_order)


def test_active_tiles__ints(student, draw):
    """The numbers are ints."""
    student.check((tiling(draw, 1, 1, n) for n in (3, 11, 25)), view=as_indices)


def test_SemiGradientSarsa_values__active_weights(student, draw):
    """Each action's value comes from its weights for the active features."""
    student.check(sarsa(draw, *values(3, 1, 2), n_actions=count) for count in (1, 2, 4))


def test_SemiGradientSarsa_update__one_error(student, draw):
    """The action's active weights all move by α times the same error."""
    student.check(
        [sarsa(draw, *updates(draw, (3, 2), (2, 2), (1, 0), (3, 2), (2, 1)), n_actions=3)]
    )


@weight(4)
def test_SemiGradientSarsa_play__updates(student, draw):
    """The target uses the action that is taken next."""
    paths = [3, 4], [3, 1, 0], [1, 3] * 10 + [4]  # states 1 and 3 share no feature
    student.check(playing(draw, states, actions(draw, len(states))) for states in paths)


def test_SemiGradientSarsa_play__shared_features(student, draw):
    """An update changes the value of the next state, which shares a feature."""
    paths = [2, 2, 1, 0], [*draw.choices([1, 2, 3], k=15), 4]
    student.check(playing(draw, states, [0, 0, 0, *actions(draw, 13)]) for states in paths)


def test_SemiGradientSarsa_play__terminal_weights(student, draw):
    """A terminal state is worth 0, although its tiles have weights."""
    paths = [2, 4], [3, 0], [3, 1, 3, 0]
    student.check(playing(draw, path, actions(draw, 3), terminal_weights=True) for path in paths)


def test_SemiGradientSarsa_play__cut_off(student, draw):
    """Episodes that are truncated."""
    paths = [3, 1], [1, 3, 1], [1, 3] * 3
    student.check(playing(draw, path, actions(draw, 6)) for path in paths)


def test_SemiGradientSarsa_play__both_endings(student, draw):
    """A last step that is both terminated and truncated has terminated."""
    student.check([playing(draw, [3, 1, 0], [1, 0], terminal_weights=True, out_of_time=True)])


def test_SemiGradientSarsa_play__another_episode(student, draw):
    """Each episode has its own count."""
    episodes = [
        ("play", {"env": points_env(draw, path)}) for path in ([3, 0], [1, 3, 1, 4], [1, 0])
    ]
    student.check([sarsa(draw, *episodes, chooser=FixedChooser(1), terminal_weights=False)])


def test_SemiGradientSarsa_play__when_to_choose(student, draw):
    """The next action is chosen before the update, and is then taken."""
    student.check(playing(draw, [1] * steps + [0], [], (-90, -60)) for steps in (2, 3, 7))


def test_diverging_features__w_grows(student):
    """Each pass makes w grow by enough."""
    student.check_property([Case()], judge_features)


def test_bairds_largest_weight__answer(student, reference):
    """Your number."""
    student.check_number(tolerance=0.006 * reference.bairds_largest_weight())


def test_the_outermost_groups__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_the_car_is_worst_off__answer(student):
    """Your choice."""
    student.check_answer()
