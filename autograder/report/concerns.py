"""What staff must look at, and what settles each kind."""

from enum import Enum
from typing import Literal, NamedTuple

# Most are the name of a decision. "accept" leaves the grade as it is and lets it be uploaded.
Remedy = Literal[
    "set score", "adjust", "excuse", "extend", "set lateness", "choose attempt", "match",
    "accept", "regrade", "add download", "add gradebook", "add roster", "edit settings",
]  # fmt: skip


class Kind(Enum):
    """In the order in which they are shown. One that `holds` keeps a grade out of every upload."""

    def __init__(self, title: str, holds: bool, remedies: tuple[Remedy, ...], advice: str) -> None:
        self.title, self.holds, self.remedies, self.advice = title, holds, remedies, advice
        self.place = len(type(self).__members__)

    def __str__(self) -> str:
        return self.title

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    # fmt: off
    FAULT = (
        "Not graded, through a fault of the course or the grader", True, ("regrade", "set score"),
        "Mend the fault and grade again, or set the score of every exercise.",
    )
    NOT_GRADED = (
        "Not graded yet", True, ("regrade",),
        "Grading was cut short, or the points have changed. Grade again.",
    )
    ANONYMOUS = (
        "The download is anonymous", True, ("add download", "match"),
        "Canvas hides who handed in what, and refuses grades from a file, while anonymous grading "
        "is on. Turn it off, or post the assignment's grades. Then download the submissions and "
        "the gradebook again, and grade them into this folder. Your marks will follow the work.",
    )
    UNMATCHED = (
        "Work that matches no one on the roster", True, ("match", "add roster", "accept"),
        "Say whose it is, or give a roster that lists them. If you accept it, it stays as a "
        "student of its own, who is in no gradebook.",
    )
    MAY_OWN_WORK = (
        "May be the author of unmatched work", True, ("match", "accept"),
        "Say whose that work is.",
    )
    SEVERAL = (
        "More than one submission", True, ("choose attempt", "match"),
        "Choose the attempt that counts, or say whose the other one is.",
    )
    EMPTY_ATTEMPT = (
        "The newest attempt earns nothing", True, ("choose attempt", "accept"),
        "Choose the earlier attempt, or accept the zero.",
    )
    DRAFT = (
        "A draft that was not submitted", True, ("accept", "add gradebook"),
        "Accept it to count the draft, or give a worksheet from after it is submitted.",
    )
    STALE_DOWNLOAD = (
        "Moodle has newer work than the download", True, ("add download", "accept"),
        "Download the submissions again. Accept it if the same files were handed in twice.",
    )
    LATENESS = (
        "Lateness is in doubt", True, ("set lateness", "extend", "add gradebook"),
        "Give the time of handing in or the days late, which may be 0. Times also come from a "
        "fresh Moodle worksheet, or from `rlcourse canvas pull`. If Canvas takes off a penalty of "
        "its own, set charged_by_lms = true under [late] in course.toml instead.",
    )
    SLIP_DAYS = (
        "Slip days left are not known yet", True, ("accept",),
        "Settle the earlier assignment first, or accept the count as it stands.",
    )
    COUNTED_TWICE = (
        "May be counted twice", True, ("adjust", "accept"),
        "Remove the adjustment or the mark, or accept that both count.",
    )
    GRADER_UNSURE = (
        "The grader is not sure of this grade", True, ("set score", "accept"),
        "Read the work. Then set the scores, or accept them.",
    )
    CHANGED_ANSWER = (
        "Answer changed since it was marked", True, ("set score", "accept"),
        "Read it and mark it again, or accept the old mark.",
    )
    NEWER_ATTEMPT = (
        "Decided before the attempt that now counts", True, ("accept", "choose attempt"),
        "Change or undo the decision, or accept that it holds for this attempt too.",
    )
    TO_MARK = ("Written answers to mark", True, ("set score",), "Give each answer its mark.")
    NOTHING_TO_GRADE = (
        "Nothing could be graded", False, ("accept", "add download", "set score"),
        "It earns 0 unless you add the right file or set the scores.",
    )
    NO_POINTS = (
        "No points at all", False, ("accept", "set score"),
        "Read the work, and set the scores if the cause is one that you forgive.",
    )
    NO_ANSWER = (
        "No written answer found, so it earns 0", False, ("accept", "set score"),
        "Mark it if the answer is somewhere else in their work.",
    )
    MISSING = (
        "Nothing handed in", False, ("adjust", "excuse", "extend", "accept"),
        "No grade is uploaded. An adjustment of 0 uploads a zero.",
    )
    NEAR_COPY = (
        "Near copies", False, ("accept",),
        "Read the two side by side. No score is changed.",
    )
    CAME_AGAIN = (
        "An earlier attempt came again", False, ("choose attempt", "accept"),
        "The newer one still counts. Choose the earlier one if the student went back to it.",
    )
    OVERRIDDEN = (
        "Overridden on Gradescope", False, ("accept", "set score"),
        "That score is kept. Setting an exercise's score here puts it aside.",
    )
    SUPERSEDED = (
        "A cell of a marks file no longer counts", False, ("accept",),
        "A later decision replaced it. Undo that one, or empty the cell.",
    )
    PENALTY_DIFFERS = (
        "Late penalty differs from Gradescope's", False, ("set lateness", "accept"),
        "The late settings have changed since Gradescope graded it. Today's are used.",
    )
    MAY_BE_GROUP = (
        "May be a group's work", False, ("add roster", "match", "accept"),
        "Give a roster that lists the groups, or name the members.",
    )
    STRAY_FILE = (
        "Files that fit no student", False, ("match", "accept"),
        "If one is a student's work, say whose.",
    )
    MARKED_LATE = (
        "Marked late", False, ("accept", "adjust", "edit settings"),
        "course.toml has no late penalty, so nothing is taken off.",
    )
    NO_TIMES = (
        "Lateness is unknown", False, ("set lateness", "accept"),
        "A plain folder has no times, so nobody is charged. Give the days late of anyone who was.",
    )
    EXTENSION = (
        "Extension in doubt", False, ("edit settings", "add roster"),
        "Correct the name in course.toml, or give a roster that has it.",
    )
    NO_STUDENT = (
        "Decided about someone who is no longer in the class", False, ("add roster", "accept"),
        "It counts for nobody. If they are listed under another name now, decide it again.",
    )
    CARRIED_OVER = (
        "Graded by release 0.1.0, which kept no files", False, ("add download", "accept"),
        "These results stand, even if the tests change, until you give their download again.",
    )
    FILE_GONE = (
        "A file that you named is gone", False, ("accept",),
        "What it held when it was last read still counts.",
    )
    NOT_FILLED = (
        "Left as it was in the gradebook", False, ("accept", "add gradebook"),
        "To change it, do so in the LMS.",
    )
    REPLACES = (
        "Replaces a grade in the gradebook", False, ("accept", "set score"),
        "Set the score here if the gradebook's is the right one.",
    )
    REPLACES_COMMENT = (
        "Replaces a comment in Moodle", False, ("accept",),
        "Add its words to your own comment if they should stay.",
    )
    ABOVE_MAXIMUM = (
        "Above the maximum", False, ("adjust", "accept"),
        "Canvas takes it as extra credit. Moodle would skip it, so there it is capped.",
    )
    NO_GROUP_PAGE = (
        "Left out of Moodle's feedback zip", False, ("accept",),
        "Moodle would show a group's page to every member, and their grades or comments differ. "
        "Upload each member's own page by hand.",
    )
    SCALED = ("Scaled", False, ("accept",), "Check that the gradebook's maximum is right.")
    NOT_SCALED = ("Not scaled", False, ("accept",), "Check that the two maxima agree.")
    # fmt: on


class Concern(NamedTuple):
    kind: Kind
    who: str  # a student's id, or the name of a file
    detail: str = ""
    attempt: int | None = None  # so that accepting it for one attempt says nothing of the next
    others: tuple[str, ...] = ()  # ids: who unmatched work could belong to, or a near copy's twin
