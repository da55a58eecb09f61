import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import InputError
from autograder.intake import files as limits
from autograder.intake.files import MB, Unreadable, read_files

CODE = b"x = 1\n"


@pytest.fixture(scope="module")
def read_zip(tmp_path_factory):
    path = tmp_path_factory.mktemp("zips") / "work.zip"

    def read(content):
        path.write_bytes(content)
        return read_files(path)

    return read


def test_a_single_file(tmp_path):
    (tmp_path / "n_step.py").write_bytes(CODE)
    assert read_files(tmp_path / "n_step.py") == {"n_step.py": CODE}


def test_a_wrong_path_is_the_instructors_error(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py"):
        read_files(tmp_path / "absent.py")


def test_junk_is_set_aside_before_limits_count(saved, monkeypatch):
    monkeypatch.setattr(limits, "MOST_MEMBERS", 6)
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 10)
    junk = [
        *("__MACOSX/Übung 1 (neu)/._n_step.py", ".DS_Store", ".git/config", ".venv/a.py"),
        *("Übung 1 (neu)/.ipynb_checkpoints/n_step-checkpoint.py", "__pycache__/a.pyc"),
        *("env/pyvenv.cfg", "env/lib/a.py", "env/bin/b.py", "conda/conda-meta/a", "conda/Lib/a.py"),
    ]
    work = {"Übung 1 (neu)/src/n_step.py": CODE}
    assert read_files(saved(dict.fromkeys(junk, CODE * 9) | work)) == work


def test_work_beside_an_environment_is_kept(saved):
    work = {"n_step.py": CODE, "week4/helper.py": CODE}
    assert read_files(saved({"pyvenv.cfg": b"", "lib/a.py": CODE} | work)) == work


def test_only_code_is_read_and_otters_log_is_not_even_listed(saved):
    export = {"a.ipynb": b"{}", ".OTTER_LOG": b"pickle", "a.pdf": b"%PDF", "B.PY": CODE}
    assert read_files(saved(export)) == {"a.ipynb": b"{}", "a.pdf": b"", "B.PY": CODE}


def test_zips_nest_three_deep(read_zip, zipped):
    three = zipped({"b.zip": zipped({"c.ZIP": zipped({"a.py": CODE})})})
    assert read_zip(three) == {"b.zip/c.ZIP/a.py": CODE}
    with pytest.raises(Unreadable, match="only 3 deep"):
        read_zip(zipped({"a.zip": three}))


def test_a_damaged_inner_zip_matters_only_when_there_is_nothing_else(saved):
    assert read_files(saved({"a.py": CODE, "old.zip": b"PK"})) == {
        "a.py": CODE,
        "old.zip was not read: it is damaged or incomplete.": b"",
    }
    with pytest.raises(Unreadable, match=r"old\.zip was not read: it is damaged"):
        read_files(saved({"old.zip": b"PK"}, "alone"))


def test_an_encrypted_zip_and_an_unusual_method_are_named(read_zip, zipped):
    content = bytearray(zipped({"a.py": CODE}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(Unreadable, match="encrypted"):
        read_zip(content)
    with pytest.raises(Unreadable, match="Deflate"):
        read_zip(zipped({"a.py": CODE}, zipfile.ZIP_BZIP2))


def test_paths_in_a_zip_stay_inside_it(read_zip, zipped):
    members = {"a.py": CODE, "../a.py": b"other", "/etc/b.py": CODE, "win\\..\\c.py": CODE}
    assert read_zip(zipped(members)) == {"a.py": CODE, "etc/b.py": CODE, "win/c.py": CODE}


def test_links_and_pipes_are_never_opened(tmp_path, read_zip, zipped):
    (tmp_path / "outside.py").write_bytes(CODE)
    work = tmp_path / "work"
    work.mkdir()
    (work / "a.py").symlink_to(tmp_path / "outside.py")
    (work / "up").symlink_to(tmp_path)
    os.mkfifo(work / "pipe.py")
    skipped = " was not read: it is a link, not a file."
    assert read_files(work) == {name + skipped: b"" for name in ("a.py", "pipe.py", "up")}

    link = zipfile.ZipInfo("a.py")
    link.external_attr = stat.S_IFLNK << 16
    assert read_zip(zipped({link: str(tmp_path / "outside.py")})) == {"a.py" + skipped: b""}


def test_the_limits_on_size(tmp_path):
    def grow(name, size):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(size)

    for name in "abcd":
        grow(name, 50 * MB)
    assert len(read_files(tmp_path)) == 4
    grow("e", 1)
    with pytest.raises(Unreadable, match="more than 200 MB"):
        read_files(tmp_path)
    grow("a", 50 * MB + 1)
    with pytest.raises(Unreadable, match="a is larger than 50 MB"):
        read_files(tmp_path)
    grow("big.zip", 200 * MB + 1)
    with pytest.raises(Unreadable, match="zips come to more than 200 MB"):
        read_files(tmp_path / "big.zip")


def test_the_limit_on_members_counts_inner_zips_too(read_zip, zipped):
    full = zipped({f"{i}.txt": b"" for i in range(5000)}, zipfile.ZIP_STORED)
    assert len(read_zip(full)) == 5000
    with pytest.raises(Unreadable, match="more than 5,000 files"):
        read_zip(zipped({"a.py": CODE, "full.zip": full}))


def test_deep_folders_are_refused(read_zip, zipped):
    with pytest.raises(Unreadable, match="nest more than 30 deep"):
        read_zip(zipped({"a/" * 10_000 + "b.py": CODE}))


def test_a_zip_that_understates_a_size_is_damaged(read_zip, zipped):
    content = bytearray(zipped({"a.py": b"#" * MB}))
    at = content.index(b"PK\x01\x02") + 24
    content[at : at + 4] = (10).to_bytes(4, "little")
    with pytest.raises(Unreadable, match="damaged"):
        read_zip(content)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(st.integers(0, 400), st.integers(0, 255), min_size=1, max_size=4))
def test_a_corrupted_zip_is_refused_or_gives_true_content(read_zip, zipped, changes):
    content = bytearray(zipped({"src/a.py": CODE * 20, "b.py": CODE * 20}))
    for at, byte in changes.items():
        content[at % len(content)] = byte
    try:
        assert set(read_zip(content).values()) <= {CODE * 20, b""}
    except Unreadable as error:
        assert str(error).endswith(".")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("a./\\", max_size=8), min_size=1, max_size=4, unique=True))
def test_every_path_is_relative_and_plain(read_zip, zipped, starts):
    found = read_zip(zipped({f"{start}x.py": CODE for start in starts}))
    assert not {part for path in found for part in path.split("/")} & {"", ".", ".."}
