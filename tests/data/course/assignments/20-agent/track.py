"""An environment of the assignment's own, with continuous states."""

from pathlib import Path

REWARDS = [float(x) for x in (Path(__file__).parent / "data/rewards.txt").read_text().split()]


class Track:
    def __init__(self, stride):
        self.stride = stride

    def steps(self):
        return [(self.stride * (at + 1), reward) for at, reward in enumerate(REWARDS)]
