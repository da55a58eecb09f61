"""Each kind of world in a real browser, against the tables of the learner that was filmed."""

import itertools
import re

import numpy as np
import pytest

import rlenv
from autograder.course.kit import ROOT
from rlcheck.watch.film import Film
from rlcheck.watch.page import Page, Take
from rlcheck.watch.scenes import playing
from rlcheck.watch.worlds import world_of
from rlenv import Episode, Grid, TabularEnv

# It works on a copy under another name, and notes its table after every update.
NOTING_Q_LEARNER = """
    notes = []
    def q_learning(env, Q, choose_action, alpha, gamma):
        mine = np.array(Q)
        state, done = env.reset()[0], False
        notes.append([mine.copy()])
        while not done:
            action = choose_action(mine[state, : env.n_legal[state]])
            after, reward, terminated, truncated, _ = env.step(action)
            target = reward + gamma * mine[after, : env.n_legal[after]].max()
            mine[state, action] += alpha * (target - mine[state, action])
            notes[-1].append(mine.copy())
            state, done = after, terminated or truncated
        return mine
"""


def filmed_q_learning(student, env, episodes):
    """The page, and the learner's own table at each frame."""
    learner = student("07-q-learning", NOTING_Q_LEARNER)
    scene = playing("q_learning", "A world", env, episodes, alpha=0.5, gamma=0.9)
    replay = learner.watch("q_learning", [scene])
    return replay, list(itertools.chain(*learner.namespace["notes"][-episodes:]))


def test_a_grid_shows_the_learners_own_table_at_every_step(student, player):
    env = rlenv.cliff()
    replay, tables = filmed_q_learning(student, env, 30)
    player.open(replay)
    cliff = range(37, 47)
    for frame in range(6):
        player.shows(player.named("Q", tables[frame], env, cliff))
        player.page.get_by_role("button", name="Step", exact=True).click()
    [entry] = np.argwhere(tables[6] != tables[5]).tolist()
    assert player.listed[0].startswith(f"Q[{env.state_names[entry[0]]}, ")
    assert player.page.locator(".outline.changed").count() == 1
    for frame in len(tables) - 1, 777, 776, 3:
        player.scrub(frame)
        player.shows(player.named("Q", tables[frame], env, cliff))
    player.press("End")
    for state in 0, 24, 35, 36:
        row = tables[-1][state]
        assert player.arrows(state) == np.flatnonzero(row == row.max()).tolist()
    assert player.page.get_attribute(".agent", "data-place") == "47"
    assert [url for url in player.fetched if not url.startswith("blob:")] == [player.file.as_uri()]


def test_the_controls_work_by_mouse_and_by_keyboard(student, player):
    page = player.open(student("04-n-step").watch("n_step_td")).page  # six episodes of ten steps
    player.press("ArrowRight", "ArrowRight", "ArrowLeft")
    assert player.status == "Episode 1, step 1 of 10: from J, action right, reward 0, to K."
    player.press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft")
    assert player.status == "Episode 2, step 0 of 10: at J."
    page.fill("#episode", "5")
    player.press("Enter")
    assert player.frame == 44
    page.click("#curve", position={"x": 5, "y": 40})
    assert player.frame == 10
    page.click("#scrub")
    assert 30 <= player.frame <= 35
    player.press("Home", "Space")
    page.wait_for_function("document.getElementById('scrub').value > 1")
    page.get_by_role("button", name="Pause").click()
    assert page.inner_text("#play") == "Play"
    player.press("+", "+", "Space")
    page.wait_for_function("document.getElementById('scrub').value == 65")
    page.get_by_role("button", name="With n = 1").click()
    page.wait_for_selector("body[data-scene='1']")
    assert (player.frame, page.inner_text("#episodes")) == (0, "of 12")


