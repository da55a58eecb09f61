"""This term's numeric question."""


def settings(draw):
    return {"alpha": draw.randint(35, 60) / 100, "sweeps": draw.randint(18, 26)}
