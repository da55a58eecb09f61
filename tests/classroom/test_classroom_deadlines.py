from datetime import datetime, timedelta

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.deadlines import LatePolicy, Penalty

at = datetime.fromisoformat
LOS_ANGELES = """
time_zone = "America/Los_Angeles"
percent_per_day = 10
deadlines.hw = "2027-03-04 23:59"
"""
DUE = at("2027-03-05 07:59+00:00")


def policy(text=LOS_ANGELES):
    return msgspec.toml.decode(text, type=LatePolicy)


@pytest.mark.parametrize(
    ("grace", "minutes_after", "percent"),
    [
        (0, -29, 0),
        (0, 0, 0),
        (0, 1, 10),
        (0, 1440, 10),
        (0, 1441, 20),
        (0, 10**5, 100),
        (15, 15, 0),
        (15, 16, 10),
        (15, 1455, 10),
        (15, 1456, 20),
    ],
)
def test_each_day_begun_after_the_grace_period_counts(grace, minutes_after, percent):
    late = policy(f"grace_minutes = {grace}{LOS_ANGELES}")
    penalty = late.penalty("hw", [], DUE + timedelta(minutes=minutes_after))
    assert (penalty.percent if penalty else 0) == percent


def test_the_day_on_which_clocks_go_back_is_one_day():
    late = policy(LOS_ANGELES.replace("2027-03-04", "2027-11-06"))
    assert late.penalty("hw", [], at("2027-11-07 23:30-08:00")).days == 1


@pytest.mark.parametrize(
    "deadline", ["2027-03-04T23:59:00", "2027-03-05T07:59:00Z", '"2027-03-04 23:59-08:00"']
)
def test_every_way_to_write_a_time_means_the_same(deadline):
    assert policy(LOS_ANGELES.replace('"2027-03-04 23:59"', deadline)).deadlines["hw"] == DUE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "deadlines.hw = 2027-03-04T23:59:00",
            r"late\.deadlines\.hw has no time zone.*time_zone =",
        ),
        ('extensions.hw.ada = "2027-03-04 23:59"', r"late\.extensions\.hw\.ada has no time zone"),
        ("deadlines.hw = 2027-03-04", "no time of day"),
        ('deadlines.hw = "03/04/2027 23:59"', "not a time"),
        (
            "deadlines.hw = 2027-03-04T23:59:00Z\nextensions.hw.ada = 2026-03-07T23:59:00Z",
            "ada is before the deadline",
        ),
        ("extensions.hw.a.b = 2027-03-04T23:59:00Z", "whole name in quotes"),
        ('time_zone = "Pacific"', "not a time zone"),
        ("percent_per_days = 5", "unknown field"),
    ],
)
def test_an_unclear_setting_is_refused(text, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        policy(text)


def test_one_members_extension_covers_the_group():
    late = policy(LOS_ANGELES + 'extensions.hw."Ada@U.edu" = "2027-03-08 23:59"')
    handed_in = DUE + timedelta(days=2)
    assert late.penalty("hw", ["bo@u.edu", "ada@u.edu"], handed_in) is None
    assert late.penalty("hw", ["bo@u.edu"], handed_in).days == 2


def test_gradescopes_dates_fill_in_and_extend_but_never_replace_a_deadline():
    handed_in, later = DUE + timedelta(hours=1), DUE + timedelta(days=3)
    assert policy().penalty("other", [], handed_in) is None
    assert policy().penalty("other", [], handed_in, due=DUE).days == 1
    assert policy().penalty("hw", [], handed_in, due=later, extended_to=later).days == 1
    assert policy().penalty("hw", [], handed_in, due=DUE, extended_to=later) is None


def test_no_time_means_no_penalty_and_points_are_exact():
    assert policy().penalty("hw", [], None) is None
    assert Penalty(1, 10, DUE).points(0.7) == 0.07


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**6), 10**7), st.integers(0, 10**6))
def test_handing_in_later_never_costs_less(seconds, more):
    times = [DUE + timedelta(seconds=each) for each in (seconds, seconds + more)]
    penalties = [policy().penalty("hw", [], time) for time in times]
    earlier, later = (each.points(20) if each else 0 for each in penalties)
    assert 0 <= earlier <= later <= 20
