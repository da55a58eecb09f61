"""The `[limits]` table of `assignment.toml`."""

from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0)]
Count = Annotated[int, Meta(gt=0)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What one exercise may use, over its public and hidden tests together."""

    cpu_seconds: Seconds = 10
    memory_mb: Count = 300
    output_characters: Count = 1000  # kept of what one call prints
    reply_kb: Count = 2000
