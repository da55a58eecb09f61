"""The one wrapper that checks arguments, so that the algorithms themselves need not."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlenv import TabularEnv
from rlenv.arguments import policy_for
from rlenv.reference.exact import require_convergence
from rlenv.reference.rules import POLICY_RULES, RULES, Rule

Arguments = dict[str, Any]

MONTE_CARLO = {"all_returns", "discounted_return", "mc_sample_mean", "mc_step_size"}
MONTE_CARLO |= {"baseline_gradient", "gradient_mc", "reinforce_gradient"}
NEED_LAST_ACTION = {"n_step_off_policy_sarsa_error", "n_step_sarsa_return"}
SAME_SHAPE = [
    ("Q1", "Q2"),
    ("Q", "pi"),
    ("Q", "b"),
    ("pi", "b"),
    ("V", "counts"),
    ("q", "counts"),
    ("select_q", "evaluate_q"),
    ("successes", "failures"),
    ("x", "y"),
]
ONE_PER_STATE: tuple[str, ...] = ("V", "Q", "Q1", "pi", "b", "E", "n_legal", "terminal")
ONE_PER_STATE += ("features", "action_features")
FEATURES = [
    ("w", "features", ["states"]),
    ("theta", "action_features", ["states", "actions"]),
    ("theta", "x", ["actions"]),
]


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, but taking lists for arrays and refusing bad arguments with a clear message."""
    signature = inspect.signature(function)
    needs_model = function.__annotations__.get("env") is TabularEnv
    rules = POLICY_RULES if function.__module__.endswith(".policy_gradient") else RULES

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        if needs_model and not isinstance(given["env"], TabularEnv):
            raise TypeError("planning needs a TabularEnv: rlenv.from_gymnasium(env) makes one")
        return function(**check_arguments(function.__qualname__, given, rules))

    wrapper.__module__ = "rlenv.reference"  # where pickle finds it
    return wrapper


def check_arguments(function: str, given: Arguments, rules: dict[str, Rule] = RULES) -> Arguments:
    """Some or all of a function's arguments, each checked alone and then against the others."""
    arguments = {name: rules[name](name, value) for name, value in given.items()}
    _check_shapes(arguments)
    _check_features(arguments)
    if "env" in arguments:
        _check_env(arguments)
    if "b" in arguments:
        _check_coverage(arguments)
    if "episode" in arguments:
        _check_episode(function, arguments)
    if function in SPECIAL:
        SPECIAL[function](**arguments)
    return arguments


