"""Needs attention: each concern beside its remedies, and near copies side by side."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, request
from werkzeug import Response

from autograder.classroom.records import Attempt
from autograder.classroom.store import now
from autograder.course.deadlines import counted
from autograder.errors import InputError
from autograder.report.concerns import Concern, Kind
from autograder.report.listing import CodeListing, alike
from autograder.report.standing import Standing
from autograder.site.views.common import (
    IN_ASSIGNMENT,
    StaffPage,
    back,
    marker,
    opened,
    render,
    result_of,
    standing_of,
)

blueprint = Blueprint("attention", __name__, url_prefix=IN_ASSIGNMENT)
SHOWN_OF_EACH_KIND = 8


class AttentionEntry(NamedTuple):
    concern: Concern
    key: str
    standing: Standing | None  # None if it is about a file
    attempts: list[Attempt]  # the student's
    sources: list[str]  # the work that a match could be about


def key_of(concern: Concern) -> str:
    facts = concern.kind.slug, *concern[1:]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def entries(concerns: Iterable[Concern]) -> list[AttentionEntry]:
    found = []
    with opened().folder.ledger() as ledger:
        facts = ledger.facts
        for each in concerns:
            is_student = each.who in facts.enrolment.students and each.kind is not Kind.STRAY_FILE
            attempts = work = facts.attempts(each.who) if is_student else []
            if each.kind is Kind.MAY_OWN_WORK:
                work = facts.attempts(each.others[0])
            elif each.kind is Kind.STRAY_FILE and each.attempt in ledger.attempts:
                work = [ledger.attempts[each.attempt]]
            sources = list(dict.fromkeys(attempt.source for attempt in reversed(work)))
            standing = ledger.standing(each.who) if is_student else None
            found.append(AttentionEntry(each, key_of(each), standing, attempts, sources))
    return found


@blueprint.get("/attention")
def page() -> str:
    overview, asked = opened().overview(), request.args.get("kind")
    kinds = {k: v for k, v in overview.concerns_by_kind.items() if asked in (None, k.slug)}
    pages = {
        kind: StaffPage(each, 50 if asked else SHOWN_OF_EACH_KIND) for kind, each in kinds.items()
    }
    return render(
        "attention.html",
        overview=overview,
        kinds=kinds,
        pages=pages,
        entries=entries,
        keys_of=lambda concerns: map(key_of, concerns),
        asked=asked,
    )


@blueprint.post("/accept")
def accept() -> Response:
    folder, keys = opened().folder, set(request.form["concerns"].split())
    with folder.store.transaction():
        chosen = [each for each in opened().overview().concerns if key_of(each) in keys]
        if not chosen:
            raise InputError("That has been settled or has changed meanwhile. Reload the page.")
        signature = marker(), "", now()
        made = [folder.accept(each, *signature) for each in chosen]
    return back(f"Accepted {counted(len(made), 'item')}: {chosen[0].kind}.", made)


@blueprint.get("/compare/<first>/<second>")
def compare(first: str, second: str) -> str:
    standings = [standing_of(first), standing_of(second)]
    results = list(map(result_of, standings))
    copies = opened().overview().concerns_by_kind.get(Kind.NEAR_COPY, [])
    return render(
        "compare.html",
        standings=standings,
        results=results,
        alike=alike,
        listings=list(map(CodeListing, results)),
        entries=entries(each for each in copies if {each.who, *each.others} == {first, second}),
    )
