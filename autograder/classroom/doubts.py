"""Reasons to look again at a score that has been added up."""

import math
from collections.abc import Iterator

from autograder.classroom.decisions import (
    Adjust,
    ChooseAttempt,
    Comment,
    Decision,
    SetLateness,
    SetScore,
)
from autograder.classroom.facts import History
from autograder.classroom.records import Attempt
from autograder.report.concerns import Kind
from autograder.report.standing import Standing
from rlcheck.judging.marks import show_points, total

Doubts = Iterator[tuple[Kind, str]]  # each with its detail


def doubts(history: History, found: Standing) -> Doubts:
    if history.attempt:
        yield from _doubts_of_attempt(history, found, history.attempt)
        yield from _doubts_of_decisions(history, found)


def _doubts_of_attempt(history: History, found: Standing, attempt: Attempt) -> Doubts:
    facts = history.facts
    if attempt.timing.draft:
        yield Kind.DRAFT, ""
    if attempt.changed_at:
        yield Kind.STALE_DOWNLOAD, f"it was changed at {attempt.changed_at:%Y-%m-%d %H:%M}"
    if found.override is not None:
        tests = show_points(total(found.by_tests.values()))
        yield Kind.OVERRIDDEN, f"{show_points(found.override)}, where the tests give {tests}"
        gain = found.override - total(found.by_tests.values())
        if found.by_hand or (found.adjustment and math.isclose(found.adjustment, gain)):
            yield Kind.COUNTED_TWICE, "Gradescope's override may already hold your marks"
    elif attempt.percent_taken is not None and not facts.policy.slip_days:
        percent = found.late.percent if found.late else 0
        if percent > attempt.percent_taken + 1e-3 or (
            percent < attempt.percent_taken - 1e-3 and not _is_extended(history, attempt)
        ):
            both = show_points(percent), show_points(attempt.percent_taken)
            yield Kind.PENALTY_DIFFERS, "{}% here and {}% there".format(*both)
    if history.chosen or len(history.attempts) == 1:
        return
    others = history.attempts[:-1]
    beside = facts.downloads_of[attempt.id]
    rivals = [
        each.source
        for each in others
        if each.source != attempt.source
        and beside & facts.downloads_of[each.id]
        and (each.layout != "gradescope" or each.timing.time == attempt.timing.time)
    ]
    if rivals:
        yield Kind.SEVERAL, f"{attempt.source} and {', '.join(dict.fromkeys(rivals))}"
    worked = [e for e in others if (s := facts.summaries.get(e.id)) and s.earns_points]
    if (
        worked
        and history.summary
        and not history.summary.earns_points
        and not history.summary.fault
    ):
        yield Kind.EMPTY_ATTEMPT, f"attempt {worked[-1].id} earned points"
    if again := [each for each in others if each.came_again]:
        yield Kind.CAME_AGAIN, f"attempt {again[-1].id}"


def _is_extended(history: History, attempt: Attempt) -> bool:
    late = history.lateness(attempt, history.change(SetLateness))
    usual = history.facts.policy.deadlines.get(history.scheme.name, attempt.timing.due)
    return bool(history.change(SetLateness)) or late.deadline != usual


def _doubts_of_decisions(history: History, found: Standing) -> Doubts:
    comment = history.decided.get(Comment.__name__)
    for decision in history.decided.values():
        change = decision.change
        if isinstance(change, SetScore) and change.exercise in history.scheme.written:
            reread = comment and comment.id > decision.id and history.is_current(comment)
            if not reread and _answer_changed(history, decision, change.exercise):
                yield Kind.CHANGED_ANSWER, str(change)
        elif isinstance(change, ChooseAttempt):
            newest = history.attempts[-1]
            if history.chosen and newest != history.attempt and newest.added_at > decision.made.at:
                yield Kind.NEWER_ATTEMPT, f"{change}, but attempt {newest.id} came later"
        elif isinstance(change, SetScore | Adjust | SetLateness) and not history.is_current(
            decision
        ):
            yield Kind.NEWER_ATTEMPT, str(change)
        if isinstance(change, Adjust) and found.score is not None:
            yield from _doubts_of_adjustment(history, found, decision, change)
    for each in history.decisions:
        if each.file and not each.undone:
            latest = history.decided[each.change.slot].change
            if latest != each.change:
                yield Kind.SUPERSEDED, f"{each.file} gives {each.change}, but {latest} counts"


def _doubts_of_adjustment(
    history: History, found: Standing, decision: Decision, change: Adjust
) -> Doubts:
    rose_at = history.summary and history.summary.rose_at
    if change.amount > 0 and rose_at and rose_at > decision.made.at:
        yield Kind.COUNTED_TWICE, f"{change} was given before a regrade raised the score"
    # Staff charge lateness like this while the time is unknown.
    like_a_penalty = change.in_percent or math.isclose(-found.adjustment, found.penalty)
    was_known = history.attempt and history.attempt.layout == "gradescope"
    if found.late and change.amount < 0 and like_a_penalty and not was_known:
        yield Kind.COUNTED_TWICE, f"{change} may be for lateness, which is counted too"


def _answer_changed(history: History, decision: Decision, question: str) -> bool:
    if history.is_current(decision) or not history.summary or history.summary.fault:
        return False
    before = history.facts.summaries.get(decision.attempt or 0)
    return not before or before.answers.get(question) != history.summary.answers.get(question)
