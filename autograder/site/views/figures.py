"""A student's figures, as images."""

from flask import Blueprint, abort
from werkzeug import Response

from autograder.site.figures import Figure, saved_figures
from autograder.site.views.common import IN_ASSIGNMENT, opened

blueprint = Blueprint("figures", __name__, url_prefix=IN_ASSIGNMENT)


def gallery(attempt: int | None) -> list[Figure]:
    folder = opened().folder
    try:
        files = folder.files(attempt or 0)
    except KeyError:
        return []
    result = folder.result(attempt or 0)
    return saved_figures(files, result.graded_file if result else None)


@blueprint.get("/figures/<int:attempt>/<int:number>.png")
def image(attempt: int, number: int) -> Response:
    figures = gallery(attempt)
    if number >= len(figures):
        abort(404)
    return Response(figures[number].png(), mimetype="image/png")
