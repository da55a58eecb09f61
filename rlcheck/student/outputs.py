"""Leaves bulky outputs out of a copy of a notebook."""

import json

from rlcheck.reading.documents import decode

MOST_PRINTED = 5_000  # characters of text that a cell keeps
MOST_FIGURE_BYTES = 15 * 2**20  # in the whole notebook


def without_bulk(content: bytes) -> bytes:
    """The notebook with its figures, and only as much other output as a person would read."""
    notebook = json.loads(decode(content), strict=False)
    notebook.get("metadata", {}).pop("widgets", None)
    room_for_figures = MOST_FIGURE_BYTES
    for cell in notebook["cells"]:
        kept, room = [], MOST_PRINTED
        for output in cell.get("outputs") or ():
            data = output.get("data", {})
            if figure := {kind: data[kind] for kind in data if kind.startswith("image/")}:
                size = len(json.dumps(figure))
                room_for_figures -= size * (fits := size <= room_for_figures)
                output = output | {"data": figure}
            else:
                size = sum(map(len, output["text"])) if "text" in output else len(str(output))
                room -= size * (fits := size <= room)
            kept += [output] * fits
        if len(kept) < len(cell.get("outputs") or ()):
            note = "(Long output was left out of this copy.)\n"
            kept.append({"output_type": "stream", "name": "stdout", "text": note})
        if "outputs" in cell:
            cell["outputs"] = kept
    return json.dumps(notebook, indent=1).encode()
