"""`grade-class` from end to end: read, grade, store and render."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.classroom.grading import GradingOptions, Progress
from autograder.classroom.rendering import GRADES, REPORT, output_folder, refuse_foreign
from autograder.intake.downloads import Download
from autograder.report.overview import Overview
from autograder.report.standing import Standing


@dataclass(frozen=True)
class Inputs:
    download: Path | Download | None = None
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None  # of a Canvas gradebook
    marks: Sequence[Path] = ()


@dataclass(frozen=True)
class Graded:
    overview: Overview
    submissions: int  # that count; a group's is one
    graded_now: int  # of those

    @property
    def faults(self) -> list[Standing]:
        return [e for e in self.overview.standings if e.status in ("staff fault", "to grade")]


def grade_class(
    folder: ClassFolder,
    inputs: Inputs,
    options: GradingOptions | None = None,
    progress: Progress = lambda done, of: None,
) -> Graded:
    """A fault that spares other students ends up in `.faults`."""
    refuse_foreign(output_folder(folder.path), [GRADES, REPORT])
    folder.add(inputs.download, inputs.roster, inputs.gradebook, inputs.column)
    given = (inputs.download, inputs.roster, inputs.gradebook, *inputs.marks)
    secrets = tuple(each for each in given if isinstance(each, Path))
    options = replace(options or GradingOptions(), secrets=secrets)
    graded = folder.grade(options, progress, inputs.marks)
    folder.import_marks(inputs.marks)
    overview = folder.write()
    counting = {each.attempt for each in overview.standings if each.attempt}
    return Graded(overview, len(counting), len(counting & graded))
