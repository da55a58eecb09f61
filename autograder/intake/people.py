"""Who handed something in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    """What a download or a roster says of one student: "" where it says nothing.

    IDs are text, so that leading zeros survive.
    """

    name: str = ""
    email: str = ""
    sid: str = ""  # the institution's student number
    lms_id: str = ""  # the number that Canvas or Moodle uses in its downloads
