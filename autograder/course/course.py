"""A course folder and its `course.toml`, or the built-in course where there is none."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from autograder.course.assignment import SETTINGS_FILE, Assignment, read_assignment
from autograder.course.deadlines import LatePolicy
from autograder.course.kit import CONTENT, files_under
from autograder.course.seed import PRIVATE_FOLDER, SEED_FILE, read_course_seed, read_or_make_seed
from autograder.course.settings import convert, read_toml, suggest
from autograder.errors import InputError

COURSE_FILE = "course.toml"


class TermRules(Struct, frozen=True, forbid_unknown_fields=True):
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
    weights: dict[str, Annotated[float, Meta(ge=0, le=1e6)]] = {}  # if empty, all weigh the same


class _Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = "Reinforcement learning"
    assignments: list[str] | None = None  # None means every folder
    seed_check: str | None = None
    late: LatePolicy = LatePolicy()
    term: TermRules = TermRules()


@dataclass(frozen=True)
class Course:
    root: Path  # holds assignments/ and solutions/
    home: Path  # holds the seed: the root, or the working folder for the built-in course
    title: str
    names: list[str]
    late: LatePolicy
    seed_check: str | None = None
    term: TermRules = field(default_factory=TermRules)

    @property
    def is_built_in(self) -> bool:
        return not (self.root / COURSE_FILE).is_file()

    def seed(self) -> str:
        if not self.is_built_in:
            return read_course_seed(self.root / COURSE_FILE, self.seed_check)
        return read_or_make_seed(self.home)

    def assignment(self, name: str) -> Assignment:
        name = Path(name).name  # as a shell completes it: assignments/04-n-step/
        if name in self.names:
            return replace(read_assignment(self.root, name), course_seed=self.seed)
        if name in _folders(self.root):
            raise InputError(
                f"{self.root / COURSE_FILE}: assignments does not list {name}. Add it."
            )
        raise InputError(f"There is no assignment {name}. {suggest(name, self.names)}")

    def select(self, names: Sequence[str]) -> list[Assignment]:
        """These assignments, or all of them."""
        return [self.assignment(name) for name in dict.fromkeys(names or self.names)]

    def exercises_beside(self, name: str) -> dict[str, tuple[str, ...]]:
        """Those of each other assignment, to recognise a file handed in to the wrong one."""
        others = {}
        for other in self.names:
            with contextlib.suppress(InputError):  # a draft must not stop this one's grading
                if other != name:
                    others[other] = tuple(self.assignment(other).names)
        return others

    def secrets(self) -> list[Path]:
        return [self.root / "assignments", self.root / "solutions", self.home / PRIVATE_FOLDER]

    def bundle(self, name: str) -> dict[str, bytes]:
        """The files of a course folder that can grade this assignment anywhere."""
        name = self.assignment(name).name
        patterns = [COURSE_FILE, f"assignments/*/{SETTINGS_FILE}"]
        for folder in (f"assignments/{name}", f"solutions/{name}"):
            patterns += [f"{folder}/*.{suffix}" for suffix in ("py", "md", "toml")]
        patterns.append(f"assignments/{name}/data/**/*")
        seed = f"{self.seed()}\n".encode()
        return {COURSE_FILE: b""} | files_under(self.root, *patterns) | {SEED_FILE: seed}


def open_course(folder: Path | None = None) -> Course:
    """The course in `folder`; without one, the course that the working folder is in, if any."""
    here = Path.cwd()
    if folder is None:
        folder = next((f for f in (here, *here.parents) if (f / COURSE_FILE).is_file()), None)
    if folder is None:
        return built_in_course(here)

    root = folder.resolve()
    path = root / COURSE_FILE
    if not path.is_file():
        raise InputError(f"{folder} has no {COURSE_FILE}. `rlcourse init DIR` makes a course.")
    settings = convert(read_toml(path), _Settings, path)
    present = _folders(root)
    named = {
        "assignments": set(settings.assignments or ()),
        "late": settings.late.assignments(),
        "term.weights": set(settings.term.weights),
    }
    for key, names in named.items():
        for name in sorted(names - set(present)):
            raise InputError(
                f"{path}: {key}: there is no assignment {name}. {suggest(name, present)}"
            )
    listed = present if settings.assignments is None else settings.assignments
    return Course(
        root, root, settings.title, listed, settings.late, settings.seed_check, settings.term
    )


def built_in_course(home: Path) -> Course:
    defaults = _Settings()
    return Course(CONTENT, home, defaults.title, _folders(CONTENT), defaults.late)


def _folders(root: Path) -> list[str]:
    return sorted(path.parent.name for path in root.glob(f"assignments/*/{SETTINGS_FILE}"))
