"""What the manual quotes or links to is there."""

import re

import pytest

from autograder.course.course import built_in_course
from autograder.course.kit import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
HORNER = """h, G = int(min(t + n, len(episode))), 0
        for reward in episode.rewards[t:h]:
            G = gamma * G + reward
        G += gamma ** (h - t) * V[episode.states[h]]"""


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


def test_the_readmes_failure_is_real(n_step_grader, n_step_answer):
    wrong = n_step_answer().replace("G = n_step_return(V, episode, t, n, gamma)", HORNER)
    marks = n_step_grader.grade({"n_step.py": wrong.encode()}).marks
    mark = next(mark for mark in marks if mark.status == "failed")
    assert mark.mistake is None  # no catalogue lists it
    [quoted] = re.findall(r"(?s)```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))
    assert mark.feedback.startswith(quoted)


def test_the_table_of_assignments_is_current(tmp_path):
    page = (ROOT / "docs/running-a-course.md").read_text(encoding="utf-8")
    for each in built_in_course(tmp_path).select([]):
        points = sum(exercise.points for exercise in each.exercises)
        assert f"| `{each.name}` | {each.title} | {points:g} |" in page
