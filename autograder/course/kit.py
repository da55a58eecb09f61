"""The kit's own files, as they go into releases."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The built-in assignments sit beside the packages in a checkout, and in one folder in a wheel.
CONTENT = ROOT / "rlcourse_content" if (ROOT / "rlcourse_content").is_dir() else ROOT
REFERENCE = "rlenv/reference/"


def files_under(root: Path, *patterns: str) -> dict[str, bytes]:
    """Relative POSIX path -> content."""
    paths = (path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}


@cache
def student_kit() -> dict[str, bytes]:
    files = files_under(ROOT, "rlcheck/**/*.py", "rlenv/**/*.py")
    files |= files_under(ROOT, "rlcheck/judging/empty.ini", "rlcheck/watch/player/*")
    return {name: content for name, content in files.items() if not name.startswith(REFERENCE)}


def grader_kit() -> dict[str, bytes]:
    """What it takes to grade one submission."""
    stages = ["course", "grade", "intake", "report", "sandbox"]
    patterns = ["autograder/*.py", *(f"autograder/{stage}/*.py" for stage in stages)]
    return student_kit() | files_under(ROOT, f"{REFERENCE}*.py", f"{REFERENCE}*.toml", *patterns)
