"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    VARIED,
    ZEROS,
    actor_critic,
    array,
    costly_loop,
    judge_baseline,
    learn,
    playing,
    pull,
    recorded,
    scoring,
    variance,
)

from rlcheck.cases import Case, weight
from rlcheck.scripted_agents import FixedChooser, ScriptedSampler

SHAPES = (2, 3, 2), (4, 3, 3), (7, 4, 1), (40, 2, 5)  # steps, actions, weights


def bandit(draw, probabilities, rewards):
    """The limit is a tenth of the way from the least variance to that of the mean reward."""
    p, rewards = np.array(probabilities), np.array(rewards) + draw.number(-40, 20)
    least = min(variance(p, rewards, b) for b in np.linspace(rewards.min(), rewards.max(), 200))
    limit = least + 0.1 * (variance(p, rewards, p @ rewards) - least)
    return Case(probabilities=p, rewards=rewards, limit=float(limit))


@weight(2)
def test_softmax__probabilities(student, draw):
    """The probabilities are in proportion to exp(preference)."""
    student.check(Case(preferences=draw.numbers(count, -6, 6)) for count in (1, 2, 4, 10))


def test_softmax__huge_preferences(student, draw):
    """Preferences in the thousands."""
    student.check(Case(preferences=draw.numbers(4) + shift) for shift in (5000, -3000))
    student.check([Case(preferences=draw.numbers(3) + np.array([4000, -4000, 4000]))])


@weight(3)
def test_gradient_bandit_update__every_arm(student, draw):
    """The pulled arm moves one way, and all the others the other way."""
    student.check(pull(draw, arms, action) for arms, action in [(2, 1), (3, 0), (5, 4), (10, 6)])


def test_gradient_bandit_update__baseline(student, draw):
    """The reward is measured against the baseline."""
    student.check(pull(draw, 4, 2, draw.number(low, low + 3)) for low in (-6, 1, 7))


@weight(3)
def test_score__gradient(student, draw):
    """Actions whose features overlap."""
    student.check(scoring(draw, *shape) for shape in [(2, 2, 1), (4, 1, 3), (4, 4, 0), (3, 7, 1)])


def test_score__huge_preferences(student, draw):
    """Preferences in the thousands."""
    x = np.c_[[1] * 4, array(draw, 4, 2)]
    student.check(Case(theta=np.r_[big, draw.numbers(2)], x=x, action=2) for big in (3000, -1000))


@weight(3)
def test_baseline_gradient__returns(student, draw):
    """Each score is weighted by the rewards that follow it."""
    student.check(recorded(draw, steps, 1.0, *shape, ZEROS) for steps, *shape in SHAPES)


@weight(2)
def test_baseline_gradient__discounted(student, draw):
    """γ discounts within each return, and each step as a whole."""
    student.check(recorded(draw, steps, draw.gamma(), *shape, ZEROS) for steps, *shape in SHAPES)


@weight(2)
def test_baseline_gradient__baseline(student, draw):
    """Each return is measured against the baseline of its own state."""
    student.check(recorded(draw, steps, 1.0, *shape, VARIED) for steps, *shape in SHAPES)


def test_baseline_gradient__discounted_baseline(student, draw):
    """γ^t scales the baseline as well as the return."""
    student.check(recorded(draw, steps, draw.gamma(), *shape, VARIED) for steps, *shape in SHAPES)


def test_reinforce_gradient__no_baseline(student, draw):
    """Nothing is subtracted from the returns."""
    student.check(recorded(draw, steps, draw.gamma(), *shape) for steps, *shape in SHAPES)


@weight(2)
def test_ActorCritic_learn__critic(student, draw):
    """The critic takes a semi-gradient TD step."""
    calls = [learn(draw, 0, *step) for step in [(2, 1, 1), (1, 0, 1), (1, 1, 3), (3, 0, 0)]]
    student.check([actor_critic(draw, *calls, read=["w"])])


@weight(3)
def test_ActorCritic_learn__actor(student, draw):
    """The actor follows the score, by the TD error from before the critic's step."""
    pairs = (3, 0, 1), (2, 1, 2), (1, 1, 4), (2, 0, 3)
    student.check(actor_critic(draw, learn(draw, 0, *step), read=["theta"]) for step in pairs)


def test_ActorCritic_learn__later_steps(student, draw):
    """γ^t scales the actor's step, and not the critic's."""
    student.check(
        [actor_critic(draw, *[learn(draw, t, 1 + t % 3, t % 2, 2) for t in (1, 2, 6, 0)])]
    )


def test_ActorCritic_learn__terminal_features(student, draw):
    """A terminal state is worth 0, although its features are not."""
    steps = learn(draw, 0, 2, 1, 0), learn(draw, 0, 1, 0, 4)
    student.check(actor_critic(draw, step, terminal_features=True) for step in steps)


@weight(3)
def test_ActorCritic_play__episode(student, draw):
    """Every step is learned from, and the rewards are added up."""
    student.check(playing(draw, steps, terminal_features=True) for steps in (1, 3, 25))


def test_ActorCritic_play__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check(playing(draw, steps, False) for steps in (1, 2, 9))


def test_ActorCritic_play__another_episode(student, draw):
    """Each episode starts again at t = 0, with a total of 0."""
    episodes = [("play", {"env": draw.env(5, 2, steps)}) for steps in (4, 1, 3)]
    student.check([actor_critic(draw, *episodes, choose_action=FixedChooser(1))])


def test_ActorCritic_play__choosing(student, draw):
    """choose_action is shown probabilities, from after the last update."""
    student.check(costly_loop(draw, steps) for steps in (3, 6))
    env = draw.env(5, 2, 20)
    chooser = ScriptedSampler(env, draw.numbers(21, 0.1, 0.9).tolist())
    student.check([actor_critic(draw, ("play", {"env": env}), choose_action=chooser)])


def test_quiet_baseline__within_the_limit(student, draw):
    """With your baseline, the variance is within the limit."""
    bandits = [
        ([0.1, 0.9], [0, 0.3]),
        ([0.6, 0.3, 0.1], [0, 5, -5]),
        ([0.75, 0.05, 0.2], [-8, 3, 1]),
        ([0.1, 0.6, 0.29, 0.01], [2, 9, 0, 40]),
        ([0.04] * 5 + [0.8], [0, 1, 2, 3, 1, 14]),
    ]
    student.check_property([bandit(draw, *each) for each in bandits], judge_baseline)


def test_variance_ratio__answer(student, reference):
    """Your number."""
    student.check_number(tolerance=0.006 * reference.variance_ratio())


def test_what_an_offset_does__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_the_blind_critic_leads__answer(student):
    """Your choice."""
    student.check_answer()
