"""The interpreter that `portable` starts."""

import gc
import os
import queue
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

from autograder.sandbox import permitted, worker
from autograder.sandbox.process import Settings


def main(settings: Settings) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    worker.prepare(permitted.Finder(permitted.find(settings.libraries)))
    scratch = Path(f"scratch-{os.getpid()}")
    scratch.mkdir(exist_ok=True)
    os.chdir(scratch)
    worker.silence(os.open(os.devnull, os.O_RDWR))
    inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    replies.write(f"{os.getpid()} {scratch}\n".encode())
    replies.flush()
    gc.enable()
    worker.serve(inbox.get, replies, seal=lambda: None)


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[object]") -> None:
    """Reading on a thread of its own notices the grader's end even during an endless loop."""
    with suppress(Exception):
        while True:
            inbox.put(worker.read_request(requests))
    os._exit(1)
