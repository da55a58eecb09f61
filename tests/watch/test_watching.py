"""What `watch` and `debug` do with unfinished, wrong and runaway code."""

import bdb
import subprocess
import sys
import zipfile

import pytest

import rlenv
from autograder.course.kit import CONTENT
from rlcheck.cases import METHOD_CALLS
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.compare import first_difference
from rlcheck.judging.pasting import as_python
from rlcheck.running.execute import plain
from rlcheck.watch.guard import Guard, Interruption, NeverEnds
from rlcheck.watch.scenes import playing
from rlenv.experiments import NotDrawn

NAMES = sorted(path.parent.name for path in CONTENT.glob("assignments/*/assignment.toml"))
NO_BOOTSTRAP = """
def n_step_return(V, episode, t, n, gamma):
    h = min(t + n, len(episode))
    return sum(gamma ** (k - t) * episode.rewards[k] for k in range(t, h))
"""


@pytest.mark.parametrize("name", NAMES)
def test_every_public_case_can_be_pasted_and_gives_what_is_expected(student, name):
    model = student(name)
    checks = [check for test in model.plan.tests for check in test.checks[:2]]
    checks = [each for each in checks if isinstance(each, ValueCheck) and not each.expected.error]
    assert checks
    for check in checks:
        printed = []
        exec(as_python(check.call), model.namespace | {"print": printed.append})
        if calls := check.call.arguments.get(METHOD_CALLS):
            if calls.read and not check.view:
                last = check.expected.value[-1][calls.read[-1]]
                assert first_difference(last, plain(printed[-1]), check.tolerance) is None
        elif not check.call.draws:
            seen = check.seen_or_why_not(plain(printed[-1]))
            assert first_difference(check.expected.value, seen, check.tolerance) is None


@pytest.mark.parametrize(
    ("exercise", "code", "said"),
    [
        ("n_step", "", "There is no exercise 'n_step'. Choose from: n_step_return, "),
        ("which_n_wins", "", "which_n_wins is a question"),
        ("rms_error", "def rms_error(*a): raise NotImplementedError", "is not written yet"),
        ("rms_error", "del rms_error", "No function named rms_error was loaded"),
    ],
)
def test_with_nothing_to_show_it_says_why(student, exercise, code, said):
    with pytest.raises(NotDrawn, match=said):
        student("04-n-step", code).watch(exercise)


@pytest.mark.parametrize("returned", ["None", "V[1:]", "'text'", "[V, 1]", "V * np.nan", "V[99]"])
def test_whatever_comes_back_the_page_opens(student, player, returned):
    code = f"def n_step_td(V, episode, n, alpha, gamma): return {returned}"
    replay = student("04-n-step", code).watch("n_step_td")
    player.open(replay)
    assert player.numbers("first")
    for number in range(len(replay.takes)):
        player.page.locator("#tabs button").nth(number).click()
        player.page.wait_for_selector(f"body[data-scene='{number}']")
        player.press("End")


def test_a_helper_is_watched_through_its_caller_or_else_on_a_case(student):
    assert student("04-n-step").watch("n_step_return").takes[0].title == "A reward travels"
    alone = student("04-n-step", "def n_step_td(*arguments): raise NotImplementedError")
    [take] = alone.watch("n_step_return").takes
    assert take.title == "A test case"
    assert take.caption.endswith("n_step_td is not written yet.")


def test_a_caller_is_not_blamed_for_its_helper(student):
    take = student("04-n-step", NO_BOOTSTRAP).watch("n_step_td", []).takes[0]
    assert take.diagnosis.startswith("n_step_td calls n_step_return, which fails")


def test_a_run_that_crashes_keeps_its_steps_until_then(student):
    learner = student(
        "07-q-learning",
        """
        def q_learning(env, Q, choose_action, alpha, gamma, right=q_learning):
            if env.n_states == 48 and Q.any():
                raise ValueError("too soon")
            return right(env, Q, choose_action, alpha, gamma)
        """,
    )
    scene = playing("q_learning", "The cliff", rlenv.cliff(), 5, alpha=0.5, gamma=1.0)
    [take] = learner.watch("q_learning", [scene]).takes
    assert "mine.py:4, in q_learning" in take.problem
    assert take.opens_at == len(take.films[0]) - 1 > 12


def test_a_table_that_cannot_be_seen_is_shown_only_between_episodes(student):
    learner = student(
        "07-q-learning",
        """
        def q_learning(env, Q, choose_action, alpha, gamma):
            rows = tuple(np.array(Q))
            s, done = env.reset()[0], False
            while not done:
                a = choose_action(rows[s][: env.n_legal[s]])
                after, reward, terminated, truncated, _ = env.step(a)
                best = rows[after][: env.n_legal[after]].max()
                rows[s][a] += alpha * (reward + gamma * best - rows[s][a])
                s, done = after, terminated or truncated
            return list(rows)
        """,
    )
    scene = playing("q_learning", "The cliff", rlenv.cliff(), 1, alpha=0.5, gamma=1.0)
    [film] = learner.watch("q_learning", [scene]).takes[0].films
    assert list(film.shown) == [0, len(film) - 1]


