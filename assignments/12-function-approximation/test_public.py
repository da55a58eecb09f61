"""The public tests. Run them with `pytest`."""

import math
from numbers import Real

import numpy as np
import term

from rlcheck.cases import Case, Script, weight
from rlcheck.scripted import ScriptedChooser
from rlcheck.scripted_agents import FixedChooser, RankChooser, ScriptedPointEnv, ScriptedTiles
from rlenv import Episode

EXAMPLE = "the handout's worked example"
POINTS = [(-1.0, 0.5), (-0.5, 0.0), (0.25, -0.5), (0.5, 0.25), (1.0, 1.0)]
# The first and last points are terminal. Neighbours share some of their six features.
TILES = ScriptedTiles(dict(zip(POINTS, [[0, 3], [0, 4], [1, 4], [1, 5], [2, 5]], strict=True)))


def worked_example(expected):
    episode, features = Episode([0, 1, 2], [0, 0], [2.0, 4.0]), np.array([[1.0, 0], [1, 2], [0, 0]])
    arguments = {"w": np.ones(2), "episode": episode, "features": features}
    return Case(EXAMPLE, expected=expected, **arguments, alpha=0.1, gamma=0.5)


def linear(draw, steps, size=2, terminated=True, terminal_features=False):
    """Five states, of which the first and the last are terminal."""
    features = draw.numbers(5 * size, -1, 1).reshape(5, size)
    features[[0, 4]] = draw.numbers(size, 1, 2) if terminal_features else 0
    rates = {"alpha": draw.number(0.1, 0.4), "gamma": draw.gamma()}
    episode = draw.walk(5, steps, terminated)
    return Case(w=draw.numbers(size, 1, 3), episode=episode, features=features, **rates)


def tiling(draw, dimensions, n_tilings, n_tiles, unit_box=False):
    """A point that is well inside a tile of every tiling."""
    low = [0.0 if unit_box else draw.number(-3, -1) for _ in range(dimensions)]
    high = [float(n_tiles) if unit_box else draw.number(1, 5) for _ in range(dimensions)]
    slots = n_tiles * n_tilings
    shares = [(draw.randrange(slots) + draw.number(0.3, 0.7)) / slots for _ in range(dimensions)]
    point = [round(a + share * (b - a), 3) for a, b, share in zip(low, high, shares, strict=True)]
    box = {"low": tuple(low), "high": tuple(high)}
    return Case(point=tuple(point), **box, n_tilings=n_tilings, n_tiles=n_tiles)


def in_any_order(tiles, case):
    """With the tiles sorted:"""
    return sorted(tiles)


def as_indices(tiles, case):
    """The tile, and whether it is an int, which can index an array as a float cannot:"""
    return [(tile, isinstance(tile, int)) for tile in tiles]


def sarsa(draw, *calls, chooser=None, n_actions=2, terminal_weights=True):
    w = draw.numbers(6 * n_actions).reshape(n_actions, 6)
    if not terminal_weights:
        tiles = ScriptedTiles(TILES.active | {POINTS[0]: [3], POINTS[4]: [2]})
        w[:, [2, 3]] = 0
    settings = {"w": w, "tiles": TILES if terminal_weights else tiles}
    rates = {"alpha": draw.number(0.1, 0.4), "gamma": draw.gamma()}
    return Script(
        settings | {"choose_action": chooser or RankChooser(0)} | rates, *calls, read=["w"]
    )


def values(*states):
    return [("values", {"state": POINTS[state]}) for state in states]


def updates(draw, *pairs):
    return [
        ("update", {"state": POINTS[state], "action": action, "target": draw.number(4, 9)})
        for state, action in pairs
    ]


def points_env(draw, states, rewards=(-3, 3), **options):
    paid, terminated = draw.numbers(len(states) - 1, *rewards).tolist(), states[-1] in (0, 4)
    return ScriptedPointEnv(states, paid, terminated, 5, 2, [2] * 5, points=POINTS, **options)


def playing(draw, states, script, rewards=(-3, 3), terminal_weights=False, **options):
    """`script` holds each action, or None for the best one."""
    env = points_env(draw, states, rewards, **options)
    chooser = ScriptedChooser(env, script)
    return sarsa(draw, ("play", {"env": env}), chooser=chooser, terminal_weights=terminal_weights)


def judge_features(x, case):
    if not (isinstance(x, list) and len(x) == 5 and all(isinstance(each, Real) for each in x)):
        return "Return a list of five numbers."
    if not all(-1 <= each <= 1 for each in x):
        return "Each feature must lie between -1 and 1."
    factors = [1 + 0.1 * x[s] * (0.99 * x[ahead] - x[s]) for s, ahead in term.steps]
    if math.prod(factors) < 1.04 - 1e-9:
        shown = " · ".join(f"{factor:.4f}" for factor in factors)
        return f"One pass multiplies w by {shown} = {math.prod(factors):.4f}, which is below 1.04."
    return None


@weight(2)
def test_aggregation_features__equal_groups(student):
    """The states divide evenly among the groups."""
    student.check(Case(n_states=n, n_groups=k) for n, k in [(4, 2), (6, 2), (3, 3), (2, 1)])


def test_aggregation_features__unequal_groups(student):
    """The states do not divide evenly."""
    student.check(Case(n_states=n, n_groups=k) for n, k in [(3, 2), (5, 3), (7, 4)])


