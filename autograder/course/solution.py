"""The model solution and the stub, both assembled from the one hand-written copy."""

import inspect
import re
import runpy
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from types import CodeType
from typing import Any

from autograder.course.assignment import ANSWERS_FILE, EXPERIMENT_FILE, SETTINGS_FILE, Assignment
from autograder.course.definitions import (
    Definition,
    Import,
    find,
    find_in_reference,
    find_need,
    reworded,
)
from autograder.course.settings import read_text
from autograder.course.supplies import make_importable, supplies, with_term_values
from autograder.errors import InputError

# Students reach for these, whatever the solution uses.
USUAL_IMPORTS = frozenset([Import("", "math"), Import("", "numpy as np")])


@dataclass(frozen=True)
class Solution:
    assignment: Assignment
    imports: frozenset[Import]
    definitions: dict[str, Definition]  # the exercises in order, each after its other helpers
    supplies: dict[str, bytes]  # the assignment's own modules and data files

    def uses(self, name: str, unopened: Collection[str] = ()) -> list[str]:
        """The definitions that this one needs, directly or through any but the `unopened`."""
        found = [name]
        for each in found:
            needs = () if each in unopened else self.definitions[each].body_needs
            found += [need for need in needs if need in self.definitions and need not in found]
        return found[1:]

    def including(self, wanted: Iterable[Definition]) -> "Solution":
        """With these definitions too, and the imports and helpers that they need."""
        imports, definitions = set(self.imports), dict(self.definitions)
        visited = {*self.assignment.names, *self.assignment.given, *definitions}

        def add(definition: Definition) -> None:
            definition = definition.without(self.assignment.names)
            visited.add(definition.name)
            for name in (*definition.head_needs, *definition.body_needs):
                found = find_need(name, definition)
                if isinstance(found, Import):
                    imports.add(found)
                elif found and name not in visited:
                    add(found)
            definitions[definition.name] = definition

        for definition in wanted:
            add(definition)
        return replace(self, imports=frozenset(imports), definitions=definitions)

    def with_bodies(self, bodies: Mapping[str, str]) -> "Solution":
        changed = {name: replace(self.definitions[name], body=bodies[name]) for name in bodies}
        return replace(self, definitions=self.definitions | changed)

    def stub(self) -> "Solution":
        """Each exercise's signature and docstring, and nothing else that was not given."""
        exercises = self.assignment.names
        needs = [need for name in exercises for need in self.definitions[name].head_needs]
        needs += [name.partition(".")[0] for name in exercises if "." in name]
        given = [name for name in (*self.assignment.given, *needs) if name in self.definitions]
        kept = {
            *exercises,
            *given,
            *(used for name in given for used in self.uses(name, exercises)),
        }
        blank = self.with_bodies(
            {name: f'    raise NotImplementedError("{name}")\n' for name in exercises}
        )
        return replace(blank, definitions={n: d for n, d in blank.definitions.items() if n in kept})

    def preamble(self, version: str = "") -> str:
        """The line that tells the grader whose file this is, then the imports."""
        release = f", release {version}" if version else ""
        return f"# rlcourse {self.assignment.name}{release}\n\n{_import_lines(self.imports)}\n"

    def blocks(self) -> dict[str, str]:
        """The text of each top-level definition. A class is whole, with its methods in it."""
        top = (each for each in self.definitions.values() if "." not in each.name)
        return {each.name: each.filled(self.definitions) for each in top}

    def text(self, version: str = "") -> str:
        return "\n\n".join([self.preamble(version), *self.blocks().values()])

    def excerpt(self, names: Collection[str]) -> str:
        """The text of these definitions and of what they need. Other methods are left empty."""
        kept = {each for name in names for each in (name, *self.uses(name))}
        owners = {name.partition(".")[0] for name in kept}
        heads = {need for name in kept for need in self.definitions[name].head_needs}
        kept |= owners | (heads - set(self.assignment.names))
        unsolved = [name for name in self.assignment.names if name not in kept]
        kept.update(
            each for name in [*kept] if name in self.definitions for each in self.uses(name)
        )
        blocks = self.with_bodies(dict.fromkeys(unsolved, "    pass\n")).blocks()
        return "\n\n".join([self.preamble(), *(blocks[name] for name in blocks if name in kept)])

    def load(self) -> dict[str, Any]:
        """Its globals, in this process. Errors point at the hand-written lines."""
        make_importable(self.assignment, self.supplies)
        namespace: dict[str, Any] = {"__name__": __name__}
        exec(_compile(self.preamble(), self.assignment.name), namespace)
        for name, text in self.blocks().items():
            each = self.definitions[name]
            exec(_compile("\n" * (each.line - 1) + text, str(each.path)), namespace)
        return namespace

    def model_answer(self, name: str) -> str:
        return inspect.cleandoc(str(self.load()[name]())).strip()


