"""The same workers, on the machines of a Dask cluster."""

import hashlib
import multiprocessing
import socket
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from autograder.classroom.pool import DEATHS, Pool, Workers
from autograder.classroom.worker import Setup, Task
from autograder.errors import InputError
from autograder.grade.result import Result

try:
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask. Run: pip install distributed") from None

PATIENCE_SECONDS = 10


class _Grading(distributed.WorkerPlugin):
    """Gives the course to each Dask worker once, and to any that joins later."""

    def __init__(self, course: Setup) -> None:
        self.course = course

    def setup(self, worker: Any) -> None:
        # Dask makes its workers daemons, which multiprocessing forbids to have children.
        multiprocessing.current_process().daemon = False
        self.workers = Workers(self.course, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self.workers.close()


@contextmanager
def cluster_pool(setup: Setup, address: str, out: Path) -> Iterator[Pool]:
    # A resumed run has the same name, and so replaces what a killed one left on the cluster.
    place = f"{socket.gethostname()} {out.resolve()}".encode(errors="replace")
    name = f"rlcourse-{hashlib.sha256(place).hexdigest()[:16]}"
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            client.register_plugin(_Grading(setup), name=name)
        except (distributed.TimeoutError, ImportError) as error:
            raise InputError(
                f"The Dask cluster at {address} needs workers with rlcourse installed: {error}"
            ) from None
        try:
            submit = partial(client.get_executor(pure=False).submit, _grade, name)
            yield Pool(submit, sum(client.nthreads().values()), (*DEATHS, distributed.KilledWorker))
        except CancelledError:
            raise InputError(
                f"Lost the Dask scheduler at {address}. The same command resumes."
            ) from None
        finally:
            with suppress(OSError, RuntimeError):  # the scheduler may be gone
                client.unregister_worker_plugin(name)


def _connect(address: str) -> Any:
    try:
        connect: Any = distributed.Client
        return connect(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None


def _grade(name: str, task: Task) -> Result:
    plugin = distributed.get_worker().plugins[name]
    assert isinstance(plugin, _Grading)
    return plugin.workers.submit(task).result()
