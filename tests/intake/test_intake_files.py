import json
import os
import pickle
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
    monkeypatch.setattr(limits, "MOST_CODE_FILES", 1)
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
    with pytest.raises(Unreadable, match="zips 3 deep is the limit"):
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


def test_files_that_are_not_needed_count_for_nothing(tmp_path):
    (tmp_path / "a.py").write_bytes(b"np.save('runs.npy', runs)")
    for name, size in {"runs.npy": 900 * MB, "big.py": 21 * MB, "big.zip": 3000 * MB}.items():
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(size)
    files = read_files(tmp_path)
    assert [path for path in files if files[path]] == ["a.py"]
    assert sorted(path.split()[0] for path in files if "is the limit" in path) == [
        "big.py",
        "big.zip",
    ]
    with pytest.raises(Unreadable, match="20 MB a file"):
        read_files(tmp_path / "big.py")


def test_a_small_file_that_the_code_names_is_read(saved):
    work = {"a.py": b"open('data/gamma.txt')", "data/gamma.txt": b"0.5"}
    assert read_files(saved(work | {"notes.txt": b"x"})) == work | {"notes.txt": b""}


def test_a_swollen_notebook_keeps_its_code_and_figures(saved, notebook, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 2000)
    figure = {"output_type": "display_data", "data": {"image/png": "iVBOR"}, "metadata": {}}
    cell = {"cell_type": "code", "source": "x = 1", "metadata": {}, "execution_count": 3}
    loud = cell | {"outputs": [{"output_type": "stream", "text": ["7\n"] * 5000}, figure]}
    files = read_files(saved({"a.ipynb": b"\xef\xbb\xbf" + notebook(loud), "b.ipynb": b"{" * 3000}))
    assert json.loads(files["a.ipynb"])["cells"] == [cell | {"outputs": [figure]}]
    assert "b.ipynb was not read: it is damaged or incomplete." in files


@pytest.mark.parametrize("code", ['open("a/rates.txt")', "open('rates.txt')", 'load("rates")'])
def test_a_file_that_a_notebook_names_is_read(saved, notebook, code):
    work = {"a.ipynb": notebook({"cell_type": "code", "source": code}), "rates.txt": b"1"}
    assert read_files(saved(work)) == work


def test_files_pasted_into_a_notebook_do_not_count(saved, notebook, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 2000)
    pasted, when = "A" * 200_000, {"executionInfo": {"timestamp": 1}}
    text = {"cell_type": "markdown", "source": f"![](data:image/png;base64,{pasted})"}
    code = {"cell_type": "code", "source": "x = 1", "metadata": when | {"colab": pasted}}
    cells = json.loads(read_files(saved({"a.ipynb": notebook(text, code)}))["a.ipynb"])["cells"]
    assert [(cell["source"], cell["metadata"]) for cell in cells] == [("", {}), ("x = 1", when)]


def test_the_limits_on_members_spare_the_work_at_the_top(read_zip, zipped, monkeypatch):
    monkeypatch.setattr(limits, "MOST_MEMBERS", 50)
    monkeypatch.setattr(limits, "MOST_CODE_FILES", 3)
    full = zipped({f"{i}.txt": b"" for i in range(50)})
    files = read_zip(
        zipped({"z.py": CODE, "full.zip": full} | {f"a/{i}.py": CODE for i in range(9)})
    )
    assert files["z.py"] == CODE
    assert [path.split()[0] for path in files if "is the limit" in path] == ["full.zip", "a/2.py"]


def test_the_time_of_saving_is_kept(tmp_path, zipped):
    (tmp_path / "a.py").write_bytes(CODE)
    os.utime(tmp_path / "a.py", (86400, 86400))
    assert pickle.loads(pickle.dumps(read_files(tmp_path)))["a.py"].saved == 86400
    days = {"old.py": 1, "new.py": 2}
    members = {zipfile.ZipInfo(name, (2030, 1, day, 0, 0, 0)): CODE for name, day in days.items()}
    (tmp_path / "z.zip").write_bytes(zipped(members))
    os.utime(tmp_path / "z.zip", (10**6, 10**6))
    files = read_files(tmp_path)
    assert [files[f"z.zip/{name}"].saved for name in days] == [10**6 - 86400, 10**6]


def test_deep_folders_are_refused(read_zip, zipped):
    with pytest.raises(Unreadable, match="nesting 30 folders is the limit"):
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
