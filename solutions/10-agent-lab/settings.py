"""This term's puzzles. The model answers hold for every choice."""

WORTHS = {
    "near ledge": range(-3, 4),
    "near road": range(-5, 3),
    "far ledge": range(11),
    "far road": range(1, 9),
}


def settings(draw):
    route = draw.choice(list(WORTHS))
    cost = draw.choice([0.01, 0.1, 1, 10, 100])
    return {
        "route": route,
        "worth": draw.choice(WORTHS[route]),
        "state": draw.randint(1, 4),
        "action": draw.randrange(2),
        "reach": draw.randint(2, 4),
        "cost": cost,
        "goal": round(-42 * cost, 2),
        "n": draw.randint(2, 4),
        "alpha": draw.randint(30, 70) / 100,
    }
