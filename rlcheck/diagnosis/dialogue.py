"""Finds the first call to the environment, the chooser, the coin or `error` that differs."""

from collections.abc import Iterator

from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.derivation import Derivation, Event
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import setting
from rlcheck.diagnosis.inputs import by_state, find
from rlcheck.diagnosis.notation import counted, indexed, listed
from rlcheck.diagnosis.updates import WHICH_STEPS
from rlcheck.scripted import AlternatingCoin, ScriptedChooser, ScriptedCoin, ScriptedEnv


def wrong_calls(failure: Failure) -> Iterator[Finding]:
    env = find(failure.arguments, ScriptedEnv)
    if env is None or not failure.model.events:
        return
    yield from _environment(failure, env)
    for name, value in failure.arguments.items():
        if not callable(value) or not _calls(failure.model, name):
            continue
        if not any(each["name"] == name for each in failure.recording["events"]):
            if not failure.reply.error or (
                isinstance(value, ScriptedChooser) and failure.reply.actions
            ):
                own = "own generator" in failure.oddities
                detail = setting(failure, f"it never does{', and draws at random itself' * own}.")
                yield Finding(
                    f"Yours does not call {name}.",
                    detail,
                    failure,
                    vagueness=not own,
                    topics=frozenset([name]) if own else WHICH_STEPS,
                )
        elif not failure.yours.events:
            continue
        elif isinstance(value, ScriptedChooser):
            yield from _chooser(failure, name)
        elif isinstance(value, ScriptedCoin | AlternatingCoin):
            yield from _coin(failure, name, len(env))
        else:
            yield from _other(failure, name)


def _calls(derivation: Derivation, name: str, time: int | None = None) -> list[Event]:
    return [each for each in derivation.events if each.name == name and time in (None, each.time)]


def _environment(failure: Failure, env: ScriptedEnv) -> Iterator[Finding]:
    if not failure.yours.events:
        return
    steps, resets = _calls(failure.yours, "step"), _calls(failure.yours, "reset")
    flag = "terminated" if env.terminated else "truncated"
    if any(each.time == len(env) for each in steps):
        detail = f"Step {len(env) - 1} returned {flag} = True, and env.step() was called again."
        ending = "terminated" if env.terminated else "been cut off"
        yield Finding(f"Yours steps on after the episode has {ending}.", detail, failure)
    elif any(each.time for each in resets):
        yield Finding("Yours calls env.reset() again during the episode.", "", failure)
    elif not resets and steps:
        yield Finding("Yours takes a step without calling env.reset() first.", "", failure)
    elif len(steps) < len(env) and not failure.reply.error:
        detail = f"It takes {counted(len(steps), 'step')} of {len(env)}. Only the last is {flag}."
        yield Finding("Yours stops before the episode is over.", detail, failure)


def _chooser(failure: Failure, name: str) -> Iterator[Finding]:
    """Only the choice behind the first wrong action counts: right programs may ask more often."""
    tried = [each.given[0] for each in _calls(failure.yours, "step") if each.given]
    right = failure.check.expected.actions
    time = next(
        (t for t, pair in enumerate(zip(tried, right, strict=False)) if pair[0] != pair[1]), None
    )
    if time is None:
        # The last choice of a cut-off episode is never taken, but an update may use it.
        time, last = len(right), _calls(failure.model, name, len(right))
        answers = {each.answer for each in _calls(failure.yours, name, time)}
        if (
            find(failure.arguments, ScriptedEnv).terminated
            or not last
            or answers <= {last[0].answer}
        ):
            return
    asked, model = _calls(failure.yours, name, time), _calls(failure.model, name, time)
    action = indexed("A", time)
    taken = tried[time] if time < len(tried) else asked[-1].answer
    used = next((each for each in asked if each.answer == taken and each.rows), None)
    if not asked:
        detail = f"It is not called between step {time - 1} and step {time}, which takes {action}."
        yield Finding(
            f"Yours does not call {name} for every step.", detail if time else "", failure
        )
    elif used is None:
        if any(each.answer == taken for each in asked):
            return
        detail = f"For {action} it answered {asked[-1].answer}, but env.step() was given {taken}."
        yield Finding(f"Yours does not take the action that {name} returns.", detail, failure)
    elif model and used is not asked[0] and _is_asked_again(model[0], asked[0], used):
        changed = " after the table had changed," * (used.rows != asked[0].rows)
        detail = (
            f"The first answer for {action} was {asked[0].answer}. Asked again,{changed} "
            f"it answered {taken}, and that action was taken."
        )
        yield Finding(f"Yours calls {name} again and drops its first answer.", detail, failure)
    elif model and model[0].rows:
        yield from _row(failure, name, time, model[0].rows[0], used.rows[0])


