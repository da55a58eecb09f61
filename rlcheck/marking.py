"""The public marks of one program, with feedback: the same for its author and for a grader."""

from collections.abc import Collection, Sequence

from rlcheck.calls import Runner
from rlcheck.judging.credit import public_mark
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner, Verdict


def public_verdicts(
    plan: Plan, examiner: Examiner, only: Collection[str] | None = None
) -> list[Verdict]:
    tested = [each for each in plan.manifest.exercises if each.kind != "written"]
    return [examiner.verdict(each, False) for each in tested if only is None or each.name in only]


def public_marks(verdicts: Sequence[Verdict], plan: Plan, runner: Runner) -> list[Mark]:
    return [with_feedback(public_mark(each), [each], plan, runner) for each in verdicts]


def with_feedback(
    mark: Mark, verdicts: Sequence[Verdict], plan: Plan, runner: Runner, public: Mark | None = None
) -> Mark:
    """A hidden mark keeps the diagnosis of its `public` one, if that has any."""
    if mark.status != "failed":
        return mark
    from rlcheck.diagnosis.feedback import explain, repeat  # a passing program imports neither

    if public and public.diagnosis:
        return repeat(public, mark, verdicts[-1])
    return explain(verdicts, plan, runner).added_to(mark)
