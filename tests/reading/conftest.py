import json

import pytest


@pytest.fixture(scope="session")
def ipynb():
    """A notebook of cells. Each is its text, (text, execution count), or the whole record."""

    def record(cell):
        if isinstance(cell, dict):
            return cell
        text, count = (cell, None) if isinstance(cell, str) else cell
        return {"cell_type": "code", "source": text.splitlines(True), "execution_count": count}

    return lambda *cells: json.dumps({"cells": [*map(record, cells)], "nbformat": 4}).encode()
