import multiprocessing
import re
import unicodedata
from datetime import datetime, timezone

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import InputError
from autograder.intake.downloads import open_download
from autograder.intake.files import Unreadable
from autograder.intake.people import Person

CODE = b"x = 1\n"
METADATA = """\
---
submission_11:
  :submitters:
  - :name: No
    :sid: 0012
    :email: Ada@example.edu
  :created_at: 2025-03-04 09:08:07.123456000 -08:00
  :history:
  - :created_at: &1 2025-03-01 10:00:00.000000000 Z
    :results: {score: 0}
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 1.5
    output: |
      waiting
      ...
    tests:
    - {name: γ, number: '1.1', score: 2, tags: [f], extra_data: {late: false, mistake: null}}
...
submission_12:
  :submitters:
  - {':name': Cy, ':email': cy@example.edu, ':sid': }
  - {':name': Bo, ':email': bo@example.edu}
  :created_at: *1
submission_13:
  :submitters:
  - :name: Di
  :created_at: 2025-03-04 09:08:07
"""


@pytest.fixture
def opened(saved):
    """(layout, student -> the names of their files, unmatched, student -> entry)"""

    def read(names):
        with open_download(saved(dict.fromkeys(names, CODE))) as download:
            entries = {entry.student: entry for entry in download.entries}
            files = {student: sorted(entry.files()) for student, entry in entries.items()}
            return download.layout, files, download.unmatched, entries

    return read


def test_a_plain_folder(opened):
    names = ["al.py", "al.ipynb", "al.pdf", "b.o/src/n_step.py", "cy.pdf", ".DS_Store"]
    layout, files, unmatched, entries = opened(names)
    assert (layout, unmatched) == ("folder", ["cy.pdf"])
    assert files == {"al": ["al.ipynb", "al.pdf", "al.py"], "b.o": ["src/n_step.py"]}
    assert (entries["al"].timing.time, entries["al"].results) == (None, None)


def test_a_class_of_one_is_not_mistaken_for_a_wrapper(opened):
    assert opened(["al/n_step.py"])[1] == {"al": ["n_step.py"]}


def test_a_zipped_folder_is_unwrapped(tmp_path, zipped):
    (tmp_path / "a.zip").write_bytes(
        zipped({"class/al.py": CODE, "class/bo.py": CODE, "x.csv": ""})
    )
    with open_download(tmp_path / "a.zip") as download:
        assert [entry.student for entry in download.entries] == ["al", "bo"]
        assert download.unmatched == ["x.csv"]


def test_one_bad_entry_spoils_no_other(saved, zipped):
    with open_download(saved({"al.zip": b"PK", "bo.zip": zipped({"a.py": CODE})})) as download:
        al, bo = download.entries
        with pytest.raises(Unreadable, match=r"al\.zip"):
            al.files()
        assert bo.files() == {"a.py": CODE}


def test_canvas(opened):
    layout, files, unmatched, entries = opened(
        [
            "doejane_LATE_123_45678_n_step-2.py",
            "doejane_LATE_123_45679_helper-0f8fad5b-d9cb-469f-a165-70867728950e.py",
            "शर्मा_124_45680_04_n_step.py",
            "team_1_125_45681_n_step-1.py",
            "team_1_125_45682_n_step-2.py",
            "roeal_126_text.html",
            "LATE_anon_x7Ab2_45683_n_step.py",
            "stray.py",
        ]
    )
    assert (layout, unmatched) == ("canvas", ["stray.py"])
    assert files == {
        "anon_x7Ab2": ["n_step.py"],
        "doejane_123": ["helper.py", "n_step.py"],
        "roeal_126": ["text.html"],
        "team_1_125": ["n_step.py"],
        "शर्मा_124": ["04_n_step.py"],
    }
    assert entries["team_1_125"].people == (Person(name="team_1", lms_id="125"),)
    assert [key for key, entry in entries.items() if entry.timing.late] == list(files)[:2]
    assert {entry.timing.time for entry in entries.values()} == {None}


@pytest.mark.parametrize(
    "stems",
    [["cs_101_4_al", "cs_101_4_bo"], ["al_2025_03_hw", "bo", "cy"], ["anon_a_b", "anon_a_c"]],
)
def test_plain_names_that_resemble_canvas(opened, stems):
    layout, files, _, _ = opened([f"{stem}.py" for stem in stems])
    assert (layout, list(files)) == ("folder", stems)


def test_moodle(opened):
    layout, files, unmatched, entries = opened(
        [
            "dl/Zoë Doe_11_assignsubmission_file/src/n_step.py",
            "dl/Zoë Doe_12_assignsubmission_file_/n_step.py",
            "dl/. Ravi_13_assignsubmission_file_n_step.py",
            "dl/. Ravi_13_assignsubmission_onlinetext_onlinetext.html",
            "dl/Default group_assignsubmission_file/n_step.py",
            "dl/notes.txt",
        ]
    )
    assert (layout, unmatched) == ("moodle", ["notes.txt"])
    assert files == {
        "Default group": ["n_step.py"],
        "Ravi_13": ["n_step.py", "onlinetext.html"],
        "Zoë Doe_11": ["src/n_step.py"],
        "Zoë Doe_12": ["n_step.py"],
    }
    assert entries["Zoë Doe_11"].people == (Person(name="Zoë Doe", lms_id="11"),)
    assert entries["Default group"].group == "Default group"


