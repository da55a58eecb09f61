"""Makes an editable course from the built-in one."""

from collections.abc import Sequence
from pathlib import Path

import tomlkit

from autograder.course.course import COURSE_FILE, built_in_course
from autograder.course.kit import CONTENT, files_under
from autograder.course.seed import SEED_FILE, check_of, make_seed
from autograder.course.settings import read_text
from autograder.errors import InputError
from autograder.scaffold.files import (
    TEMPLATES,
    add_files,
    built_in_files,
    filled_in,
    refuse_to_overwrite,
)


def make_course(root: Path, title: str | None, names: Sequence[str]) -> list[str]:
    """With these built-in assignments, or all of them. Returns their names."""
    if (root / COURSE_FILE).exists():
        raise InputError(f"{root} is a course already. To add an assignment, use `rlcourse new`.")
    if root.resolve() == CONTENT.resolve():
        raise InputError(f"{root} holds the built-in course. Choose a folder of your own.")
    built_in = built_in_course(root)
    title = " ".join((title or "").split()) or built_in.title
    names = sorted({assignment.name for assignment in built_in.select(names)})

    files = files_under(CONTENT, "assignments/conftest.py") | {
        ".gitattributes": filled_in("course/gitattributes"),
        ".gitignore": filled_in("course/gitignore"),
        ".github/workflows/grade.yml": (TEMPLATES / "staff-workflow.yml").read_bytes(),
        "pytest.ini": filled_in("course/pytest.ini"),
    }
    if not (root / "README.md").exists():  # a new repository often has one
        files["README.md"] = filled_in("course/README.md", title=title, first=names[0])
    for name in names:
        files |= built_in_files(name)
    refuse_to_overwrite(root, files)

    root.mkdir(parents=True, exist_ok=True)
    make_seed(root)  # one that is there may already be in a release
    files[COURSE_FILE] = filled_in(
        "course/course.toml",
        title=tomlkit.string(title).as_string(),
        names=names,
        seed_check=check_of(read_text(root / SEED_FILE).strip()),
    )
    add_files(root, files)
    return names
