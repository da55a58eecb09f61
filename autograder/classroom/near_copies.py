"""Finds pairs of submissions whose own text is alike. It is for a person to read, and no proof."""

import builtins
import keyword
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.kit import files_under
from autograder.course.mistakes import read_mistakes
from autograder.course.solution import assemble
from autograder.course.styles import STYLES_FILE
from autograder.grade.result import Result

RUN = 12  # tokens in a row that make a fragment
FEWEST_TOKENS = 60  # two right answers to a short exercise are often the same
FEWEST_IN_ONE_FUNCTION = 250  # and so are two transcriptions of the textbook's pseudocode
FEWEST_WORDS = 35
LEAST_LIKENESS = 0.7
MOST_TOKENS = 20_000  # of one submission that are compared

_BETWEEN = "\n"  # two definitions, in a shape
_TOKEN = re.compile(
    r"""(?P<unread>\#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z))"""
    r"""|"[^"\n]*"|'[^'\n]*'|\.?\w+|\S"""
)
_DEFINITION = re.compile(r"(?m)^(?:def|class) .*(?:\n(?:[ \t)#].*|(?=\n)))*")
_HEADING = re.compile(r"(?m)^\s*(?:def|class) [^#]{0,2000}?:[ \t]*(?:#.*)?$")
_FIXED_WORDS = frozenset([*keyword.kwlist, *dir(builtins)])


class Shape(NamedTuple):
    """One character for each token. Names, comments, layout and order make no difference."""

    code: str
    prose: str

    @classmethod
    def of(cls, result: Result) -> "Shape":
        return cls(_code_shape(result.code), _prose_shape(" ".join(result.written.values())))


class NearCopy(NamedTuple):
    first: int  # attempts
    second: int
    what: str  # "code" or "written answers"
    likeness: float  # the share of the shorter one's own text that the other has too


def everyones_text(assignment: Assignment) -> Shape:
    """What is nobody's own: the stub, the handout, and the answers that the course knows of."""
    solution = assemble(assignment)
    given = [
        *files_under(assignment.folder, "*.py", "*.md").values(),
        *files_under(assignment.solution_folder, STYLES_FILE).values(),
    ]
    mistakes = read_mistakes(solution, assignment.dropped())
    texts = [
        *(each.decode(errors="replace") for each in given),
        *(each.text() for each in (solution, solution.stub())),
        *(f"def mistaken():\n{mistake.body}" for mistake in mistakes),
    ]
    return Shape(*("".join(map(shape, texts)) for shape in (_code_shape, _prose_shape)))


def near_copies(shapes: dict[int, Shape], everyones: Shape) -> list[NearCopy]:
    """`shapes` has one attempt of each student or group."""
    code = {attempt: each.code for attempt, each in shapes.items()}
    prose = {attempt: each.prose for attempt, each in shapes.items()}
    found: dict[tuple[int, int], NearCopy] = {}
    for what, pairs in (
        ("code", _identical(code, everyones.code)),
        ("code", _alike(code, everyones.code, FEWEST_TOKENS, FEWEST_IN_ONE_FUNCTION)),
        ("written answers", _alike(prose, everyones.prose, FEWEST_WORDS, FEWEST_WORDS)),
    ):
        for first, second, likeness in pairs:
            found.setdefault((first, second), NearCopy(first, second, what, likeness))
    return sorted(found.values(), key=lambda each: (-each.likeness, each))


def _identical(texts: dict[int, str], everyones: str) -> Iterator[tuple[int, int, float]]:
    """However many have it. Each is paired with the first, so that the list stays short."""
    holders, common = defaultdict(list), _fragments(everyones)
    for attempt in sorted(texts):
        holders[texts[attempt]].append(attempt)
    for text, (first, *others) in holders.items():
        if others and len(_made_of(text, _fragments(text) - common)) >= FEWEST_TOKENS:
            yield from ((first, other, 1.0) for other in others)


def _alike(
    texts: dict[int, str], everyones: str, fewest: int, fewest_alone: int
) -> Iterator[tuple[int, int, float]]:
    from rapidfuzz.distance import LCSseq

    # What many students write is the natural answer, and so nobody's own either.
    most_holders, common = min(10, max(2, len(texts) // 50)), _fragments(everyones)
    uses = Counter(each for text in texts.values() for each in _fragments(text) - common)
    holders, own = defaultdict(list), {}
    for attempt in sorted(texts):
        rare = {each for each in _fragments(texts[attempt]) if 0 < uses[each] <= most_holders}
        own[attempt] = _made_of(texts[attempt], rare)
        for fragment in rare:
            if uses[fragment] > 1:
                holders[fragment].append(attempt)
    shared = Counter(pair for each in holders.values() for pair in combinations(each, 2))
    for (first, second), fragments in shared.items():
        if fragments >= fewest - RUN:
            same = LCSseq.similarity(own[first], own[second])
            likeness = same / min(len(own[first]), len(own[second]))
            both = _fragments(own[first]) & _fragments(own[second])
            places = sum(len(both & _fragments(e)) >= RUN for e in texts[first].split(_BETWEEN))
            if same >= (fewest if places > 1 else fewest_alone) and likeness >= LEAST_LIKENESS:
                yield first, second, round(likeness, 2)


def _fragments(text: str) -> set[str]:
    return {text[at : at + RUN] for at in range(len(text) - RUN + 1)}


def _made_of(text: str, fragments: set[str]) -> str:
    """The tokens that lie in any of these fragments."""
    kept, end = [], 0
    for at in range(len(text) - RUN + 1) if fragments else ():
        if text[at : at + RUN] in fragments:
            kept.append(text[max(at, end) : at + RUN])
            end = at + RUN
    return "".join(kept)


def _code_shape(code: str) -> str:
    """Of its functions and classes. A pattern reads it, since it need not be valid Python."""
    read = _TOKEN.sub(lambda found: "" if found["unread"] else found[0], code[: 50 * MOST_TOKENS])
    bodies = (_HEADING.sub("def", each) for each in sorted(_DEFINITION.findall(read)))
    shapes = (_characters(map(_disguised, _TOKEN.finditer(body))) for body in bodies)
    return _BETWEEN.join(shapes)[:MOST_TOKENS]


def _disguised(token: re.Match[str]) -> str:
    word = token[0].replace("'", '"')
    return "name" if word.isidentifier() and word not in _FIXED_WORDS else word


def _prose_shape(text: str) -> str:
    return _characters(re.findall(r"\w+", text.casefold())[:MOST_TOKENS])


def _characters(tokens: Iterable[str]) -> str:
    return "".join(map(_character, tokens))


@lru_cache(maxsize=2**14)
def _character(token: str) -> str:
    return chr(0x100 + zlib.crc32(token.encode(errors="replace")) % 0xD000)