def _is_asked_again(right: Event, first: Event, used: Event) -> bool:
    """First with the right row, and then with the same row after an update."""
    rows = [[_erased(each) for each in event.rows[0]] for event in (first, used)]
    return first.rows == right.rows and rows[0] == rows[1]


def _row(
    failure: Failure, name: str, time: int, expected: list[Formula], yours: list[Formula]
) -> Iterator[Finding]:
    right, shown = ({s for each in row for s in each.symbols()} for row in (expected, yours))
    if not shown and right and not by_state(failure.arguments):  # it was all 0 at the start
        headline = f"Yours does not show {name} the values as they then stand."
        detail = f"To choose {indexed('A', time)}, it shows {name} only zeros."
        if not any(yours) and failure.yours.updates:
            yield Finding(headline, detail, failure)
    if not right or not shown:
        return
    names, lead = failure.names(time), f"To choose {indexed('A', time)}, {name} should be shown"
    states = [{each.place[:-1] for each in side} for side in (right, shown)]
    versions = [{each.original: each.version for each in side} for side in (right, shown)]
    if states[0] != states[1] and all(len(each) == 1 and () not in each for each in states):
        [(state,)] = states[1]
        visits = [k for k in range(len(names.states)) if names.states[k] == state]
        step = min(visits, key=lambda k: abs(k - time + 0.1), default=None)
        other = f"state {state}" if step is None else indexed("S", step)
        detail = f"{lead} the values of {indexed('S', time)}. Yours shows it those of {other}."
        yield Finding(
            "Yours chooses an action from the values of the wrong state.", detail, failure
        )
        return
    if len(yours) != len(expected):
        detail = f"{lead} the {len(expected)} legal actions' values. Yours shows it {len(yours)}."
        which = "more" if len(yours) > len(expected) else "fewer"
        headline = f"Yours shows {name} {which} values than there are legal actions."
        yield Finding(headline, detail, failure)
        return
    for old, new in zip(map(_erased, expected), map(_erased, yours), strict=False):
        readable = all(
            s.name in failure.arguments and s not in failure.zeros for s in right | shown
        )
        # A mean chooses as a sum does.
        if (
            readable
            and old
            and new
            and old not in (new, new * Formula.of(2.0))
            and states[0] == states[1]
        ):
            detail = f"{lead} {names.formula(old)}. Yours shows it {names.formula(new)} instead."
            yield Finding(f"Yours shows {name} the wrong values.", detail, failure)
            return
    for entry in sorted(versions[0].keys() & versions[1].keys()):
        should, does = versions[0][entry], versions[1][entry]
        if should != does and _is_updated_alike(failure, entry._replace(version=max(should, does))):
            detail = (
                f"{lead} {names.symbol(entry)} after {counted(should, 'update')} of that entry. "
                f"Yours shows it as it stood after {does}."
            )
            when = (
                "before an update that should come first"
                if does < should
                else "after an update that should come later"
            )
            yield Finding(
                f"Yours chooses an action from values as they stood {when}.", detail, failure
            )
            return


def _erased(formula: Formula) -> Formula:
    return formula.renamed(lambda symbol: symbol.original)


