"""A student's code as plain text, whatever form it was handed in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """A whole script, or one code cell of a notebook, in plain Python."""

    label: str  # as messages name it: "n_step.py" or "n_step.ipynb, cell 7"
    text: str


@dataclass(frozen=True)
class Program:
    """One way to run one script or notebook."""

    sources: tuple[Source, ...]  # in the order in which they run
    # The student's own importable modules: relative POSIX path -> text.
    modules: dict[str, str] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)  # other files that the code names
    prose: tuple[str, ...] = ()  # the functions that return written answers
    as_main: bool = False  # whether the code under `if __name__ == "__main__"` runs
    without: frozenset[str] = frozenset()  # the places of statements that are passed over
    thorough: bool = False  # whether experiments run too, if they could affect an exercise
    patient: bool = False  # whether top-level code gets more time than usual

    @property
    def text(self) -> str:
        """All of it as one file, for reading and for similarity checkers."""
        return listing([*self.sources, *(Source(*module) for module in self.modules.items())])


def listing(sources: list[Source]) -> str:
    """Each under its label, except that a first script stays as it is, with its line numbers."""
    parts = [
        f"# ---- {each.label!a} ----\n{each.text}" if at or ", cell " in each.label else each.text
        for at, each in enumerate(sources)
    ]
    return "\n\n".join(parts)
