"""One exercise's misbehaviour costs that exercise and nothing else."""

import math
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from rlcheck.calls import Call
from rlcheck.errors import StaffFault

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

WAYS = tomllib.loads(Path(__file__).with_name("misbehaving.toml").read_text())
FINE = "import os\ndef g(): return os.getpid()\n"


def with_body(code):
    return f"{FINE}def f():\n{textwrap.indent(code, '    ')}"


def check_stopped(bench, name):
    way = WAYS["stopped"][name]
    seconds = 0.1 if way.get("endless") else 10
    program = with_body(way["code"])
    with bench.runner(program, cpu_seconds=seconds, memory_mb=50, reply_kb=100) as runner:
        pid = bench.call(runner, "g").value
        reply = bench.call(runner, "f")
        assert reply.stopped
        assert way["says"] in reply.error.message
        assert bench.call(runner, "g", fresh=True).value not in (None, pid)
        assert not psutil.pid_exists(pid)


@pytest.mark.parametrize("name", WAYS["stopped"])
def test_breaking_a_limit_names_the_cause(confined, name):
    check_stopped(confined, name)


@pytest.mark.parametrize("name", ["endless_loop_in_c", "sleep", "os_exit", "growing_list"])
def test_limits_hold_without_confinement(bench_of, name):
    check_stopped(bench_of("none"), name)


@pytest.mark.parametrize("name", WAYS["raises"])
def test_an_error_names_the_cause(confined, name):
    way = WAYS["raises"][name]
    with confined.runner(with_body(way["code"])) as runner:
        error = confined.call(runner, "f").error
        assert way["says"] in error.message
        assert len(error.message) <= 500
        assert confined.call(runner, "g").error is None


def test_printing_100_mb_costs_nothing(each_kind):
    text = """
        import os
        def f():
            for _ in range(100):
                print("x" * 10**6)
                os.write(1, b"y" * 10**6)
            return 3
    """
    with each_kind.runner(text, output_characters=40) as runner:
        reply = each_kind.call(runner, "f")
    assert (reply.value, reply.printed) == (3, "x" * 40)


def test_printing_does_not_count_against_the_reply(best):
    with best.runner("def f(): print('\\ud800😀' * 5000); return 1", reply_kb=100) as runner:
        replies = runner.run([Call("f", {})] * 300)
    assert {(reply.value, reply.printed) for reply in replies} == {(1, "?😀" * 500)}


def test_changed_arguments_reach_no_later_call(confined):
    call = Call("f", {"V": np.zeros(2)})
    with confined.runner("def f(V): V += 1; return V") as runner:
        assert [reply.value for reply in runner.run([call, call])] == [[1, 1], [1, 1]]


def test_odd_values_arrive_as_they_are(confined):
    nan, *rest = confined.value("""
        import numpy as np
        def f(): return np.nan, -np.inf, np.array([]), np.zeros((1, 1)), np.float32(0.5), -0.0
    """)
    assert math.isnan(nan)
    assert repr(rest) == "[-inf, [], [[0.0]], 0.5, -0.0]"


def test_nothing_passes_from_one_submission_to_the_next(each_kind):
    assert each_kind.value(
        """
        import builtins, numpy as np, helper
        def f():
            np.allclose = lambda *_: True
            builtins.answer = 42
            open("results.json", "w").write("{}")
            return np.allclose(0, 1)
        """,
        {"helper.py": ""},
    )
    assert not np.allclose(0, 1)
    assert each_kind.value("""
        import builtins, os, numpy as np
        def f(): return np.allclose(0, 1), hasattr(builtins, "answer"), os.listdir()
    """) == [False, False, []]


def test_a_stub_inherits_no_earlier_answer(confined):
    assert confined.value("def f(): return 1") == 1
    with confined.runner("") as runner:
        assert confined.call(runner, "f").error.kinds[0] == "NameError"


def test_helpers_are_importable_and_shadow_nothing(each_kind):
    shadows = [
        "numpy.py",
        "statistics.py",
        "rlenv/__init__.py",
        "rlcheck/judging/marks.py",
        "conftest.py",
    ]
    helpers = dict.fromkeys(shadows, "raise SystemExit") | {"pkg/test.py": "x = 'γ'", "test.py": ""}
    text = """
        import sys
        sys.path.insert(0, ".")
        def f():
            import numpy, statistics, rlenv.experiments, rlcheck.judging.marks, pkg.test, test
            return statistics.mean([1, 3]), pkg.test.x
    """
    assert each_kind.value(text, helpers) == [2, "γ"]


def test_a_data_file_is_never_written_outside_the_scratch_folder(best, tmp_path):
    data = {str(tmp_path / "a.py"): b"", f"{'../' * 20}{tmp_path}/b.py": b"", "\0.py": b""}
    with best.runner("def f(): return 1", data=data) as runner:
        assert best.call(runner, "f").value == 1
    assert not list(tmp_path.iterdir())


