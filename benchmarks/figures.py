"""Figures, as a student draws them from the model solution."""

import sys

from benchmarks.bench import Bench
from benchmarks.timing import Command, table

LARGEST = "07-q-learning", ["maximization_bias", "cliff_walking"]


def figures(bench: Bench) -> None:
    def seconds(name: str, *arguments: str) -> float:
        folder = bench.student_folder(bench.edition(name))
        words = [sys.executable, "experiment.py", *arguments]
        return Command(words, folder, lambda printed: "Drew" in printed).run().wall

    rows: list[list[object]] = [[name, "All", "Default", seconds(name)] for name in bench.names]
    name, largest = LARGEST
    for each in bench.size([], largest):
        rows.append([name, f"`{each}`", "The book's", seconds(name, each, "--full")])
    table("Figures", "One run each.", ["Assignment", "Figure", "Size", "Seconds"], rows)
