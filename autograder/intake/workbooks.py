"""Excel's .xlsx files, with each cell as the text that Excel shows for it."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl

from autograder.errors import InputError

MOST_UNPACKED_BYTES = 100 * 10**6
MOST_CELLS = 5_000_000


def workbook_rows(path: Path, content: bytes) -> dict[int, list[str]]:
    """Those of its one sheet that are not empty, by their numbers."""
    try:
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MOST_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other parts that it would not keep
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {each.title: dict(_rows(each)) for each in book.worksheets}
    except Exception as error:  # a damaged file can raise almost anything
        raise InputError(
            f"Cannot read {path} as a workbook: {error}. Save it as .xlsx or as CSV."
        ) from None
    filled = [title for title, rows in sheets.items() if rows]
    if len(filled) > 1:  # marks on a second sheet must not be passed over
        names = " and ".join(f'"{title}"' for title in filled)
        raise InputError(f"{path} has several sheets: {names}. Save each in a file of its own.")
    return sheets[filled[0]] if filled else {}


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    cells = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if (cells := cells + len(row) + 1) > MOST_CELLS:
            raise ValueError(f"it has more than {MOST_CELLS:,} cells")
        texts = list(map(_text, row))
        if "".join(texts).strip():
            yield number, texts


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in cell.number_format:  # Excel stores a typed -10% as -0.1
        return f"{value * 100:.12g}%"
    is_padded = set(cell.number_format) == {"0"}  # as IDs such as 00123 often are
    return f"{value:.15g}".zfill(len(cell.number_format) if is_padded else 0)
