"""What the manual quotes or links to is there."""

import re

import pytest

from autograder.course.course import built_in_course
from autograder.course.kit import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!http)([\w./-]*)#?([\w-]*)[)"]', text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readmes_failure_is_real(n_step_grader):
    wrong = n_step_grader.edition.with_mistakes(["n_step_td.skips-the-tail"]).text()
    marks = n_step_grader.grade({"n_step.py": wrong.encode()}).marks
    feedback = next(mark.feedback for mark in marks if mark.status == "failed")
    [quoted] = re.findall(r"(?s)```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))
    for part in re.sub(r"(?m)^  ", "", quoted).split("...\n"):
        assert part.strip("\n") in feedback


def test_the_table_of_assignments_is_current(tmp_path):
    page = (ROOT / "docs/running-a-course.md").read_text(encoding="utf-8")
    for each in built_in_course(tmp_path).select([]):
        points = sum(exercise.points for exercise in each.exercises)
        assert f"| `{each.name}` | {each.title} | {points:g} |" in page
