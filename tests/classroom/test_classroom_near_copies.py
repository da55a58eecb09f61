import re
from pathlib import Path

import msgspec
import pytest

from autograder.classroom.near_copies import Shape, everyones_text, near_copies
from autograder.course.course import built_in_course
from autograder.course.kit import ROOT
from autograder.course.solution import assemble
from autograder.grade.result import Result

PROGRAMS = ROOT / "tests/data/programs"


def shape(code, answer=""):
    return Shape.of(Result("", "", None, [], written={"why": answer}, code=code))


def disguised(code):
    """Other names, comments and order, and a line more."""
    code = re.sub(r"\b(G|s|t|h|k|a|V|Q|q)\b", r"my_\1", code)
    code = code.replace("    return", "    done = 1  # all my own\n    return", 1)
    return "\n\n\n".join(reversed(code.split("\n\n\n")))


@pytest.mark.parametrize("folder", sorted(PROGRAMS.glob("0*")), ids=lambda path: path.name)
def test_a_disguised_copy_is_found_and_no_independent_program(folder):
    assignment = built_in_course(Path()).assignment(folder.name)
    everyones, own = everyones_text(assignment), (folder / "base.py").read_text(encoding="utf-8")
    bases = {"own": own, "model": assemble(assignment).text()}
    variants = msgspec.toml.decode((folder / "variants.toml").read_bytes())["variant"]

    def pairs(programs):
        found = near_copies(dict(enumerate(map(shape, programs))), everyones)
        return [(each.first, each.second) for each in found]

    assert pairs([*(bases[e["base"]] + e["code"] for e in variants), *[bases["model"]] * 2]) == []
    assert pairs([own, disguised(own), *(bases["model"] + e["code"] for e in variants)]) == [(0, 1)]


def test_a_copied_written_answer_is_found_but_not_a_short_one():
    answer = " ".join(f"word{number}" for number in range(60))
    short = "A small n is biased, and a large n has high variance, so a middle n does best."
    texts = [answer, f"I think {answer.upper()}, really.", short, short]
    shapes = {at: shape("", text) for at, text in enumerate(texts)}
    assert near_copies(shapes, shape("")) == [(0, 1, "written answers", 1)]


def test_near_copies_are_listed_and_change_no_grade(quick_room):
    room, own = quick_room, (PROGRAMS / "04-n-step/base.py").read_text(encoding="utf-8")
    copy = own.replace("errors", "gaps")
    download = room.zip({"ada.py": own, "bo.py": copy, "cy.py": room.right})
    assert "Near copies: ada (100% like bo, in their own code)" in room.grade(download)
    assert set(room.scores().values()) == {"20"} and set(room.statuses().values()) == {"graded"}
    assert "copies" not in room.read("students/ada/feedback.html")
    room.decide("ada", "--accept", "near-copy")
    assert "Near copies" not in room.grade(download)
