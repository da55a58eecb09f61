"""What an assignment's `scenes.py` is written with. See docs/watching.md."""

import copy
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcheck.watch import peeking
from rlcheck.watch.film import Camera, Film, Tables
from rlcheck.watch.worlds import World, world_of
from rlenv import (
    ChangingMaze,
    Chooser,
    Episode,
    TabularEnv,
    rank_chooser,
    record_episodes,
    sample_action,
)
from rlenv.experiments import NotDrawn

LONG_EPISODE = 250  # a longer recorded one is cut off at about this many of its steps
_GREEK = {"alpha": "α", "gamma": "γ", "lam": "λ", "epsilon": "ε", "theta": "θ", "kappa": "κ"}


@dataclass(frozen=True)
class Scene:
    exercise: str
    title: str
    world: World
    # It fills the film, given the student's function for the exercise and its parameters' names.
    record: Callable[[Film, Callable[..., Any], list[str]], None]
    caption: str = ""


def mostly_best(odds: float = 1 / 40) -> Chooser:
    """A chooser for which any other action is `odds` times as likely as the best."""

    @cache
    def chooser(count: int) -> Chooser:
        return rank_chooser(
            np.divide([odds] * (count - 1) + [1], odds * (count - 1) + 1).tolist(), 0
        )

    return lambda q: chooser(len(q))(q)


def playing(
    exercise: str,
    title: str,
    env: TabularEnv,
    episodes: int,
    *,
    follow: ArrayLike | None = None,
    start: Tables | None = None,
    truth: ArrayLike | None = None,
    **settings: Any,
) -> Scene:
    """A learner that plays one episode on `env` in each call, and returns its tables.

    `settings` are its other arguments, by name. Unless they are among them, `choose_action` is
    `mostly_best()`, or draws from the policy `follow`, and `flip` is a fair coin. The parameters
    that remain are its tables, which begin at 0 or as in `start`.
    """
    world = world_of(env)
    shape = (env.n_actions,) if world["kind"] == "bandit" else (env.n_states, env.n_actions)

    def record(film: Film, learn: Callable[..., Any], parameters: list[str]) -> None:
        here, rng = sys._getframe(), np.random.default_rng(0)
        supplied = {"env", "choose_action", "flip", *settings}
        tables = _first_tables([name for name in parameters if name not in supplied], shape, start)
        choose = mostly_best()

        def play(camera: Camera) -> dict[str, Any]:
            def choose_action(q: Any) -> int:
                if follow is None:
                    return choose(q)
                return sample_action(np.asarray(follow)[camera.state], rng)

            given: dict[str, Any]
            given = {"choose_action": choose_action, "flip": lambda: bool(rng.random() < 0.5)}
            given |= {"env": camera, **settings, **tables}
            return _by_name(list(tables), learn(*(given[name] for name in parameters)))

        # A trial episode shows in which of its variables the learner keeps its tables.
        seen: dict[FrameType, None] = {}

        def note_frames() -> Tables:
            seen.update(dict.fromkeys(peeking.frames_below(here)))
            return tables

        try:
            returned = play(Camera(copy.deepcopy(env), Film(world), note_frames))
            variables = {name: peeking.holder([*seen], returned[name]) for name in tables}
        except Exception:  # it will fail again below, where its steps until then are filmed
            variables = {name: peeking.named([*seen], name) for name in tables}

        def look() -> Tables:
            if not camera.steps:
                return tables
            held = peeking.peek(here, variables)
            now = {name: peeking.as_table(held.get(name), tables[name].shape) for name in tables}
            return {} if any(table is None for table in now.values()) else now

        camera = Camera(copy.deepcopy(env), film, look)
        for _ in range(episodes):
            tables = {name: np.array(table, float) for name, table in play(camera).items()}
            camera.end_episode(tables)
            _measure(film, tables, truth, env, "Total reward", camera.total_reward)
            if film.full:
                break
        if episodes == 1:
            plot_mean_reward(film)

    acting = "Actions are drawn from a fixed policy" if follow is not None else ""
    acting = acting or "The agent mostly takes a best action, and now and then another"
    acting = "" if "choose_action" in settings else f" {acting}."
    return Scene(exercise, title, world, record, describe(settings) + acting)


