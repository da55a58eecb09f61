import io
import itertools
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from autograder.intake.people import Person
from autograder.intake.roster import Member
from autograder.worksheets import sheets
from autograder.worksheets.sheets import make_sheets, pages
from autograder.worksheets.working import METHODS, Problem
from rlenv import Episode

QUICK = settings(derandomize=True, deadline=None, max_examples=10)


def table(*inner):
    end = np.zeros_like(inner[0])
    return np.array([end, *inner, end], dtype=float)


def exact(text):
    code = re.sub(r"[\d.]+", r"Fraction('\g<0>')", text.replace("×", "*").replace("−", "-"))
    return eval(" ".join(code.split()), {"Fraction": Fraction})


@pytest.mark.parametrize(
    ("problem", "on_paper"),
    [
        (
            Problem(
                "n-step",
                table(-4, -2, 4, -10, 6),
                Episode([1, 2, 3, 2, 3, 2], [1, 1, 0, 1, 0], [-3, 4, -5, 5, -2], False),
                0.2,
                0.5,
                n=2,
            ),
            table(-3.2, -0.39, 1.881, -10, 6),
        ),
        (
            Problem(
                "td-lambda",
                table(4, 8, 2, 10, -2),
                Episode([5, 4, 5, 6], [0, 1, 1], [3, -2, -4]),
                0.1,
                0.5,
                lam=0.4,
            ),
            table(4, 8, 2, 8.695, -1.536),
        ),
        (
            Problem(
                "sarsa",
                table([6, -2], [-4, -10], [-2, -6], [4, -4], [2, 8]),
                Episode([2, 3, 4, 3, 4], [1, 1, 0, 1, 1], [-4, -3, 2, 5], False),
                0.1,
                0.5,
            ),
            table([6, -2], [-4, -9.7], [-2, -4.65], [3.525, -4], [2, 8]),
        ),
        (
            Problem(
                "q-learning",
                table([-2, 4], [-8, -10], [4, 4], [6, -10], [-4, 10]),
                Episode([1, 2, 1, 2, 3], [1, 0, 1, 1, 1], [6, 1, 3, 3], False),
                0.4,
                0.5,
            ),
            table([-2, 2.368], [-3.76, -4], [4, 4], [6, -10], [-4, 10]),
        ),
    ],
)
def test_known_answers(problem, on_paper):
    assert problem.answer == pytest.approx(on_paper)


@QUICK
@given(st.integers(0, 10**9))
def test_every_sum_in_the_key_is_exact_as_printed_and_only_the_key_has_it(seed):
    made = pages(make_sheets(list(METHODS), seed), "Title", seed)
    key = re.sub("</?b>", "", made["key.html"].decode())
    cells = re.findall(r'(?s)<td class="sum">(.*?)</td>', key)
    sums = [line.split("←")[-1] for cell in cells for line in cell.split("<br>") if "=" in line]
    assert len(sums) == 2 * (5 + 4 + 4) + 3 + (1 + 2 + 2)
    for line in sums:
        left, right = line.split("=")
        assert exact(left) == exact(right)
        assert (exact(right) * 1000).denominator == 1
    assert "←" not in made["worksheet.html"].decode()
    assert made["worksheet.html"].count(b'<td class="blank"></td>') == 5 + 5 + 10 + 10


@QUICK
@given(st.integers(0, 10**9))
def test_the_usual_mistakes_give_other_answers(seed):
    [sheet] = make_sheets(list(METHODS), seed)
    slips = {
        "n-step": {"n": 1},
        "td-lambda": {"lam": 0},
        "sarsa": {"kind": "q-learning"},
        "q-learning": {"kind": "sarsa"},
    }
    for problem in sheet.problems:
        assert len(set(problem.episode.states[:-1])) < len(problem.episode)
        for slip in ({"gamma": 1}, {"alpha": 1 - problem.alpha}, slips[problem.kind]):
            assert problem.answer_with(**slip) != pytest.approx(problem.answer)


def test_a_students_sheet_stays_when_the_roster_is_reordered_or_grows():
    members = [Member(Person("Same Name", f"{number}@example.edu")) for number in range(40)]
    first, later = (
        {sheet.member: sheet.code for sheet in make_sheets(["sarsa"], 7, roster)}
        for roster in (members[10:30], members[::-1])
    )
    assert first.items() <= later.items()
    assert len(set(later.values())) == 40


def test_sheets_differ_even_when_the_draws_agree(monkeypatch):
    pool = list(itertools.islice(sheets.problems("sarsa", "seed"), 5))
    monkeypatch.setattr(sheets, "problems", lambda kind, seed: iter(pool))
    members = [Member(Person(name)) for name in "abcde"]
    codes = [sheet.code for sheet in make_sheets(["sarsa"], 1, members)]
    assert len(set(codes)) == 5
    assert [sheet.code for sheet in make_sheets(["sarsa"], 1, members[::-1])] == codes[::-1]


def test_the_command_reproduces_a_seed_and_keeps_names_as_text(rlcourse):
    Path("roster.csv").write_text("name\n<script>Zoë</script>\n{{ 7 * 7 }}\n", encoding="utf-8")
    seeds = [
        re.search(r"--seed (\d+)", rlcourse("worksheet", "--roster", "roster.csv"))[1] for _ in "12"
    ]
    rlcourse("worksheet", "--roster", "roster.csv", "--seed", seeds[0], "--out", "again")
    for name in ("worksheet.html", "key.html"):
        page = Path("worksheets", seeds[0], name).read_text(encoding="utf-8")
        assert page == Path("again", seeds[0], name).read_text(encoding="utf-8")
        assert page != Path("worksheets", seeds[1], name).read_text(encoding="utf-8")
        assert "&lt;script&gt;Zoë" in page
        assert "{{ 7 * 7 }}" in page
    rlcourse("worksheet", "sarsa", "--seed", 3)
    assert Path("worksheets/3-sarsa/key.html").read_bytes().count(b"<section>") == 1


def test_every_printed_page_bears_its_students_name(page):
    members = [Member(Person(name)) for name in ("Ada Ng", "Bo Li")]
    page.set_content(
        pages(make_sheets(list(METHODS), 1, members), "T", 1)[sheets.WORKSHEET_FILE].decode()
    )
    printed = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf())).pages]
    names = [re.findall("Ada Ng|Bo Li", text) for text in printed]
    assert len(printed) > 2 and all(len(each) == 1 for each in names)
    assert names == sorted(names)
