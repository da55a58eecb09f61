"""Which students staff mean by a name, an ID, an email or a group."""

from functools import cached_property

from autograder.classroom.enrolment import Enrolment
from autograder.course.deadlines import comparable
from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.roster import Member, Roster


class Directory:
    def __init__(self, enrolment: Enrolment) -> None:
        self._enrolment = enrolment
        # A student can be called by their id in grades.csv, and by their login.
        self._labels = [
            (student, label)
            for student in enrolment.students.values()
            for label in (student.id, student.login)
        ]

    @cached_property
    def _roster(self) -> Roster:
        return Roster(Member(each.person, label, each.group) for each, label in self._labels)

    def called(self, label: str) -> list[str]:
        return self.whose(Member(Person(), label))

    def whose(self, member: Member) -> list[str]:
        """The id of one student, or of every member of a group."""
        found, name = self._find(member), member.person.name
        if name and name != self._enrolment.students[found[0]].person.name:
            by_name = self._ids(self._roster.find(Member(Person(name))))
            if by_name and set(by_name).isdisjoint(found):
                raise InputError(
                    f'"{member.identities[0]}" and "{name}" are different students. '
                    "Correct one of them."
                )
        return found

    def _find(self, member: Member) -> list[str]:
        label = member.identities[0] if member.identities else ""
        if found := self._enrolment.meant_by(label):
            return found
        # Where there is a student column it decides, and the name beside it is only checked.
        person = Person() if member.login else member.person
        found = self._ids(self._roster.find(Member(person, label)))
        group = [] if found else self._ids(self._roster.group(label))
        groups = {comparable(self._enrolment.students[each].group) for each in group}
        if len(found) > 1 or len(groups) > 1:
            names = " or ".join((found or sorted(groups))[:5])
            raise InputError(f'"{label}" could be {names}. Write one of these.')
        if found or group:
            return found or group
        raise InputError(
            f'"{label}" is no student in this class. Write them as the "student" column of '
            "grades.csv does, or list them in a --roster."
        )

    def _ids(self, positions: list[int]) -> list[str]:
        return list(dict.fromkeys(self._labels[at][0].id for at in positions))
