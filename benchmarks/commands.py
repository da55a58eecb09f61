"""Every other command, on a small input and a large one where it has a size."""

import base64
import json
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from autograder.build.handout import student_handout
from autograder.build.notebook import notebook
from benchmarks.bench import Bench, passed_public_tests, remover, write
from benchmarks.timing import MB, Command, figure, growth, table


def commands(bench: Bench) -> None:
    name, folder = bench.assignment, bench.folder()
    out, course = folder / "out", folder / "course"

    def seconds(words: str, makes: str = "", says: str = "", at: Path = folder) -> float:
        def check(printed: str) -> bool:
            return says in printed and (not makes or any(at.glob(makes)))

        return Command(["rlcourse", *words.split()], at, check, remover(out)).run().wall

    def worksheets(count: int) -> float:
        rows = (f"Student {k},student{k}@example.edu\n" for k in range(count))
        write(folder / "roster.csv", "".join(["name,email\n", *rows]))
        return seconds("worksheet --roster roster.csv --out out", "out/*/*.html")

    def over_assignments(words: str, makes: str = "", says: str = "") -> str:
        chosen = {1: name, len(bench.names): " ".join(bench.names)}
        return growth(lambda count: seconds(f"{words} {chosen[count]}", makes, says), *chosen)

    every = f"1 → {len(bench.names)} assignments"
    people, size = bench.size((5, 50), (30, 300)), bench.size((1, 4), (2, 20))
    cells = bench.size((50, 500), (400, 4000))
    rows = [
        ["`list`", every, over_assignments("list", says=name)],
        ["`init`", every, over_assignments("init out", "out/course.toml")],
        ["`release`", every, over_assignments("release --out out", "out/*/gradescope.zip")],
        ["`worksheet`", "{} → {} students".format(*people), growth(worksheets, *people)],
    ]
    for title, check in (("`grade`", _grade), ("`python -m rlcheck`", _rlcheck)):
        for what, sizes, extra in (("MB", size, _pictures), ("more cells", cells, _trials)):
            cell = growth(partial(check, bench, extra), *sizes)
            rows.append([title, "A notebook of {:,} → {:,} {}".format(*sizes, what), cell])

    Command(["rlcourse", "init", course], folder).run()
    for stub in course.glob("assignments/*/*.py"):
        if stub.stem == stub.parent.name[3:].replace("-", "_"):
            stub.unlink()
    once = {
        ("sync", "Every stub missing"): seconds("sync", "assignments/04-*/n_step.py", at=course),
        ("new", ""): seconds("new 10-extra", "assignments/10-extra/test_public.py", at=course),
        ("figures --quick", name): seconds(f"figures {name} --quick --out out", "out/*/*.png"),
    }
    if not bench.quick:
        once["audit", name] = seconds(f"audit {name}")
        once["demo", ""] = seconds("demo --out out", "out/graded/report.html")
    rows += [[f"`{words}`", what, figure(took)] for (words, what), took in once.items()]
    table("Other commands", "One run each, as a whole process.", ["", "Input", "Seconds"], rows)


Cells = Callable[[int], list[dict[str, Any]]]


def _cell(source: str, outputs: list[Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {"cell_type": "code", "execution_count": None, "metadata": {}}
    return fields | {"source": source, "outputs": outputs}


def _pictures(megabytes: int) -> list[dict[str, Any]]:
    picture = base64.b64encode(random.Random(0).randbytes(MB * 3 // 40)).decode()
    output = {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}
    return [_cell("plt.show()", [output])] * (10 * megabytes)


def _trials(count: int) -> list[dict[str, Any]]:
    source = "def trial_{0}(x):\n    return x + {0}\n\nresult = trial_{0}(1)\nprint(result)"
    return [_cell(source.format(number), []) for number in range(count)]


def _write_notebook(bench: Bench, folder: Path, extra: list[dict[str, Any]]) -> Path:
    edition = bench.edition(bench.assignment)
    solved = json.loads(notebook(edition, edition.solution, student_handout(edition)))
    solved["cells"] += [cell | {"id": f"extra-{k}"} for k, cell in enumerate(extra)]
    return write(folder / f"{edition.manifest.module}.ipynb", json.dumps(solved))


def _grade(bench: Bench, extra: Cells, size: int) -> float:
    path = _write_notebook(bench, bench.folder(), extra(size))
    return bench.grade(bench.edition(bench.assignment), path).run().wall


def _rlcheck(bench: Bench, extra: Cells, size: int) -> float:
    edition = bench.edition(bench.assignment)
    folder = bench.unpack(edition, "student.zip", bench.folder())
    _write_notebook(bench, folder, extra(size))
    words = [sys.executable, "-m", "rlcheck"]
    return Command(words, folder, passed_public_tests(edition)).run().wall
