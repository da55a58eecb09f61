"""Finding a student, whatever the accents, spacing or order of their names."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from anyascii import anyascii

from autograder.report.standing import Standing, StudentRecord

T = TypeVar("T")


def search_words(text: str) -> list[str]:
    """students.js does the same to what is typed into the static report."""
    letters = unicodedata.normalize("NFKD", text).lower()
    plain = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return re.findall(r"[^\W_]+", plain)


def search(typed: str, among: Iterable[T], text_of: Callable[[T], str]) -> list[T]:
    """Those whose text holds every word that was typed."""
    words = search_words(typed)
    return [each for each in among if not words or all(map(text_of(each).__contains__, words))]


def search_text(standing: Standing) -> str:
    return f"{names_text(standing.student)} {standing.status}{' late' * bool(standing.late)}"


@lru_cache(maxsize=2**16)
def names_text(student: StudentRecord) -> str:
    person = student.person
    name = f"{person.name} {anyascii(person.name)}"  # ø, ł and ß have no accent to take off
    known = (name, re.sub("['’-]", "", name), student.id, person.email, person.sid)
    return " ".join(dict.fromkeys(search_words(" ".join([*known, student.login, student.group]))))
