"""Reads the submission_metadata.yml of a Gradescope export, one record at a time.

The file holds the results of every attempt, so it can be far larger than the submissions.
"""

import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import yaml

from autograder.intake.layouts import HandIn
from autograder.intake.people import Person
from autograder.intake.times import Timing

ROUNDING = 0.00501  # Gradescope may round a score to hundredths
_DOCUMENT_END = re.compile(rb"^\.\.\.[ \t]*(?=\r?$)", re.MULTILINE)
_MAY_NOT_BE_TEXT = re.compile(r"[-+.\d][-+.\deE]*|true|false|null|~|")


def read_records(stream: IO[bytes], spool: Path) -> Iterator[HandIn]:
    """Each record's results are put in a file under `spool`. Raises ValueError on a bad file."""
    try:
        for number, (name, record) in enumerate(_Records(stream)):
            work = _work(name, record)
            if isinstance(record.get(":results"), dict):
                work.results_file = spool / f"{number}.json"
                work.results_file.write_text(json.dumps(record[":results"]), encoding="ascii")
            yield work
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def _work(name: str, record: Any) -> HandIn:
    submitters = record.get(":submitters") if isinstance(record, dict) else None
    if not isinstance(submitters, list) or not all(isinstance(s, dict) for s in submitters):
        raise ValueError(f"the record for {name} has no list of :submitters")
    people = tuple(
        Person(*(str(submitter.get(key) or "").strip() for key in (":name", ":email", ":sid")))
        for submitter in submitters
    )
    # Not the submission's number, which changes each time that they hand in.
    key = "+".join(sorted(filter(None, (p.email.lower() or p.sid or p.name for p in people))))
    group = ", ".join(p.name or p.email for p in people) if len(people) > 1 else ""
    timing = Timing(_time(name, record.get(":created_at")))
    return HandIn(key or name, people, group, timing, None, _override(record), {name: name})


def _override(record: dict[str, Any]) -> float | None:
    """The record's score, if staff have made it differ from the autograder's."""
    try:
        shown, given = float(record[":score"]), float(record[":results"]["score"])
    except (KeyError, TypeError, ValueError):
        return None
    return shown if math.isfinite(shown) and abs(shown - given) > ROUNDING else None


def _time(name: str, text: Any) -> datetime | None:
    if not text:
        return None
    constructor: Any = yaml.constructor.SafeConstructor()
    # YAML wants a colon in the offset.
    text = re.sub(r"(:\d\d(?:\.\d+)? ?[-+]\d\d)(\d\d)$", r"\1:\2", str(text))
    if not constructor.timestamp_regexp.match(text):
        raise ValueError(f"the :created_at of {name} is not a time: {text}")
    time = constructor.construct_yaml_timestamp(yaml.ScalarNode("", text))
    return time if isinstance(time, datetime) and time.tzinfo else None


class _Records:
    """Builds plain data from libyaml's events, since yaml.load would hold the whole file."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._anchors: dict[str, Any] = {}
        self._events: Iterator[Any] = yaml.parse(self, Loader=yaml.CSafeLoader)

    def read(self, size: int = -1, /) -> bytes:
        """For libyaml. Exports may have a stray end-of-document line, which becomes a comment."""
        return _DOCUMENT_END.sub(b"#", self._stream.read(size) + self._stream.readline())

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                for key in self._until_end():
                    yield str(self._value(key, False)), self._value(next(self._events), False)
            elif isinstance(event, yaml.NodeEvent):
                raise ValueError("it does not map each submission to a record")

    def _until_end(self) -> Iterator[Any]:
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def _value(self, event: Any, typed: bool) -> Any:
        """Only results are `typed`: elsewhere 007 and No are an ID and a name."""
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            if not event.style and (typed or value in ("", "~", "null")):
                value = _scalar(value) if _MAY_NOT_BE_TEXT.fullmatch(value) else value
        elif isinstance(event, yaml.MappingStartEvent):
            value = {}
            for key_event in self._until_end():
                key = str(self._value(key_event, False))
                if key == ":history":
                    self._skip(next(self._events))
                else:
                    value[key] = self._value(next(self._events), typed or key == ":results")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, typed) for item in self._until_end()]
        elif event.anchor in self._anchors:
            return self._anchors[event.anchor]
        else:
            raise ValueError(f"line {event.start_mark.line + 1} has an unknown alias")
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _skip(self, event: Any) -> None:
        if event.anchor:  # a later record may refer to it
            self._value(event, True)
        elif isinstance(event, yaml.CollectionStartEvent):
            for inner in self._until_end():
                self._skip(inner)


@lru_cache(maxsize=1024)
def _scalar(text: str) -> Any:
    value = yaml.load(f"key: {text}", Loader=yaml.CSafeLoader)["key"] if text != "-" else text
    return value if isinstance(value, int | float | None) else text
