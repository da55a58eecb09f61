"""Fills in the files under templates/."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader(__name__.rpartition(".")[0]),
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


def render(name: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(name).render(values)


def render_folder(folder: str, **values: object) -> dict[str, bytes]:
    """Every template in the folder, by its path there."""
    names = _TEMPLATES.list_templates(filter_func=lambda name: name.startswith(f"{folder}/"))
    return {
        name.removeprefix(f"{folder}/"): render(name, **values).encode()
        for name in names
        if "__pycache__" not in name
    }
