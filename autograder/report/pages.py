"""The pages, the JUnit file and the CI summary, from the templates beside this module."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograder.grade.result import Result
from autograder.report.overview import Overview
from autograder.report.standing import Scheme, Standing
from rlcheck.judging.marks import show_points

# What XML cannot hold, and the marks that reverse the text after them.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def feedback_page(scheme: Scheme, standing: Standing, result: Result) -> str:
    return "".join(_render("feedback.html", scheme=scheme, standing=standing, result=result))


def report_page(overview: Overview) -> Iterator[str]:
    linked = {each.student.id for each in overview.standings if each.attempt}
    return _render("report.html", scheme=overview.scheme, overview=overview, linked=linked)


def junit_xml(overview: Overview) -> Iterator[str]:
    return _render("junit.xml", scheme=overview.scheme, overview=overview)


def job_summary(overview: Overview) -> Iterator[str]:
    return _render("summary.md", scheme=overview.scheme, overview=overview)


def written_page(
    scheme: Scheme,
    rubric: str,
    model_answers: dict[str, str],
    answers: Callable[[str], Iterable[tuple[Standing, str]]],
) -> Iterator[str]:
    """`rubric` and `model_answers` are Markdown; `answers(question)` is the students' text."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default").render  # this preset escapes HTML
    return _render(
        "written.html",
        scheme=scheme,
        rubric=Markup(markdown(rubric)),
        model_answers={name: Markup(markdown(text)) for name, text in model_answers.items()},
        answers=answers,
    )


def _render(template: str, **values: object) -> Iterator[str]:
    stream = _environment().get_template(template).stream(**values)
    stream.enable_buffering(500)
    return (_UNSHOWABLE.sub("\ufffd", chunk) for chunk in stream)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=lambda name: name != "summary.md",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "points": lambda points: "–" if points is None else show_points(points),
        "percent": lambda part, whole: f"{100 * part / whole if whole else 0:.0f}%",
        "feedback_url": lambda student: f"students/{quote(student, safe='')}/feedback.html",
        "md": _markdown_text,
    }
    return environment


def _markdown_text(text: str) -> str:
    """As code on one line, where GitHub finds no markup, link, mention or table cell."""
    line = " ".join(text.split())[:300].replace("`", "'").replace("|", "¦")
    return f"`{line}`" if line else ""
