"""Slips in an assignment's files that show without running them."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.course.assignment import EXPERIMENT_FILE, HANDOUT_FILE
from autograder.course.definitions import Import, bindings
from autograder.course.edition import Edition
from autograder.course.handout import EXPERIMENT, sections
from autograder.course.settings import read_text, suggest
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE

STAFF_ONLY = re.compile(r"rlenv\.reference\b|autograder\b|test_hidden\b")


def proofread(edition: Edition) -> Iterator[str]:
    folder, handout = edition.assignment.folder, edition.assignment.handout()
    described = [section.exercise for section in sections(handout)]
    for name in edition.manifest.names:
        if name not in described:
            yield f"{HANDOUT_FILE} does not describe {name}. Add a heading: ### `{name}`: Title"

    path = folder / EXPERIMENT_FILE
    experiments = read_text(path) if path.exists() else ""
    for name in EXPERIMENT.findall(handout):
        if not experiments or name not in bindings(path):
            yield f"{HANDOUT_FILE} marks the experiment {name}, which {path.name} does not define"
    if experiments and "__main__" not in experiments:
        call = f'sys.exit(main("{edition.manifest.module}", FIGURES, DIAGRAMS))'
        yield f'{path.name} would draw nothing. End it with: if __name__ == "__main__": {call}'
    theirs = list(edition.solution.stub().definitions)
    for name in sorted(set(re.findall(r"\blab\.code\.(\w+)", experiments)) - set(theirs)):
        yield f"{path.name} calls {name}, which is not in the stub. {suggest(name, theirs)}"

    for shipped in filter(Path.exists, [path, folder / PUBLIC_FILE]):
        for found in bindings(shipped).values():  # an import inside a function may be for staff
            if isinstance(found, Import):
                name = f"{found.module}.{found.alias}".lstrip(".")
                if STAFF_ONLY.match(name):
                    yield f"{shipped.name} imports {name}, which students do not have"
    for file in PUBLIC_FILE, HIDDEN_FILE:
        top = ast.parse(read_text(folder / file)).body
        defined = Counter(node.name for node in top if isinstance(node, ast.FunctionDef))
        for name in (name for name, count in defined.items() if count > 1):
            yield f"{file} defines {name} twice, so the first never runs. Rename one."
