"""A student's code as plain text, whatever form it was handed in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """A whole script, or one code cell of a notebook, in plain Python."""

    label: str  # as messages name it: "n_step.py" or "n_step.ipynb, cell 7"
    text: str


@dataclass(frozen=True)
class Program:
    sources: tuple[Source, ...]
    # The student's own importable modules: relative POSIX path -> text.
    helpers: dict[str, str] = field(default_factory=dict)

    @property
    def is_notebook(self) -> bool:
        return ", cell " in self.sources[0].label

    @property
    def text(self) -> str:
        """All of it as one file, for reading and for similarity checkers."""
        helpers = (f"# ---- {name!a} ----\n{text}" for name, text in self.helpers.items())
        return "\n\n".join([*(source.text for source in self.sources), *helpers])
