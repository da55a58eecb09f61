"""Who may see the site: only a browser that has opened the printed link."""

import hashlib
import hmac
import ipaddress
import os
import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

from autograder.course.seed import private_folder

NEEDS_LINK = "Open the whole link that `rlcourse serve` printed.\n"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def course_secret(home: Path, renew: bool = False) -> str:
    """It is kept, so that markers' open pages outlast a restart."""
    path = private_folder(home) / "site-secret"
    if renew or not path.is_file() or len(path.read_bytes().strip()) < 32:
        path.unlink(missing_ok=True)
        with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_hex(16))
    return path.read_text(encoding="utf-8").strip()


class Gate:
    def __init__(self, secret: str, host_names: Collection[str] = ()) -> None:
        self.secret = secret
        # Browsers give a cookie to every port of a host, but only under the cookie's own path.
        self.prefix = "/" + hashlib.sha256(f"path {secret}".encode()).hexdigest()[:12]
        self._host_names = {"localhost", *(name.lower() for name in host_names)}
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """It works once, so it is safe on a browser's command line, which other users can read."""
        self._tickets.add(ticket := secrets.token_hex(16))
        return ticket

    def protect(self, app: Flask) -> None:
        app.config.update(
            SECRET_KEY=self.secret,
            SESSION_COOKIE_NAME="rlcourse",
            SESSION_COOKIE_PATH=self.prefix,
            SESSION_COOKIE_SAMESITE="Lax",
            SESSION_REFRESH_EACH_REQUEST=False,
            PERMANENT_SESSION_LIFETIME=timedelta(days=180),
        )
        app.before_request(self._check)
        app.after_request(_with_headers)

    def _check(self) -> Response | None:
        if not self._is_our_host(request.host):
            return refusal("The site does not answer to this host name. See --allow-host.\n")
        if given := request.args.get("secret"):
            return self._admit(given)
        if "browser" not in session:
            return refusal(NEEDS_LINK)
        if request.method not in ("GET", "HEAD"):
            origin = request.headers.get("Origin")
            is_foreign = origin and origin.partition("://")[2] != request.host
            if is_foreign or not _is_same(request.form.get("token", ""), session["token"]):
                abort(403, "This form did not come from the site. Reload the page and try again.")
        return None

    def _admit(self, given: str) -> Response:
        if not _is_same(given, self.secret) and given not in self._tickets:
            return refusal(NEEDS_LINK)
        self._tickets.discard(given)
        session.permanent = True
        session.setdefault("browser", secrets.token_hex(8))
        session.setdefault("token", secrets.token_hex(16))
        return redirect(f"{self.prefix}/")

    def _is_our_host(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not a bare address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._host_names or bool(ipaddress.ip_address(name))
        return False


def refusal(why: str) -> Response:
    """Plain text, since even a page's frame would tell of the course."""
    return Response(why, 403, mimetype="text/plain")


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
