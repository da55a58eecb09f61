"""A student's figures, as images."""

import base64

from flask import Blueprint, abort
from werkzeug import Response

from autograder.site.figures import gallery_of
from autograder.site.views.common import IN_ASSIGNMENT, back, opened, site

blueprint = Blueprint("figures", __name__, url_prefix=IN_ASSIGNMENT)


@blueprint.post("/figures/<int:attempt>")
def draw(attempt: int) -> Response:
    if commission := gallery_of(opened().folder, attempt).commission:
        site().jobs.undrawn.pop(commission, None)
        site().jobs.draw(opened().name, [commission])
    return back()


@blueprint.get("/figures/<int:attempt>/<int:number>.png")
def image(attempt: int, number: int) -> Response:
    figures = gallery_of(opened().folder, attempt).figures
    try:
        return Response(base64.b64decode(figures[number].encoded), mimetype="image/png")
    except (IndexError, ValueError):
        abort(404)