def _is_updated_alike(failure: Failure, entry: Symbol) -> bool:
    """If the update itself differs, that is the mistake, and not when the action is chosen."""
    rewards = [
        {
            each
            for each in dict(side.updates).get(entry, Formula()).symbols()
            if each.name == "rewards"
        }
        for side in (failure.model, failure.yours)
    ]
    return bool(rewards[0] & rewards[1])


def _coin(failure: Failure, name: str, steps: int) -> Iterator[Finding]:
    flips = len(_calls(failure.yours, name))
    detail = f"It is called {counted(flips, 'time')} in {counted(steps, 'step')}."
    if flips < steps and not failure.reply.error:
        yield Finding(f"Yours does not call {name} at every step.", detail, failure)
    elif flips >= 2 * steps and isinstance(failure.arguments[name], AlternatingCoin):
        yield Finding(f"Yours calls {name} more than once in a step.", detail, failure)


def _steps_given(failure: Failure, name: str) -> list[list[int]]:
    """By the model, and by the program."""
    sides = _calls(failure.model, name), _calls(failure.yours, name)
    return [[n for each in side for n in each.given if isinstance(n, int)] for side in sides]


def _other(failure: Failure, name: str) -> Iterator[Finding]:
    """A function such as `error`, which is given an episode and a step."""
    expected, yours = _calls(failure.model, name), _calls(failure.yours, name)
    steps = _steps_given(failure, name)
    lead = setting(failure, "x")[:-1]
    cut_short = bool(failure.reply.error) and steps[1] == steps[0][: len(steps[1])]
    if steps[0] != steps[1] and not cut_short:
        should, does = map(listed, steps)
        detail = f"{lead}{name} should be called for t = {should}. Yours calls it for t = {does}."
        others = (each for each in failure.peers if each.yours.events and not each.reply.error)
        cases = [steps, *(_steps_given(each, name) for each in others)]
        if steps[1] and all(new == old[: len(new)] for old, new in cases):
            headline = "Yours skips the updates at the end of the episode."
        elif steps[1] and all(new == old[len(old) - len(new) :] for old, new in cases):
            headline = "Yours skips the updates at the start of the episode."
        else:
            headline = f"Yours calls {name} for the wrong steps."
        yield Finding(headline, detail, failure, topics=WHICH_STEPS)
    for right, made in zip(expected, yours, strict=False):
        episodes = [next((g for g in e.given if isinstance(g, dict)), None) for e in (right, made)]
        step = [n for n in right.given if isinstance(n, int)]
        call = f"the call for t = {listed(step)}"
        if made.time != right.time and all(n in made.given for n in step):
            detail = (
                f"{lead}{call} should come after {counted(right.time, 'step')}. "
                f"Yours makes it after {made.time}."
            )
            early = "early" if made.time < right.time else "late"
            yield Finding(f"Yours makes an update too {early}.", detail, failure)
            return
        if episodes[0] and episodes[1] and episodes[0] != episodes[1] and made.time == right.time:
            yield _wrong_episode(failure, name, f"{lead}{call}", episodes[0], episodes[1])
            return


def _wrong_episode(failure: Failure, name: str, call: str, right: dict, given: dict) -> Finding:  # type: ignore[type-arg]
    if right["steps"] != given["steps"]:
        short = given["steps"] < right["steps"]
        what = "does not hold every step so far" if short else "holds too many steps"
        facts = [counted(each["steps"], "step") for each in (right, given)]
    elif right["terminated"] != given["terminated"]:
        what = "has the wrong `terminated`"
        facts = [f"terminated = {each['terminated']}" for each in (right, given)]
    else:
        part = "states" if right["states"] != given["states"] else "actions"
        lacks = part == "actions" and given[part] == right[part][:-1]
        what = "lacks the action just chosen" if lacks else f"has the wrong {part}"
        facts = [f"{part} {each[part][:13]}" for each in (right, given)]
    detail = f"{call} should get an episode with {facts[0]}. Yours gives it {facts[1]}."
    return Finding(f"Yours gives {name} an episode that {what}.", detail, failure)
