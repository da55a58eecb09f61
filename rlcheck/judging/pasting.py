"""A call as Python that can be pasted beside the student's functions and run."""

import inspect
import math
import pickle
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import rlenv
from rlcheck.calls import Call
from rlcheck.cases import METHOD_CALLS, MethodCalls
from rlcheck.scripted import ScriptedChooser, ScriptedCoin, ScriptedEnv, ScriptedErrorFunction
from rlenv import TabularEnv

WIDTH = 84
MOST_TRANSITIONS = 24  # a larger model is named, if the library has it
_COMMENTS = {
    ScriptedEnv: "It plays these states and rewards, whichever actions are taken.",
    ScriptedChooser: "It picks script[t] at step t. None stands for the first best action.",
    ScriptedCoin: "It shows script[t] once t steps have been taken.",
    ScriptedErrorFunction: "It returns R_{t+1} + X - Q[S_t, A_t], where X is Q for the episode's "
    "newest state and action, or `ending` once it has terminated. Any `per_step` is added "
    "t times.",
    TabularEnv: "A transition is (state, action, probability, next state, reward).",
}


def as_python(call: Call) -> str:
    """The imports, an assignment for each argument, and the call."""
    if METHOD_CALLS in call.arguments:
        return _method_calls(call.function.partition(".")[0], **call.arguments)
    script = _Script(call.arguments)
    for name in call.arguments:
        script.assign(name)
    made = f"{call.function}({', '.join(call.arguments)})"
    last = f"print([{made} for _ in range(20)])" if call.draws else f"print({made})"
    return "\n".join([*script.imports(), *script.lines, last])


def _method_calls(kind: str, /, method_calls: MethodCalls, **constructor: Any) -> str:
    named = dict(constructor)  # all that gets a variable; single numbers are written in their calls
    for number, (_, arguments) in enumerate(method_calls.steps, 1):
        for name, value in arguments.items():
            if not _is_single(value) and not any(each is value for each in named.values()):
                named[f"{name}_{number}" if name in named else name] = value
    script = _Script(named)
    for name in named:
        script.assign(name)
    lines = [_enclose(f"yours = {kind}(", [f"{name}={name}" for name in constructor], ")", WIDTH)]
    for method, arguments in method_calls.steps:
        given = [f"{name}={script.spell(value, WIDTH)}" for name, value in arguments.items()]
        opening, closing = ("", ")") if method in method_calls.quiet else ("print(", "))")
        lines.append(_enclose(f"{opening}yours.{method}(", given, closing, WIDTH))
    lines += [f"print(yours.{name})" for name in method_calls.read]
    return "\n".join([*script.imports(), *script.lines, *lines])


