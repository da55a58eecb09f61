"""Control and planning on Gymnasium's problems, beside bettermdptools."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import rlenv
from benchmarks.bench import Bench, write
from benchmarks.timing import MB, Command, allocated, at_least, figure, repeated, require, table
from rlenv import reference

ROOT = Path(__file__).parents[1]
PEER_PYTHON = ROOT / ".venv/bettermdptools/bin/python"
# Episodes, step size, and a mean reward over the last fifth that only a learner reaches.
PROBLEMS = {"FrozenLake-v1": (2000, 0.1, 0.1), "Taxi-v4": (700, 0.5, -30)}
PLANNING = {"gamma": 0.95, "theta": 1e-8}


def _peer(bench: Bench, name: str, **job: Any) -> Any:
    path = write(bench.folder() / "job.json", json.dumps([name, job]))
    Command([PEER_PYTHON, "-m", "benchmarks.mdp_peer", path], ROOT).run()
    return json.loads(path.read_bytes())


def control(bench: Bench) -> None:
    learners = bench.size(["q_learning"], ["q_learning", "sarsa"])
    table(
        "Control, in steps a second",
        "The same episodes, α, ε and γ, and both keep every episode's table. Ours includes "
        f"`from_gymnasium`. Medians of {bench.size(1, 7)} rounds. Each must learn.",
        ["Learner", "Ours", "Ours, stepping Gymnasium", "bettermdptools", "Ratio", "Target"],
        [_control(bench, name, learner) for name in PROBLEMS for learner in learners],
    )


def _control(bench: Bench, name: str, learner: str) -> list[Any]:
    episodes, alpha, learnt = PROBLEMS[name]
    settings: dict[str, Any] = {"episodes": episodes, "alpha": alpha, "epsilon": 0.1, "gamma": 0.99}
    env = gymnasium.make(name)
    learn: Any = partial(reference.run_control, getattr(reference, learner), rng=0, **settings)

    def check(rewards: Any, who: str) -> None:
        mean = np.mean(rewards[-episodes // 5 :])
        require(mean > learnt, f"{who} {learner} ends at a mean reward of {mean} on {name}")

    def rate(work: Callable[[], rlenv.Run]) -> float:
        took, run = repeated(work, bench.runs)
        check(run.total_rewards, "our")
        return float(run.lengths.sum() / took.wall)

    def peer_rate() -> float:
        peer = _peer(bench, "control", env=name, learner=learner, **settings)
        check(peer["rewards"], "the peer's")
        return float(peer["rate"])

    # In turn, since a shared machine's speed drifts.
    rounds = [
        [rate(lambda: learn(rlenv.from_gymnasium(env))), rate(lambda: learn(env)), peer_rate()]
        for _ in range(bench.size(1, 7))
    ]
    ours, stepping, theirs = np.median(rounds, axis=0).tolist()
    return [f"`{learner}`, {name}", ours, stepping, theirs, *at_least(ours / theirs, 10)]


def planning(bench: Bench) -> None:
    times, memory = zip(*(_planning(bench, n) for n in (23, bench.size(71, 224))), strict=True)
    table(
        "Value iteration, in seconds",
        "A slippery FrozenLake, γ = {gamma}, θ = {theta}, in double precision. ".format(**PLANNING)
        + "Both start from Gymnasium's table, and the peer uses its vectorised form. "
        f"Medians of {bench.runs}. The values must agree.",
        ["States", "Ours", "Of which sweeps", "bettermdptools", "Ratio", "Target"],
        times,
    )
    table(
        "Value iteration, peak memory",
        "What Python and NumPy allocate. The peer's includes its history of every sweep.",
        ["States", "Transitions", "Our MB", "Our bytes a transition", "bettermdptools' MB"],
        memory,
    )


def _planning(bench: Bench, side: int) -> tuple[list[Any], list[Any]]:
    lake = generate_random_map(side, p=0.9, seed=0)
    env: Any = gymnasium.make("FrozenLake-v1", desc=lake)

    def solve() -> rlenv.Table:
        return reference.value_iteration(rlenv.from_gymnasium(env), **PLANNING)

    ours, values = repeated(solve, bench.runs)
    ready = partial(reference.value_iteration, rlenv.from_gymnasium(env), **PLANNING)
    sweeps, memory = repeated(ready, bench.runs)[0], allocated(solve)
    peer = _peer(bench, "planning", lake=lake, runs=bench.runs, **PLANNING)
    agree = values.max() > 0.1 and np.allclose(values, peer["values"], rtol=0, atol=1e-6)
    require(agree, f"the values of {side**2} states differ from the peer's")
    count = sum(len(outcomes) for row in env.unwrapped.P.values() for outcomes in row.values())
    states, ratio = figure(side**2), at_least(peer["seconds"] / ours.wall, 2)
    return (
        [states, ours.wall, sweeps.wall, peer["seconds"], *ratio],
        [states, figure(count), memory, memory * MB / count, peer["memory"]],
    )