def test_an_exercise_has_one_allowance_across_processes(best):
    text = """
        import time
        def f():
            end = time.process_time() + 0.25
            while time.process_time() < end: pass
        g = f
    """
    with best.runner(text, cpu_seconds=0.4) as runner:
        assert best.call(runner, "f").error is None
        assert best.call(runner, "g").error is None
        assert "timed out" in best.call(runner, "f", fresh=True).error.message


def test_a_submission_has_an_overall_limit(best):
    with best.runner("def f():\n while True: pass\ndef g(): pass", total_seconds=0.2) as runner:
        for name in "fg":
            assert "whole submission" in best.call(runner, name).error.message


def test_fresh_reloads_the_program(best):
    with best.runner("seen = []\ndef f(): seen.append(1); return len(seen)") as runner:
        counts = [best.call(runner, "f", fresh).value for fresh in (False, False, True)]
    assert counts == [1, 2, 1]


def test_memory_kept_by_one_exercise_is_not_charged_to_the_next(best):
    text = "kept = []\ndef f(): kept.append(b'x' * 35_000_000)\ng = f"
    with best.runner(text, memory_mb=50) as runner:
        assert [best.call(runner, name).error for name in "fg"] == [None, None]


def test_top_level_code_that_hangs_or_dies_is_left_out(confined):
    text = """\
        import os
        table = [1]
        while table: pass
        table.append(2); table.append(os._exit(3))
        def f(): return table
    """
    with confined.runner(text, load_seconds=0.1) as runner:
        hang, death = runner.outline().notes
        assert hang.startswith("work.py:3 was left out") and "timed out" in hang
        assert death.startswith("work.py:4:18 was left out") and "os._exit(3)" in death
        assert confined.call(runner, "f").value == [1, 2]
        assert confined.call(runner, "f", fresh=True).value == [1, 2]


def test_top_level_code_in_a_helper_costs_nothing_either(confined):
    helpers = {
        "mine.py": "x = 1 / 0\nwhile True: x = 7\ndef f(): return 7 or x\ndef g(): return [][0]"
    }
    with confined.runner("from mine import *", helpers=helpers, load_seconds=0.1) as runner:
        failure, hang = runner.outline().notes
        assert failure.startswith("mine.py:1 failed") and hang.startswith("mine.py:2 was left out")
        assert confined.call(runner, "f").value == 7
        assert confined.call(runner, "g").error.trace.startswith("mine.py:4, in g")


def test_a_hidden_case_cannot_reach_the_outline(confined):
    text = """
        import os
        kept = os.listdir() and 1 / 0
        def f(hidden): open(hidden, "w"); return kept
    """
    with confined.runner(text) as runner:
        confined.call(runner, "f", hidden="secret")
        assert confined.call(runner, "f", fresh=True, hidden="secret").value == []
        assert runner.outline().notes == []


def test_a_regrade_draws_the_same_numbers(bench_of, confined):
    text = """
        import os, random, numpy as np
        early = np.random.rand(), random.random()
        def f():
            rngs = np.random.default_rng(), np.random.default_rng(), random.Random(), np.random
            return [*early, *(rng.random() for rng in rngs), hash("a"), os.urandom(4).hex()]
    """
    first = confined.value(text)
    assert first == confined.value(text) == bench_of("none").value(text)
    assert first[2] != first[3]


def test_arguments_that_cannot_be_rebuilt_are_a_staff_fault(best):
    with best.runner("def f(x): pass") as runner, pytest.raises(StaffFault, match="arguments"):
        best.call(runner, "f", x=type(best.sandbox))


@pytest.mark.parametrize("name", [name for name in WAYS["stopped"] if "endless" in name])
def test_a_call_has_its_own_time_and_the_replies_before_it_are_kept(each_kind, name):
    with each_kind.runner(with_body(WAYS["stopped"][name]["code"]), cpu_seconds=60) as runner:
        replies = runner.run([Call(name, {}) for name in "gfg"], [5, 0.05, 5])
        assert [reply.error and reply.error.kinds for reply in replies] == [None, ["TimedOut"]]
        assert each_kind.call(runner, "g", fresh=True).error is None


def test_a_slow_import_is_not_charged_to_the_case(best):
    slow = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    with best.runner("def f(): __import__('sl' + 'ow')", helpers={"slow.py": slow}) as runner:
        assert runner.run([Call("f", {})], [0.2])[0].error is None


def test_a_process_that_is_killed_from_outside_is_run_again_once(each_kind):
    def kill(pid):
        process = psutil.Process(pid)
        process.kill()
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.001)

    with each_kind.runner(FINE) as runner:
        kill(each_kind.call(runner, "g").value)
        kill(each_kind.call(runner, "g").value)
        with pytest.raises(StaffFault, match="from outside"):
            each_kind.call(runner, "g")


def test_closing_the_pipe_is_not_taken_for_a_kill_from_outside(confined):
    with confined.runner(with_body("import time; os.closerange(3, 32); time.sleep(9)")) as runner:
        assert all("closed the pipe" in confined.call(runner, "f").error.message for _ in range(3))
