"""The `[limits]` table of `assignment.toml`."""

from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0)]
Count = Annotated[int, Meta(gt=0)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What a submission may use. Seconds count computing and sleeping, and not a busy machine."""

    cpu_seconds: Seconds = 10  # for one exercise, over its public and hidden tests together
    load_seconds: Seconds = 5  # for one top-level statement
    total_seconds: Seconds = 180  # for the whole submission
    memory_mb: Count = 300  # beyond what Python and NumPy take
    output_characters: Count = 1000  # kept of what one call prints
    reply_kb: Count = 16000  # for all that one exercise returns, at 32 bytes a number
