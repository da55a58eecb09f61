"""Runs an assignment's experiments on a student's code, or on the reference.

An experiment is a function in the assignment's `experiment.py`. It takes a `Lab` and returns a
figure, and its docstring says what to look for.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rlenv import Episode, Table
from rlenv.forking import forked_map

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEED = 0
_COPIED = (np.ndarray, list, Episode)

T = TypeVar("T")
Experiment = Callable[["Lab"], "Figure"]


class NotDrawn(Exception):
    """Why a figure could not be drawn, in words for the student."""


class NotWritten(NotDrawn):
    """It needs a function that is missing, or is still a stub."""


class Code:
    """A program's functions as attributes. As in grading, they are given copies to work on."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = self._namespace.get(name)
        if not callable(function):
            raise NotWritten(f"Your code has no function called {name}.")

        def call(*arguments: Any, **named: Any) -> Any:
            copies = [_copy(each) if isinstance(each, _COPIED) else each for each in arguments]
            result = function(*copies, **(named and {k: _copy(v) for k, v in named.items()}))
            if result is None:
                raise NotDrawn(f"{name} returned None. Does it end with a return statement?")
            return result

        return call


def _copy(value: Any) -> Any:
    if isinstance(value, Episode):
        parts = list(value.states), list(value.actions), list(value.rewards)
        return Episode(*parts, value.terminated)
    return value.copy() if isinstance(value, np.ndarray | list) else value


@dataclass
class Lab:
    """What an experiment works with. Each figure has a new one, so it always draws the same."""

    code: Code
    data: Mapping[str, Any]
    full: bool = False
    broadcasts: bool = False  # whether the code takes a table with one column per step size
    progress: Callable[[float], None] = lambda share: None  # is told how much is done
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(SEED))

    def size(self, quick: T, full: T) -> T:
        """`full`, the book's size, when that was asked for; otherwise `quick`."""
        return full if self.full else quick

    def track(self, items: Collection[T]) -> Iterator[T]:
        """The items, while showing how far it has got."""
        for done, item in enumerate(items):
            self.progress(done / len(items))
            yield item

    def repeat(self, run: Callable[[Lab], T], count: int) -> list[T]:
        """The results of `count` independent runs, each given a lab with a generator of its own.

        At the book's size they use every core, so a run must return all that it finds.
        """
        seeds = self.rng.integers(2**63, size=count).tolist()

        def seeded(seed: int) -> T:
            return run(replace(self, rng=np.random.default_rng(seed)))

        # The first is made here, where an error can be traced to the student's line.
        results = chain([seeded(seeds[0])], (forked_map if self.full else map)(seeded, seeds[1:]))
        return [result for _, result in zip(self.track(seeds), results, strict=False)]


def history(
    learn: Callable[[Table, T], ArrayLike], start: ArrayLike, episodes: Iterable[T]
) -> Table:
    """The table after each episode, stacked, where `learn(table, episode)` gives the next."""
    tables = [np.array(start, float)]
    for episode in episodes:
        table = np.array(learn(tables[-1].copy(), episode), float)
        if table.shape != tables[0].shape:
            raise NotDrawn(f"A table of shape {tables[0].shape} came back as {table.shape}.")
        tables.append(table)
    return np.array(tables[1:])


def sweep(
    lab: Lab,
    learn: Callable[[Table, Episode, T, Any], ArrayLike],
    error: Callable[[Table], ArrayLike],
    settings: Sequence[T],
    alphas: ArrayLike,
    runs: Sequence[Sequence[Episode]],
    start: ArrayLike,
) -> Table:
    """The error after an episode, averaged over episodes and runs: a row a setting, a column an α.

    Every setting and α sees the same `runs`, each from the table `start`, so that the curves
    differ by method and not by luck. `learn(V, episode, setting, alpha)` gives the next table.
    With `lab.broadcasts`, it and `error(V)` see every α at once, as the columns of V.
    """
    step_sizes, first = np.asarray(alphas, float), np.asarray(start, float)

    def mean_error(V: Table, run: Sequence[Episode], setting: T, alpha: Any) -> Any:
        tables = history(lambda V, episode: learn(V, episode, setting, alpha), V, run)
        return np.mean([np.asarray(error(table), float) for table in tables], axis=0)

    def row(run: Sequence[Episode], setting: T) -> Any:
        if lab.broadcasts:
            return mean_error(np.stack([first] * len(step_sizes), -1), run, setting, step_sizes)
        return [mean_error(first, run, setting, alpha) for alpha in step_sizes.tolist()]

    with np.errstate(over="ignore", invalid="ignore"):  # large steps may rightly diverge
        errors = [[row(run, setting) for setting in settings] for run in lab.track(runs)]
        return np.asarray(np.mean(errors, axis=0))


def draw(experiment: Experiment, code: dict[str, Any], *, full: bool = False) -> None:
    """Show one figure in a notebook, drawn from the functions in `code`, which is `globals()`."""
    from rlcheck.watch.figures import draw_in_notebook

    draw_in_notebook(experiment, code, full)


def main(module: str, figures: Sequence[Experiment], diagrams: Sequence[Experiment] = ()) -> int:
    """`python experiment.py`: draw from the student's `module`, and give the exit status."""
    from rlcheck.watch.figures import draw_to_files

    return draw_to_files(module, figures, diagrams)


def png(figure: Figure) -> bytes:
    """The figure as a PNG file."""
    file = BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight", metadata={"Software": None})
    return file.getvalue()