@pytest.mark.parametrize(
    ("assignment", "exercise", "settings", "reached"),
    [("04-n-step", "n_step_td", (4, 0.5), 4), ("05-td-lambda", "td_lambda", (0.8, 0.5), 10)],
)
def test_on_a_chain_a_reward_travels_back(student, player, assignment, exercise, settings, reached):
    learner, env = student(assignment), rlenv.chain(19)
    walk = Episode(list(range(10, 21)), [1] * 10, [0.0] * 9 + [1.0])
    player.open(learner.watch(exercise)).press("c")
    V = learner.namespace[exercise](np.zeros(21), walk, *settings, 1.0)
    player.shows(player.named("V", V, env))
    assert player.page.locator(".outline.changed").count() == reached
    player.press("Shift+ArrowRight", *["ArrowRight"] * 7)
    player.shows(
        player.named("V", learner.namespace[exercise](V, walk.prefix(7), *settings, 1.0), env)
    )


def test_a_bandit_shows_the_mean_of_what_each_arm_paid(student, player):
    replay = student("01-bandits").watch("bandit_learner")
    film = replay.takes[0].films[0]
    player.open(replay)
    for pulls in 1, 2, 500:
        player.scrub(pulls)
        arms, paid = np.array(film.actions[1 : pulls + 1]), np.array(film.rewards[1 : pulls + 1])
        player.shows({f"q[{arm}]": paid[arms == arm].mean() for arm in set(arms)})
        player.shows({f"counts[{arm}]": np.sum(arms == arm) for arm in range(10)})


def test_states_with_fewer_actions_show_only_those(student, player):
    env = rlenv.maximization_bias()
    replay, tables = filmed_q_learning(student, env, 40)
    player.open(replay).press("End")
    player.shows(player.named("Q", tables[-1], env))
    assert len(player.numbers()) == 12


def test_an_authors_own_grid_needs_no_drawing_code(student, player):
    moves = [(-1, 1), (0, 1), (1, -1)]  # which have no names
    cells = list(itertools.product(range(3), range(4)))
    rows = [
        (s, a, 1, cells.index(to) if (to := (r + down, c + right)) in cells else s, -1)
        for s, (r, c) in enumerate(cells)
        for a, (down, right) in enumerate(moves)
    ]
    env = TabularEnv.from_transitions(rows, terminal=[3], start=8, max_steps=30, grid=Grid((3, 4)))
    replay, tables = filmed_q_learning(student, env, 20)
    assert [tuple(move) for move in replay.takes[0].films[0].world["moves"]] == moves
    player.open(replay).press("End")
    player.shows({f"best of Q[{s}]": tables[-1][s].max() for s in range(12) if s != 3})
    assert player.arrows(8) == [tables[-1][8].argmax()]


@pytest.mark.parametrize("in_place", [True, False])
def test_a_planner_is_shown_sweep_by_sweep(student, player, in_place):
    planner = student(
        "02-planning",
        f"""
        sweeps = []
        def value_iteration(env, gamma, theta):
            V = np.zeros(env.n_states)
            sweeps.append([])
            while True:
                old = V.copy()
                new = V if {in_place} else np.zeros(env.n_states)
                for s in range(env.n_states):
                    q = (env.probabilities[s] * (env.rewards[s] + gamma * V[env.next_states[s]]))
                    new[s] = q.sum(axis=1)[env.legal[s]].max()
                V = new
                sweeps[-1].append(V.copy())
                if np.abs(V - old).max() < theta:
                    return V
        """,
    )
    cliff = [scene for scene in planner.scenes if "cliff" in scene.title]
    player.open(planner.watch("value_iteration", cliff))
    sweeps, env = planner.namespace["sweeps"][-1], rlenv.cliff()
    player.page.fill("#episode", "4")
    player.press("Enter")
    player.page.get_by_role("button", name="Step back").click()
    assert player.status.startswith("Sweep 3,")
    player.shows(player.named("V", sweeps[2], env, range(37, 47)))
    player.press("End")
    player.shows(player.named("V", sweeps[-1], env, range(37, 47)))
    assert (player.arrows(36), player.arrows(30)) == ([0], [1])


