"""Puts the site together: its guard, its pages, and what is done around each request."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, abort, g, get_flashed_messages, request, session, url_for
from markupsafe import Markup, escape
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from autograder.errors import InputError
from autograder.report.pages import environment, showable
from autograder.report.standing import Standing
from autograder.site.forms import zone_of
from autograder.site.guard import NEEDS_LINK, Gate, refusal
from autograder.site.views import (
    assignment,
    attention,
    deciding,
    figures,
    marking,
    misunderstood,
    rubric,
    students,
    term,
    totals,
)
from autograder.site.views.common import Site, render, site
from rlcheck.errors import StaffFault

LONGEST_FORM = 8 * 2**20  # besides its files


def make_app(state: Site, guard: Gate) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_FORM_MEMORY_SIZE=LONGEST_FORM)
    app.extensions["rlcourse"] = state
    app.jinja_env = environment(Path(__file__).parent / "templates")  # type: ignore[assignment]
    app.jinja_env.globals.update(
        g=g,
        request=request,
        session=session,
        url_for=url_for,
        here=_here,
        link_to=_link_to,
        zone_name=_zone_name,
        get_flashed_messages=get_flashed_messages,
    )
    app.jinja_env.filters.update(when=_when, attempts=_attempts)
    guard.protect(app)
    app.url_value_preprocessor(_take_assignment)
    app.url_defaults(_give_assignment)
    app.before_request(_open_class)
    app.after_request(_note_change)
    for kind in (HTTPException, InputError, StaffFault, OSError):
        app.register_error_handler(kind, _explain)
    of_a_class = assignment, misunderstood, students, figures, marking, rubric, attention, deciding
    for view in (term, totals, *of_a_class):
        app.register_blueprint(view.blueprint)
    mounted = DispatcherMiddleware(refusal(NEEDS_LINK), {guard.prefix: app.wsgi_app})
    app.wsgi_app = mounted  # type: ignore[method-assign]
    return app


def _take_assignment(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.name, g.assignment, g.opened = (values or {}).pop("assignment", None), None, None
    g.is_grading = site().jobs.is_grading(g.name)  # asked first, or a page could miss the ending


def _give_assignment(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint.partition(".")[0] not in ("static", "term", "totals"):
        values.setdefault("assignment", g.name)


def _open_class() -> None:
    if request.endpoint == "static":
        return
    classes = site().classes
    classes.refresh()
    if g.name:
        if g.name not in classes.course.names:
            abort(404, "The course has no such assignment.")
        found = classes.get(g.name)
        g.assignment = found.folder.assignment if found else classes.course.assignment(g.name)
        # Read before anything that the page shows, so that a form never claims to know more.
        g.opened, g.seen = found, found.folder.store.revisions().decisions if found else 0


def _note_change(response: Response) -> Response:
    if request.method == "POST" and g.opened and response.status_code < 400:
        site().jobs.write_soon(g.name)
    return response


def _explain(error: Exception) -> Response:
    message, status = str(error), 400
    if isinstance(error, HTTPException):
        message, status = error.description or error.name, error.code or 400
    if request.headers.get("X-Requested-With"):  # site.js shows it, and keeps what was typed
        headers = {"X-Seen": str(g.opened.folder.store.revisions().decisions)} if g.opened else {}
        return Response(showable(message), status, headers, "text/plain")
    g.opened = None
    return Response(render("error.html", message=message), status, mimetype="text/html")


def _here(**changed: object) -> str:
    """This page's address, with some of its query changed."""
    query = {key: value for key, value in (request.args.to_dict() | changed).items() if value}
    return quote(request.script_root + request.path) + (f"?{urlencode(query)}" if query else "")


def _link_to(standing: Standing) -> Markup:
    """A page may hold 2,000 of these, for which `url_for` is too slow."""
    student = standing.student
    if "students" not in g:
        g.students = url_for("students.table")
    address, name = f"{g.students}/{quote(student.id)}", student.person.name or student.id
    return Markup(f'<a href="{escape(address)}"><bdi>{escape(name)}</bdi></a>')


def _when(moment: datetime) -> str:
    """A time with no zone is one that the LMS gave without one."""
    zone = zone_of(g.opened.folder) if g.opened else site().classes.course.late.zone
    return f"{moment.astimezone(zone) if moment.tzinfo else moment:%Y-%m-%d %H:%M %Z}".strip()


def _zone_name() -> str:
    return str(zone_of(g.opened.folder) or datetime.now().astimezone().tzname())


def _attempts(standings: Iterable[Standing]) -> str:
    """Whom a form is about, and the work of theirs that the page shows."""
    return json.dumps({each.student.id: each.attempt for each in standings})
