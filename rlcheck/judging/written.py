"""Collects the written answers, which staff read."""

import inspect

from rlcheck.calls import Call, Runner
from rlcheck.judging.display import clean
from rlcheck.judging.verdicts import PATIENCE
from rlcheck.manifest import Manifest

LONGEST_ANSWER = 20_000


def written_answers(manifest: Manifest, runner: Runner) -> dict[str, str]:
    """The text of each written question's answer, or "" where there is none."""
    answers = dict.fromkeys(manifest.prose, "")
    for name in answers:
        runner.begin(name, fresh=False)
        [reply] = runner.run([Call(name, {})], [manifest.cpu_seconds * PATIENCE])
        if isinstance(reply.value, str):
            answers[name] = as_shown(reply.value)
    return answers


def as_shown(answer: str) -> str:
    return clean(inspect.cleandoc(answer).strip()[:LONGEST_ANSWER])
