"""The pages, the JUnit file and the CI summary, from the templates beside this module."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograder.course.deadlines import counted
from autograder.grade.result import Result
from autograder.report.listing import CodeListing
from autograder.report.overview import Overview
from autograder.report.questions import Questions
from autograder.report.reflow import flowing, passages
from autograder.report.search import search_text
from autograder.report.standing import Scheme, Standing
from rlcheck.judging.marks import show_points

# What XML cannot hold, and the marks that reverse the text after them.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def feedback_page(scheme: Scheme, questions: Questions, standing: Standing, result: Result) -> str:
    work = {"standing": standing, "result": result, "listing": CodeListing(result)}
    return "".join(_render("feedback.html", scheme=scheme, questions=questions, **work))


def report_page(overview: Overview, questions: Questions) -> Iterator[str]:
    linked = {each.student.id for each in overview.standings if each.attempt}
    values = {"overview": overview, "questions": questions, "linked": linked}
    return _render("report.html", scheme=overview.scheme, **values)


def junit_xml(overview: Overview) -> Iterator[str]:
    return _render("junit.xml", scheme=overview.scheme, overview=overview)


def job_summary(overview: Overview) -> Iterator[str]:
    return _render("summary.md", scheme=overview.scheme, overview=overview)


def written_page(
    scheme: Scheme, questions: Questions, answers: Callable[[str], Iterable[tuple[Standing, str]]]
) -> Iterator[str]:
    """`answers(question)` gives the students' text."""
    return _render("written.html", scheme=scheme, questions=questions, answers=answers)


def compile_templates() -> None:
    """Now, so that the first pages need not wait for it."""
    for name in _environment().list_templates():
        _environment().get_template(name)


def showable(page: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", page)


def _render(template: str, **values: object) -> Iterator[str]:
    stream = _environment().get_template(template).stream(**values)
    stream.enable_buffering(500)
    return map(showable, stream)


@cache
def _environment() -> Environment:
    return environment()


def environment(*more_folders: Path) -> Environment:
    """The staff site adds its own templates to these."""
    made = Environment(
        loader=FileSystemLoader([Path(__file__).parent / "templates", *more_folders]),
        autoescape=lambda name: name != "summary.md",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {
        "points": lambda points: "–" if points is None else show_points(points),
        "signed": lambda points: f"{'−' if points < 0 else '+'}{show_points(abs(points))}",
        "percent": lambda part, whole: f"{100 * part / whole if whole else 0:.0f}%",
        "counted": counted,
        "breakable": lambda name: Markup("<wbr>").join(re.split(r"(?<=[_.])", name)),
        "feedback_url": lambda student: f"students/{quote(student, safe='')}/feedback.html",
        "passages": passages,
        "flowing": flowing,
        "search_text": search_text,
        "markdown": _markdown,
        "md": _markdown_text,
    }
    return made


@lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    from markdown_it import MarkdownIt

    return Markup(MarkdownIt("js-default").render(text))  # this preset escapes HTML


def _markdown_text(text: str) -> str:
    """As code on one line, where GitHub finds no markup, link, mention or table cell."""
    line = " ".join(text.split())[:300].replace("`", "'").replace("|", "¦")
    return f"`{line}`" if line else ""