def assemble(assignment: Assignment) -> Solution:
    """An exercise comes from the assignment's own answers.py, or else from the reference."""
    names = [each for name in assignment.names for each in (name.partition(".")[0], name)]
    wanted = [_look_up(assignment, name) for name in dict.fromkeys((*assignment.given, *names))]
    solution = Solution(assignment, USUAL_IMPORTS, {}, supplies(assignment)).including(wanted)
    dropped = [
        name for name in assignment.dropped() if name not in assignment.given and "." not in name
    ]
    if needed := [name for name in dropped if _is_needed(name, solution)]:
        return assemble(replace(assignment, given=[*assignment.given, *needed]))
    tests = "".join(map(read_text, assignment.folder.glob("test_*.py"))) if dropped else ""
    asked = [name for name in dropped if re.search(rf"reference\.{name}\b", tests)]
    return solution.including(_look_up(assignment, name) for name in asked)


def _is_needed(dropped: str, solution: Solution) -> bool:
    """Whether the solution calls it, or a docstring or a figure names it as code."""
    path = solution.assignment.folder / EXPERIMENT_FILE
    texts = [read_text(path)] if path.exists() else []
    texts += [each.docstring for each in solution.definitions.values()]
    as_code = re.compile(rf"""code\.{dropped}\b|["'`]{dropped}["'`]""")
    return dropped in solution.definitions or any(map(as_code.search, texts))


def _look_up(assignment: Assignment, name: str) -> Definition:
    answers = assignment.solution_folder / ANSWERS_FILE
    owner = name.partition(".")[0]
    found = (find(owner, answers) if answers.exists() else None) or find_in_reference(owner)
    key = "given" if name in assignment.given else "exercises"
    if isinstance(found, Definition) and name != owner:
        found = next((each for each in found.methods if each.name == name), None)
    elif isinstance(found, Definition) and found.methods and name in assignment.names:
        raise InputError(
            f"{assignment.folder / SETTINGS_FILE}: exercises: {name} is a class. Give points to "
            f'each method that students write, as in "{found.methods[-1].name}" = {{ points = 4 }}.'
        )
    if not isinstance(found, Definition) or (name in assignment.names and not found.head):
        raise InputError(
            f"{assignment.folder / SETTINGS_FILE}: {key}: there is no function {name} in "
            f"{answers} or in rlenv.reference. Write it in the first, or correct the name."
        )
    found = reworded(found) if found.head and not found.body else found
    head, body = (with_term_values(part, assignment) for part in (found.head, found.body))
    return replace(found, head=head, body=body)


def experiment_data(assignment: Assignment) -> dict[str, Any]:
    """What the experiments need of other assignments' answers, as numbers."""
    path = assignment.solution_folder / "data.py"
    make_importable(assignment, supplies(assignment))
    return dict(runpy.run_path(str(path))["data"]()) if path.exists() else {}


@lru_cache(maxsize=512)
def _compile(text: str, filename: str) -> CodeType:
    return compile(text, filename, "exec")


def _import_lines(imports: Iterable[Import]) -> str:
    """Sorted and grouped as isort does."""
    aliases: dict[str, list[str]] = {}
    groups: list[list[str]] = [[], [], []]

    def group(module: str) -> list[str]:
        package = module.replace(".", " ").split()[0]
        return groups[
            0 if package in sys.stdlib_module_names else 2 if package in ("rlcheck", "rlenv") else 1
        ]

    for each in sorted(imports, key=lambda each: (each.module, each.alias)):
        if each.module:
            aliases.setdefault(each.module, []).append(each.alias)
        else:
            group(each.alias).append(f"import {each.alias}")
    for module, names in aliases.items():
        group(module).append(f"from {module} import {', '.join(names)}")
    return "\n\n".join("\n".join(lines) for lines in groups if lines)
