"""`rlcourse serve`."""

import os
import signal
import sys
import threading
import webbrowser
from typing import Any

import click

from autograder.cli._options import course_option, sandbox_option
from autograder.course.course import Course


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes a free one. [8642, if free]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--host", default="127.0.0.1", help="Listen here, and not on this machine only.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Answer to this name too.")
@click.option("--new-secret", is_flag=True, help="Make a new link, and shut out the old one.")
@course_option
@sandbox_option
def command(course: Course, port: int | None, host: str, **options: Any) -> None:
    """Open the staff site, to grade, mark and settle the term's work in a browser."""
    from autograder.site.guard import course_secret
    from autograder.site.server import Server

    secret = course_secret(course.home, options["new_secret"])
    server = Server(course, secret, host, port, options["allow_host"], options["confinement"])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo(f"The staff site is at {server.link()}")
    click.echo("Whoever has this link can read and change grades. Ctrl-C stops the site.")
    if not server.is_private:
        click.echo("Other machines can reach it, and nothing is encrypted. An SSH tunnel is safer.")
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_desktop and not options["no_browser"]:
        link = server.link(server.guard.ticket())
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    server.run()
