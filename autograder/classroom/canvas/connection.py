"""One assignment on Canvas, reached through canvasapi."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.roster import Member

try:
    import requests
    from canvasapi.course import Course
    from canvasapi.exceptions import CanvasException, InvalidAccessToken, ResourceDoesNotExist
    from canvasapi.requester import Requester
except ImportError:
    raise InputError("`rlcourse canvas` needs canvasapi. Run: pip install canvasapi") from None

TOKEN_VARIABLE = "CANVAS_TOKEN"
PAUSES = (1, 2, 4, 8, 15, 30, 60, 60, 60)  # seconds, while Canvas says that we ask too often
TIMEOUT_SECONDS = 120
_PAGE = re.compile(r"(https?://[^/@]+)/courses/(\d+)/assignments/(\d+)(?:[/?#].*)?")


class _Patient(requests.adapters.HTTPAdapter):
    """Waits out the rate limit, and gives the token to Canvas's API and to nothing else."""

    def __init__(self, site: str, token: str) -> None:
        super().__init__()
        self._api, self._token = f"{site}/api/", token

    def send(self, request: Any, *arguments: Any, **options: Any) -> requests.Response:
        # A file lies elsewhere, and its address holds its own key. An upload ends at the API.
        request.headers.pop("Authorization", None)
        if request.url.startswith(self._api):
            request.headers["Authorization"] = f"Bearer {self._token}"
        options["timeout"] = TIMEOUT_SECONDS
        for pause in (*PAUSES, None):
            response = super().send(request, *arguments, **options)
            # Older releases of Canvas answer 403.
            is_limited = response.status_code == 429 or (
                response.status_code == 403 and "Rate Limit Exceeded" in response.text
            )
            if not is_limited or pause is None:
                break
            response.close()
            time.sleep(pause)
        return response


class _Requester(Requester):  # type: ignore[misc]
    def __init__(self, site: str, token: str) -> None:
        super().__init__(site, "")
        self.session: requests.Session = self._session
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _Patient(site, token))


class CanvasAssignment:
    def __init__(self, requester: _Requester, course: int, assignment: int) -> None:
        self.requester = requester
        self._course = Course(requester, {"id": course})
        self.settings = self._course.get_assignment(assignment)
        if getattr(self.settings, "anonymize_students", False):
            raise InputError(
                "Canvas hides who handed in what while anonymous grading is on. Turn it off, or "
                "post the assignment's grades, and run this again."
            )

    def students(self) -> list[Member]:
        users = self._course.get_users(enrollment_type=["student"], include=["email"])
        return [
            Member(
                Person(*(text(user, each) for each in ("name", "email", "sis_user_id", "id"))),
                text(user, "login_id"),
            )
            for user in users
        ]

    def submissions(self, *included: str) -> dict[str, Any]:
        """By the student's Canvas ID."""
        found = self.settings.get_submissions(include=list(included))
        return {str(each.user_id): each for each in found}

    def charges_lateness(self) -> bool:
        try:
            return bool(self._course.get_late_policy().late_submission_deduction_enabled)
        except ResourceDoesNotExist:  # the course has no late policy
            return False

    def fetch(self, url: str, path: Path) -> None:
        draft = path.with_suffix(".part")
        with self.requester.session.get(url, stream=True) as response, draft.open("wb") as file:
            response.raise_for_status()
            file.writelines(response.iter_content(2**16))
        draft.replace(path)


def text(record: object, name: str) -> str:
    """Canvas leaves out what a token may not see, and gives null for what is not set."""
    return str(getattr(record, name, None) or "")


def assignment_page(url: str) -> tuple[str, int, int]:
    """The site, the course and the assignment."""
    if not (found := _PAGE.fullmatch(url.strip())):
        raise InputError(
            "Give the address of the assignment's page in Canvas, such as "
            "https://canvas.example.edu/courses/12/assignments/345."
        )
    site = urlsplit(found[1].lower())
    if site.scheme != "https" and site.hostname not in ("127.0.0.1", "localhost", "::1"):
        raise InputError("The address must begin with https://, or anyone could read the token.")
    return found[1].lower(), int(found[2]), int(found[3])


@contextmanager
def connect(url: str) -> Iterator[CanvasAssignment]:
    site, course, assignment = assignment_page(url)
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(
            f"Set the variable {TOKEN_VARIABLE} to an access token. Canvas makes one under "
            "Account, Settings, New Access Token."
        )
    requester = _Requester(site, token)
    try:
        with closing(requester.session):
            yield CanvasAssignment(requester, course, assignment)
    except InvalidAccessToken:
        raise InputError(f"Canvas does not accept {TOKEN_VARIABLE}. It may have expired.") from None
    except (CanvasException, requests.RequestException) as error:
        # A file's address holds a key too.
        said = re.sub(r"\?\S+", "", str(error).replace(token, "[token]"))[:300]
        raise InputError(
            f"Canvas, at {site}, failed or refused: {said}. Check the address and your rights "
            "in that course. The same command resumes."
        ) from None
