"""Reads a notebook that a forgotten `print` has swollen, without holding what was printed."""

import codecs
import mmap
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict

LONGEST_REMARK = 100_000  # bytes of a text cell or an entry of metadata: more is a pasted file


class _Data(Struct, omit_defaults=True):
    png: str | list[str] = field(name="image/png", default="")


class _Output(Struct, gc=False):
    """Small, since there may be millions."""

    data: _Data | None = None


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    execution_count: int | None = None
    outputs: list[_Output] = []


class _Notebook(Struct):
    cells: list[_Cell]
    nbformat: int = 4
    nbformat_minor: int = 0


def cells_of(notebook: bytes) -> list[_Cell]:
    """With no output but PNG images. Raises msgspec's errors."""
    return msgspec.json.decode(notebook.removeprefix(codecs.BOM_UTF8), type=_Notebook).cells


def without_printed_output(content: mmap.mmap, room_for_figures: int) -> bytes:
    """The decoder steps over every field that is not named above."""
    start = len(codecs.BOM_UTF8) * (content[:3] == codecs.BOM_UTF8)
    with memoryview(content) as whole, whole[start:] as view:
        notebook = msgspec.json.decode(view, type=_Notebook)
    slim = []
    for cell in notebook.cells:
        figures = []
        for data in (output.data for output in cell.outputs if output.data and output.data.png):
            room_for_figures -= len("".join(data.png))
            if room_for_figures >= 0:
                figures.append({"output_type": "display_data", "data": data, "metadata": {}})
        cell.metadata = {key: value for key, value in cell.metadata.items() if _is_short(value)}
        if cell.cell_type != "code" and not _is_short(cell.source):
            cell.source = ""
        slim.append(asdict(cell) | {"outputs": figures})
    return msgspec.json.encode(asdict(notebook) | {"cells": slim})


def _is_short(value: object) -> bool:
    return len(msgspec.json.encode(value)) <= LONGEST_REMARK
