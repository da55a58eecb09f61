"""A synthetic class whose programs were written without sight of the known mistakes."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from autograder.course.edition import Edition
from autograder.course.settings import read_text, read_toml
from autograder.demo.students import SyntheticStudent

PROGRAMS = Path(__file__).parents[1] / "tests/data/programs"
NEVER_ENDS = re.compile(r"never (ends|stops)")
NOTEBOOK_SHARE = 0.25
v4: Any = nbformat.v4


def unforeseen_class(edition: Edition, count: int, endless: int) -> Iterator[SyntheticStudent]:
    """All different. The last `endless` students have a loop that never ends."""
    folder = PROGRAMS / edition.manifest.assignment
    variants = read_toml(folder / "variants.toml")["variant"]
    loops = [each for each in variants if NEVER_ENDS.search(each["why"])]
    for number in range(count):
        rng, chosen = random.Random(number), {}
        slip_rate = rng.choice([0, 0.15, 0.3, 0.6])
        for name in edition.manifest.names:
            options = [each for each in variants if each["exercise"] == name and each not in loops]
            if options and rng.random() < slip_rate:
                chosen[name] = rng.choice(options)
        if number >= count - endless:
            loop = rng.choice(loops)
            chosen[loop["exercise"]] = loop
        own = f"import math\nimport numpy as np\n\nSTUDENT = {number}\n"
        base = re.split(r"(?m)^(?=def )", read_text(folder / "base.py"))
        kept = (part for part in base if part[4:].partition("(")[0] not in chosen)
        parts = [own, *kept, *(each["code"] for each in chosen.values())]
        if rng.random() < NOTEBOOK_SHARE:
            cells = [
                v4.new_code_cell(part, id=f"answer-{at}", execution_count=at)
                for at, part in enumerate(parts, 1)
            ]
            suffix, text = "ipynb", v4.writes(v4.new_notebook(cells=cells))
        else:
            suffix, text = "py", "\n\n".join(parts)
        yield SyntheticStudent(
            f"Synthetic Student {number}",
            f"student{number}@example.edu",
            f"{edition.manifest.module}.{suffix}",
            text.encode(),
            {name: each["name"] for name, each in chosen.items() if each["verdict"] == "wrong"},
        )
