"""`debug`: steps through the case that a failure shows, with no time limit."""

import pdb
import re
from types import FrameType
from typing import Any

from rlcheck.judging.display import clean, show_error, wrap
from rlcheck.judging.pasting import as_python
from rlcheck.judging.plan import Plan
from rlcheck.running.execute import describe_error, find, is_own_frame
from rlcheck.running.kernel import CELL_FILE, name_cells
from rlcheck.running.local import LocalRunner
from rlcheck.watch.examining import examine
from rlenv.experiments import NotDrawn

KEYS = (
    "Type n for the next line, s to step into a call, p V to print V, ll to see the function, "
    "c to run on and q to quit."
)


def debug(name: str, plan: Plan, runner: LocalRunner) -> None:
    """Raises `NotDrawn` if there is nothing to run."""
    subject = examine(name, plan, runner)
    if not subject.shown:
        raise NotDrawn(f"The tests of {name} hold no case to step through.")
    case = as_python(subject.shown.call)
    opening = "This is the failing case" if subject.feedback else f"{name} passes. This is one case"
    print(f"{opening}:\n\n{case}\n\n{wrap(KEYS)}\n")

    # A method's case makes its object first, and may call other methods.
    first = getattr(find(runner.namespace, subject.shown.call.function), "__code__", None)

    class Debugger(pdb.Pdb):  # in a notebook, that is the kernel's own
        arrived = first is None

        def stop_here(self, frame: FrameType) -> bool:
            self.arrived |= frame.f_code is first
            return (
                self.arrived and is_own_frame(frame, runner.namespace) and super().stop_here(frame)
            )

        def format_stack_entry(self, *arguments: Any, **options: Any) -> str:
            return re.sub(CELL_FILE, "your cell", super().format_stack_entry(*arguments, **options))

    # The case has variables of its own, which must not replace any of the student's.
    owner = subject.shown.call.function.partition(".")[0]
    names = {"__name__": "the case", owner: runner.namespace[owner]}
    try:
        Debugger().run(compile(case, "<the case>", "exec"), names)
    except Exception as raised:
        print(clean(name_cells(show_error(describe_error(raised, runner.namespace)))))
