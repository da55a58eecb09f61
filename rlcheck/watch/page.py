"""Films as one HTML file that fetches nothing."""

import base64
import html
import json
import math
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rlcheck.judging.display import clean
from rlcheck.watch.film import Film

FOLDER = Path(__file__).with_name("player")
MOST_BYTES = 2_600_000  # of all films together
EXACT_CHANGES = 20_000  # a film with more keeps 7 digits of each value, and not 16
ALWAYS_KEPT = 0.03  # this many changes for each byte allowed, from the start, are never merged


@dataclass
class Take:
    """One tab of the page: a film, or the expected one and the student's side by side."""

    title: str
    films: list[Film]
    caption: str = ""
    problem: str = ""  # the feedback on a failure, or why the run stopped early
    opens_at: int = 0
    tolerance: float = 0  # two films differ where they are further apart than this
    diagnosis: str = ""


@dataclass
class Page:
    title: str
    takes: list[Take]


def as_html(page: Page) -> str:
    takes = page.takes
    frames = max(1, sum(len(film) for take in takes for film in take.films))
    data = [
        {
            "title": take.title,
            "caption": take.caption,
            "problem": clean(take.problem),
            "diagnosis": clean(take.diagnosis),
            "opensAt": take.opens_at,
            "tolerance": take.tolerance,
            "films": [_film(film, MOST_BYTES * len(film) // frames) for film in take.films],
        }
        for take in takes
    ]
    parts = {
        "title": html.escape(page.title),
        "style": _read("player.css"),
        "data": json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c"),
        "script": "\n".join(
            map(_read, ["reel.js", "picture.js", "views.js", "curve.js", "player.js"])
        ),
    }
    return re.sub(r"\{\{ (\w+) \}\}", lambda found: parts[found[1]], _read("player.html"))


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _film(film: Film, most_bytes: int) -> dict[str, Any]:
    real = "<f8" if len(film.values) <= EXACT_CHANGES else "<f4"
    frames, heights = np.reshape(film.curve, (-1, 2)).T
    columns = {
        "starts": _pack(film.starts, "<i4"),
        "places": _pack(film.places, "<f4"),
        "actions": _pack(film.actions, "<i4"),
        "rewards": _pack(film.rewards, "<f4"),
        "first": _pack(film.first, "<f8"),
        "truth": _pack(film.truth, "<f8"),
        "curveFrames": _pack(frames, "<i4"),
        "curveHeights": _pack(heights, "<f4"),
    }
    room, every = max(most_bytes - _size(columns), 50_000), 1
    while True:
        counts, entries, values = _changes(film, every, round(ALWAYS_KEPT * room))
        if len(values) < room or every > len(film):  # or else it is not worth trying
            changes = {
                "counts": _pack(counts, "<i4"),
                "entries": _pack(entries, "<i4"),
                "values": _pack(values, real),
            }
            if _size(changes) <= room or every > len(film):
                break
        every *= max(2, math.ceil(len(values) / room))
    return {
        "label": film.label,
        "world": film.world,
        "words": film.words,
        "closed": film.closed,
        "notes": film.notes,
        "shapes": list(film.shapes.items()),
        "curveName": film.curve_name,
        "curveBy": film.curve_by or film.words[0].lower(),
        "columns": columns | changes,
    }


def _changes(film: Film, every: int, kept: int) -> tuple[Any, Any, Any]:
    """Each frame's number of changes, or -1 where the tables are not known; and the changes.

    To save room, those after the first `kept` are merged, for `every` looks at a time.
    """
    shown, sizes = np.asarray(film.shown, int), np.asarray(film.change_counts, int)
    entries, values = np.asarray(film.entries, int), np.asarray(film.values)
    counts = np.full(len(film), -1)
    if every == 1:
        counts[shown] = sizes
        return counts, entries, values
    keep = (np.cumsum(sizes) <= kept) | (np.arange(len(shown)) % every == 0)
    if len(film.starts) * every <= 4 * len(shown):  # the ends of episodes take little room
        keep |= np.isin(shown + 1, film.starts)
    keep[-1] = True
    frames = shown[keep]
    merged_into = np.repeat(np.searchsorted(frames, shown), sizes)
    # Reversed, so that the last change of each entry is the one that is found.
    keys, at = np.unique((merged_into * len(film.first) + entries)[::-1], return_index=True)
    counts[frames] = np.bincount(keys // len(film.first), minlength=len(frames))
    return counts, entries[::-1][at], values[::-1][at]


def _pack(numbers: Any, kind: str) -> list[str]:
    with np.errstate(over="ignore"):
        raw = np.asarray(numbers).astype(kind).tobytes()
    return [kind[1:], base64.b64encode(zlib.compress(raw, 4)).decode()]


def _size(columns: dict[str, list[str]]) -> int:
    return sum(len(text) for _, text in columns.values())