def test_a_failure_opens_where_the_two_first_part(student, player):
    wrong = """
        def q_learning(env, Q, choose_action, alpha, gamma):
            first = state = env.reset()[0]
            done = False
            while not done:
                action = choose_action(Q[state, : env.n_legal[state]])
                after, reward, terminated, truncated, _ = env.step(action)
                target = reward + gamma * Q[after, : env.n_legal[after]].max()
                Q[state, action] += (alpha if state == first else 1) * (target - Q[state, action])
                state, done = after, terminated or truncated
            return Q
    """
    replay = student("07-q-learning", wrong).watch("q_learning", [])
    player.open(replay)
    expected, yours = player.numbers("first"), player.numbers("last")
    [entry] = [name for name in expected if expected[name] != yours[name]]
    assert player.listed[0].startswith(f"{entry}: expected ")
    assert player.page.locator(".outline.differs").count() == 2
    assert "print(q_learning(env, Q, " in player.page.inner_text("#problem")
    assert player.frame > 1
    player.press("ArrowLeft")
    assert player.numbers("first") == player.numbers("last")


def test_a_failure_shows_its_diagnosis_and_the_students_text_stays_text(student, player):
    wrong = """
        def n_step_td(V, episode, n, alpha, gamma):
            print("</script><img src=x onerror=alert(1)>{{ script }}")
            for t in range(len(episode) - n + 1 if n < math.inf else 0):
                s = episode.states[t]
                V[s] += alpha * (n_step_return(V, episode, t, n, gamma) - V[s])
            return V
    """
    replay = student("04-n-step", wrong).watch("n_step_td")
    player.open(replay)
    assert player.page.inner_text("#diagnosis") == replay.takes[0].diagnosis != ""
    assert "</script><img src=x onerror=alert(1)>{{ script }}" in player.page.inner_text("#problem")
    assert player.page.locator("img").count() == 0
    assert player.page.locator("#tabs button").count() == 5


@pytest.mark.parametrize("changes", [1, 40])
def test_100_000_steps_fit_in_3_mb_and_a_step_repaints_little(player, changes):
    env, rng = rlenv.windy_gridworld(), np.random.default_rng(0)
    film, Q, kept = Film(world_of(env)), np.zeros((70, 4)), {}
    steps = zip(rng.integers(70, size=100_000).tolist(), rng.normal(size=100_000), strict=True)
    for frame, (state, reward) in enumerate(steps):
        film.step(state % 4, reward, state) if frame % 500 else film.begin(state)
        Q.reshape(-1)[state * 3 : state * 3 + changes] += rng.normal(size=changes)
        film.show({"Q": Q})
        if frame in (100, 50_499, 99_999):  # early on, an episode's end, and the last
            kept[frame] = Q.copy()
    player.open(Page("Long", [Take("Noise", [film])]))
    assert player.file.stat().st_size < 3_000_000
    for frame in 99_999, 100, 50_499:
        player.scrub(frame)
        player.shows(player.named("Q", kept[frame], env))
    player.scrub(70_001)
    assert ("The numbers are those of" in player.status) == (changes > 1)

    player.scrub(100)
    player.page.evaluate(
        """() => {
            window.touched = 0;
            new MutationObserver(found => (touched += found.length)).observe(
                stage, {subtree: true, attributes: true, childList: true});
        }"""
    )
    player.press("ArrowRight")
    assert 0 < player.page.evaluate("touched") < 15 + 8 * changes


def test_the_manuals_scene_plays(student, player):
    [example] = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "docs/watching.md").read_text("utf-8")
    )
    names = {}
    exec(example, names)
    player.open(student("07-q-learning").watch("q_learning", names["scenes"](None))).press("End")
    assert player.status.endswith("to (0, 5).")
    assert len(player.numbers()) == 4 * (24 - 3)


def test_a_page_fits_a_phone(student, player):
    player.page.set_viewport_size({"width": 390, "height": 800})
    player.open(student("04-n-step").watch("n_step_td"))
    assert player.page.evaluate("document.documentElement.scrollWidth") == 390
