"""The public tests. Run them with `pytest`."""

import math
from numbers import Real

import numpy as np

from rlcheck.cases import Case, Script, weight
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlcheck.scripted_agents import FixedChooser, RankChooser, ScriptedSampler
from rlenv import Episode

EXAMPLE = "the handout's worked example"
ZEROS, VARIED = (0, 0), (4, 9)  # ranges of a baseline


def worked_example(expected, **others):
    return Case(
        EXAMPLE,
        expected=expected,
        theta=np.array([0, math.log(3)]),
        episode=Episode([0, 1, 2], [0, 1], [2.0, 8.0]),
        action_features=np.array([np.eye(2)] * 3),
        gamma=0.5,
        **others,
    )


def array(draw, *shape, low=-1, high=1):
    return draw.numbers(math.prod(shape), low, high).reshape(shape)


def pull(draw, arms, action, baseline=0.0):
    rates = {"reward": draw.number(1, 5), "baseline": baseline, "alpha": draw.alpha()}
    return Case(preferences=draw.numbers(arms, -2, 2), action=action, **rates)


def scoring(draw, n_actions, size, action):
    return Case(theta=draw.numbers(size), x=array(draw, n_actions, size), action=action)


def recorded(draw, steps, gamma=1.0, n_actions=2, size=3, baseline=None):
    """Five states, of which the first and the last are terminal. `baseline` is its range."""
    return Case(
        theta=draw.numbers(size),
        episode=draw.episode(5, steps, True, n_actions),
        action_features=array(draw, 5, n_actions, size),
        **({"baseline": draw.numbers(5, *baseline)} if baseline else {}),
        gamma=gamma,
    )


def actor_critic(draw, *calls, read=("theta", "w"), terminal_features=False, **others):
    """Five states with two actions each. The first and the last are terminal."""
    features = array(draw, 5, 2, low=0.2)
    features[[0, 4]] *= terminal_features
    settings = {
        "theta": draw.numbers(3, -1, 1),
        "w": draw.numbers(2, 1, 3),
        "action_features": array(draw, 5, 2, 3),
        "features": features,
        "choose_action": RankChooser(0),
        "alpha_theta": draw.number(0.1, 0.2),
        "alpha_w": draw.number(0.3, 0.4),
        "gamma": draw.gamma(),
    }
    return Script(settings | others, *calls, read=list(read))


def learn(draw, t, state, action, next_state):
    step = {"state": state, "action": action, "reward": draw.number(4, 9), "next_state": next_state}
    return "learn", {"t": t, **step, "terminated": next_state in (0, 4)}


def playing(draw, steps, terminated=True, **others):
    env = draw.env(5, 2, steps, terminated)
    return actor_critic(draw, ("play", {"env": env}), choose_action=draw.chooser(env, 0), **others)


def costly_loop(draw, steps):
    """Steps that take the likelier action, and cost so much that each makes the other likelier."""
    env = ScriptedEnv(
        [2] * steps + [4], draw.numbers(steps, -30, -20).tolist(), True, 5, 2, [2] * 5
    )
    actor = {"theta": np.array([0.1, 0.3]), "action_features": np.array([np.eye(2)] * 5)}
    chooser = ScriptedChooser(env, [])
    return actor_critic(draw, ("play", {"env": env}), choose_action=chooser, alpha_w=0.01, **actor)


def variance(probabilities, rewards, baseline):
    """Of the update: its mean squared length, less the squared length of its mean."""
    p, mean = probabilities, probabilities @ rewards
    lengths = (rewards - baseline) ** 2 * (1 - 2 * p + p @ p)
    return p @ lengths - sum((p * (rewards - mean)) ** 2)


def judge_baseline(baseline, case):
    p, rewards, limit = (case.arguments[name] for name in ("probabilities", "rewards", "limit"))
    if not isinstance(baseline, Real) or not abs(baseline) < 1e100:
        return "Return one finite number."
    if (found := variance(p, rewards, baseline)) > limit + 1e-9:
        return f"With the baseline {baseline:.4g}, the variance is {found:.5g}, above {limit:g}."
    return None


@weight(2)
def test_softmax__probabilities(student, draw):
    """The probabilities are in proportion to exp(preference)."""
    student.check(Case(preferences=draw.numbers(count)) for count in (1, 2, 3, 5))


def test_softmax__huge_preferences(student, draw):
    """Preferences in the thousands."""
    student.check(Case(preferences=draw.numbers(3) + shift) for shift in (2000, -2000))
    student.check([Case(preferences=np.array([-1500.0, 1500.0]))])


@weight(3)
def test_gradient_bandit_update__every_arm(student, draw):
    """The pulled arm moves one way, and all the others the other way."""
    student.check(pull(draw, arms, action) for arms, action in [(2, 0), (3, 2), (4, 1)])


def test_gradient_bandit_update__baseline(student, draw):
    """The reward is measured against the baseline."""
    student.check(pull(draw, 3, 1, baseline) for baseline in (-2.0, 8.0))