def _require(condition: Any, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _require_indices(kind: str, values: Any, count: float) -> None:
    indices = np.asarray(values)
    if indices.size:
        _require(indices.dtype.kind in "iu", f"each {kind} must be a whole number")
        for index in (indices.min(), indices.max()):
            _require(0 <= index < count, f"{kind} {index} is out of range (0 to {count - 1})")


def _check_shapes(arguments: Arguments) -> None:
    shapes = {name: each.shape for name, each in arguments.items() if isinstance(each, np.ndarray)}
    for one, other in SAME_SHAPE:
        if one in shapes and other in shapes and shapes[one] != shapes[other]:
            raise ValueError(f"{one} has shape {shapes[one]}, but {other} has {shapes[other]}")
    rows = {name: shapes[name][:1] for name in ONE_PER_STATE if name in shapes}
    _require(len(set(rows.values())) <= 1, f"{', '.join(rows)} must each have one entry per state")
    if "Q" in shapes:
        _require(len(shapes["Q"]) == 2, "Q must have one row per state and one column per action")
    for name in {"alpha", "gamma", "lam"} & shapes.keys():
        columns = shapes.get("V", shapes.get("E", ()))[1:]
        _require(
            shapes[name] in ((), columns),
            f"{name} must be one number, or one for each column of a table of state values",
        )


def _check_features(arguments: Arguments) -> None:
    for weights, name, axes in FEATURES:
        if weights in arguments and name in arguments:
            shape = arguments[name].shape
            _require(
                len(shape) == len(axes) + 1 and shape[-1:] == arguments[weights].shape,
                f"{name} must have shape ({', '.join(axes)}, len({weights})), not {shape}",
            )


def _check_env(arguments: Arguments) -> None:
    env = arguments["env"]
    pairs = (env.n_states, env.n_actions)
    for name, shape in {
        "V": pairs[:1],
        "q": pairs[1:],
        "Q": pairs,
        "Q1": pairs,
        "Q2": pairs,
    }.items():
        if name in arguments:
            table = arguments[name]
            _require(table.shape == shape, f"{name} must have shape {shape}, not {table.shape}")
            if name != "q" and isinstance(env, TabularEnv):
                _require(not table[env.terminal].any(), f"{name} must be 0 for terminal states")
    for name in {"pi", "b"} & arguments.keys():
        policy_for(env, name, arguments[name])


def _check_coverage(arguments: Arguments) -> None:
    b = arguments["b"]
    if "pi" in arguments:
        needed, who = arguments["pi"] > 0, "pi takes"
    else:
        n_legal = arguments["env"].n_legal if "env" in arguments else arguments["n_legal"]
        needed, who = np.arange(b.shape[1]) < np.array(n_legal)[:, None], "a greedy pi may take"
    if (needed & (b == 0)).any():
        state, action = np.argwhere(needed & (b == 0))[0]
        raise ValueError(f"b[{state}, {action}] is 0, but {who} that action: b must cover pi")


def _check_episode(function: str, arguments: Arguments) -> None:
    """Looks only at the steps that the call uses, so a long episode costs no more than its job."""
    episode = arguments["episode"]
    first, last = 0, len(episode)
    if "t" in arguments:
        first = arguments["t"]
        _require(first < last, f"t must be below the episode's length {last}, not {first}")
        last = min(last, first + arguments.get("n", 1 if function == "td_target" else math.inf))
    elif "first" in arguments:
        first, last = arguments["first"], arguments["last"]
        _require(last < len(episode.actions), f"last is {last}, but the episode has no A_{last}")
    states, actions = episode.states[first : last + 1], episode.actions[first : last + 1]
    _require(np.isfinite(episode.rewards[first:last]).all(), "each reward must be a finite number")
    for name in {"V", "Q", "pi", "b", "features", "action_features"} & arguments.keys():
        table = arguments[name]
        _require_indices("state", states, len(table))
        if name not in ("V", "features"):
            _require_indices("action", actions, table.shape[1])
        if name in ("V", "Q") and episode.terminated and last == len(episode):
            _require(
                not table[states[-1]].any(), f"{name} must be 0 for terminal state {states[-1]}"
            )
    if "b" in arguments:
        chances = arguments["b"][list(states[: len(actions)]), list(actions)]
        _require(chances.all(), "the episode takes an action to which b gives probability 0")
    if function in MONTE_CARLO:
        _require(episode.terminated, "Monte Carlo needs a terminated episode, not a cut-off one")
    if function in NEED_LAST_ACTION and not episode.terminated:
        _require(last < len(episode.actions), "a cut-off episode must hold A_T for SARSA")


def _check_rms_error(V: Any, true_values: Any, terminal: Any) -> None:
    _require(len(V) == len(true_values), "V and true_values must each have one entry per state")
    _require(terminal.dtype == bool, "terminal must be a mask, with True or False for each state")
    _require(not terminal.all(), "at least one state must not be terminal")


def _check_point(point: Any, low: Any, high: Any, **rest: Any) -> None:
    _require(len(point) == len(low) == len(high), "point, low and high must be equally long")
    _require(np.isfinite([low, high]).all(), "low and high must hold only finite numbers")
    _require(np.less(low, high).all(), "low must be below high in every coordinate")
    inside = np.less_equal(low, point) & np.less_equal(point, high)
    _require(inside.all(), f"point {point} must lie between low and high")


def _check_pull(preferences: Any, action: int, baseline: Any, **rest: Any) -> None:
    _require_indices("action", action, len(preferences))
    _require(baseline.ndim == 0, "baseline must be one number")


SPECIAL: dict[str, Callable[..., None]] = {
    "SemiGradientSarsa.__init__": lambda w, **rest: _require(
        w.ndim == 2, "w must have one row per action and one column per feature"
    ),
    "active_tiles": _check_point,
    "aggregation_features": lambda n_states, n_groups: _require(
        n_groups <= n_states, "n_groups must be at most n_states"
    ),
    "baseline_gradient": lambda baseline, action_features, **rest: _require(
        baseline.shape == action_features.shape[:1], "baseline must have one entry per state"
    ),
    "gradient_bandit_update": _check_pull,
    "mean_and_error": lambda scores: _require(
        scores.ndim == 1 and len(scores) > 1, "scores must be a list of at least two numbers"
    ),
    "parameter_study": lambda seeds, **rest: _require(
        len(set(seeds)) == len(seeds) > 1, "seeds must be two or more, and all different"
    ),
    "score": lambda x, action, **rest: _require_indices("action", action, len(x)),
    "cumulative_regret": lambda true_values, actions: _require_indices(
        "action", actions, true_values.shape[-1]
    ),
    "eligibility_update": lambda E, state, **rest: _require_indices("state", state, len(E)),
    "exponential_decay": lambda start, end, **rest: _require(
        np.all(start * end > 0), "start and end must be above 0"
    ),
    "rms_error": _check_rms_error,
    "ucb_scores": lambda t, **rest: _require(t >= 1, "t counts from 1"),
    "value_iteration": require_convergence,
}
