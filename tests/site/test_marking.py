"""Rubrics, marks and figures."""

import base64
import json
import random
import time

import pytest

from autograder.classroom.decisions import Match, SetScore
from autograder.site import answers
from autograder.site.figures import saved_figures
from autograder.site.rubrics import suggested

PNG = b"\x89PNG\r\n\x1a\n and the rest"


@pytest.fixture
def answer(folder, work):
    return f"marking/{work.question}/{folder.standing(work.ana).attempt}"


def mark_of(folder, work, student=None):
    return folder.standing(student or work.ana).by_hand.get(work.question)


def edit_rubric(visitor, work, edits, points, status=200):
    """`points` has those of each item that stays."""
    fields = {f"text-{item}": f"Item {item}" for item in points}
    fields |= {f"points-{item}": each for item, each in points.items()}
    return visitor.post(f"rubrics/{work.question}", status, edits=edits, **fields)


@pytest.mark.parametrize(
    ("markdown", "points"),
    [
        ("- a\n- b\n- c", [1.33, 1.34, 1.33]),
        ("1. a (3 points)\n2. b\n   - part of b\n3. c [-1 mark]", [3, 1, -1]),
        ("Use your judgement.", [4]),
    ],
)
def test_a_rubric_starts_from_the_bullets(markdown, points):
    assert [item.points for item in suggested(markdown, 4)] == points


def test_any_presses_give_the_sum_of_the_items_and_can_be_undone(site, folder, work, answer):
    sam, rng, worth = site.visitor(), random.Random(0), {1: 2, 2: 1.5, 3: 1, 4: -0.75}
    edit_rubric(sam, work, 0, worth)
    states = [set()]
    for _ in range(40):
        if len(states) > 1 and rng.random() < 0.3:
            sam.post(answer, do="undo")
            states.pop()
        else:
            sam.post(answer, do=(item := rng.choice([*worth])))
            states = [*states, states[-1] ^ {item}] if states[-1] != {item} else [set()]
        total = max(0, min(4, sum(map(worth.get, states[-1]))))
        assert mark_of(folder, work) == (total if states[-1] else None)


def test_a_changed_item_reaches_those_who_have_it(site, folder, work, answer):
    sam = site.visitor()
    sam.post(answer, do=1)
    folder.decide(work.bo, SetScore(work.question, 1))
    edit_rubric(sam, work, 0, {1: 2.5, 2: 1})
    assert [mark_of(folder, work, each) for each in (work.ana, work.bo)] == [2.5, 1]
    assert "+2.5 Item 1 0 Not given: Item 2" in sam.get(f"students/{work.ana}/feedback")

    # Its removal leaves an answer unmarked, not at 0, and a new item never takes its place.
    edit_rubric(sam, work, 1, {2: 1, "new": 3})
    assert mark_of(folder, work) is None and not folder.standing(work.ana).is_final
    assert "Someone has just changed" in edit_rubric(sam, work, 1, {2: 4}, status=410)
    sam.post(f"rubrics/{work.question}", edits=2, undo="")
    assert mark_of(folder, work) == 2.5


def test_a_mark_that_was_not_seen_is_not_overwritten(site, folder, work, answer):
    sam = site.visitor()
    sam.get(answer)
    folder.decide(work.ana, SetScore(work.question, 3), by="Kim")
    for pressed in ("1", "none", "undo"):
        assert "Kim changed this" in sam.post(answer, 409, do=pressed)
    assert mark_of(folder, work) == 3


def test_a_groups_answer_is_marked_once(site, folder, work):
    folder.decide("", Match("emailed.py", (work.ed, "flo@u.edu")))
    site.visitor().post(f"marking/{work.question}/{folder.standing(work.ed).attempt}", do="all")
    assert [folder.standing(each).score for each in (work.ed, "flo@u.edu")] == [24, 24]


def test_an_answer_that_was_left_open_goes_to_another_marker(site, work, monkeypatch):
    markers = [site.visitor(name) for name in "ABCDE"]
    pages = [each.post(f"marking/{work.question}/next") for each in markers]
    assert len({each.address for each in markers[:4]}) == 4
    assert "Other markers have the last 4 answers" in pages[4]
    later = time.time() + answers.CLAIM_SECONDS + 1
    monkeypatch.setattr(answers.time, "time", lambda: later)
    assert "Not marked yet" in markers[4].post(f"marking/{work.question}/next")


def test_names_are_hidden_until_asked_for(site, work, answer):
    sam = site.visitor()
    for address in (f"marking/{work.question}", answer):
        assert "bias and variance" in sam.get(address)
        assert "lvarez" not in sam.source
    assert "Álvarez" in sam.post("marking/names")


def test_a_question_without_points_is_read_but_not_marked(site, root, work, answer):
    sam, settings = site.visitor(), root / "assignments" / work.name / "assignment.toml"
    settings.write_text(settings.read_text().replace('"written"\npoints = 4', '"written"'))
    assert "add a line such as points = 4" in sam.get("marking/")
    assert "Ana's answer." in sam.get(answer)
    assert "worth no points" in sam.post(answer, 400, do="none")


def test_only_png_figures_are_taken_from_a_notebook():
    def cell(source, kind, content):
        outputs = [{"data": {kind: base64.b64encode(content).decode()}}, {"text": "printed"}]
        return {"cell_type": "code", "source": [source], "outputs": outputs}

    cells = [
        cell("draw(experiment.reward_travel, globals())", "image/png", PNG),
        cell("", "image/svg+xml", b"<svg/>"),
        cell("", "image/png", b"<html>"),
    ]
    files = {"a.ipynb": b"{damaged", "b.ipynb": json.dumps({"cells": cells}).encode()}
    [figure] = saved_figures(files, "a.ipynb")
    assert (figure.title, base64.b64decode(figure.encoded)) == ("reward_travel", PNG)


def test_a_scripts_figures_are_drawn_from_its_code(site, root, folder, work):
    assignment = root / "assignments" / work.name
    with (assignment / "README.md").open("a") as handout:
        handout.write("\n<!-- experiment: says_error -->\n<!-- experiment: chain -->\n")
    with (assignment / "experiment.py").open("a") as experiments:
        experiments.write(
            "\ndef says_error(lab):\n"
            "    raise ValueError(lab.code.rms_error(np.array([3.0]), np.zeros(1), [False]))\n"
        )
    sam, attempt = site.visitor(), folder.standing(work.bo).attempt
    assert "Draw them from their code" in sam.get(f"students/{work.bo}")
    page, deadline = sam.post(f"figures/{attempt}"), time.time() + 300
    while "Drawing the figures" in page and time.time() < deadline:
        time.sleep(0.5)
        page = sam.get(f"students/{work.bo}")
    assert "ValueError: 9.0" in page  # Bo takes no root
    assert sam.client.get(f"{sam.base}figures/{attempt}/0.png").data.startswith(PNG[:8])