@weight(2)
def test_gradient_mc__one_step(student, draw):
    """Each weight moves in proportion to its feature."""
    student.check(linear(draw, 1, size) for size in (1, 2, 3))


@weight(3)
def test_gradient_mc__episodes(student, draw):
    """Discounted returns, from the first step to the last, on the weights as they stand."""
    student.check([worked_example([1.37, 1.14])])
    student.check(linear(draw, steps) for steps in (2, 3, 8))


@weight(4)
def test_semi_gradient_td__updates(student, draw):
    """Each target uses the weights as they stand, and is treated as a constant."""
    student.check([worked_example([1.325, 1.15])])
    student.check(linear(draw, steps, size) for steps, size in [(2, 1), (3, 2), (8, 3)])


def test_semi_gradient_td__terminal_features(student, draw):
    """A terminal state is worth 0, although its features are not."""
    student.check(linear(draw, steps, terminal_features=True) for steps in (1, 3))


def test_semi_gradient_td__cut_off(student, draw):
    """Episodes that are cut off."""
    student.check(linear(draw, steps, terminated=False) for steps in (1, 3))


def test_active_tiles__one_tiling(student, draw):
    """One coordinate, measured in tile widths from low."""
    student.check((tiling(draw, 1, 1, n) for n in (2, 3, 5, 8, 10)), view=in_any_order)


@weight(2)
def test_active_tiles__shifted_tilings(student, draw):
    """Each tiling is shifted, and has numbers of its own."""
    shapes = (2, 2), (4, 3), (3, 4), (8, 2)
    student.check((tiling(draw, 1, *shape, unit_box=True) for shape in shapes), view=in_any_order)


@weight(2)
def test_active_tiles__several_coordinates(student, draw):
    """Each coordinate has its own shift, and the last runs fastest."""
    box = {"low": (0.0, 0.0), "high": (4.0, 8.0), "n_tilings": 4, "n_tiles": 2}
    example = Case(EXAMPLE, expected=[1, 11, 23, 31], point=(1.2, 6.4), **box)
    others = [tiling(draw, *shape) for shape in [(2, 1, 4), (2, 4, 3), (2, 8, 8), (3, 4, 2)]]
    student.check([example, *others], view=in_any_order)


def test_active_tiles__at_the_limits(student):
    """A point at low or at high."""
    box = {"low": (0.0,), "high": (8.0,), "n_tilings": 1, "n_tiles": 4}
    student.check((Case(point=(x,), **box) for x in (0.0, 8.0)), view=in_any_order)


def test_active_tiles__ints(student, draw):
    """The numbers are ints."""
    student.check((tiling(draw, 1, 1, n) for n in (2, 9, 20)), view=as_indices)


def test_SemiGradientSarsa_values__active_weights(student, draw):
    """Each action's value comes from its weights for the active features."""
    student.check([sarsa(draw, *values(1)), sarsa(draw, *values(2, 3), n_actions=3)])


def test_SemiGradientSarsa_update__one_error(student, draw):
    """The action's active weights all move by α times the same error."""
    student.check(
        [sarsa(draw, *updates(draw, (1, 0))), sarsa(draw, *updates(draw, (2, 1), (3, 1)))]
    )


@weight(4)
def test_SemiGradientSarsa_play__updates(student, draw):
    """The target uses the action that is taken next."""
    paths = ([1, 0], [1]), ([1, 3, 4], [0, 1]), ([3, 1, 3, 1, 0], [1, 1, 0, 0])
    student.check((playing(draw, states, script) for states, script in paths), stepwise=True)


def test_SemiGradientSarsa_play__shared_features(student, draw):
    """An update changes the value of the next state, which shares a feature."""
    student.check([playing(draw, [1, 2, 3, 2, 4], [1, 1, 1, 1])], stepwise=True)


def test_SemiGradientSarsa_play__terminal_weights(student, draw):
    """A terminal state is worth 0, although its tiles have weights."""
    student.check(
        playing(draw, path, [0, 1], terminal_weights=True) for path in ([1, 0], [1, 3, 4])
    )


def test_SemiGradientSarsa_play__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check((playing(draw, path, [1, 0, 1]) for path in ([1, 3], [3, 1, 3])), stepwise=True)


def test_SemiGradientSarsa_play__both_endings(student, draw):
    """A last step that is both terminated and truncated has terminated."""
    student.check([playing(draw, [1, 4], [1, 0], terminal_weights=True, out_of_time=True)])


def test_SemiGradientSarsa_play__another_episode(student, draw):
    """Each episode has its own count."""
    episodes = [("play", {"env": points_env(draw, path)}) for path in ([1, 3, 0], [3, 4])]
    student.check([sarsa(draw, *episodes, chooser=FixedChooser(1), terminal_weights=False)])


def test_SemiGradientSarsa_play__when_to_choose(student, draw):
    """The next action is chosen before the update, and is then taken."""
    student.check(
        (playing(draw, [2] * steps + [4], [], (-90, -60)) for steps in (2, 4)), stepwise=True
    )


def test_diverging_features__w_grows(student):
    """Each pass makes w grow by enough."""
    student.check_property([Case()], judge_features)


def test_bairds_largest_weight__form(student):
    """Your answer is a number."""
    student.check_number_form()


def test_the_outermost_groups__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")


def test_where_the_car_is_worst_off__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")
