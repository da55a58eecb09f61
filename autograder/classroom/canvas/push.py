"""Posts final grades, comments and feedback pages.

What to post follows from what Canvas holds now, so a second push posts only what is still lacking.
"""

import hashlib
import math
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from canvasapi.upload import Uploader

from autograder.classroom.canvas.connection import CanvasAssignment, text
from autograder.classroom.folder import ClassFolder
from autograder.classroom.gradebooks import scaled
from autograder.classroom.rendering import feedback_file
from autograder.errors import InputError
from autograder.intake.roster import pair_up
from autograder.report.standing import Standing
from rlcheck.judging.marks import show_points

EXCUSED = "excused"
PAGE_NOTE = "Your feedback is attached. Download it, and open it in a browser."
_PAGE_PREFIX = "feedback-"


@dataclass
class Post:
    student: str
    submission: Any
    grade: str = ""  # points or EXCUSED; "" if Canvas has it already
    comment: str = ""
    page: bytes = b""

    def __str__(self) -> str:
        grade = self.grade and f"{_on_canvas(self.submission) or 'no grade'} -> {self.grade}"
        parts = (grade, self.comment and "a comment", self.page and "a feedback page")
        return f"{self.student}: {', '.join(str(part) for part in parts if part)}"


@dataclass
class Push:
    posts: list[Post] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # student -> why
    unchanged: int = 0


def plan_push(folder: ClassFolder, canvas: CanvasAssignment) -> Push:
    """Call `folder.write()` first. Nothing is changed on Canvas."""
    settings = canvas.settings
    if text(settings, "grading_type") in ("pass_fail", "not_graded"):
        raise InputError("Canvas takes no points for this assignment. Let it display points.")
    ours, theirs = folder.class_list(), canvas.students()
    pairs = pair_up([member for member, _ in ours], theirs)
    submissions = canvas.submissions("group", "submission_comments")
    charges, sent = canvas.charges_lateness(), folder.store.fact("pushed", dict[str, str], {})
    push, grades, groups = Push(), {}, defaultdict(list)
    shares_grades = text(settings, "group_category_id") and not text(
        settings, "grade_group_students_individually"
    )
    for user, submission in submissions.items() if shares_grades else ():
        if group := _group(submission):
            groups[group].append(user)
    ready = []
    for at, (_, standing) in enumerate(ours):
        submission = submissions.get(theirs[pairs[at]].person.lms_id) if at in pairs else None
        grade = EXCUSED
        if standing.status != "excused":
            maximum = getattr(settings, "points_possible", None)
            grade = show_points(scaled(standing.score or 0, folder.scheme, maximum))
        if why := _reason_to_wait(folder, standing, submission, charges):
            push.left_out[standing.student.id] = why
        elif submission:
            user, held = str(submission.user_id), _on_canvas(submission)
            if sent.get(user) == grade and held and not _is_same(held, grade):
                push.left_out[standing.student.id] = f"it was changed to {held} on Canvas"
            else:
                grades[user] = grade
                ready.append((standing, submission, grade))
    for standing, submission, grade in ready:
        if any(grades.get(user) != grade for user in groups.get(_group(submission), ())):
            push.left_out[standing.student.id] = (
                "Canvas would give this grade to the whole group, and theirs differ or are not "
                'final. Turn on "Assign grades to each student individually"'
            )
        elif post := _what_is_lacking(folder, standing, submission, grade):
            push.posts.append(post)
        else:
            push.unchanged += 1
    return push


def send(folder: ClassFolder, canvas: CanvasAssignment, post: Post) -> None:
    """The grade, the comment and the page arrive in one request."""
    submission, changes = post.submission, dict[str, dict[str, object]]()
    if post.grade:
        is_excused = post.grade == EXCUSED
        changes["submission"] = {"excuse": True} if is_excused else {"posted_grade": post.grade}
    if post.comment or post.page:
        changes["comment"] = {"text_comment": post.comment or PAGE_NOTE}
    if post.page:
        changes["comment"]["file_ids"] = [_upload(canvas, submission, post.page)]
    submission.edit(**changes)
    if post.grade:
        with folder.store.transaction():
            sent = folder.store.fact("pushed", dict[str, str], {})
            folder.store.note("pushed", sent | {str(submission.user_id): post.grade})


def _reason_to_wait(folder: ClassFolder, standing: Standing, submission: Any, charges: bool) -> str:
    if standing.holds:
        return f"held back: {standing.holds[0].kind}"
    if standing.score is None and standing.status != "excused":
        return "nothing was handed in"
    if not submission:
        return "Canvas has no such student in this assignment"
    if standing.status == "excused":
        return ""
    if text(submission, "excused"):
        return "excused on Canvas"
    known = [each.timing.sequence for each in folder.attempts(standing.student.id)]
    newest = max((int(each.id) for each in submission.attachments), default=0)
    if newest > max(known, default=0) and (any(known) or not known):
        return "Canvas has newer work. Pull again"
    if charges and standing.penalty and text(submission, "late"):
        return "Canvas would charge their lateness a second time. Pull again"
    return ""


def _what_is_lacking(
    folder: ClassFolder, standing: Standing, submission: Any, grade: str
) -> Post | None:
    post = Post(standing.student.id, submission)
    if not _is_same(_on_canvas(submission), grade):
        post.grade = grade
    comments = sorted(getattr(submission, "submission_comments", ()), key=lambda each: each["id"])
    said = {tuple((each.get("comment") or "").split()) for each in comments}
    if standing.comment and tuple(standing.comment.split()) not in said:
        post.comment = standing.comment
    if standing.attempt and grade != EXCUSED:
        page = (folder.path / feedback_file(standing.student.id)).read_bytes()
        names = (file["display_name"] for each in comments for file in each.get("attachments", ()))
        pages = [name for name in names if name.startswith(_PAGE_PREFIX)]
        if not pages or not pages[-1].startswith(_page_stem(page)):  # Canvas may add "-1"
            post.page = page
    return post if post.grade or post.comment or post.page else None


def _upload(canvas: CanvasAssignment, submission: Any, page: bytes) -> int:
    place = (
        f"courses/{submission.course_id}/assignments/{submission.assignment_id}"
        f"/submissions/{submission.user_id}/comments/files"
    )
    with TemporaryDirectory(prefix="rlcourse-") as folder:
        path = Path(folder, f"{_page_stem(page)}.html")
        path.write_bytes(page)
        arrived, file = Uploader(canvas.requester, place, path).start()
    if not arrived:
        raise InputError("Canvas did not take a feedback page. The same command resumes.")
    return int(file["id"])


def _page_stem(page: bytes) -> str:
    return f"{_PAGE_PREFIX}{hashlib.sha256(page).hexdigest()[:8]}"


def _on_canvas(submission: Any) -> str:
    """As it was entered, before any late penalty of Canvas's own."""
    if text(submission, "excused"):
        return EXCUSED
    score = getattr(submission, "entered_score", getattr(submission, "score", None))
    return "" if score is None else show_points(score)


def _is_same(held: str, grade: str) -> bool:
    if not held or EXCUSED in (held, grade):
        return held == grade
    return math.isclose(float(held), float(grade), abs_tol=0.00501)  # Canvas keeps hundredths


def _group(submission: Any) -> object:
    return (getattr(submission, "group", None) or {}).get("id")
