"""handout.html, in a real browser."""

import pytest

from autograder.build.handout import GRADING, student_handout
from autograder.build.handout_page import handout_page
from autograder.course.course import built_in_course
from autograder.course.edition import read_edition
from autograder.course.kit import CONTENT

NAMES = sorted(path.parent.name for path in CONTENT.glob("assignments/*/assignment.toml"))
PROSE = """() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll("code, math").forEach(each => each.remove());
    return copy.textContent;
}"""


def made(assignment):
    edition = read_edition(assignment)
    return handout_page(edition, student_handout(edition))


@pytest.mark.parametrize("name", NAMES)
def test_a_handout_is_typeset_stands_alone_and_fits_a_phone(page, tmp_path, name):
    file = tmp_path / "handout.html"
    file.write_text(made(built_in_course(tmp_path).assignment(name)), encoding="utf-8")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(file.as_uri())
    assert [url for url in fetched if not url.startswith("data:")] == [file.as_uri()]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("math").count() > 5
    assert page.locator(".math-core-error").all_inner_texts() == []
    assert not {"$", "\\"} & set(page.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("link", name="What is graded").click()
    assert page.locator(":target").inner_text() == "What is graded"


def test_the_rules_join_the_authors_conventions_or_get_a_section(n_step_course):
    def graded():
        handout = student_handout(read_edition(n_step_course.open().assignment("04-n-step")))
        [_, section] = handout.split(GRADING)
        return section.partition("\n## ")[0]

    assert "cut off" in graded() and "worth 20 points" in graded()
    n_step_course.edit("assignments/04-n-step/README.md", GRADING, "## Conventions")
    assert "cut off" not in graded() and "worth 20 points" in graded()


def test_prices_and_unknown_commands_stay_readable(n_step_course, page):
    extra = "## The idea\n\nIt costs $5 or $6, and $\\nosuch x$."
    n_step_course.edit("assignments/04-n-step/README.md", "## The idea", extra)
    page.set_content(made(n_step_course.open().assignment("04-n-step")))
    assert "It costs $5 or $6, and" in page.inner_text("body")
    assert page.locator(".math-core-error").all_inner_texts() == ["\\nosuch x"]
