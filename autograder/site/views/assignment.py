"""One assignment: what is left to do, work coming in, and grades going out."""

import io
import tempfile
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, abort, g, request, send_file, url_for
from werkzeug import Response

from autograder.classroom import rendering
from autograder.classroom.run import Inputs
from autograder.classroom.store import now
from autograder.errors import InputError
from autograder.intake.downloads import safe_name
from autograder.report.concerns import Kind
from autograder.site import forms
from autograder.site.classes import OpenClass
from autograder.site.views.common import IN_ASSIGNMENT, back, opened, render, site
from autograder.writing import zipped

blueprint = Blueprint("assignment", __name__, url_prefix=IN_ASSIGNMENT)
FEEDBACK = "feedback.zip"
UPLOADS = "uploads"


class Chore(NamedTuple):
    title: str
    size: int
    holds: bool
    address: str


def chores(found: OpenClass) -> tuple[Chore, ...]:
    def address(kind: Kind) -> str:
        if kind is Kind.TO_MARK:
            return url_for("marking.questions", assignment=found.name)
        return url_for("attention.page", assignment=found.name, _anchor=kind.slug)

    kinds = found.overview().concerns_by_kind.items()
    return tuple(Chore(kind.title, len(each), kind.holds, address(kind)) for kind, each in kinds)


@blueprint.get("/")
def page() -> str:
    if not g.opened:
        return render("assignment.html", overview=None)
    folder = opened().folder
    with folder.ledger() as ledger:
        gradebook = ledger.gradebook
    return render(
        "assignment.html",
        overview=opened().overview(),
        chores=chores(opened()),
        downloads=folder.downloads(),
        gradebook=gradebook,
        from_moodle=any(each.layout == "moodle" for each in ledger.attempts.values()),
    )


@blueprint.post("/grade")
def grade() -> Response:
    jobs, name = site().jobs, g.assignment.name
    given = {field: request.files.get(field) for field in ("download", "roster", "gradebook")}
    if "upload" in request.form and not any(given.values()):
        raise InputError("Choose a file first.")
    paths = {}
    for field, file in given.items():
        if file:
            # Each is kept under its own name, since a roster or a gradebook is read again later.
            uploads = jobs.place(name) / UPLOADS
            uploads.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=f"{now():%Y-%m-%d}-", dir=uploads))
            sent = Path(file.filename or "")
            paths[field] = folder / safe_name(sent.stem[:80] + sent.suffix)
            file.save(paths[field])
    lists = paths.get("roster"), paths.get("gradebook"), forms.text("column") or None
    jobs.grade(name, Inputs(paths.get("download"), *lists), "regrade" in request.form)
    return back()


@blueprint.get("/files/<file>")
def fetch(file: str) -> Response:
    """Always written afresh, so that it holds every decision so far."""
    found, jobs = opened(), site().jobs
    if file not in (rendering.GRADES, rendering.GRADEBOOK, rendering.MOODLE_FEEDBACK, FEEDBACK):
        abort(404)
    if jobs.is_grading(found.name):
        raise InputError("This assignment is being graded. Fetch the file when that has ended.")
    jobs.write(found.name)
    if error := jobs.unwritten[found.name]:
        raise InputError(error)
    path = found.folder.path
    if file == FEEDBACK:
        final = (each.student.id for each in found.folder.standings() if each.is_final)
        pages = {f"{who}.html": path / rendering.feedback_file(who) for who in final}
        content = (
            zipped({name: page.read_bytes() for name, page in pages.items()}) if pages else b""
        )
    else:
        content = (path / file).read_bytes() if (path / file).is_file() else b""
    if not content:
        raise InputError("No grade is final yet, so there is nothing to hand out.")
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{found.name}-{file}")
