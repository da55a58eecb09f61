"""The second step: each attempt that lacks a result from today's tests gets one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.near_copies import Shape, near_copies
from autograder.classroom.pool import Pool, cores, local_pool
from autograder.classroom.records import CARRIED_OVER, Attempt, fault
from autograder.classroom.store import Store
from autograder.classroom.worker import Setup
from autograder.course.course import Course
from autograder.grade.grader import fingerprint
from autograder.grade.result import Result
from autograder.sandbox import Confinement

QUEUED_PER_WORKER = 3  # enough to keep it busy, and few enough that memory stays flat
TRIES = 3
Progress = Callable[[int, int], None]  # is told how many are done, and of how many


@dataclass(frozen=True)
class GradingOptions:
    confinement: Confinement = "auto"
    regrade: bool = False
    scheduler: str | None = None
    jobs: int | None = None
    secrets: tuple[Path, ...] = ()  # besides the course and the class folder


def grade_attempts(
    store: Store,
    course: Course,
    assignment: str,
    attempts: list[Attempt],
    options: GradingOptions,
    progress: Progress,
    meanwhile: Callable[[], object],
) -> set[int]:
    """Each result is stored as it arrives. Gives the ids of the attempts that were graded.

    `meanwhile` is called while the workers start, if any are needed.
    """
    state = store.state()
    if options.regrade and not state.regrade_unfinished:
        store.change_state(regrades=state.regrades + 1, regrade_unfinished=True)
    regrades, summaries = store.state().regrades, store.summaries()
    ours = [
        each
        for each in attempts
        if each.layout != CARRIED_OVER and (regrades or each.layout != "gradescope")
    ]
    if not ours:
        store.change_state(regrade_unfinished=False)
        return set()
    tests = fingerprint(course, assignment)
    current = f"{tests} {regrades}"
    store.change_state(tests=current)
    good = {n for n, each in summaries.items() if each.tests == current and not each.fault}
    waiting = [each for each in ours if each.id not in good]
    alike = defaultdict(list)  # the very same files, as a group's members may have, are run once
    for attempt in waiting:
        alike[attempt.digest].append(attempt)
    progress(done := 0, len(waiting))
    if waiting:
        folder = store.path.parents[1]
        secrets = tuple(each.resolve() for each in (folder, *options.secrets))
        setup = Setup(course, assignment, tests, options.confinement, secrets)
        with _pool(course, setup, options, folder, len(alike)) as pool:
            meanwhile()
            for graded, result in _results(store, pool, setup, [e[0] for e in alike.values()]):
                for attempt in alike[graded.digest]:
                    store.put_result(attempt.id, result, current)
                done += len(alike[graded.digest])
                progress(done, len(waiting))
    store.change_state(regrade_unfinished=False)
    return {each.id for each in waiting}


def find_near_copies(store: Store, attempts: list[int], everyones: Callable[[], Shape]) -> None:
    inputs = attempts, store.revisions().results
    if inputs == store.fact("compared", tuple[list[int], int], None):
        return
    shapes = store.shapes()
    compared = {attempt: shapes[attempt] for attempt in attempts if attempt in shapes}
    found = near_copies(compared, everyones()) if len(compared) > 1 else []
    with store.transaction():
        store.note("near copies", found)
        store.note("compared", inputs)


def _pool(
    course: Course, setup: Setup, options: GradingOptions, folder: Path, tasks: int
) -> AbstractContextManager[Pool]:
    if not options.scheduler:
        return local_pool(setup, min(tasks, options.jobs or cores()))
    from autograder.classroom.cluster import cluster_pool

    name = setup.assignment
    portable = Setup(course.bundle(name), name, setup.tests, setup.confinement)
    return cluster_pool(portable, options.scheduler, folder)


def _results(
    store: Store, pool: Pool, setup: Setup, attempts: list[Attempt]
) -> Iterator[tuple[Attempt, Result]]:
    """In the order in which they finish."""
    waiting = [(attempt, TRIES) for attempt in reversed(attempts)]
    running: dict[Future[Result], tuple[Attempt, int]] = {}
    while waiting or running:
        while waiting and len(running) < QUEUED_PER_WORKER * pool.size:
            attempt, tries = waiting.pop()
            running[pool.submit(attempt.unreadable or store.files(attempt.digest))] = attempt, tries
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            attempt, tries = running.pop(future)
            try:
                yield attempt, future.result()
            except pool.deaths:
                if tries > 1:
                    waiting.append((attempt, tries - 1))
                else:
                    why = "Every worker that took this submission died. Memory may be short."
                    yield attempt, fault(setup.assignment, why)
