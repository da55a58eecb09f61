"""Whatever bytes a student's process sends give a value or a clean error."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.sandbox import wire
from rlcheck.calls import Error, Reply
from rlcheck.errors import Stopped

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)
ROOM = 100_000
NO_TEXT = wire.frame(["", None, 0.0])


def framed(data):
    return len(data).to_bytes(8, "little") + data


def read(data):
    return wire.read_reply(io.BytesIO(data), ROOM, 100)[0]


def nested(leaves, keys):
    return st.recursive(
        st.none() | st.booleans() | st.floats() | leaves,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=8,
    )


any_text = st.text("a\0γ😀\ud800", max_size=4)
any_json = nested(st.integers() | any_text, any_text)
pieces = [b"[", b"]", b"{", b"}", b",", b":", b'"', b"NaN", b"1", b"e999", b"\\ud800", b"\xff"]
any_frame = st.one_of(
    st.binary(),
    st.binary().map(framed),
    st.lists(st.sampled_from(pieces)).map(b"".join).map(framed),
    any_json.map(wire.frame),
    st.tuples(any_json, st.lists(st.integers(), max_size=2), st.lists(any_json)).map(wire.frame),
    st.tuples(any_text, st.none() | st.lists(any_json, min_size=4, max_size=4), st.floats()).map(
        wire.frame
    ),
)


@quick
@given(any_frame, any_frame | st.just(NO_TEXT))
def test_any_bytes_give_a_reply_or_a_clean_error(first, second):
    try:
        reply = read(first + second)
    except (Stopped, EOFError):
        return
    parts = [reply.value, reply.printed, reply.error and vars(reply.error)]
    assert json.dumps(parts, ensure_ascii=False).encode()
    assert all(type(action) is int for action in reply.actions)


@quick
@given(any_frame)
def test_any_bytes_give_an_outline_or_a_clean_error(data):
    try:
        message = wire.read_loading(io.BytesIO(data))
    except (Stopped, EOFError):
        return
    texts = [message] if isinstance(message, str) else [*message.places.values(), *message.notes]
    assert all(isinstance(text.encode(), bytes) for text in texts)


@quick
@given(nested(st.integers(-(2**63), 2**63 - 1) | st.text(), st.text()))
def test_plain_data_survives(value):
    reply = Reply(value, Error(["KeyError"], "γ", "f", "work.py:1"), [0, 2], "😀", ["Q"])
    assert repr(read(wire.encode_reply(reply))) == repr(reply)


@pytest.mark.parametrize(
    "value",
    [b"9" * 19, b"9" * 50_000, b"[" * 1500 + b"]" * 1500, b'"\\ud800"', b'{"\\ud800":1}', b"1,2"],
    ids=["long", "huge", "deep", "surrogate", "surrogate key", "wrong shape"],
)
def test_values_that_would_break_the_grader_are_refused(value):
    with pytest.raises(Stopped):
        read(framed(b"[%s,[],[]]" % value) + NO_TEXT)


def test_a_forged_length_is_refused_unread():
    with pytest.raises(Stopped, match="too large"):
        read(b"\xff" * 8)


@settings(quick, max_examples=40)
@given(
    st.sampled_from([b"[]", b"{}", b'{"a":[]}', b"[[1]]", b"1.5", b"999", b'"\\ud83d\\ude00"']),
    st.sampled_from([100, 300, 1000, 3000, 10_000, 30_000]),
)
def test_decoding_takes_bounded_memory(item, count):
    data = framed(b"[[%s],[],[]]" % b",".join([item] * count)) + NO_TEXT
    tracemalloc.start()
    try:
        assert len(read(data).value) == count
    except Stopped as stop:
        assert "too large" in str(stop)
    finally:
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 3 * ROOM
