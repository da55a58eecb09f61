"""A sheet of problems for each student, as a printable page and a key."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.course.deadlines import comparable
from autograder.intake.people import Person
from autograder.intake.roster import Member
from autograder.worksheets.problems import DECIMALS, problems
from autograder.worksheets.working import Problem

WORKSHEET_FILE, KEY_FILE = "worksheet.html", "key.html"


@dataclass(frozen=True)
class Sheet:
    member: Member
    problems: Sequence[Problem]

    @property
    def code(self) -> str:
        """Differs whenever the working does. Its start is printed, to pair a sheet with its key."""
        return hashlib.sha256(repr([*map(_facts, self.problems)]).encode()).hexdigest()


def make_sheets(kinds: Sequence[str], seed: int, members: Sequence[Member] = ()) -> list[Sheet]:
    """In the roster's order, which decides nothing else. With no members, one nameless sheet."""
    members = members or [Member(Person())]
    sheets, taken = {}, set()
    for member in sorted(members, key=repr):
        who = comparable(next(iter(member.identities), ""))
        draws = zip(
            *(problems(kind, f"{seed}/{who}") for kind in dict.fromkeys(kinds)), strict=True
        )
        candidates = (Sheet(member, draw) for draw in draws)
        sheets[member] = next(sheet for sheet in candidates if sheet.code not in taken)
        taken.add(sheets[member].code)
    return [sheets[member] for member in members]


def pages(sheets: Sequence[Sheet], title: str, seed: int) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": _number, "term": _term}
    page = templates.get_template("sheets.html")
    return {
        WORKSHEET_FILE: page.render(sheets=sheets, title=title, solved=False).encode(),
        KEY_FILE: page.render(sheets=sheets, title=title, solved=True, seed=seed).encode(),
    }


def _facts(problem: Problem) -> tuple[object, ...]:
    """Another value in an unvisited state is no new problem."""
    visited = problem.start[list(problem.episode.states)].tolist()
    return problem.kind, problem.episode, visited, problem.alpha, problem.n, problem.lam


def _number(value: float) -> str:
    return f"{round(value, DECIMALS) + 0.0:g}".replace("-", "−")


def _term(value: float) -> str:
    """As it is written after an operator."""
    text = _number(value)
    return f"({text})" if text.startswith("−") else text
