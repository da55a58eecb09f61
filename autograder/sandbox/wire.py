"""What passes between the grader and a student's process.

Pickles go in. Only frames of JSON come out, each after its length, and any of them may be forged.
"""

import json
from typing import IO, Any, NamedTuple

from rlcheck.calls import Error, Outline, Reply
from rlcheck.errors import Stopped
from rlcheck.reading.program import Program

READY = "ready"
OUT_OF_MEMORY, BROKEN = 113, 114  # the worker's exit codes

DEEPEST = 20
LONGEST_TEXT = 2000
MOST_NOTES = 20
_LOADING_BYTES = 200_000
_BYTES_PER_CHARACTER = 12  # a surrogate pair, escaped
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Loan(NamedTuple):
    names: tuple[str, ...]  # of the model's functions that replace the student's
    methods: tuple[str, ...]  # of the model's methods that only those functions get to call
    source: str  # defines those, and what they need, and nothing else of the solution


class FirstRequest(NamedTuple):
    """The first request. Next comes a `Loan` or None, and then lists of calls with seconds."""

    program: Program
    exercises: list[str]
    left_out: dict[str, str]
    output_characters: int
    mapped_mb: float  # before the program is loaded
    memory_mb: int
    cpu_seconds: float
    total_seconds: float


class TooLarge(Stopped):
    def __init__(self) -> None:
        super().__init__(
            "Your code's reply was too large. Return only what the docstring asks for."
        )


class Garbled(Stopped):
    def __init__(self) -> None:
        super().__init__("Your code sent the grader something that is not a reply.")


def frame(message: object) -> bytes:
    data = _encode(message).encode()
    return len(data).to_bytes(8, "little") + data


def encode_reply(reply: Reply) -> bytes:
    """Text has a frame of its own, so that printing never counts against the size of a reply."""
    error = reply.error
    report = error and [error.kinds[:MOST_NOTES], error.message, error.function, error.trace]
    return frame([reply.value, reply.actions, reply.changed]) + frame(
        [reply.printed, report, float(reply.seconds)]
    )


def ran_out_of_memory(reply: Reply) -> bool:
    return reply.error is not None and "MemoryError" in reply.error.kinds


def read_loading(stream: IO[bytes]) -> str | Outline:
    """READY, the place of the statement about to run, or at last the outline."""
    match _parse(_read_frame(stream, _LOADING_BYTES)):
        case str(place):
            return _text(place)
        case [dict(places), list(notes), dict(calls), bool(keeps_state)] if all(
            map(_is_names, calls.values())
        ):
            places = {_text(name): _text(place) for name, place in places.items()}
            return Outline(places, [_text(note) for note in notes[:MOST_NOTES]], calls, keeps_state)
    raise Garbled


def read_reply(stream: IO[bytes], room: int, output_characters: int) -> tuple[Reply, int]:
    """A reply whose value takes at most about `room` bytes of memory, and how many it takes."""
    data = _read_frame(stream, room)
    # Reckoned before parsing, since "[]," grows twentyfold.
    size = max(len(data), 32 * data.count(b",") + 64 * sum(map(data.count, (b"[", b"{", b'"'))))
    if size > room:
        raise TooLarge
    match _parse(data):
        case [value, list(actions), changed] if _is_names(changed) and all(
            type(action) is int for action in actions
        ):
            _check_plain([value, actions], DEEPEST)
        case _:
            raise Garbled
    text_bytes = _BYTES_PER_CHARACTER * (output_characters + 3 * LONGEST_TEXT)
    match _parse(_read_frame(stream, text_bytes)):
        case [printed, None, float(seconds)]:
            error = None
        case [printed, [[_, *_] as kinds, message, function, trace], float(seconds)]:
            kinds = [_text(kind, 100) for kind in kinds[:MOST_NOTES]]
            error = Error(kinds, _text(message), _text(function, 100), _text(trace))
        case _:
            raise Garbled
    printed = _text(printed, output_characters)
    return Reply(value, error, actions, printed, changed, seconds if seconds > 0 else 0), size


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _read_frame(stream: IO[bytes], most: int) -> bytes:
    size = int.from_bytes(_read_exactly(stream, 8), "little")
    if size > most:
        raise TooLarge
    return _read_exactly(stream, size)


def _read_exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data.decode("ascii"))
    except RecursionError:
        raise Stopped("Your code returned lists that are nested too deeply.") from None
    except ValueError:
        raise Garbled from None


def _check_plain(value: Any, depth: int) -> None:
    """Refuse what JSON allows but NumPy, a report or a file would choke on."""
    if isinstance(value, list | dict):
        if depth == 0:
            raise Stopped("Your code returned lists that are nested too deeply.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            if type(item) is not float and not (type(item) is int and -(2**63) <= item < 2**63):
                _check_plain(item, depth - 1)
    elif type(value) is int:
        raise Stopped("Your code returned a whole number that is too large.")
    elif isinstance(value, str) and value != _text(value, len(value)):
        raise Stopped("Your code returned text that is not valid Unicode.")


def _text(value: object, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise Garbled
    return value[:longest].encode("utf-8", "replace").decode()
