from pathlib import Path

import click


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="demo",
    show_default=True,
    help="A new or empty folder, or an earlier demo's.",
)
def command(out: Path) -> None:
    """Build the releases, and grade synthetic submissions and a synthetic class."""
    from autograder.demo.tour import tour

    for text in tour(out):
        click.echo(text)
