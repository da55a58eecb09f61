"""The term's totals, for each student."""

import io
import threading

from flask import Blueprint, request, send_file, url_for
from werkzeug import Response

from autograder.classroom.term import TermRow, write_term
from autograder.report.search import names_text, search
from autograder.site.views.common import StaffPage, render, site

blueprint = Blueprint("totals", __name__)
_writing = threading.Lock()


@blueprint.get("/totals")
def page() -> str:
    term = site().classes.totals()
    rows = search(request.args.get("find", ""), term.rows, _search_text)
    students = {name: url_for("students.table", assignment=name) for name in term.maxima}
    return render("totals.html", term=term, students=students, page=StaffPage(rows, 100))


@blueprint.get("/term.csv")
def fetch() -> Response:
    classes = site().classes
    with _writing:
        path = write_term(classes.course, classes.totals())
        return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=path.name)


def _search_text(row: TermRow) -> str:
    first, *_ = row.standings.values()
    return f"{names_text(first.student)} {'held' if row.waiting else 'final'}"
