"""Every page in a real browser: on a phone, on paper, and by keyboard alone."""

import io

from playwright.sync_api import expect
from pypdf import PdfReader

OVERFLOW = "document.documentElement.scrollWidth - innerWidth"
CUT_OFF = """[...document.querySelectorAll("p, blockquote, pre.snippet, .code")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""


def tab_to(page, words):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").strip().startswith(words):
            return page.keyboard.press("Enter")
    raise AssertionError(f"Tab never reaches {words}")


def test_every_page_fits_a_phone_keeps_text_as_text_and_works_by_keyboard(
    page, served, root, folder, work
):
    served.start(root)
    page.set_default_timeout(90_000)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(served.link)
    answer = f"marking/{work.question}/{folder.standing(work.di).attempt}"
    addresses = [
        *("../..", "../../totals", "", "attention", "misunderstood", "history", "marking/", answer),
        *("students", f"students/{work.cy}", f"students/{work.di}", f"students/{work.ed}"),
        f"compare/{work.cy}/{work.di}",
    ]
    files = [*folder.path.glob("*.html"), *folder.path.glob("students/*/feedback.html")]
    for address in [*(served.base + each for each in addresses), *(f.as_uri() for f in files)]:
        assert page.goto(address).ok, address
        page.evaluate("document.querySelectorAll('main details').forEach((d) => d.open = true)")
        assert page.evaluate(OVERFLOW) <= 0, address
        assert not page.evaluate(CUT_OFF), address
        assert not page.locator("main img, main script[src]").count() and page.title() != "ran"
    assert all(each.startswith(("http://127.0.0.1", "file:")) for each in asked)
    page.goto(served.base + answer)
    expect(page.locator(".essay")).to_contain_text(work.markup)

    page.goto(served.link)
    tab_to(page, "2 Nothing handed in")
    expect(page.locator("#missing")).to_be_visible()
    tab_to(page, "Excuse")
    expect(page.locator("#missing li")).to_have_count(1)
    tab_to(page, "Students")
    expect(page.get_by_role("searchbox")).to_be_visible()
    tab_to(page, "Chen, Cy")
    expect(page.locator("#standing")).to_be_visible()
    tab_to(page, "Comment")
    expect(page.locator("#comment textarea")).to_be_focused()
    page.keyboard.type("Well done, and unusual.")
    tab_to(page, "Save comment")
    expect(page.locator("#standing")).to_contain_text("Well done, and unusual.")

    # Two presses for each answer, typed faster than the site answers.
    tab_to(page, "Marking")
    expect(page.locator("#rubric")).to_be_visible()
    page.keyboard.type("n")
    expect(page.locator(".essay")).to_be_visible()
    page.keyboard.type("an1ncA bad answer.")
    page.keyboard.press("Escape")
    page.keyboard.type("0nan")
    expect(page.locator("#notice")).to_contain_text("Every answer")
    marked = [each for each in folder.standings() if each.attempt]
    marks = [(each.by_hand[work.question], *each.remarks.values()) for each in marked]
    assert sorted(marks) == [(0, "A bad answer."), (1,), (4,), (4,)]


def test_feedback_shows_the_code_and_the_question(page, folder, work):
    page.goto((folder.path / f"students/{work.cy}/feedback.html").as_uri())
    failure = page.locator("#exercise-rms_error")
    expect(failure.locator(".code")).to_contain_text("np.mean(errors**2)")
    failure.get_by_role("link").first.click()
    expect(page.locator(":target")).to_contain_text("def rms_error")
    question = page.locator("#exercise-which_n_wins")
    expect(question).to_contain_text("which of these n reaches the lowest error")
    expect(question.locator(".chosen")).to_contain_text("n = 1")


def test_the_report_finds_students_and_prints_whole(page, folder, work):
    page.goto((folder.path / "report.html").as_uri())
    expect(page.locator(".choices").first.locator("tr").first).to_have_text("A n = 1 1")
    printed = "".join(each.extract_text() for each in PdfReader(io.BytesIO(page.pdf())).pages)
    assert "travels" in "".join(printed.split()).rpartition("Adjustment")[2]  # the last columns

    shown = page.locator("#students tbody tr:visible")
    for typed, name in [("Alvarez ", "Ana"), ("berg, soren", "Søren"), ("SØREN", "Søren")]:
        page.get_by_role("searchbox").fill(typed)
        expect(shown).to_have_count(1)
        expect(shown).to_contain_text(name)
    shown.get_by_role("link").click()
    page.wait_for_url("**/feedback.html")
    page.go_back()
    expect(shown).to_have_count(1)