def replaying(
    exercise: str,
    title: str,
    env: TabularEnv,
    episodes: int | Sequence[Episode],
    *,
    cut_off: bool = True,
    beside: Callable[[Any], Tables] = lambda table: {},
    start: Tables | None = None,
    truth: ArrayLike | None = None,
    **settings: Any,
) -> Scene:
    """A learner that is given one recorded `episode` in each call, and returns its tables.

    A number of episodes is recorded under the uniform policy. After each step the page shows what
    the learner makes of the episode so far; without `cut_off` it is given only whole episodes.
    `beside(table)` gives further tables to show, such as the values that go with some weights.
    """

    def record(film: Film, learn: Callable[..., Any], parameters: list[str]) -> None:
        names = [name for name in parameters if name not in {"episode", *settings}]
        tables = _first_tables(names, (env.n_states,), start)

        def after(episode: Episode) -> dict[str, Any]:
            given = {"episode": episode, **settings, **tables}
            return _by_name(names, learn(*(given[name] for name in parameters)))

        def shown(tables: Tables) -> Tables:
            return {**beside(np.asarray(tables[names[0]], float)), **tables}

        for episode in _recorded(env, episodes):
            film.begin(episode.states[0])
            film.show(shown(tables))
            before = film.latest
            every = math.ceil(len(episode) / LONG_EPISODE)
            for t in range(1, len(episode) + 1):
                film.step(episode.actions[t - 1], episode.rewards[t - 1], episode.states[t])
                if t == len(episode):
                    tables = {name: np.array(each, float) for name, each in after(episode).items()}
                if t == len(episode) or not cut_off:
                    film.show(shown(tables))
                elif t % every == 0:
                    film.show(shown(after(episode.prefix(t))))
            _measure(
                film,
                shown(tables),
                truth,
                env,
                "Largest change",
                np.abs(film.latest - before).max(),
            )

    how = " Each step shows what the function returns for the episode cut off there."
    how = how if cut_off else " It learns when an episode has ended."
    return Scene(exercise, title, world_of(env), record, describe(settings) + how)


def acting(
    exercise: str,
    title: str,
    env: Any,
    episodes: int,
    make: Callable[[], Any],
    look: Callable[[Any], Tables],
    *,
    play: Callable[[Any, Any], object] = lambda agent, env: agent.play(env),
    caption: str = "",
) -> Scene:
    """An agent that keeps its own tables. `make()` makes it, and `look(agent)` gives its tables.

    `play(agent, env)` plays one episode. A changing maze is played until it stops.
    """

    def record(film: Film, *_: object) -> None:
        agent, world, lengths = make(), copy.deepcopy(env), []
        camera = Camera(world, film, lambda: look(agent))
        film.curve_name = "Total reward"
        for _episode in range(episodes):
            play(agent, camera)
            lengths.append(camera.steps)
            camera.end_episode()
            film.plot(camera.total_reward)
            if isinstance(world, ChangingMaze):
                walls = world_of(world.maze)["walls"]
                if not film.closed or walls != film.closed[-1][1]:
                    film.closed.append((film.starts[-1], walls))
            if film.full or (isinstance(world, ChangingMaze) and world.steps >= world.stop_at):
                break
        if episodes == 1:
            plot_mean_reward(film)
        elif len({total for _, total in film.curve[:-1]}) == 1:  # as when only the goal pays
            film.curve_name = "Steps in the episode"
            film.curve = [(at, steps) for (at, _), steps in zip(film.curve, lengths, strict=True)]

    return Scene(exercise, title, world_of(env), record, caption)


def plot_mean_reward(film: Film) -> None:
    """The learning curve of a film with one long episode, as a bandit's is."""
    totals = np.cumsum(film.rewards)
    film.curve_name, film.curve_by = "Mean reward so far", "step"
    film.curve = [(frame, totals[frame] / frame) for frame in range(1, len(film))]


def describe(settings: Mapping[str, Any]) -> str:
    """The settings that are single numbers, as the handouts write them."""
    numbers = {name: value for name, value in settings.items() if isinstance(value, int | float)}
    parts = [f"{_GREEK.get(name, name)} = {value}" for name, value in numbers.items()]
    return ", ".join(parts).replace("= inf", "= ∞") + "." * bool(parts)


def _first_tables(names: list[str], shape: tuple[int, ...], start: Tables | None) -> dict[str, Any]:
    return {name: np.array((start or {}).get(name, np.zeros(shape)), float) for name in names}


def _by_name(names: list[str], returned: Any) -> dict[str, Any]:
    if len(names) == 1:
        return {names[0]: returned}
    if len(returned) != len(names):
        raise NotDrawn(f"The function must return {len(names)} tables: {', '.join(names)}.")
    return dict(zip(names, returned, strict=True))


def _recorded(env: TabularEnv, episodes: int | Sequence[Episode]) -> Sequence[Episode]:
    return record_episodes(env, episodes, rng=0) if isinstance(episodes, int) else episodes


def _measure(
    film: Film, tables: Tables, truth: Any, env: TabularEnv, name: str, height: float
) -> None:
    """Plot how far the first table is from the truth, or this height if that is not known."""
    if truth is None:
        film.curve_name = name
        film.plot(height)
    else:
        film.curve_name, film.truth = "Mean distance from the true values", np.ravel(truth).tolist()
        film.plot(np.abs(np.subtract(next(iter(tables.values())), truth))[~env.terminal].mean())
