"""Serves the site, on threads of one process."""

import errno
import gc
import ipaddress
import logging
import socket
import threading
from collections.abc import Collection
from contextlib import suppress

from waitress.server import create_server

from autograder.classroom.slip_days import term_order
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.sandbox import Confinement
from autograder.site.app import make_app
from autograder.site.classes import Classes
from autograder.site.guard import Gate
from autograder.site.jobs import Jobs
from autograder.site.views.common import Site

USUAL_PORT = 8642
LARGEST_UPLOAD = 2 * 2**30
THREADS = 8


class Server:
    """It listens from the moment that it is made."""

    def __init__(
        self,
        course: Course,
        secret: str,
        host: str,
        port: int | None,
        host_names: Collection[str] = (),
        confinement: Confinement = "auto",
    ) -> None:
        listener = _listen(host, port)
        address, self.port = listener.getsockname()[:2]
        self.is_private = ipaddress.ip_address(address).is_loopback
        if ipaddress.ip_address(address).is_unspecified:
            host = socket.gethostname()
        self._host = f"[{host}]" if ":" in host else host
        self.guard = Gate(secret, [host, *host_names])
        classes = Classes(course)
        self._site = Site(classes, Jobs(classes, confinement))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short wait is no news
        self._server = create_server(
            make_app(self._site, self.guard),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=LARGEST_UPLOAD,
            ident="rlcourse",
        )

    def link(self, secret: str | None = None) -> str:
        address = f"http://{self._host}:{self.port}{self.guard.prefix}/"
        return f"{address}?secret={secret or self.guard.secret}"

    def run(self) -> None:
        """Until Ctrl-C. Then the files of each class are brought up to date."""
        threading.Thread(target=self._read_classes, daemon=True).start()
        try:
            self._server.run()
        finally:
            self._server.close()
            self._site.jobs.close()

    def _read_classes(self) -> None:
        """So that no page has to wait for that."""
        classes = self._site.classes
        for name in term_order(classes.course):
            with suppress(InputError):  # its page will say so
                if found := classes.get(name):
                    found.overview()
        with suppress(InputError):
            classes.totals()
        gc.freeze()  # or else a page now and then waits while all that is looked through


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise InputError(
            f"Cannot listen on {host}, port {port or USUAL_PORT}: {error.strerror}. "
            "Check --host, or choose another --port."
        ) from None
