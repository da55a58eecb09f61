"""This term's puzzle and numeric question."""


def settings(draw):
    a, b, c, d, e = draw.sample(range(5), 5)
    steps = [[a, c], [b, c], [c, d], [e, d], [d, e]]
    draw.shuffle(steps)
    return {
        "steps": steps,
        "alpha": draw.randint(10, 20) / 1000,
        "passes": draw.randint(80, 140),
    }