def test_blackboard_gives_each_attempt_and_its_time(opened):
    layout, files, unmatched, entries = opened(
        [
            "HW_4_al_b_attempt_2025-03-01-10-00-00_old.py",
            "HW_4_al_b_attempt_2025-03-02-09-00-00_n_step.py",
            "HW_4_al_b_attempt_2025-03-02-09-00-00.txt",
            "HW_4_amy_attempt_2025-03-01-10-00-00_n_step.py",
        ]
    )
    assert (layout, unmatched, entries["amy"].timing.time) == (
        "blackboard",
        [],
        datetime(2025, 3, 1, 10),
    )
    assert files == {"al_b": ["n_step.py", "receipt.txt"], "amy": ["n_step.py"]}


def test_gradescope(saved):
    files = {f"export/submission_{number}/n_step.py": CODE for number in (11, 12, 99)}
    with open_download(saved(files | {"export/submission_metadata.yml": METADATA})) as download:
        assert (download.layout, download.unmatched) == ("gradescope", ["submission_99"])
        di, ada, pair = download.entries
        assert (ada.student, ada.group, ada.files()) == ("ada@example.edu", "", {"n_step.py": CODE})
        assert ada.people == (Person("No", "Ada@example.edu", "0012"),)
        assert ada.timing.time == datetime(2025, 3, 4, 17, 8, 7, 123456, timezone.utc)
        test = {"name": "γ", "number": "1.1", "score": 2, "tags": ["f"]}
        assert ada.results == {
            "score": 1.5,
            "output": "waiting\n...\n",
            "tests": [test | {"extra_data": {"late": False, "mistake": None}}],
        }
        assert (pair.student, pair.group) == ("bo@example.edu+cy@example.edu", "Cy, Bo")
        assert (pair.people[0].sid, pair.results) == ("", None)
        assert pair.timing.time == datetime(2025, 3, 1, 10, tzinfo=timezone.utc)
        assert di.timing.time is None
        with pytest.raises(Unreadable, match="none of its files"):
            di.files()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "found nothing"),
        ({"roster.csv": ""}, r"found only roster\.csv"),
        ({"submission_metadata.yml": "a: [\n"}, r"submission_metadata\.yml .* line 2"),
        ({"submission_metadata.yml": "- a"}, "does not map"),
        ({"submission_metadata.yml": "a: *b"}, "unknown alias"),
        ({"submission_metadata.yml": "a: 1"}, "no list of :submitters"),
        ({"submission_metadata.yml": "a:\n :submitters: []\n :created_at: soon"}, "not a time"),
    ],
)
def test_a_bad_download(saved, files, cause):
    with pytest.raises(InputError, match=cause), open_download(saved(files)):
        pass


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.zip", "damaged"), ("a.py", "not a folder or a zip"), ("b", "Cannot open")],
)
def test_a_path_that_is_no_download(tmp_path, name, cause):
    (tmp_path / "a.zip").write_bytes(b"PK")
    (tmp_path / "a.py").write_bytes(CODE)
    with pytest.raises(InputError, match=cause), open_download(tmp_path / name):
        pass


def test_an_error_in_the_callers_block_is_left_alone(saved):
    with pytest.raises(ValueError, match="mine"), open_download(saved({"a.py": CODE})):
        raise ValueError("mine")


def test_forked_workers_read_one_zip_at_once(tmp_path, zipped):
    (tmp_path / "a.zip").write_bytes(zipped({f"{i}.py": f"x = {i}" for i in range(1000)}))
    with open_download(tmp_path / "a.zip") as download:

        def read_all():
            for entry in download.entries:
                assert entry.files() == {f"{entry.student}.py": f"x = {entry.student}".encode()}

        workers = [multiprocessing.get_context("fork").Process(target=read_all) for _ in range(3)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        assert [worker.exitcode for worker in workers] == [0, 0, 0]


PIECES = ["a", "A", "é", "e\u0301", "ß", "SS", "con", "NUL", ":", "?", ".", " ", "\n", "x" * 99]
STEMS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


@settings(derandomize=True, deadline=None)
@given(st.sets(STEMS.filter(lambda stem: stem[0] != "."), min_size=1, max_size=8))
def test_keys_are_unique_and_safe_everywhere(tmp_path_factory, zipped, stems):
    path = tmp_path_factory.getbasetemp() / "keys.zip"
    path.write_bytes(zipped({f"{stem}.py": stem for stem in stems}))
    with open_download(path) as download:
        keys = [entry.student for entry in download.entries]
    assert len({unicodedata.normalize("NFC", key).casefold() for key in keys}) == len(stems)
    for key in keys:
        assert len(key.encode()) < 120
        assert not re.search(r"^$|[:?\n]|[. ]$|^(con|nul) *(\.|$)", key, re.IGNORECASE)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e20, 1e20) | st.text("a1.-e:~ \nγ"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a1"), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(JSON)
def test_stored_results_come_back_unchanged(tmp_path_factory, zipped, value):
    record = {":submitters": [{":name": "Al"}], ":results": {"extra_data": value}}
    path = tmp_path_factory.getbasetemp() / "results.zip"
    path.write_bytes(zipped({"submission_metadata.yml": yaml.safe_dump({"submission_1": record})}))
    with open_download(path) as download:
        assert download.entries[0].results == {"extra_data": value}
