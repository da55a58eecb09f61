import io
import json
import zipfile

import pytest


@pytest.fixture(scope="session")
def zipped():
    def build(files, method=zipfile.ZIP_DEFLATED):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return build


@pytest.fixture(scope="session")
def notebook():
    def build(*cells, **top):
        cells = [
            {"cell_type": "code", "source": cell.splitlines(True)}
            if isinstance(cell, str)
            else cell
            for cell in cells
        ]
        return json.dumps({"cells": cells, "nbformat": 4, **top}, indent=1).encode()

    return build


@pytest.fixture(params=["folder", "zip"])
def saved(request, tmp_path, zipped):
    """Saves files as a folder, and in a second run as a zip."""

    def save(files, name="work"):
        if request.param == "zip":
            (tmp_path / f"{name}.zip").write_bytes(zipped(files))
            return tmp_path / f"{name}.zip"
        (tmp_path / name).mkdir()
        for relative, content in files.items():
            path = tmp_path / name / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save