def test_the_guard_stops_one_long_call_but_not_many_short_ones():
    namespace = {}
    code = "import time\ndef spin(seconds):\n    end = time.process_time() + seconds\n"
    exec(compile(code + "    while time.process_time() < end: pass", "m.py", "exec"), namespace)
    guard = Guard(namespace, 0.2)
    assert len(guard.run(lambda: [namespace["spin"](0.01) for _ in range(40)])) == 40
    exec("def study(run): return [run(0.01) for _ in range(40)]", namespace)
    assert len(guard.run(lambda: namespace["study"](lambda each: namespace["spin"](each)))) == 40
    with pytest.raises(NeverEnds, match=r"(?s)Does a loop never end\?.*m\.py:4, in spin"):
        guard.run(lambda: namespace["spin"](60))


def test_an_interruption_names_only_the_students_line():
    namespace = {}
    exec(compile("def f():\n    raise KeyboardInterrupt", "/tmp/k/25005.py", "exec"), namespace)
    with pytest.raises(Interruption) as raised:
        Guard(namespace).run(namespace["f"])
    assert raised.value._render_traceback_()[0].split("\n")[:2] == [
        "Interrupted. Your code was at:",
        "line 2 of its cell, in f",
    ]


def test_a_breakpoint_that_was_left_in_costs_nothing(n_step_grader, n_step_answer):
    code = "def rms_error(*given, right=rms_error):\n    breakpoint()\n    return right(*given)"
    assert n_step_grader.grade({"n_step.py": n_step_answer(code).encode()}).score == 20


def test_a_check_under_a_debugger_has_no_time_limit(student):
    slow = student(
        "04-n-step",
        """
        import time
        def rms_error(*arguments):
            end = time.process_time() + 0.1
            while time.process_time() < end: pass
        """,
    )
    call = slow.plan.tests_of(slow.plan.manifest.exercise("rms_error"), False)[0].checks[0].call
    assert slow.runner.run([call], [0.01])[0].stopped
    assert not bdb.Bdb().runcall(slow.runner.run, [call], [0.01])[0].stopped


@pytest.fixture
def terminal(n_step_release, n_step_answer, tmp_path):
    zipfile.ZipFile(n_step_release / "student.zip").extractall(tmp_path)

    def run(*arguments, code=NO_BOOTSTRAP, typed=""):
        (tmp_path / "n_step.py").write_text(n_step_answer(code), encoding="utf-8")
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, input=typed, capture_output=True, encoding="utf-8", timeout=120
        )

    return run


def test_from_a_failure_to_its_page_and_into_the_debugger(terminal, tmp_path, player):
    told = terminal("-m", "pytest").stdout
    assert "python -m rlcheck watch n_step_return" in told

    assert terminal("-m", "rlcheck", "watch", "n_step_return").returncode == 0
    player.open_file(tmp_path / "my_figures/04-n-step-n_step_return.html")
    assert player.numbers("first") != player.numbers("last")

    said = terminal("-m", "rlcheck", "debug", "n_step_return", typed="n\nn\np h + 1000\nc\n").stdout
    case = said.partition("case:\n\n")[2].partition("\n\n")[0]
    assert f"\n{case}\n" in told  # at the margin, so that it can be pasted as it is
    assert "-> h = min(t + n, len(episode))" in said
    assert "(Pdb) 100" in said


def test_a_page_never_replaces_the_students_file(terminal, tmp_path):
    done = terminal("-m", "rlcheck", "watch", "n_step_td", "--out", "n_step.py")
    assert (done.returncode, "must end in .html" in done.stdout) == (1, True)
    assert "def n_step_td" in (tmp_path / "n_step.py").read_text(encoding="utf-8")


def test_passing_tests_import_none_of_this(terminal):
    code = "import sys, pytest; assert not pytest.main([]); print(*sys.modules)"
    loaded = terminal("-c", code, code="").stdout.split()
    assert "rlcheck.student.plugin" in loaded
    assert [name for name in loaded if "watch" in name or name == "rlenv.experiments"] == []


def test_staff_get_the_pages_from_the_model_and_hear_of_a_broken_scene(n_step_course, tmp_path):
    assert n_step_course.run("watch", "04-n-step", "--out", tmp_path / "slides").exit_code == 0
    assert [path.name for path in tmp_path.glob("slides/*")] == ["04-n-step-n_step_td.html"]
    n_step_course.edit("assignments/04-n-step/scenes.py", "n=1, ", "")
    done = n_step_course.run("watch", "04-n-step", "--out", tmp_path / "slides")
    assert 'The scene "With n = 1" of n_step_td fails' in done.output
