"""Adds an assignment to an instructor's course."""

import re
from pathlib import Path

import tomlkit

from autograder.course.assignment import module_name
from autograder.course.course import COURSE_FILE, Course, built_in_course
from autograder.course.settings import read_text
from autograder.errors import InputError
from autograder.scaffold.files import Files, add_files, built_in_files, filled_in

STARTER = {
    "assignments": ["assignment.toml", "README.md", "test_public.py", "test_hidden.py"],
    "solutions": ["answers.py", "mistakes.toml", "styles.py"],
}


def add_assignment(course: Course, name: str) -> list[Path]:
    """A copy of the built-in assignment of that name, or else a starter. Returns its folders."""
    if course.is_built_in:
        raise InputError(
            "An assignment belongs in a course of your own. Make one with `rlcourse init DIR`, "
            "then run this in DIR."
        )
    module_name(name)  # it refuses any name that is not a plain folder's
    folders = [course.root / part / name for part in STARTER]
    for folder in folders:
        if folder.exists():
            raise InputError(f"{folder} exists already. Choose another name.")
    is_built_in = name in built_in_course(course.home).names
    add_files(course.root, built_in_files(name) if is_built_in else _starter(name))
    _enlist(course.root / COURSE_FILE, name)
    return folders


def _starter(name: str) -> Files:
    title = re.sub("_+", " ", module_name(name)).strip().capitalize()
    return {
        f"{part}/{name}/{file}": filled_in(f"assignment/{file}", title=title)
        for part, files in STARTER.items()
        for file in files
    }


def _enlist(path: Path, name: str) -> None:
    settings = tomlkit.parse(read_text(path))
    if isinstance(listed := settings.get("assignments"), list):
        listed.append(name)
        draft = path.with_name(f".{path.name}.draft")
        draft.write_text(settings.as_string(), encoding="utf-8", newline="\n")
        draft.replace(path)
