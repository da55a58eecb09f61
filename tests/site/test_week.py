"""A week of staff work, in a real browser, against `rlcourse serve`."""

import csv
import signal
import zipfile

from playwright.sync_api import expect

from autograder.writing import zipped


def sign_in(page, served, name):
    page.set_default_timeout(90_000)
    page.goto(served.link)
    page.get_by_text("Give your name").click()
    page.get_by_label("Sign my decisions as").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#signature summary")).to_have_text(name)


def add(page, **files):
    for field, path in files.items():
        page.locator(f"input[name={field}]").set_input_files(path)
    page.get_by_role("button", name="Add and grade").click()


def fetch(page, served, title):
    page.goto(served.base)
    with page.expect_download() as download:
        page.get_by_role("link", name=title, exact=True).click()
    return download.value.path()


def grades(path):
    rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines()[2:])
    return {row[3].partition("@")[0]: row[-1] for row in rows}


def author(page):
    return page.locator(".essay").inner_text().partition("'")[0]


def next_answer(page):
    before = page.url
    page.keyboard.press("n")
    page.wait_for_url(lambda url: url != before)


def open_student(page, served, words):
    page.goto(f"{served.base}students")
    page.keyboard.press("/")
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_be_visible()


def test_a_week(browser, page, served, work, tmp_path):
    root = work.set_up(tmp_path / "course")
    served.start(root)
    sam = page
    sign_in(sam, served, "Sam")

    # Monday: a wrong file leaves nothing behind, and the right one is graded.
    sam.get_by_role("link", name="n-step TD prediction").click()
    add(sam, download=root / "canvas.csv")
    expect(sam.locator("#job-failed")).to_contain_text("is not a folder or a zip")
    assert not list(root.rglob("*.sqlite"))
    add(sam, download=root / "submissions.zip", gradebook=root / "canvas.csv")
    expect(sam.locator("#job-done")).to_contain_text("Grading is done")
    expect(sam.locator(".chores")).to_contain_text("4 Written answers to mark")

    # Tuesday: each entry goes once it is settled.
    sam.get_by_role("link", name="Needs attention").click()
    sam.get_by_text("Say whose it is…").click()
    sam.locator("[name=authors]").fill("flo@u.edu")
    sam.keyboard.press("Enter")
    expect(sam.locator("#stray-file")).to_have_count(0)
    sam.get_by_role("button", name="Excuse").click()
    expect(sam.locator("#missing")).to_have_count(0)
    sam.keyboard.press("u")
    expect(sam.locator("#missing")).to_contain_text("Eze")
    sam.get_by_role("button", name="Give 0").click()
    expect(sam.locator("#missing")).to_have_count(0)

    # Wednesday: two markers, who never get the same answer, and a server that is killed.
    with browser.new_context() as context:
        kim = context.new_page()
        sign_in(kim, served, "Kim")
        keys = {"Ana": "a", "Bo": "1", "Cy": "12", "Di": "0", "Flo": "2"}
        points, marked = {"Ana": "4", "Bo": "1", "Cy": "2", "Di": "0", "Flo": "1"}, []

        def mark(marker):
            marked.append(who := author(marker))
            assert "@u.edu" not in marker.content() and "Chen" not in marker.content()
            marker.keyboard.type(keys[who])
            expect(marker.locator(".mark b")).to_have_text(points[who])

        for marker in (sam, kim):
            marker.goto(f"{served.base}marking/")
            next_answer(marker)
        for marker in (sam, kim):
            mark(marker)
            next_answer(marker)
        served.stop(signal.SIGKILL)
        sam.keyboard.press("1")
        expect(sam.locator("#failure")).to_contain_text("was not saved")
        served.start(root)
        mark(kim)
        next_answer(kim)
        mark(kim)
        next_answer(kim)
        expect(kim.locator("#notice")).to_contain_text("Other markers have the last 1 answer")

        # Kim opens Sam's answer after all. Her mark does not overwrite his.
        kim.goto(sam.url)
        expect(kim.locator("#taken")).to_contain_text("Sam")
        mark(sam)
        kim.keyboard.type("4n")
        expect(kim.locator("#failure")).to_contain_text("Sam changed this")
        expect(kim.locator(".mark b")).to_have_text(points[marked[-1]])
        assert sorted(marked) == sorted(keys)

    # Thursday: the first item is worth more, and those who forgot the root get 2 of its 3 points.
    sam.get_by_role("link", name="Edit the rubric").click()
    sam.get_by_label("Points for item 1").fill("1.5")
    sam.get_by_role("button", name="Save rubric").click()
    expect(sam.locator("#notice")).to_contain_text("Saved the rubric")
    sam.get_by_role("link", name="Misunderstood").click()
    group = sam.locator(".cause", has_text="mean squared error")
    expect(group.locator(".code")).to_contain_text("np.mean(errors**2)")
    group.get_by_text("Who they are").click()
    group.locator("[name=remark]").fill("Take the square root.")
    group.locator("[name=points]").fill("2")
    group.get_by_role("button", name="Save for 2 students").click()
    expect(group).to_contain_text("they have 2 of 3")

    # Friday: Di hands in again, so her grade waits until her new answer has been read.
    again = {"diazdi_14_777_n_step-1.py": work.script("Di's better answer.")}
    (root / "again.zip").write_bytes(zipped(again))
    sam.goto(served.base)
    add(sam, download=root / "again.zip")
    expect(sam.locator(".chores")).to_contain_text("Answer changed since it was marked")
    assert "di" not in grades(fetch(sam, served, "Gradebook"))
    sam.goto(f"{served.base}marking/")
    next_answer(sam)
    expect(sam.locator("#changed")).to_be_visible()
    sam.keyboard.type("3cMuch better.")
    sam.keyboard.press("Escape")
    next_answer(sam)
    expect(sam.locator("#notice")).to_contain_text("Every answer")

    open_student(sam, served, "soren ")
    expect(sam.locator(".account")).to_contain_text("set by staff; the tests give 0")
    sam.locator("#controls").get_by_text("Adjust", exact=True).click()
    sam.locator("#adjust [name=amount]").fill("-0,25")
    sam.keyboard.press("Enter")
    expect(sam.locator(".account tfoot")).to_contain_text("20.25")
    sam.go_back()
    expect(sam.get_by_role("searchbox")).to_have_value("soren ")
    expect(sam.locator("tbody tr")).to_have_count(1)

    expected = {"ana": "24", "bo": "20.25", "cy": "20.5", "di": "21", "ed": "0", "flo": "21"}
    assert grades(fetch(sam, served, "Gradebook")) == expected
    with zipfile.ZipFile(fetch(sam, served, "Feedback")) as feedback:
        pages = [feedback.read(name).decode() for name in feedback.namelist()]
    assert len(pages) == 6
    assert sum("Take the square root." in each for each in pages) == 2
    assert sum("Much better." in each for each in pages) == 1

    # The files in the folder follow too, at the latest when the site is stopped.
    open_student(sam, served, "ana alvarez")
    sam.locator("#controls").get_by_text("Excuse", exact=True).click()
    sam.get_by_role("button", name="Excuse from this assignment").click()
    expect(sam.locator("#standing .tag")).to_have_text("excused")
    assert served.stop() == 0
    assert grades(root / "graded/04-n-step/gradebook.csv") == expected | {"ana": "EX"}