@weight(3)
def test_score__gradient(student, draw):
    """Actions whose features overlap."""
    student.check(scoring(draw, *shape) for shape in [(2, 1, 0), (2, 3, 1), (3, 2, 2), (3, 3, 0)])


def test_score__huge_preferences(student, draw):
    """Preferences in the thousands."""
    x = np.c_[[-0.5, 0.2, 1.0], [1, 1, 1]]
    cases = (2000, 0), (-2000, 1)
    student.check(Case(theta=np.array([draw.number(), big]), x=x, action=a) for big, a in cases)


@weight(3)
def test_baseline_gradient__returns(student, draw):
    """Each score is weighted by the rewards that follow it."""
    student.check(recorded(draw, steps, baseline=ZEROS) for steps in (1, 2, 3, 8))


@weight(2)
def test_baseline_gradient__discounted(student, draw):
    """γ discounts within each return, and each step as a whole."""
    student.check(recorded(draw, steps, draw.gamma(), baseline=ZEROS) for steps in (2, 3, 6))


@weight(2)
def test_baseline_gradient__baseline(student, draw):
    """Each return is measured against the baseline of its own state."""
    student.check(recorded(draw, steps, baseline=VARIED) for steps in (1, 2, 3, 8))


def test_baseline_gradient__discounted_baseline(student, draw):
    """γ^t scales the baseline as well as the return."""
    student.check([worked_example([1.25, -1.25], baseline=np.array([4.0, 6, 0]))])
    student.check(recorded(draw, steps, draw.gamma(), baseline=VARIED) for steps in (2, 5))


def test_reinforce_gradient__no_baseline(student, draw):
    """Nothing is subtracted from the returns."""
    student.check([worked_example([3.5, -3.5])])
    student.check(recorded(draw, steps, draw.gamma()) for steps in (1, 2, 6))


@weight(2)
def test_ActorCritic_learn__critic(student, draw):
    """The critic takes a semi-gradient TD step."""
    steps = [learn(draw, 0, 1, 0, 2)], [learn(draw, 0, 3, 1, 3), learn(draw, 0, 2, 0, 4)]
    student.check(actor_critic(draw, *calls, read=["w"]) for calls in steps)


@weight(3)
def test_ActorCritic_learn__actor(student, draw):
    """The actor follows the score, by the TD error from before the critic's step."""
    pairs = (1, 0, 2), (2, 1, 3), (3, 1, 0)
    student.check(actor_critic(draw, learn(draw, 0, *step), read=["theta"]) for step in pairs)


def test_ActorCritic_learn__later_steps(student, draw):
    """γ^t scales the actor's step, and not the critic's."""
    student.check(actor_critic(draw, learn(draw, t, 1, 1, 3)) for t in (1, 3))


def test_ActorCritic_learn__terminal_features(student, draw):
    """A terminal state is worth 0, although its features are not."""
    steps = learn(draw, 0, 1, 0, 0), learn(draw, 0, 3, 1, 4)
    student.check(actor_critic(draw, step, terminal_features=True) for step in steps)


@weight(3)
def test_ActorCritic_play__episode(student, draw):
    """Every step is learned from, and the rewards are added up."""
    student.check(
        (playing(draw, steps, terminal_features=True) for steps in (1, 2, 6)), stepwise=True
    )


def test_ActorCritic_play__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check((playing(draw, steps, False) for steps in (1, 4)), stepwise=True)


def test_ActorCritic_play__another_episode(student, draw):
    """Each episode starts again at t = 0, with a total of 0."""
    episodes = [("play", {"env": draw.env(5, 2, steps)}) for steps in (2, 1)]
    student.check([actor_critic(draw, *episodes, choose_action=FixedChooser(1))])


def test_ActorCritic_play__choosing(student, draw):
    """choose_action is shown probabilities, from after the last update."""
    student.check((costly_loop(draw, steps) for steps in (2, 4)), stepwise=True)
    env = draw.env(5, 2, 5)
    chooser = ScriptedSampler(env, draw.numbers(6, 0.1, 0.9).tolist())
    student.check([actor_critic(draw, ("play", {"env": env}), choose_action=chooser)])


def test_quiet_baseline__within_the_limit(student):
    """With your baseline, the variance is within the limit."""
    bandits = [
        ([0.8, 0.2], [12.0, 2.0], 1.152),
        ([0.1, 0.7, 0.2], [-9.0, -1.0, -12.0], 2.135),
        ([0.05, 0.1, 0.05, 0.8], [0.1, 0.3, 0.0, 0.9], 0.0158),
        ([0.55, 0.35, 0.05, 0.05], [0.0, 8.0, -9.0, -9.0], 19.632),
    ]
    student.check_property(
        (Case(probabilities=np.array(p), rewards=np.array(r), limit=v) for p, r, v in bandits),
        judge_baseline,
    )


def test_variance_ratio__form(student):
    """Your answer is a number."""
    student.check_number_form()


def test_what_an_offset_does__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")


def test_where_the_blind_critic_leads__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")
