"""`rlcourse canvas`, against a stand-in on loopback. No live Canvas is involved.

The stand-in follows Canvas's API documentation: Submissions, Courses, Late Policy, Uploading Files,
Pagination and Throttling.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from autograder.cli import main

pytest.importorskip("canvasapi")
TOKEN = "7~a-token-for-the-stand-in"
ASSIGNMENT = "/api/v1/courses/1/assignments/2"
DUE = "2027-03-05T07:59:59Z"


class StandIn(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.site = f"http://127.0.0.1:{self.server_port}"
        self.assignment = {"id": 2, "course_id": 1, "name": "HW 4", "points_possible": 100.0}
        self.assignment |= {"due_at": DUE, "grading_type": "points"}
        self.users, self.submissions, self.files, self.uploads = [], {}, {}, {}
        self.late_policy, self.requests, self.edits, self.edits_before_outage = None, 0, 0, None
        self.fetches = 0

    def enrol(self, user, name):
        self.users.append({"id": user, "name": name, "login_id": name.split()[0].lower()})
        self.submissions[user] = {
            **{"id": user, "assignment_id": 2, "user_id": user, "submitted_at": None},
            **{"entered_score": None, "excused": None, "late": False, "cached_due_date": DUE},
            **{"submission_comments": [], "group": {"id": None, "name": None}},
        }

    def hand_in(self, user, code, at="2027-03-04T20:00:00Z", **fields):
        number = len(self.files) + 1
        self.files[number] = code.encode()
        file = {"id": number, "display_name": f"n_step-{number}.py", "size": len(code)}
        file["url"] = f"{self.site}/files/{number}/download?verifier=key"
        self.submissions[user] |= {"submitted_at": at, "attachments": [file], "late": at > DUE}
        self.submissions[user] |= fields

    def grades(self):
        return [each["entered_score"] for each in self.submissions.values()]

    def comments(self, user):
        return [each["comment"] for each in self.submissions[user]["submission_comments"]]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content)

    def page(self, items, path, query):
        number = int(query.get("page", ["1"])[0])
        links = [f'<{self.server.site}{path}?page={number}>; rel="current"']
        if 2 * number < len(items):
            links.append(f'<{self.server.site}{path}?page={number + 1}>; rel="next"')
        self.reply(items[2 * number - 2 : 2 * number], Link=",".join(links))

    def answer(self):
        canvas, (_, _, path, query, _) = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        number = int(next(reversed(re.findall(r"\d+", path))))
        token = self.headers.get("Authorization")
        if not path.startswith("/api/"):
            return self.reply({}, 400) if token else self.store(path, number, body)
        if token != f"Bearer {TOKEN}":
            return self.reply({"errors": []}, 401, WWW_Authenticate='Bearer realm="canvas-lms"')
        canvas.requests += 1
        if canvas.requests % 4 == 0:
            status = 429 if canvas.requests % 8 else 403
            return self.reply(b"%d Forbidden (Rate Limit Exceeded)" % status, status)
        return self.api(path, number, parse_qs(query), parse_qs(body.decode()))

    do_GET = do_POST = do_PUT = answer

    def store(self, path, number, body):
        if path.endswith("/download"):
            self.server.fetches += 1
            return self.reply(self.server.files[number])
        self.server.uploads[number]["content"] = body
        return self.reply(
            b"", 301, Location=f"{self.server.site}/api/v1/files/{number}/create_success"
        )

    def api(self, path, number, query, form):
        canvas = self.server
        if path == ASSIGNMENT:
            return self.reply(canvas.assignment)
        if path.endswith("/search_users"):
            return self.page(canvas.users, path, query)
        if path == f"{ASSIGNMENT}/submissions":
            return self.page(list(canvas.submissions.values()), path, query)
        if path.endswith("/late_policy") and canvas.late_policy:
            return self.reply({"late_policy": canvas.late_policy})
        if path.endswith("/comments/files"):
            number = len(canvas.uploads) + 1
            canvas.uploads[number] = {"display_name": form["name"][0]}
            place = f"{canvas.site}/bucket/{number}"
            return self.reply({"upload_url": place, "upload_params": {"key": "k"}})
        if path.endswith("/create_success"):
            return self.reply({"id": number, "url": "somewhere"})
        if self.command == "PUT" and path == f"{ASSIGNMENT}/submissions/{number}":
            return self.edit(canvas.submissions[number], form)
        return self.reply({"errors": []}, 404)

    def edit(self, submission, form):
        canvas = self.server
        canvas.edits += 1
        for grade in form.get("submission[posted_grade]", ()):
            submission["entered_score"] = float(grade)
        if form.get("submission[excuse]") == ["true"]:
            submission["excused"] = True
        for text in form.get("comment[text_comment]", ()):
            names = (
                canvas.uploads[int(e)]["display_name"] for e in form.get("comment[file_ids][]", ())
            )
            attached = [{"display_name": name} for name in names]
            comment = {"id": canvas.edits, "comment": text, "attachments": attached}
            submission["submission_comments"].append(comment)
        # The edit is made, but its answer is lost.
        self.reply(submission, 502 if canvas.edits == canvas.edits_before_outage else 200)


@pytest.fixture
def canvas(quick_room, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("autograder.classroom.canvas.connection.PAUSES", (0, 0))
    room = quick_room
    room.settings("late.percent_per_day = 10")
    room.out = room.course / "graded/04-n-step"

    def run(*words, status=0, typed=""):
        words = ["canvas", words[0], "04-n-step", *words[1:], "--course", str(room.course)]
        done = CliRunner().invoke(main, words, input=typed, catch_exceptions=False)
        assert done.exit_code == status, done.output
        assert TOKEN not in done.output
        return done.output

    with StandIn() as server:
        for user, name in enumerate(["Ada Quill", "Bo Marsh", "Cy Fenn", "Di Ode", "Ed Roe"], 11):
            server.enrol(user, name)
        server.hand_in(11, room.no_root)
        server.hand_in(12, room.right, "2027-03-06T09:00:00Z")
        server.hand_in(
            13, room.right, "2027-03-06T09:00:00Z", cached_due_date="2027-03-09T00:00:00Z"
        )
        server.run, server.url = run, f"{server.site}/courses/1/assignments/2"
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_a_week_of_pulling_and_pushing(canvas, room):
    canvas.run("pull", f"{canvas.url}?module_item_id=7")
    scores = {"di": "", "ed": "", "fenncy_13": "20", "marshbo_12": "16", "quillada_11": "17"}
    assert room.scores() == scores
    room.decide("ada", "--comment", "Mind the root.")
    room.decide("ed", "--excuse")
    for typed in ("", "\n", "n\n"):
        assert "marshbo_12: no grade -> 80, a feedback page" in canvas.run(
            "push", status=1, typed=typed
        )
    assert canvas.edits == 0 and not canvas.uploads

    canvas.edits_before_outage = 2
    assert "The same command resumes" in canvas.run("push", status=1, typed="y\n")
    canvas.run("push", "--yes")
    assert "To post: 0. There already: 4" in canvas.run("push", "--yes")
    assert (canvas.grades(), canvas.edits) == ([85, 80, 100, None, None], 4)
    assert canvas.submissions[15]["excused"] and canvas.comments(11) == ["Mind the root."]
    page = room.read("students/quillada_11/feedback.html").encode()
    assert sum(page in upload["content"] for upload in canvas.uploads.values()) == 1

    canvas.hand_in(11, room.right)
    canvas.submissions[12]["entered_score"] = 90
    output = canvas.run("push", "--yes")
    assert "quillada_11: Canvas has newer work" in output and "changed to 90 on Canvas" in output
    assert "quillada_11: 17 -> 20" in canvas.run("pull")
    canvas.run("push", "--yes")
    assert (canvas.grades()[:3], canvas.edits, canvas.fetches) == ([100, 90, 100], 5, 4)
    assert canvas.comments(11).count("Mind the root.") == 1
    stored = (path.read_bytes() for path in room.root.rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in content for content in stored)


def test_lateness_is_never_charged_by_both(canvas, room):
    canvas.run("pull", canvas.url)
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    assert "a second time" in canvas.run("push", "--yes")
    assert canvas.grades()[1] is None
    canvas.run("pull")
    canvas.run("push", "--yes")
    assert canvas.grades()[1] == 100


def test_a_group_that_shares_one_grade_gets_none_while_its_members_differ(canvas, room):
    canvas.assignment["group_category_id"] = 3
    for user in (14, 15):
        canvas.hand_in(user, room.right, group={"id": 9, "name": "Owls"})
    canvas.run("pull", canvas.url)
    room.decide("ed", "--adjust", -2)
    assert "the whole group" in canvas.run("push", "--yes")
    assert canvas.grades()[3:] == [None, None]
    canvas.assignment["grade_group_students_individually"] = True
    canvas.run("push", "--yes")
    assert canvas.grades()[3:] == [100, 90]


def test_what_is_refused(canvas, monkeypatch):
    assert "assignment's page" in canvas.run("pull", canvas.site, status=1)
    assert "failed or refused" in canvas.run("pull", f"{canvas.url}9", status=1)
    canvas.assignment["anonymize_students"] = True
    assert "anonymous grading" in canvas.run("pull", canvas.url, status=1)
    monkeypatch.setenv("CANVAS_TOKEN", "expired")
    assert "does not accept CANVAS_TOKEN" in canvas.run("pull", canvas.url, status=1)
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "Set the variable CANVAS_TOKEN" in canvas.run("pull", canvas.url, status=1)


def test_an_address_without_encryption_is_refused_as_it_is_read():
    from autograder.classroom.canvas.connection import assignment_page
    from autograder.errors import InputError

    with pytest.raises(InputError, match="must begin with https"):
        assignment_page("http://canvas.example.edu/courses/1/assignments/2")
