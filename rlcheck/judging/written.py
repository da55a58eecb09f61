"""Collects the written answers, which staff read."""

import contextlib
import inspect

from rlcheck.calls import Call, Runner
from rlcheck.errors import Stopped
from rlcheck.judging.display import clean
from rlcheck.manifest import Manifest

LONGEST_ANSWER = 20_000


def written_answers(manifest: Manifest, runner: Runner) -> dict[str, str]:
    """The text of each written question's answer, or "" where there is none."""
    answers = {exercise.name: "" for exercise in manifest.exercises if exercise.kind == "written"}
    for name in answers:
        with contextlib.suppress(Stopped):
            runner.begin(name, fresh=False)
            [reply] = runner.run([Call(name, {})])
            if isinstance(reply.value, str):
                answers[name] = clean(inspect.cleandoc(reply.value).strip()[:LONGEST_ANSWER])
    return answers
