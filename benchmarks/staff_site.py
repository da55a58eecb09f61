"""The staff site with a large class: each page, and each saved mark."""

import html
import http.cookiejar
import re
import statistics
import subprocess
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlencode

from autograder.classroom.decisions import SetScore
from autograder.classroom.folder import ClassFolder
from autograder.course.course import Course
from autograder.demo.students import synthetic_students
from autograder.demo.term import SETTLED, UNDER_WAY, synthetic_course
from autograder.grade.grader import Grader
from autograder.writing import zipped
from benchmarks.bench import Bench, write
from benchmarks.timing import require, table

TARGET_MS = 200
DISTINCT = 40  # submissions that are really graded. The rest of the class repeats them


def pages(bench: Bench) -> None:
    size, rounds = bench.size(100, 2000), bench.size(3, 10)
    course = synthetic_course(bench.folder())
    for name in (SETTLED, UNDER_WAY):
        fill(course, name, size)
    times = measure(course.root, rounds)
    table(
        f"The staff site, with {size:,} students",
        f"A term of two assignments, with slip days and a Canvas gradebook. The class repeats "
        f"{DISTINCT} graded submissions, and half of its answers are marked. Each of {rounds} "
        "rounds asks for every page, each just after a mark was saved, so that none is remembered. "
        "Times are over HTTP on loopback, once the server has read the classes, and leave out the "
        "browser's own work.",
        ["Request", "Median ms", "Slowest ms", "Target"],
        [[name, statistics.median(ms), max(ms), _verdict(max(ms))] for name, ms in times.items()],
    )


def _verdict(slowest: float) -> str:
    return f"under {TARGET_MS}: {'met' if slowest < TARGET_MS else 'MISSED'}"


def fill(course: Course, name: str, size: int) -> None:
    with Grader(course, name) as grader:
        students = list(synthetic_students(grader.edition, DISTINCT))
        results = [grader.grade({each.file_name: each.content}) for each in students]
    files, rows = {}, [f"Student,ID,SIS User ID,SIS Login ID,Section,{name} (7)"]
    for number in range(1, size + 1):
        rows.append(f'"Student {number}, Synthetic",{number},s{number},s{number}@example.edu,A,')
        if number % 50:  # the others are missing
            work = students[number % DISTINCT]
            files[f"student{number}_{number}_{number}_{work.file_name}"] = work.content
    download = write(course.root / f"{name}.zip", zipped(files))
    gradebook = write(course.root / f"{name}.csv", "\n".join(rows))
    with ClassFolder(course, course.root / "graded" / name, name) as folder:
        folder.add(download, gradebook=gradebook)
        folder.store.change_state(tests="repeated")
        with folder.store.transaction():
            for attempt in folder.store.attempts():
                number = int(attempt.people[0].lms_id)
                folder.store.put_result(attempt.id, results[number % DISTINCT], "repeated")
            for each in folder.standings()[:: 1 if name == SETTLED else 2]:
                for question in folder.scheme.written if each.attempt else ():
                    folder.decide(each.student.id, SetScore(question, 3))


class Browser:
    def __init__(self) -> None:
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))
        self.address = self.page = ""

    def ask(self, address: str, **fields: str) -> float:
        """Milliseconds, with the page that a form leads to."""
        hidden = re.findall(r'name="(token|back|seen)" value="([^"]*)"', self.page)
        form = {name: html.unescape(value) for name, value in hidden} | fields
        start = time.perf_counter()
        with self._opener.open(address, urlencode(form).encode() if fields else None) as response:
            self.address, self.page = response.url, response.read().decode()
        return 1000 * (time.perf_counter() - start)


def measure(root: Path, rounds: int) -> dict[str, list[float]]:
    words = ["rlcourse", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(words, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            return _rounds(server.stdout.readline().split()[-1], rounds)
        finally:
            server.terminate()


def _rounds(link: str, rounds: int) -> dict[str, list[float]]:
    browser, top = Browser(), link.partition("?")[0]
    base = f"{top}assignments/{UNDER_WAY}/"
    browser.ask(link)
    browser.ask(f"{base}marking/")
    question = browser.address
    browser.ask(f"{base}students")
    first, second = re.findall(r'/students/([^"/]+)"', browser.page)[:2]
    pages = {
        "The term": top,
        "The term's totals": f"{top}totals",
        "An assignment": base,
        "Needs attention": f"{base}attention",
        "Two students side by side": f"{base}compare/{first}/{second}",
        "What the class misunderstood": f"{base}misunderstood",
        "The list of students": f"{base}students",
        "A search of it": f"{base}students?find=synthetic+17",
        "A student": f"{base}students/{first}",
        "History": f"{base}history",
        "A question and its rubric": question,
    }
    times, answer = defaultdict(list), ""
    for number in range(rounds + 1):  # the first is the server's start
        took = {}
        for name, address in pages.items():
            if number:
                browser.ask(answer)
                browser.ask(answer, do="2")
            took[name] = browser.ask(address)
        took["The next unmarked answer"] = browser.ask(f"{question}/next", after="")
        answer = browser.address
        took["A saved mark"] = browser.ask(answer, do="1")
        require("Saved by" in browser.page, "a mark was not saved")
        for name in took if number else ():
            times[name].append(took[name])
    return times
