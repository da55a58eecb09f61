"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import episode_case


def test_sarsa_lambda__to_the_end(student, draw):
    """Episodes that terminate."""
    student.check((episode_case(draw, steps) for steps in (1, 3, 9, 40)), stepwise=True)


def test_sarsa_lambda__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check((episode_case(draw, steps, False) for steps in (1, 5, 25)), stepwise=True)
