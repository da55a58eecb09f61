"""The mazes, Mountain Car and the corridor in a real browser, against the agents' own tables."""

import io

import numpy as np
import pytest

import rlenv
from rlcheck.watch.debugging import debug
from rlcheck.watch.worlds import sample_points


def noting(kind, method, attribute):
    """Code after which each call of the method notes a copy of the attribute, and its agent."""
    return f"""
        notes, agents, plain = [], [], {kind}.{method}
        def {method}(self, *arguments, **named):
            plain(self, *arguments, **named)
            if self not in agents:
                agents.append(self)
                notes.clear()
            notes.append(self.{attribute}.copy())
        {kind}.{method} = {method}
    """


def watch_one(learner, exercise, title):
    scenes = [each for each in learner.scenes if (each.exercise, each.title) == (exercise, title)]
    replay = learner.watch(exercise, scenes)
    return replay, replay.takes[0].films[0]


def steps_by(film, frame):
    """Each episode also has a frame for its start."""
    return frame + 1 - sum(start <= frame for start in film.starts)


def test_a_maze_shows_what_planning_changed_and_its_wall_moves(student, player):
    learner = student("11-dyna", noting("DynaQ", "learn", "Q"))
    replay, film = watch_one(learner, "DynaQ.play", "Blocked")
    notes, maze = learner.namespace["notes"], rlenv.blocking_maze().before
    wall = player.open(replay).page.locator("path.wall")
    places = []
    for frame in film.starts[1] + 5, len(film) - 1:
        player.scrub(frame)
        Q = notes[steps_by(film, frame) - 1]
        player.shows(player.named("Q", Q, maze))
        before = notes[steps_by(film, frame) - 2]
        assert player.page.locator(".outline.changed").count() == np.count_nonzero(before != Q)
        places.append(wall.evaluate("wall => wall.getBBox().x"))
    assert places[0] < places[1]
    assert player.page.inner_text("#curve-name") == "Steps in the episode"


def test_mountain_car_shows_the_agents_own_values_and_the_car(student, player):
    learner = student(
        "12-function-approximation", noting("SemiGradientSarsa", "update", "w[:1, :1]")
    )
    replay, film = watch_one(learner, "SemiGradientSarsa.play", "Mountain Car")
    agent = learner.namespace["agents"][-1]
    player.open(replay).press("End")
    points = sample_points(rlenv.MountainCar())
    player.shows({f"best of Q[({x:.2f}, {y:.3f})]": max(agent.values((x, y))) for x, y in points})
    assert player.arrows(100) == [np.argmax(agent.values(points[100]))]
    car = player.page.locator(".agent").first
    assert float(car.get_attribute("data-place").split(",")[0]) >= rlenv.MountainCar.goal
    at_the_goal = float(car.get_attribute("cx"))
    player.press("Shift+ArrowLeft")
    assert player.frame == film.starts[-1]
    assert float(car.get_attribute("cx")) < at_the_goal


def test_the_corridor_shows_the_actors_own_probabilities(student, player):
    learner = student("13-policy-gradient", noting("ActorCritic", "learn", "theta"))
    replay, film = watch_one(learner, "ActorCritic.play", "The corridor")
    player.open(replay)
    for frame in 1, 2, len(film) - 1:
        player.scrub(frame)
        theta = learner.namespace["notes"][steps_by(film, frame) - 1]
        pi = [np.exp(theta) / np.exp(theta).sum()] * 4
        player.shows(player.named("pi", pi, rlenv.short_corridor()) | {"theta[1]": theta[1]})
    assert player.arrows(0) == [theta.argmax()]


def test_a_methods_failing_script_opens_at_the_call_that_goes_wrong(student, player):
    wrong = """
        def record(self, state, action, reward, next_state):
            if self.next_states[state, action] < 0:
                self.rewards[state, action], self.next_states[state, action] = reward, next_state
        TableModel.record = record
    """
    player.open(student("11-dyna", wrong).watch("TableModel", []))
    assert ": record(state=" in player.status
    assert player.numbers("first") != player.numbers("last")
    player.press("ArrowLeft")
    assert player.numbers("first") == player.numbers("last") != {}


@pytest.mark.parametrize("title", ["1,000 states", "Baird's counterexample"])
def test_weights_are_shown_beside_the_values_that_they_give(student, player, title):
    learner = student(
        "12-function-approximation",
        """
        def semi_gradient_td(*arguments, plain=semi_gradient_td):
            global last
            return (last := plain(*arguments))
        """,
    )
    player.open(watch_one(learner, "semi_gradient_td", title)[0]).press("End")
    player.shows({f"w[{at}]": weight for at, weight in enumerate(learner.namespace["last"])})


def test_a_failing_play_opens_at_the_step_that_goes_wrong(student, player):
    wrong = """
        def play(self, env):
            state, steps, done = env.reset()[0], 0, False
            while not done:
                action = self.choose_action(self.Q[state])
                after, reward, terminated, truncated, _ = env.step(action)
                self.learn(state, action, reward + (steps == 2), after)
                state, done, steps = after, terminated or truncated, steps + 1
            return steps
        DynaQ.play = play
    """
    player.open(student("11-dyna", wrong).watch("DynaQ.play", []))
    assert player.frame == 3
    assert player.numbers("first") != player.numbers("last")
    player.press("ArrowLeft")
    assert player.numbers("first") == player.numbers("last") != {}


def test_the_debugger_starts_in_the_method_that_was_asked_for(student, monkeypatch, capsys):
    learner = student("11-dyna")
    monkeypatch.setattr("sys.stdin", io.StringIO("p 'in', next_state\nq\n"))
    debug("DynaQ.update", learner.plan, learner.runner)
    stops = capsys.readouterr().out.partition("--Call--")[2]
    assert "update()" in stops and "__init__" not in stops and "('in', " in stops
