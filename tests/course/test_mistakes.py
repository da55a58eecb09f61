import zipfile
from dataclasses import replace

import pytest

from autograder.course.course import built_in_course
from autograder.course.kit import ROOT
from autograder.course.mistakes import catalogue_faults, read_mistakes
from autograder.course.solution import assemble

OWN = "solutions/04-n-step/mistakes.toml"
SHARED = ROOT / "rlenv/reference/n_step.mistakes.toml"


def entry(name, old, new, hint="Why?"):
    return f"[{name}]\ndoes = 'errs'\nhint = '{hint}'\nedits = [['{old}', '{new}']]\n"


def solution_of(course):
    return assemble(course.open().assignment("04-n-step"))


def hints(solution):
    return [(each.known.name, each.known.hint) for each in read_mistakes(solution, [])]


def test_assignments_that_set_a_function_share_one_unbroken_list(tmp_path):
    lists = {}
    for assignment in built_in_course(tmp_path).select([]):
        solution = assemble(assignment)
        assert catalogue_faults(solution, []) == []
        mistakes = read_mistakes(solution, [])
        for name in assignment.names:
            shared = [each for each in mistakes if each.known.exercise == name and each.shared]
            lists.setdefault(name, []).append(shared)
    first, *others = lists["n_step_control"]
    assert first
    assert len(others) >= 2
    assert all(each == first for each in others)


def test_own_entries_add_to_the_shared_ones_or_replace_them(n_step_course):
    before = hints(solution_of(n_step_course))
    n_step_course.write(
        OWN,
        entry("rms_error.cubes", "** 2", "** 3")
        + entry("rms_error.no-mean", "/ len(squares)", "/ 1", "Same name")
        + entry("rms_error.squared", " ** 0.5", "", "Same code"),
    )
    after = hints(solution_of(n_step_course))
    assert {hint for _, hint in set(after) - set(before)} == {"Why?", "Same name", "Same code"}
    assert {name for name, _ in set(before) - set(after)} == {
        "rms_error.no-mean",
        "rms_error.no-root",
    }


def test_a_copy_of_the_shared_list_adds_no_duplicates(n_step_course):
    before = hints(solution_of(n_step_course))
    n_step_course.write(OWN, SHARED.read_text(encoding="utf-8"))
    assert hints(solution_of(n_step_course)) == before


def test_comments_in_the_solution_change_no_mistake(n_step_course):
    solution = solution_of(n_step_course)
    bodies = {
        name: "".join(
            f"    # it's {line.strip()}\n{line}  # {line.strip()}\n"
            for line in solution.definitions[name].body.splitlines()
        )
        for name in ("n_step_return", "n_step_td", "rms_error")
    }
    assert read_mistakes(solution.with_bodies(bodies), []) == read_mistakes(solution, [])


def test_a_hash_in_a_string_is_code(n_step_course):
    n_step_course.write(OWN, entry("rms_error.text", '"#1"', '"#2"  # another'))
    solution = solution_of(n_step_course).with_bodies({"rms_error": '    return "#1"  # "#1"\n'})
    [mistake] = [each for each in read_mistakes(solution, []) if not each.shared]
    assert mistake.body == '    return "#2"\n'


def test_a_renamed_variable_breaks_only_the_entries_that_quote_it(n_step_course):
    solution = solution_of(n_step_course)
    body = solution.definitions["n_step_return"].body.replace("bootstrap", "tail")
    renamed = solution.with_bodies({"n_step_return": body})
    [fault] = catalogue_faults(renamed, [])
    assert "n_step.mistakes.toml: n_step_return.no-bootstrap.edits" in fault
    assert len(hints(renamed)) == len(hints(solution)) - 1


def test_a_replaced_function_has_no_shared_mistakes(n_step_course):
    solution = solution_of(n_step_course)
    own = replace(solution.definitions["rms_error"], path=solution.definitions["which_n_wins"].path)
    solution = replace(solution, definitions=solution.definitions | {"rms_error": own})
    assert not [name for name, _ in hints(solution) if name.startswith("rms_error")]
    assert catalogue_faults(solution, []) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (entry("rms_error.x", "no such code", ""), "rms_error.x.edits: 'no such code' is in"),
        (entry("rms_error.x", "squares", "s"), "3 times"),
        (entry("rms_error.x", "** 2", "**"), "not valid Python"),
        (entry("rms_error.x", "** 2", "** 2"), "as it is"),
        (entry("rms_eror.x", "** 2", ""), "Did you mean rms_error"),
        ("[rms_error.x]\ndoes = 'errs'\nedits = []", "hint is missing"),
        ("rms_error = 3", "start each entry"),
        ("[rms_error.x", "not valid TOML"),
    ],
)
def test_a_broken_entry_is_listed_and_the_others_are_kept(n_step_course, text, message):
    before = hints(solution_of(n_step_course))
    n_step_course.write(OWN, text)
    [fault] = catalogue_faults(solution_of(n_step_course), [])
    assert str(n_step_course.root / OWN) in fault
    assert message in fault
    assert hints(solution_of(n_step_course)) == before


def test_an_unreadable_file_stops_neither_grading_nor_releasing(n_step_course, tmp_path):
    (n_step_course.root / OWN).mkdir()
    assert "cannot be read" in catalogue_faults(solution_of(n_step_course), [])[0]
    answer = n_step_course.root / "solutions/04-n-step/n_step.py"
    assert (
        "20 / 20" in n_step_course.run("grade", "04-n-step", answer, "--out", answer.parent).output
    )
    assert n_step_course.run("release", "--out", tmp_path).exit_code == 0


def test_the_shared_lists_go_to_the_grader_and_not_to_students(n_step_release):
    def holds_them(name):
        names = zipfile.ZipFile(n_step_release / name).namelist()
        return any(each.endswith(SHARED.name) for each in names)

    assert holds_them("gradescope.zip")
    assert not holds_them("student.zip")
