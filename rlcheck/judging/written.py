"""Collects the written answers, which staff read."""

import inspect
import re

from rlcheck.calls import Call, Runner
from rlcheck.judging.display import clean
from rlcheck.judging.verdicts import PATIENCE
from rlcheck.manifest import Manifest

LONGEST_ANSWER = 20_000
# What Python makes of the start of \alpha, \beta, \frac, \rho, \varepsilon and \theta.
_SWALLOWED = re.compile(r"[\a\x08\f\r\v](?=[a-z])|\t(?=au|ext|heta|ilde|imes|o\b)")


def written_answers(manifest: Manifest, runner: Runner) -> dict[str, str]:
    """The text of each written question's answer, or "" where there is none."""
    answers = {exercise.name: "" for exercise in manifest.exercises if exercise.kind == "written"}
    for name in answers:
        runner.begin(name, fresh=False)
        [reply] = runner.run([Call(name, {})], [manifest.cpu_seconds * PATIENCE])
        if isinstance(reply.value, str):
            text = _SWALLOWED.sub(_as_typed, reply.value)
            answers[name] = clean(inspect.cleandoc(text).strip()[:LONGEST_ANSWER])
    return answers


def _as_typed(found: re.Match[str]) -> str:
    return "\\" + "abfrvt"["\a\b\f\r\v\t".index(found[0])]
