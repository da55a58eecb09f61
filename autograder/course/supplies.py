"""What an assignment brings along: its own modules, its data files and this term's settings."""

import hashlib
import importlib
import random
import re
import runpy
import sys
from ast import literal_eval
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.assignment import ANSWERS_FILE, EXPERIMENT_FILE, Assignment
from autograder.course.kit import files_under
from autograder.course.settings import read_text
from autograder.errors import InputError
from rlcheck.watch import SCENES_FILE

TERM, TERM_FILE = "term", "settings.py"
MOST_MB = 16
_SHIPPED_ANYWAY = ("test_public.py", EXPERIMENT_FILE, SCENES_FILE)
_PLACEHOLDER = re.compile(r"\{\{\s*term\.(\w+)\s*\}\}")
_DATA = re.compile(r"""["']data["']|\bdata/""")
_imported: dict[str, ModuleType] = {}  # of the assignment that was last made importable


def supplies(assignment: Assignment) -> dict[str, bytes]:
    """Path -> content. Only what students' files or the handout refer to is among them.

    A module that only the hidden tests import therefore stays secret.
    """
    folder = assignment.folder
    others = {
        path.name: path
        for path in folder.glob("*.py")
        if path.name not in (*_SHIPPED_ANYWAY, "conftest.py", f"{assignment.module}.py")
        and not path.name.startswith("test_")
    }
    files = {f"{TERM}.py": _term_module(assignment).encode()} if has_term(assignment) else {}
    if not others and not (folder / "data").is_dir():
        return files
    roots = [
        *(folder / each for each in _SHIPPED_ANYWAY),
        assignment.solution_folder / ANSWERS_FILE,
    ]
    texts = [assignment.handout(), *(read_text(path) for path in roots if path.exists())]
    for text in texts:
        for name in sorted(others.keys() - files.keys()):
            stem = re.escape(name.removesuffix(".py"))
            imports = rf"^\s*(?:from\s+{stem}\s|import\s[\w\s,.]*?\b{stem}\b)|`{stem}\.py`"
            if re.search(imports, text, re.MULTILINE):
                texts.append(read_text(others[name]))
                files[name] = others[name].read_bytes()
    if any(map(_DATA.search, texts)):
        files |= {n: file for n, file in files_under(folder, "data/**/*").items() if "/." not in n}
    if sum(map(len, files.values())) > MOST_MB * 2**20:
        raise InputError(f"{folder}: its modules and data/ may hold {MOST_MB} MB in all.")
    return files


def make_importable(assignment: Assignment, files: dict[str, bytes]) -> None:
    """In this process, in place of any other assignment's, which may have the same names."""
    for name in _imported:
        sys.modules.pop(name, None)
    _imported.clear()
    modules = tuple((name[:-3], files[name]) for name in files if re.fullmatch(r"\w+\.py", name))
    _imported.update(_import(assignment.folder, modules))
    sys.modules.update(_imported)


@lru_cache(maxsize=64)  # a class must stay the same object, or its instances could not be pickled
def _import(folder: Path, modules: tuple[tuple[str, bytes], ...]) -> dict[str, ModuleType]:
    names = [name for name, _ in modules]
    for name in set(names) & {*sys.stdlib_module_names, *sys.modules}:
        raise InputError(f"{folder / name}.py has the name of another module. Rename it.")
    before, sys.path = sys.path, [str(folder), *sys.path]
    try:
        if TERM in names:
            exec(dict(modules)[TERM], vars(sys.modules.setdefault(TERM, ModuleType(TERM))))
        importlib.invalidate_caches()
        return {name: importlib.import_module(name) for name in names}
    except Exception as error:
        raise InputError(f"A module in {folder} does not load: {error!r}") from error
    finally:
        sys.path = before
        for name in names:
            sys.modules.pop(name, None)


def has_term(assignment: Assignment) -> bool:
    return (assignment.solution_folder / TERM_FILE).exists()


def term_settings(assignment: Assignment) -> dict[str, Any]:
    """They follow from the course's seed, which cannot be worked out from them."""
    path = assignment.solution_folder / TERM_FILE
    seed = assignment.course_seed() if assignment.course_seed else "an example"
    draw = random.Random(hashlib.sha256(f"term/{seed}/{assignment.name}".encode()).digest())
    try:
        return dict(literal_eval(repr(runpy.run_path(str(path))["settings"](draw))))
    except Exception as error:
        raise InputError(
            f"{path}: settings(draw) must return a dict of plain numbers, text and lists: {error!r}"
        ) from error


def with_term_values(text: str, assignment: Assignment) -> str:
    """Fills in {{ term.gamma }}. Files for browsing are made with no seed, and keep it as it is."""
    if not assignment.course_seed or not _PLACEHOLDER.search(text):
        return text
    values = term_settings(assignment) if has_term(assignment) else {}
    for name in sorted(set(_PLACEHOLDER.findall(text)) - set(values)):
        path = assignment.solution_folder / TERM_FILE
        raise InputError(f"{assignment.name} mentions term.{name}, which {path} does not give.")
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), text)


def _term_module(assignment: Assignment) -> str:
    lines = (f"{name} = {value!r}\n" for name, value in term_settings(assignment).items())
    return '"""This term\'s settings. The grader has its own copy."""\n\n' + "".join(lines)
