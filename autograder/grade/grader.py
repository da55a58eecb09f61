"""Grades submissions of one assignment, one after another."""

import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.course import Course
from autograder.course.edition import hash_files, read_edition
from autograder.course.kit import grader_kit
from autograder.course.limits import Limits
from autograder.course.supplies import make_importable
from autograder.grade.result import Result
from autograder.sandbox import Confinement, Sandbox, can_confine
from autograder.sandbox.runner import ConfinedRunner
from rlcheck.calls import Outline
from rlcheck.errors import StaffFault
from rlcheck.judging.marks import Mark
from rlcheck.reading.program import Program

if TYPE_CHECKING:
    from rlcheck.judging.plan import Plan
    from rlcheck.reading.submission import Submission


class Grader:
    """Entering does the work that every submission shares. It raises `StaffFault` if that fails."""

    def __init__(
        self,
        course: Course,
        name: str,
        confinement: Confinement = "auto",
        secrets: Iterable[Path] = (),
    ) -> None:
        self._course = course
        self.assignment = course.assignment(name)
        self._seed = course.seed()
        self._sandbox = Sandbox(
            confinement, self.assignment.libraries, [*course.secrets(), *secrets]
        )

    def __enter__(self) -> "Grader":
        with ExitStack() as stack:
            stack.enter_context(self._sandbox)
            # NumPy and pytest are imported only now, while the sandbox starts on another core.
            from autograder.grade.preparation import prepare
            from rlcheck.reading.submission import Wanted

            assignment = self.assignment
            self.edition = read_edition(assignment)
            self.plan = prepare(self.edition, self._seed)
            others = self._course.exercises_beside(assignment.name)
            wanted = Wanted.of(self.edition.manifest, self.edition.solution.supplies)
            self._wanted = replace(wanted, others=others)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def grade(self, files: dict[str, bytes]) -> Result:
        """A fault of ours comes back in `Result.fault`, so that it stops no other submission."""
        from rlcheck.reading.submission import gather

        try:
            submission = gather(files, self._wanted)
            if submission.copies:
                return self._grade_readings(submission)
            return replace(self.refuse(*submission.notes), held=" ".join(submission.unread) or None)
        except Exception as error:
            return replace(self.refuse(), fault=describe_fault(error))

    def _grade_readings(self, submission: "Submission") -> Result:
        from rlcheck.judging.choice import choose
        from rlcheck.judging.picks import Showing
        from rlcheck.reading.submission import text_of

        every: dict[Showing, list[Mark]] = {}  # with the hidden marks, which the choice never sees

        def run(program: Program, only: Collection[str]) -> Showing:
            marks, written, outline = self._mark(program, only)
            showing = Showing({m.exercise: m for m in marks if not m.hidden}, written, outline)
            every[showing] = marks
            return showing

        manifest = self.edition.manifest
        choice = choose(submission, manifest, run)
        picks, copies, written = choice.picks, choice.copies, choice.written
        marks = [m for name in picks for m in every[picks[name].showing] if m.exercise == name]
        short = [mark.exercise for mark in marks if mark.score < mark.max_score]
        notes, release = choice.notes, copies[0].document.release
        if release not in (None, manifest.version):
            notes.append(
                f"Your file began as release {release}; the tests are those of release "
                f"{manifest.version}. If you have not taken that release, see what it corrects."
            )
        unanswered = [name for name in written if not written[name]]
        doubts = [choice.held(short + unanswered), *(mark.doubt for mark in marks)]
        used = {path for copy in copies for path in copy.files}
        return Result(
            manifest.assignment,
            manifest.version,
            copies[0].path,
            marks,
            notes,
            written,
            text_of(copies),
            passed_over=list(
                dict.fromkeys(c.path for c in submission.copies if c.path not in used)
            ),
            held=" ".join(filter(None, doubts)) or None,
        )

    def grade_program(
        self, program: Program, only: Collection[str] | None = None, limits: Limits | None = None
    ) -> Result:
        """One reading, with no choice made."""
        marks, written, outline = self._mark(program, only, limits)
        name, version = self.edition.manifest.assignment, self.edition.manifest.version
        return Result(name, version, None, marks, list(outline.notes), written, program.text)

    def _mark(
        self, program: Program, only: Collection[str] | None, limits: Limits | None = None
    ) -> tuple[list[Mark], dict[str, str], Outline]:
        from autograder.grade.marking import mark_program

        with self.running(program, limits) as (plan, runner):
            outline = runner.outline()
            marks, written = mark_program(plan, self.edition.solution, runner, only)
        return [self._with_explanation(m) if m.hidden else m for m in marks], written, outline

    @contextmanager
    def running(
        self, program: Program, limits: Limits | None = None
    ) -> Iterator[tuple["Plan", ConfinedRunner]]:
        """The plan and a runner for one program, under the assignment's limits or these."""
        limits = limits or self.assignment.limits
        manifest = replace(self.plan.manifest, cpu_seconds=limits.cpu_seconds)
        supplies = self.edition.solution.supplies
        make_importable(self.assignment, supplies)
        with self._sandbox.runner(program, manifest.names, limits, supplies) as runner:
            yield replace(self.plan, manifest=manifest), runner

    def refuse(self, *reasons: str) -> Result:
        """A zero, out of the usual maximum, for something that cannot be graded."""
        manifest = self.edition.manifest
        marks = [
            Mark(exercise.name, hidden, 0.0, points, "not started")
            for exercise in manifest.exercises
            if exercise.kind != "written"
            for hidden, points in ((False, exercise.public_points), (True, exercise.hidden_points))
        ]
        return Result(manifest.assignment, manifest.version, None, marks, list(reasons))

    def unreadable(self, why: str) -> Result:
        """A damaged or oversize submission may hold good work, so its zero is held back."""
        return replace(self.refuse(why), held=why)

    def _with_explanation(self, mark: Mark) -> Mark:
        explanations = {each.name: each.explanation for each in self.assignment.exercises}
        if mark.status != "failed" or not explanations[mark.exercise]:
            return mark
        return replace(mark, feedback=f"{mark.feedback}\n\n{explanations[mark.exercise]}")


def own_code_confinement() -> Confinement:
    """For staff's own code: as a student's would run where that is possible, or else unconfined."""
    return "auto" if can_confine() else "none"


def describe_fault(error: Exception) -> str:
    """For staff: a fault that we foresaw in a sentence, and any other with its traceback."""
    return (
        str(error) if isinstance(error, StaffFault) else "".join(traceback.format_exception(error))
    )


def fingerprint(course: Course, name: str) -> str:
    """Changes whenever a grade might: with the tests, the solution, the seed, limits or the kit."""
    files = course.bundle(name)
    grading = {
        path: content
        for path, content in files.items()
        if not path.endswith(("course.toml", ".md"))
        and (f"/{name}/" in path or not path.startswith("assignments/"))
    }
    return hash_files(grading | grader_kit())[:16]
