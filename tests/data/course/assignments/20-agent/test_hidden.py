from secret_cases import STRIDES
from test_public import agent, factors
from track import Track

from rlcheck.cases import Case, Script


def test_Memory_init__total(student, draw):
    student.check(Script({"start": draw.number()}, read=["total"]) for _ in range(2))


def test_Memory_add__total(student, draw):
    steps = [("add", {"reward": draw.number(1, 3)}) for _ in range(3)]
    student.check([Script({"start": draw.number(1, 3)}, *steps, read=["total"])])


def test_Agent_learn__steps(student, draw):
    steps = [("learn", {"reward": draw.number(), "x": draw.number(0.2, 0.8)}) for _ in range(3)]
    student.check([Script(agent(draw), *steps, read=["w", "memory.total"])], stepwise=True)


def test_Agent_play__track(student, draw):
    student.check([Script(agent(draw), ("play", {"env": Track(STRIDES[0])}), read=["w"])])


def test_two_factors__product(student):
    student.check_property([Case()], factors)


def test_measured__answer(student):
    student.check_number(tolerance=0.5)
