"""The files that speak of the whole class."""

import json
from collections.abc import Iterator

from autograder.classroom.gradebooks import Gradebook
from autograder.classroom.jobs import results_file
from autograder.classroom.output import Output
from autograder.course.assignment import Assignment
from autograder.course.solution import assemble
from autograder.intake.spreadsheets import csv_lines
from autograder.report import pages
from autograder.report.grades_csv import grade_rows
from autograder.report.overview import Overview
from autograder.report.results_json import from_gradescope
from autograder.report.standing import Concern, Standing, Student

GRADES, REPORT, GRADEBOOK = "grades.csv", "report.html", "gradebook.csv"
WRITTEN, JUNIT, SUMMARY = "written.html", "junit.xml", "summary.md"
_CONCERNS = {
    "staff fault": "Not graded, through a fault of the course or the grader",
    "nothing to grade": "Nothing could be graded",
    "graded": "No points at all",
    "to mark": "Written answers to mark",
    "missing": "Nothing handed in",
}


def status_concerns(standings: list[Standing]) -> Iterator[Concern]:
    for status, kind in _CONCERNS.items():
        for each in standings:
            if each.status == status and (each.problem or status != "graded"):
                yield Concern(kind, each.student.id, each.problem)
    for each in standings:
        yield from each.doubts


def write_reports(
    output: Output, overview: Overview, assignment: Assignment, gradebook: Gradebook | None
) -> None:
    output.write(GRADES, csv_lines(grade_rows(overview)))
    if gradebook:
        output.write(GRADEBOOK, csv_lines(gradebook.rows()))
    if overview.outline.written:
        output.write(WRITTEN, _written_page(output, overview, assignment))
    output.write(JUNIT, pages.junit_xml(overview))
    output.write(SUMMARY, pages.job_summary(overview))
    output.write(REPORT, pages.report_page(overview))


def _written_page(output: Output, overview: Overview, assignment: Assignment) -> Iterator[str]:
    def answers(question: str) -> Iterator[tuple[Student, str]]:
        for each in overview.graded:  # read back one at a time, so that memory stays flat
            results = json.loads((output.folder / results_file(each.student)).read_bytes())
            yield each.student, from_gradescope(results).written.get(question, "")

    solution = assemble(assignment)
    model_answers = {name: solution.model_answer(name) for name in overview.outline.written}
    return pages.written_page(overview.outline, assignment.rubric(), model_answers, answers)
