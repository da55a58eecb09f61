"""Seeded rearrangements of one program, with our marks held to a real kernel's and to Python's."""

import json
import os
import random
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel

SEEDS = range(int(os.environ.get("REARRANGEMENTS", "8")))
# In an order in which they can run. Any piece may be run again without harm to those after it.
PIECES = [
    "import math, functools\nimport numpy as np\nfrom rlenv import Episode",
    "def traced(f):\n    return functools.wraps(f)(lambda *a: f(*a))",
    "HALF = 1 / 2",
    "try:\n    TARGETS\nexcept NameError:\n    TARGETS = {}",
    "def discounted(rewards, gamma):\n    return sum(gamma**k * r for k, r in enumerate(rewards))",
    "@traced\ndef n_step_return(V, episode: Episode, t, n, gamma):\n"
    "    h = int(min(t + n, len(episode)))\n"
    "    return discounted(episode.rewards[t:h], gamma) + gamma ** (h - t) * V[episode.states[h]]",
    "TARGETS.update(n=n_step_return)",
    "def n_step_td(V, episode, n, alpha, gamma):\n"
    "    for t, s in enumerate(episode.states[:-1]):\n"
    "        V[s] += alpha * (TARGETS['n'](V, episode, t, n, gamma) - V[s])\n"
    "    return V",
    "def rms_error(V, true_values, terminal, power=HALF):\n"
    "    return np.mean([(a - b) ** 2 for a, b, t in zip(V, true_values, terminal) if not t]) ** power",
    "def which_n_wins():\n    return 'B'",
    "def best_alpha_as_n_grows():\n    return 'D'",
    "def how_far_a_reward_travels():\n    return 'C'",
]  # fmt: skip
MISTAKES = [("** power", "** 1"), ("alpha * (", "("), ("'B'", "'A'"), ("'D'", "'C'")]
TRIALS = [
    "V, gamma, n = np.zeros(3), 0.5, 2",
    "for t in range(3):\n    print(t)",
    "episode = Episode([0, 1, 2], [0, 0], [1.0, 2.0])",
    "'''Notes: the $\\\\alpha$ of n_step_td matters.'''",
    "results = [n_step_td(np.zeros(2), Episode([0, 1], [0], [1.0]), 1, a, 1) for a in (0.1, 1)]",
]
ONLY_IN_CELLS = ["%time x = 1", "%pwd", "1 / 0", "print(unknown)", "def oops(:", "rms_error(1)"]
NEVER_RUN = ["sum = 0", "HALF = 1", "TARGETS.clear()", "def which_n_wins():\n    return 'D'"]
# Run where the program is. It prints which exercises are right.
PROBE = """
import json as _json, numpy as _np, rlenv as _rlenv
_e = _rlenv.Episode([0, 1, 2], [0, 0], [1.0, 2.0])
print("PROBE", _json.dumps({
    "n_step_return": bool(n_step_return(_np.array([0.0, 4, 0]), _e, 0, 1, 0.5) == 3),
    "n_step_td": n_step_td(_np.array([0.0, 4, 0]), _e, 1, 0.5, 0.5).tolist() == [1.5, 3, 0],
    "rms_error": bool(rms_error([3, 9], [0, 0], [False, True]) == 3),
    "which_n_wins": which_n_wins() == "B",
    "best_alpha_as_n_grows": best_alpha_as_n_grows() == "D",
    "how_far_a_reward_travels": how_far_a_reward_travels() == "C",
}))
"""


def draw_program(rng):
    """The pieces as they end up, perhaps with a mistake, and earlier drafts of some."""
    final = rng.sample(MISTAKES, rng.choice([0, 0, 1]))
    pieces = [piece.replace(*final[0]) if final else piece for piece in PIECES]
    drafts = [p.replace(*m) for m in MISTAKES for p in pieces if m[0] in p and rng.random() < 0.5]
    return pieces, drafts


def joined(pieces, rng):
    cells = []
    for piece in pieces:
        if cells and rng.random() < 0.3:
            cells[-1] += f"\n\n{piece}"
        else:
            cells.append(piece)
    return cells


def assert_marks_are(printed, result):
    right = json.loads(printed.partition("PROBE")[2])
    lost = {mark.exercise for mark in result.marks if mark.score < mark.max_score}
    assert (lost, result.held) == ({name for name in right if not right[name]}, None), result.code


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"))

    def run(code):
        printed = []
        reply = client.execute_interactive(
            code,
            output_hook=lambda message: printed.append(message["content"].get("text", "")),
            stop_on_error=False,
            timeout=120,
        )
        return reply["content"]["execution_count"], "".join(printed)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_notebook_earns_what_its_kernel_holds(n_step_grader, kernel, ipynb, seed):
    rng = random.Random(seed)
    pieces, drafts = draw_program(rng)
    cells = joined(pieces, rng)
    if rng.random() < 0.3:
        cells[0:0] = [f"%%writefile mine{seed}.py\nONE = 1", f"%run mine{seed}.py"]
        cells = [cell.replace("1 / 2", "ONE / 2") for cell in cells]
    session = list(cells)
    for trial in rng.sample(TRIALS + ONLY_IN_CELLS, 4):
        session.insert(rng.randint(0, len(session)), trial)
    for draft in drafts:  # each runs before the cell that takes its place
        at = next(at for at, cell in enumerate(session) if draft.partition("(")[0] in cell)
        session.insert(rng.randint(max(0, at - 2), at), draft)
    session += rng.sample(cells, 3)

    kernel("%reset -f")
    counts = {cell: kernel(cell)[0] for cell in session}
    page = [*counts.items(), *((cell, None) for cell in rng.sample(NEVER_RUN, 2))]
    page.append({"cell_type": "markdown", "source": "def rms_error(): is \\underline{below}"})
    rng.shuffle(page)
    assert_marks_are(kernel(PROBE)[1], n_step_grader.grade({"n_step.ipynb": ipynb(*page)}))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_script_earns_what_python_gives(n_step_grader, tmp_path, seed):
    rng = random.Random(seed)
    pieces, drafts = draw_program(rng)
    cut = rng.randint(0, 9)
    module, main = pieces[:cut], pieces[cut:]
    for draft in drafts:  # as for Python, the last definition in a file counts
        if any(draft.partition("(")[0] in piece for piece in main):
            main.insert(rng.randint(max(0, 3 - cut), len(main)), draft)
    for trial in rng.sample(TRIALS, 3):
        earliest = len(main) if "n_step_td(" in trial else 1
        main.insert(rng.randint(earliest, len(main)), trial)
    name = rng.choice(["n_step.py", "n_step (2).py", "homework.py"])
    texts = {name: ["from parts.mine import *", *main], "parts/mine.py": module}
    encoding, ending = rng.choice(["utf-8", "utf-8-sig"]), rng.choice(["\n", "\r\n"])
    files = {p: "\n\n".join(t).replace("\n", ending).encode(encoding) for p, t in texts.items()}

    (tmp_path / "parts").mkdir()
    for path, content in files.items():
        (tmp_path / path).write_bytes(content + PROBE.encode() * (path == name))
    printed = subprocess.check_output([sys.executable, name], cwd=tmp_path, text=True)
    result = n_step_grader.grade(files)
    assert_marks_are(printed, result)
