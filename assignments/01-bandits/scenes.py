"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import numpy as np

import rlenv
from rlcheck.watch.film import Camera, Film
from rlcheck.watch.scenes import Scene, playing, plot_mean_reward
from rlcheck.watch.worlds import world_of
from rlenv.experiments import Lab

PULLS = 1000
MEANS = [0.2, -0.8, 1.5, 0.4, 1.2, -1.5, -0.2, -1.0, 0.8, -0.5]
CHANCES = [0.3, 0.7, 0.1, 0.55, 0.45, 0.2]


def scenes(lab: Lab) -> list[Scene]:
    code, rng = lab.code, np.random.default_rng(0)
    arms = [(0, arm, 1, 0, mean) for arm, mean in enumerate(MEANS)]
    testbed = _bandit(arms, noise=1)

    def acting(exercise: str, title: str, choose, start=lambda: np.zeros((2, 10))) -> Scene:
        """`choose(q, counts)` picks the arm, and the student's bandit_learner does the rest."""

        def record(film: Film, *_) -> None:
            q, counts = start()
            one_pull = rlenv.Recorder(_bandit(arms, noise=1, max_steps=1), rng)
            film.begin(0)
            film.show({"q": q, "counts": counts})
            for _ in range(PULLS):
                arm = int(choose(np.array(q, float), np.array(counts, float)))
                q, counts = code.bandit_learner(one_pull, q, counts, lambda q, arm=arm: arm)
                film.step(arm, one_pull.rewards[0], 0)
                film.show({"q": q, "counts": counts})
            plot_mean_reward(film)

        return Scene(exercise, title, world_of(testbed), record, "Your bandit_learner keeps q.")

    coins = _bandit(
        [(0, a, p, 0, r) for a, c in enumerate(CHANCES) for p, r in [(c, 1), (1 - c, 0)]]
    )

    def thompson(film: Film, thompson_action, _) -> None:
        failures, successes = outcomes = np.zeros((2, len(CHANCES)))

        def tables() -> dict:
            paid = successes / np.maximum(1, successes + failures)
            return {"share paid": paid, "successes": successes, "failures": failures}

        camera = Camera(coins, film, tables)
        camera.reset()
        for _ in range(PULLS):
            arm = thompson_action(successes, failures, rng)
            outcomes[int(camera.step(arm)[1]), arm] += 1
        camera.end_episode()
        plot_mean_reward(film)

    def softmax(q, counts):
        return rlenv.sample_action(code.softmax_probabilities(q, 0.3), rng)

    def ucb(q, counts):
        return np.argmax(code.ucb_scores(q, counts, int(counts.sum()) + 1, 2.0))

    return [
        playing("bandit_learner", "Ten arms", testbed, 1),
        acting("greedy_action", "Greedy", lambda q, _: code.greedy_action(q)),
        acting("random_action", "Random", lambda q, _: code.random_action(q, rng)),
        acting(
            "epsilon_greedy_action", "ε = 0.1", lambda q, _: code.epsilon_greedy_action(q, 0.1, rng)
        ),
        acting(
            "optimistic_start",
            "Greedy, from estimates of 5",
            lambda q, _: code.greedy_action(q),
            lambda: code.optimistic_start(10, 5.0, 3),
        ),
        acting("softmax_probabilities", "Softmax, τ = 0.3", softmax),
        acting("ucb_scores", "UCB, c = 2", ucb),
        Scene("thompson_action", "Arms that pay 1 or 0", world_of(coins), thompson),
    ]


def _bandit(outcomes: list, noise: float = 0, max_steps: int = PULLS) -> rlenv.TabularEnv:
    return rlenv.TabularEnv.from_transitions(
        outcomes, terminal=[], start=0, noise=noise, max_steps=max_steps
    )
