"""Reads what staff typed into a form."""

import math
from datetime import datetime, tzinfo

from flask import request

from autograder.classroom.decisions import (
    Adjust,
    Change,
    ChooseAttempt,
    Comment,
    Excuse,
    Extend,
    Match,
    Remark,
    SetLateness,
    SetScore,
    Withdraw,
)
from autograder.classroom.folder import ClassFolder
from autograder.errors import InputError

LONGEST_TEXT = 10_000


def changes(folder: ClassFolder) -> list[Change]:
    form = request.form
    match form["do"]:
        case "exercise":
            name, found = form["exercise"], list[Change]()
            if text("points"):
                found.append(SetScore(name, number(text("points"))))
            if text("remark") != text("remark_before"):
                found.append(Remark(name, text("remark")))
            if not found:
                raise InputError("Nothing has changed. Give a score or a comment.")
            return found
        case "comment":
            return [Comment(text("comment"))]
        case "adjust":
            return [Adjust(number(text("amount").removesuffix("%")), text("amount").endswith("%"))]
        case "excuse" | "unexcuse":
            return [Excuse(form["do"] == "excuse")]
        case "extend":
            return [Extend(_moment(text("until"), folder))]
        case "lateness":
            time = _moment(text("time"), folder) if text("time") else None
            return [SetLateness(whole_number(text("days")) if text("days") else None, time)]
        case "choose":
            return [ChooseAttempt(whole_number(text("attempt")))]
        case "match":
            names = filter(None, map(str.strip, text("authors").split(";")))
            authors = dict.fromkeys(each for name in names for each in folder.find(name))
            return [Match(form["source"], tuple(authors))]
        case "withdraw":
            return [Withdraw(whole_number(text("download")))]
    raise InputError("The site has no such form. Reload the page.")


def text(field: str) -> str:
    typed = request.form.get(field, "").replace("\r\n", "\n").strip()
    if len(typed) > LONGEST_TEXT:
        raise InputError(f"That is too long. The limit is {LONGEST_TEXT:,} characters.")
    return typed


def number(typed: str) -> float:
    """A comma is a decimal one, since no score runs to thousands."""
    try:
        value = float(typed.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f'"{typed[:40]}" is not a number. Write it as 2.5 or -1.')
    return value + 0.0


def whole_number(typed: str) -> int:
    value = number(typed)
    if not value.is_integer() or abs(value) > 10**9:
        raise InputError(f'"{typed[:40]}" must be a whole number, such as 2.')
    return int(value)


def zone_of(folder: ClassFolder) -> tzinfo | None:
    """The one in which times are shown and typed. None is this machine's."""
    policy = folder.course.late
    deadline = policy.deadlines.get(folder.assignment.name)
    return policy.zone or (deadline.tzinfo if deadline else None)


def _moment(typed: str, folder: ClassFolder) -> datetime:
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        moment = None
    if not moment or ":" not in typed or not 2000 <= moment.year < 2200:
        raise InputError("Give a date and a time of day, such as 2027-03-04 23:59.")
    zone = moment.tzinfo or zone_of(folder)
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()
