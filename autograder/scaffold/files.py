"""The files that a course or an assignment starts with."""

from pathlib import Path

from jinja2 import StrictUndefined, Template

from autograder.course.kit import CONTENT, files_under
from autograder.errors import InputError

TEMPLATES = Path(__file__).parent / "templates"
Files = dict[str, bytes]


def filled_in(template: str, **values: object) -> bytes:
    text = (TEMPLATES / f"{template}.jinja").read_text(encoding="utf-8")
    page: Template = Template(text, keep_trailing_newline=True, undefined=StrictUndefined)
    return page.render(values).encode()


def built_in_files(assignment: str) -> Files:
    files = files_under(CONTENT, f"assignments/{assignment}/**/*", f"solutions/{assignment}/**/*")
    return {
        name: content
        for name, content in files.items()
        if "/__pycache__/" not in name and "/." not in name
    }


def refuse_to_overwrite(root: Path, files: Files) -> None:
    """A file that is already as it should be is no obstacle, so a run that was cut off resumes."""
    for name, content in files.items():
        path = root / name
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path} is in the way, so nothing was written. Move it elsewhere.")


def add_files(root: Path, files: Files) -> None:
    refuse_to_overwrite(root, files)
    for name, content in files.items():
        if not (path := root / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
