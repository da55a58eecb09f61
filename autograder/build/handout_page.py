"""The handout as one page, which holds its pictures and its typeset mathematics."""

import base64
import html
import mimetypes
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexToMathML
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.build.templating import render
from autograder.course.edition import Edition
from autograder.course.handout import sections

PAGE_FILE = "handout.html"
_PICTURE = re.compile(r"(?:(?<=\]\()|(?<=src=\"))figures/[\w.-]+\.(png|jpg|svg)\b")
# A formula that cannot be typeset shows as it was written.
_TEX = LatexToMathML(continue_on_error=True, allow_unreliable_rendering=True)


def handout_page(edition: Edition, handout: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=3)
    markdown.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_typeset,
    )
    stubs = {name: each.text for name, each in edition.solution.stub().definitions.items()}
    text = "".join(
        part.text + (_folded(stubs[part.exercise]) if part.exercise in stubs else "")
        for part in sections(handout)
    )
    shared: dict[str, Any] = {}  # between parsing and rendering
    tokens = markdown.parse(text, shared)
    page = markdown.renderer.render(tokens, markdown.options, shared)
    opening, first, rest = with_pictures(page, edition.assignment.folder).partition("<h2")
    return render(
        PAGE_FILE,
        title=f"{edition.manifest.assignment}: {edition.manifest.title}",
        opening=opening,
        contents=[
            (heading.attrs["id"], words.content)
            for heading, words in pairwise(tokens)
            if (heading.type, heading.tag) == ("heading_open", "h2")
        ],
        body=first + rest,
    )


def with_pictures(text: str, folder: Path) -> str:
    """Markdown or HTML with the pictures inside it, so that they show wherever it is opened."""

    def inline(found: re.Match[str]) -> str:
        path = folder / found[0]
        if not path.is_file():
            return found[0]
        encoded = base64.b64encode(path.read_bytes()).decode()
        return f"data:{mimetypes.guess_type(path)[0]};base64,{encoded}"

    return _PICTURE.sub(inline, text)


def _typeset(tex: str, options: dict[str, Any]) -> str:
    return _TEX.convert_with_local_state(tex, displaystyle=options["display_mode"])


def _folded(stub: str) -> str:
    # On one line, because a blank one would end the block of HTML.
    code = html.escape(stub.strip()).replace("\n", "&#10;")
    return (
        f"\n\n<details><summary>Its docstring</summary><pre><code>{code}</code></pre></details>\n\n"
    )