class _Script:
    def __init__(self, arguments: dict[str, Any]) -> None:
        self.lines: list[str] = []
        self._arguments = arguments
        self._assigned: set[str] = set()
        self._modules: set[str] = set()
        self._imported: dict[str, set[str]] = {}  # module -> names

    def imports(self) -> list[str]:
        modules = [f"import {', '.join(sorted(self._modules))}"] if self._modules else []
        named = sorted(self._imported.items())
        return modules + [f"from {each} import {', '.join(sorted(names))}" for each, names in named]

    def assign(self, name: str) -> None:
        if name in self._assigned:
            return
        self._assigned.add(name)
        value = self._arguments[name]
        line = f"{name} = {self.spell(value, WIDTH - len(name) - 3, name)}"
        if "\n" in line or not isinstance(value, TabularEnv):
            comment = _COMMENTS.get(type(value), "")
            self.lines += [f"# {each}" for each in textwrap.wrap(comment, WIDTH - 2)]
        if _is_single(value) and self._last_line_is_short() and len(self.lines[-1] + line) < WIDTH:
            self.lines[-1] += f"; {line}"
        else:
            self.lines.append(line.replace("\n", "\n" + " " * (len(name) + 3)))

    def _last_line_is_short(self) -> bool:
        return bool(self.lines) and "(" not in self.lines[-1] and "[" not in self.lines[-1]

    def spell(self, value: Any, room: int, assigning: str = "") -> str:
        """An expression, in lines that fit the room where they can."""
        if _is_single(value):
            return self._single(value)
        owner = next((name for name, each in self._arguments.items() if each is value), assigning)
        if owner != assigning:  # as a chooser holds the environment
            self.assign(owner)
            return owner
        if isinstance(value, np.ndarray):
            return self._array(value, room)
        if type(value) in (list, set) and value:
            opening, closing = "[]" if isinstance(value, list) else "{}"
            return _enclose(opening, [self.spell(each, room - 2) for each in value], closing, room)
        if type(value) is tuple:
            items = [self.spell(each, room - 2) for each in value]
            return _enclose("(", items, ",)" if len(items) == 1 else ")", room)
        if type(value) is dict:
            pairs = [(f"{self.spell(key, room)}: ", each) for key, each in value.items()]
            return _enclose("{", self._labelled(pairs, room - 2), "}", room)
        if type(value) in (list, set, range):
            return repr(value)
        if isinstance(value, np.random.Generator):
            self._modules.add("numpy as np")
            return f"np.random.default_rng({getattr(value.bit_generator.seed_seq, 'entropy', '')})"
        if inspect.isroutine(value) or inspect.isclass(value):
            return self._name(value)
        return self._object(value, room)

    def _single(self, value: Any) -> str:
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, float):
            return repr(value)
        if math.isfinite(value):
            return repr(float(f"{value:.12g}"))
        self._modules.add("math")
        return repr(value).replace("inf", "math.inf").replace("nan", "math.nan")

    def _array(self, array: np.ndarray, room: int) -> str:
        self._modules.add("numpy as np")
        if not array.any() and not 0 < array.size <= 8:
            kind = "" if array.dtype == float else f", {type(array.dtype.type().item()).__name__}"
            return f"np.zeros({array.shape[0] if array.ndim == 1 else array.shape}{kind})"
        if array.ndim == 2:  # a line for each state is easier to read
            rows = ",\n".join(self.spell(row, room - 12) for row in array.tolist())
            return _enclose("np.array([", [rows], "])", room)
        return _enclose("np.array(", [self.spell(array.tolist(), room - 10)], ")", room)

    def _object(self, value: Any, room: int) -> str:
        if type(value) is TabularEnv:
            return self._model(value, room)
        parameters = inspect.signature(type(value)).parameters
        if all(hasattr(value, name) for name in parameters):
            given = (name for name in parameters if not _starts_empty(value, name))
            pairs = [(f"{name}=", getattr(value, name)) for name in given]
            return self._call(self._name(type(value)), pairs, room)
        self._modules.add("pickle")
        return f"pickle.loads({pickle.dumps(value)!r})"

    def _model(self, env: TabularEnv, room: int) -> str:
        rows = _transitions(env)
        if len(rows) > MOST_TRANSITIONS:
            for make, arguments in _library_models(env.n_states):
                if _same_model(make(*arguments), env):
                    return f"{self._name(make)}({', '.join(map(str, arguments))})"
        start = env.start_state if env.start.max() == 1 else env.start.tolist()
        pairs = [
            ("", rows),
            ("terminal=", np.flatnonzero(env.terminal).tolist()),
            ("start=", start),
        ]
        pairs += [("noise=", env.noise.tolist())] if env.noise.any() else []
        items = self._labelled(pairs, room - 4)
        body = textwrap.indent(_enclose("", items, "", room - 4), "    ")
        return f"{self._name(TabularEnv)}.from_transitions(\n{body})"

    def _call(self, name: str, pairs: list[tuple[str, Any]], room: int) -> str:
        return _enclose(f"{name}(", self._labelled(pairs, room - len(name) - 2), ")", room)

    def _labelled(self, pairs: list[tuple[str, Any]], room: int) -> list[str]:
        return [_enclose(key, [self.spell(each, room - len(key))], "", room) for key, each in pairs]

    def _name(self, named: Any) -> str:
        name: str = named.__name__
        module = "rlenv" if getattr(rlenv, name, None) is named else named.__module__
        self._imported.setdefault(module, set()).add(name)
        return name


def _is_single(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str | np.generic)


def _starts_empty(value: Any, name: str) -> bool:
    """Whether it is a record's field that is empty, 0 or False by default, and still is."""
    field = getattr(value, "__dataclass_fields__", {}).get(name)
    if field is None:
        return False
    now = getattr(value, name)
    if field.default_factory is list:
        return not len(now)
    return _is_single(now) and not now and now == field.default


def _enclose(opening: str, items: list[str], closing: str, room: int) -> str:
    """As many items on a line as fit, each line aligned after the opening."""
    lines: list[str] = []
    for item in items:
        joined = f"{lines[-1]}, {item}" if lines else "\n"
        if "\n" not in joined and len(opening + joined + closing) < room:
            lines[-1] = joined
        else:
            lines.append(item)
    return opening + ",\n".join(lines).replace("\n", "\n" + " " * len(opening)) + closing


def _transitions(env: TabularEnv) -> list[tuple[Any, ...]]:
    possible = (env.probabilities > 0) & ~env.terminal[:, None, None]
    return [
        (at[0], at[1], env.probabilities[at], env.next_states[at], env.rewards[at])
        for at in map(tuple, np.argwhere(possible))
    ]


def _library_models(n_states: int) -> Iterator[tuple[Callable[..., Any], tuple[int, ...]]]:
    """What in rlenv makes a model, with no argument or from the number of inner states."""
    for make in filter(inspect.isfunction, vars(rlenv).values()):
        signature = inspect.signature(make)
        if signature.return_annotation is TabularEnv:
            required = [
                each for each in signature.parameters.values() if each.default is each.empty
            ]
            if list(signature.parameters) == ["n"]:
                yield make, (max(1, n_states - 2),)
            elif not required:
                yield make, ()


def _same_model(one: TabularEnv, other: TabularEnv) -> bool:
    parts = "probabilities", "next_states", "rewards", "terminal", "start", "noise"
    return all(np.array_equal(getattr(one, part), getattr(other, part)) for part in parts)
