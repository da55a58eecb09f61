"""The `rlcourse` command. Each module here is one subcommand, imported only when it is used."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from autograder.errors import STAFF_FAULT_STATUS, InputError
from autograder.startup import collect_garbage_seldom
from rlcheck.errors import StaffFault


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return [name.replace("_", "-") for name in modules if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        collect_garbage_seldom()
        module = importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # as under `| head`; Click ends quietly
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except StaffFault as fault:
            click.echo(f"Fault in the course or the grader, not in a submission: {fault}", err=True)
            ctx.exit(STAFF_FAULT_STATUS)


@click.group(cls=Commands)
@click.version_option(package_name="rlcourse")
def main() -> None:
    """Auto-graded coursework for reinforcement learning."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a cp1252 console has no γ
