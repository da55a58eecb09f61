"""Reruns, kills and dead workers, with real processes."""

import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from autograder.classroom.store import DATABASE

# Tests that run in the background inherit a SIGINT that is ignored.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
COMMAND = [sys.executable, "-c", f"{HEED_CTRL_C}; from autograder.cli import main; main()"]
SIZE = 16


@pytest.fixture
def expected(room):
    """Writes a class to class/, and gives its scores."""
    for number in range(SIZE):
        room.write(f"class/s{number:02}.py", room.no_root if number % 2 else room.right)
    return {f"s{number:02}": "17" if number % 2 else "20" for number in range(SIZE)}


@pytest.fixture
def start():
    started = []

    def start(*command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        started.append(psutil.Popen(command, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()
        process.stdout.close()


def wait_until(condition):
    for _ in range(12_000):
        if found := condition():
            return found
        time.sleep(0.005)
    pytest.fail("It never happened")


def wait_for_results(room, count):
    wait_until(lambda: stored_results(room) >= count)


def stored_results(room):
    database = f"file:{room.out / DATABASE}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(database, uri=True)) as store:
        return store.execute("SELECT count(*) FROM summaries").fetchone()[0]
    return 0


def workers_of(process):
    return [each for each in process.children() if "spawn_main" in " ".join(each.cmdline())]


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_until(lambda: all(map(ended, processes)))


def test_a_kill_and_then_ctrl_c_lose_nothing_and_double_nothing(room, expected, start):
    arguments = room.arguments(room.root / "class", "--jobs", 1)
    for count, how, status in [(2, signal.SIGKILL, -9), (6, signal.SIGINT, 130)]:
        run = start(*COMMAND, *arguments)
        wait_for_results(room, count)
        family = run.children(recursive=True)
        run.send_signal(how)
        assert run.wait() == status
        assert family and all_ended(family)
        assert not (room.out / "grades.csv").exists()
    finished = stored_results(room)

    output = room.grade(room.root / "class")
    graded, unchanged = map(int, re.search(r"(\d+) graded, (\d+) unchanged", output).groups())
    assert unchanged >= finished and graded + unchanged == SIZE
    assert room.scores() == expected
    assert len(list(room.out.glob("students/*/*"))) == 3 * SIZE


def test_a_dead_worker_changes_no_grade(room, expected, start):
    run = start(*COMMAND, *room.arguments(room.root / "class", "--jobs", 1))
    wait_for_results(room, 2)
    [worker] = workers_of(run)
    worker.kill()
    assert run.wait() == 0, run.stdout.read()
    assert room.scores() == expected


def test_work_on_which_every_worker_dies_gets_no_grade(room):
    room.write("class/ada.py", room.right)
    room.write("course/assignments/04-n-step/test_hidden.py", "import os; os._exit(9)")
    assert "Every worker" in room.grade(room.root / "class", status=3)
    assert room.scores() == {"ada": ""}


def test_a_students_file_in_the_working_folder_is_not_imported(room, monkeypatch):
    for name in ("signal", "numpy", "pickle"):
        room.write(f"class/{name}.py", f"{room.right}\nopen('ran', 'w')")
    monkeypatch.chdir(room.root / "class")
    room.grade(".", "--jobs", 1, status=int(sys.version_info < (3, 11)))
    assert not (room.root / "class/ran").exists()


def test_a_rerun_grades_only_what_changed(room, monkeypatch):
    def rerun(*options):
        return room.grade(room.root / "class", "--jobs", 1, *options)

    room.write("class/ada.py", room.no_root)
    room.write("class/bo.py", room.no_root)
    assert "2 graded" in rerun()
    assert "0 graded, 2 unchanged" in rerun()
    room.write("class/bo.py", room.right)
    assert "(1 graded, 1 unchanged)" in (output := rerun())
    assert "Scores that moved: 1\n  bo: 17 -> 20" in output
    monkeypatch.setenv("RLCOURSE_SEED", "another")
    assert "2 graded" in (output := rerun())
    assert "moved" not in output

    grades = room.read("grades.csv")
    room.write("course/assignments/04-n-step/test_hidden.py", "import nothing_of_this_name")
    assert "nothing_of_this_name" in room.grade(room.root / "class", "--jobs", 1, status=3)
    assert room.read("grades.csv") == grades


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_grades(room, expected, start):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, processes=True, **local) as cluster:
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        options = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--nthreads", "1"]
        doomed, survivor = start(*worker, *options), start(*worker, *options)
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        run = start(*COMMAND, *room.arguments(room.root / "class", "--scheduler", address))
        wait_until(lambda: workers_of(doomed) and workers_of(survivor))
        # The workers must manage with what they were sent.
        (room.course / "assignments/04-n-step/test_hidden.py").unlink()
        wait_for_results(room, 2)
        family = doomed.children(recursive=True)
        doomed.kill()
        assert run.wait() == 0, run.stdout.read()
        assert all_ended(family + workers_of(survivor))
    assert room.scores() == expected
