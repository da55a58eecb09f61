"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import baird
import numpy as np

import rlenv
from rlcheck.watch.film import Film
from rlcheck.watch.scenes import Scene, acting, replaying
from rlcheck.watch.worlds import sample_points, world_of
from rlenv.experiments import Lab

N_TILINGS = N_TILES = 8
N_FEATURES = N_TILINGS * (N_TILES + 1) ** 2


def scenes(lab: Lab) -> list[Scene]:
    return [
        _thousand_states(lab, "gradient_mc", 300, alpha=0.002, cut_off=False),
        _thousand_states(lab, "semi_gradient_td", 30, alpha=0.15, cut_off=True),
        _baird(),
        _mountain_car(lab),
    ]


def _thousand_states(lab: Lab, exercise: str, episodes: int, **settings) -> Scene:
    title, walk = "1,000 states", rlenv.jumping_walk()

    def record(film: Film, *given) -> None:
        inner = np.asarray(lab.code.aggregation_features(1000, 10), float)
        features = np.pad(inner, [(1, 1), (0, 0)])  # rows for the two terminal states
        replaying(
            exercise,
            title,
            walk,
            episodes,
            start={"w": np.zeros(10)},
            beside=lambda w: {"V": features @ w},
            truth=np.pad(lab.data["true_values"], 1),
            features=features,
            gamma=1.0,
            **settings,
        ).record(film, *given)

    caption = f"α = {settings['alpha']}, γ = 1. Your aggregation_features makes ten groups."
    return Scene(exercise, title, world_of(walk), record, caption)


def _baird() -> Scene:
    moves = [(state, 0, 1, 6, 0) for state in range(7)]
    return replaying(
        "semi_gradient_td",
        "Baird's counterexample",
        rlenv.TabularEnv.from_transitions(moves, terminal=[], start=0),
        baird.ONE_PASS * 100,
        start={"w": baird.FIRST_WEIGHTS},
        beside=lambda w: {"V": baird.FEATURES @ w},
        truth=np.zeros(7),
        features=baird.FEATURES,
        alpha=0.01,
        gamma=baird.GAMMA,
    )


def _mountain_car(lab: Lab) -> Scene:
    car = rlenv.MountainCar(max_steps=2000)
    points = sample_points(car)
    at_points: dict = {}  # the tiles of each of those points
    Q, w = np.zeros((len(points), 3)), np.full((3, N_FEATURES), np.nan)  # as last seen

    def tiles(state):
        known = at_points.get(tuple(state))
        return known or lab.code.active_tiles(state, car.low, car.high, N_TILINGS, N_TILES)

    def make():
        at_points.update({point: list(tiles(point)) for point in points})
        greedy, alpha = rlenv.rank_chooser([0, 0, 1], seed=0), 0.5 / N_TILINGS
        agent = lab.code.SemiGradientSarsa(np.zeros(w.shape), tiles, greedy, alpha, 1.0)
        return agent, np.array([*at_points.values()], int)

    def look(made):
        """It asks for the values only where a weight has changed, which is many times faster."""
        agent, active = made
        for row in np.flatnonzero((w != agent.w).any(axis=0)[active].any(axis=1)):
            Q[row] = agent.values(points[row])
        w[:] = agent.w
        return {"Q": Q}

    return acting(
        "SemiGradientSarsa.play",
        "Mountain Car",
        car,
        episodes=30,
        make=make,
        look=look,
        play=lambda made, env: made[0].play(env),
        caption=f"{N_TILINGS} tilings, α = 0.5 / {N_TILINGS}, γ = 1, greedy. A cell shows what "
        "your values method gives in its middle. Arrows are reverse and forward; a dot is coast.",
    )
