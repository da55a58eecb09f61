"""Code and feedback, as pages show them."""

import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grade.result import Result
from autograder.report.listing import MOST_LINES, CodeListing
from autograder.report.reflow import Passage, flowing, passages
from rlcheck.judging.display import PASTE, wrap
from rlcheck.judging.marks import Mark
from rlcheck.reading.program import Source, listing

QUICK = settings(derandomize=True, deadline=None, max_examples=150)
PIECES = ['"""', "'''", '"', "'", "\\", "\n", "#", "<b>", "&amp;", "def ", "x", " ", "1e3", "é"]
AGENT = '''\
class Agent:
    def act(self):
        return 0

    def learn(self,
        reward):
        """Its docstring
at the margin."""
        return helper(reward)

    def rest(self):
        pass
'''


def listing_of(sources, exercise="f", feedback=""):
    marks = [Mark(exercise, False, 0, 1, "failed", feedback=feedback)]
    return CodeListing(Result("a", "1", f"folder/{sources[0].label}", marks, code=listing(sources)))


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_colour_changes_no_character_and_lets_no_markup_through(code):
    for line in listing_of([Source("a.py", code)]).sources.get("a.py", []):
        bare = re.sub(r'<span class="\w+">([^<]*)</span>', r"\1", str(line.html))
        assert "<" not in bare
        assert html.unescape(bare) == code.rstrip().split("\n")[line.number - 1]


def test_places_in_cells_and_modules_are_found():
    sources = [
        Source("my work.ipynb, cell 1", "def f():\n    return 'old'"),
        Source("my work.ipynb, cell 12", "\n" + AGENT),
        Source("tools/helpers.py", "def helper(x):\n    return x[9]"),
    ]
    feedback = "helpers.py:2, in helper\nother.py:1 <b>\nSee my work.ipynb, cell 12:2"
    found = listing_of(sources, "Agent.learn", feedback)
    assert [line.text.strip() for line in found.excerpt("Agent.learn")] == [
        *("class Agent:", "def learn(self,", "reward):", "return helper(reward)", "return x[9]")
    ]
    links = found.links(feedback)
    assert links.count("<a ") == 2 and "&lt;b&gt;" in links


def test_of_two_definitions_the_graded_one_is_shown():
    twice = [Source("a.py", "def f():\n    return 1\ndef f():\n    return 2")]
    assert listing_of(twice, feedback="See a.py:1").excerpt("f")[-1].text == "    return 1"


def test_a_huge_file_is_cut_short():
    found = listing_of([Source("a.py", ("'" * 999 + "\n") * 10_000)])
    assert found.is_cut and len(found.sources["a.py"]) == MOST_LINES


def test_sentences_flow_and_columns_stay():
    sentence = "Your numbers match a solution that never updates the last steps. " * 3
    table = "             A      B\nexpected     0    0.5\n                    ^"
    assert passages(f"{wrap(sentence)}\n\n    x = 1\n\n{table}\n\nShort.\nSee a.py:1") == [
        Passage("prose", sentence.strip()),
        Passage("snippet", "x = 1"),
        Passage("columns", table),
        Passage("prose", "Short.\nSee a.py:1"),
    ]
    case = f"{PASTE}\nepisode = Episode(states=[1, 2],\n                  terminated=False)"
    assert passages(case) == [Passage("snippet", case)]
    long = "word " * 14 + "end"
    assert flowing(f"{long}\n{long}\n- one\n- two\n\nEnd") == f"{long} {long}\n- one\n- two\n\nEnd"
