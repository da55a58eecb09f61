import term
from track import Track

from rlcheck.cases import Case, Script


def agent(draw):
    return {"w": draw.number(1, 3), "alpha": draw.alpha()}


def factors(answer, case):
    a, b = answer
    if not (type(a) is type(b) is int and min(a, b) > 1 and a * b == term.product):
        return "Those are not two whole factors above 1."
    return None


def test_Memory_init__total(student, draw):
    student.check(Script({"start": draw.number()}, read=["total"]) for _ in range(2))


def test_Memory_add__total(student, draw):
    steps = [("add", {"reward": draw.number(1, 3)}) for _ in range(3)]
    student.check([Script({"start": draw.number(1, 3)}, *steps, read=["total"])])


def test_Agent_learn__steps(student, draw):
    steps = [("learn", {"reward": draw.number(), "x": draw.number(0.2, 0.8)}) for _ in range(3)]
    student.check([Script(agent(draw), *steps, read=["w", "memory.total"])], stepwise=True)


def test_Agent_play__track(student, draw):
    student.check([Script(agent(draw), ("play", {"env": Track(0.5)}), read=["w"])])


def test_two_factors__product(student):
    student.check_property([Case()], factors)


def test_measured__form(student):
    student.check_number_form()
