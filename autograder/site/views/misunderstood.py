"""What the class misunderstood: students in groups, by the cause of their failure."""

import zlib
from typing import NamedTuple

from flask import Blueprint, request

from autograder.report.listing import CodeListing, Line
from autograder.report.overview import Overview
from autograder.report.standing import Cause, Standing
from autograder.site.views.common import IN_ASSIGNMENT, StaffPage, opened, render, result_of

blueprint = Blueprint("misunderstood", __name__, url_prefix=IN_ASSIGNMENT)
NO_CAUSE = "Failed or not begun, with no cause found"
MOST_WRONG_CHOICES = 8


class Example(NamedTuple):
    feedback: str
    lines: list[Line]
    named: list[Line]
    is_hidden: bool


class Group(NamedTuple):
    cause: Cause
    students: list[Standing]

    @property
    def key(self) -> int:
        return zlib.crc32(ascii(self.cause).encode())

    @property
    def scores(self) -> list[float]:
        return [each.points[self.cause.exercise] for each in self.students]

    def example(self) -> Example:
        """From whoever has least else wrong. A public case is better, since it can be shown."""
        name = self.cause.exercise
        result = result_of(max(self.students, key=lambda each: sum(each.by_tests.values())))
        failed = [each for each in result.marks if each.exercise == name and each.feedback]
        failed.sort(key=lambda each: (each.status != "failed", not each.diagnosis))
        listing, feedback = CodeListing(result), failed[0].feedback if failed else ""
        is_hidden = bool(failed) and failed[0].hidden
        return Example(feedback, listing.excerpt(name), listing.named_in(name), is_hidden)


@blueprint.get("/misunderstood")
def page() -> str:
    overview, asked = opened().overview(), request.args.get("exercise")
    coding = overview.scheme.automatic.keys() - opened().questions.wordings.keys()
    shown = coding & {asked} if asked else coding
    return render(
        "misunderstood.html",
        overview=overview,
        asked=asked,
        page=StaffPage([each for each in _groups(overview) if each.cause.exercise in shown], 12),
        wrong_choices=lambda question: _by_choice(overview, question),
    )


def _groups(overview: Overview) -> list[Group]:
    """The largest first, and those with no diagnosis last."""
    by_id = {each.student.id: each for each in overview.standings}
    groups = [Group(cause, [by_id[each] for each in who]) for cause, who in overview.causes]
    for name in overview.scheme.automatic:
        failed = _failed(overview, name)
        if rest := [each for each in failed if all(c.exercise != name for c in each.causes)]:
            groups.append(Group(Cause(name, "", NO_CAUSE), rest))
    return groups


def _by_choice(overview: Overview, question: str) -> dict[str, list[Standing]]:
    """Those who chose no letter are under ""."""
    groups: dict[str, list[Standing]] = {}
    for each in _failed(overview, question):
        groups.setdefault(each.wrong_choices.get(question, ""), []).append(each)
    return dict(sorted(groups.items(), key=lambda pair: -len(pair[1]))[:MOST_WRONG_CHOICES])


def _failed(overview: Overview, exercise: str) -> list[Standing]:
    worth = overview.scheme.automatic[exercise]
    return [each for each in overview.graded if each.by_tests[exercise] < worth]
