"""Wrong programs are told their cause, with no catalogue."""

from pathlib import Path

import pytest

from autograder.build.stored_key import public_key_files
from autograder.course.settings import read_toml
from rlcheck.student.release import DIAGNOSIS_FILE, read_key

FOLDER = Path(__file__).parents[1] / "data" / "programs"
PROGRAMS = {
    variant["name"]: (folder, variant)
    for folder in FOLDER.glob("0*")
    for variant in read_toml(folder / "variants.toml")["variant"]
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes divide by zero

CAUSES = {
    "w_thompson_inplace": ["changes successes and failures"],
    "ucb_c_as_root": ["has no square root", "^(1 / c)"],
    "w_eval_int_array": ["array of integers"],
    "w_improve_shared_rows": ["same row for every state"],
    "w_pi_assign_before_compare": ["stops after one improvement"],
    "w_vi_abs_of_max": ["when values fall", "Bellman equation"],
    "w_vi_allclose": ["relative difference"],
    "w2_improve_skip_terminal_ties": ["terminal state", "probability 1 to several actions"],
    "discounts-twice": ["γ"],
    "delta-never-reset": ["what it compares with θ does not fall"],
    "w_returns_reverse_none": ["returns None"],
    "w_visits_unique_unsorted": ["in the order of their states"],
    "mc_backward_order": ["from the last step back to the first", "Some texts do it your way"],
    "w_return_book_index": ["from too late a step", "past the end of episode.rewards"],
    "w_td_tau_positive": ["skips the updates at the start"],
    "w_td_tau_inf_hangs": ["never ends", "only when n is ∞"],
    "w_td_copy_reads_old": ["from before an update that should already count"],
    "w_rms_is_false": ["NumPy boolean with `is`"],
    "w2_rms_ends_no_root": ["has no square root", "some entries of V"],
    "one-step-too-many": ["as if n were 1 larger"],
    "tdl_sutton88_offline": ["adds all its changes at the end"],
    "fwd_sequential": ["as it then stands, not as it was at the start"],
    "traces-outlive-the-episode": ["keeps something from one call to the next"],
    "sarsa_rechooses": ["calls choose_action again"],
    "sarsa_old_state": ["values of the wrong state"],
    "mc_seen_backwards": ["last visit, not the first"],
    "nsarsa_drop_on_timeout": ["skips the updates at the end", "only when the episode is cut off"],
    "q_ignores_truncated": ["steps on after the episode has been cut off"],
    "dq_own_coin": ["does not call flip"],
    "esarsa_sarsa_order": ["before an update that should come first"],
    "max-of-one-action": ["value of the wrong action", "highest in its row"],
    "ratio_epsilon_guard": ["small constant", "1e-08"],
    "offsarsa_ratio_short": ["lacks a factor ρ"],
    "loop_update_then_choose": ["lacks the action just chosen"],
    "loop_default_terminated": ["marked as terminated before it has"],
}


def said(explanation):
    return " ".join(explanation.diagnosis.text.split())


@pytest.fixture
def diagnose_program(diagnose):
    def diagnose_program(name, **options):
        folder, variant = PROGRAMS[name]
        own = (folder / "base.py").read_text("utf-8") if variant["base"] == "own" else None
        return diagnose(folder.name, variant["exercise"], variant["code"], base=own, **options)

    return diagnose_program


@pytest.mark.parametrize("name", CAUSES)
def test_the_cause_is_named_first(diagnose_program, name):
    explanation = diagnose_program(name)
    assert [each for each in CAUSES[name] if each not in said(explanation)] == [], said(explanation)
    assert explanation.text.startswith(explanation.diagnosis.text)


@pytest.mark.parametrize("name", ["loop_update_then_choose", "return_legal_of_start"])
def test_a_mistake_that_only_resembles_a_known_one_is_not_given_its_name(diagnose_program, name):
    assert diagnose_program(name, catalogue=True).diagnosis.kind != "known"


def test_two_known_mistakes_are_both_named(diagnose_program):
    explanation = diagnose_program("w2_replacing_flag_last_step", catalogue=True)
    assert len(explanation.mistakes) == 2
    assert "accumulating traces" in said(explanation)


def test_stored_numbers_give_the_graders_diagnosis(diagnose_program, public, tmp_path):
    (tmp_path / "rlcheck").mkdir()
    for name, content in public_key_files(public("04")[0]).items():
        (tmp_path / name).write_bytes(content)
    for name in ("ntd_horner_forward", "ntd_no_tail", "w2_rms_ends_no_root"):
        stored = diagnose_program(name, catalogue=True, key=read_key(tmp_path))
        assert stored.text == diagnose_program(name, catalogue=True).text

    (tmp_path / DIAGNOSIS_FILE).unlink()
    read_key(tmp_path)  # a program that passes never needs that file


def test_a_method_gets_its_formula(diagnose):
    edit = "self.gamma * max(self.Q[next_state].tolist())", "max(self.Q[next_state].tolist())"
    explanation = diagnose("11", "DynaQ.update", edit)
    assert explanation.diagnosis.kind == "formula"
    assert "discounts a value too little" in said(explanation)
