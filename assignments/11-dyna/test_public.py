"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case, Script, weight
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlcheck.scripted_agents import FixedChooser, RankChooser, ScriptedPairs

MODEL = ["model.rewards", "model.next_states"]
PLAN = ("plan", {})


def calls(draw, method, steps, rewards=(-3, 3)):
    """One call for each step, which is (state, action, next_state) or has a reward after them."""
    paid = [(*step, draw.number(*rewards))[:4] for step in steps]
    return [
        (method, {"state": state, "action": action, "reward": reward, "next_state": next_state})
        for state, action, next_state, reward in paid
    ]


def model(draw, steps, *asked, read=()):
    return Script(
        {"n_states": 5, "n_actions": 3}, *calls(draw, "record", steps), *asked, read=list(read)
    )


def predecessors(*states):
    return [("predecessors", {"state": state}) for state in states]


def in_any_order(replies, case):
    """With each list of pairs sorted:"""
    return [
        {name: sorted(value) if value else value for name, value in reply.items()}
        for reply in replies
    ]


def agent(draw, planning_steps, **others):
    """States 1 to 3 have two actions each. States 0 and 4 are terminal."""
    settings = {"planning_steps": planning_steps, "alpha": draw.alpha(), "gamma": draw.gamma()}
    return {"Q": draw.action_values(5, 2), "choose_action": RankChooser(0)} | settings | others


def dyna(draw, places, *script, read=("Q",), **others):
    """An agent that plans with the pairs at these places of the model's sorted pairs."""
    settings = agent(draw, len(places), choose_pairs=ScriptedPairs(places or [0]), **others)
    return Script(settings, *script, read=list(read))


def planning(draw, steps, places, **others):
    return dyna(draw, places, *calls(draw, "remember", steps), PLAN, read=["Q", *MODEL], **others)


def playing(draw, env, places, greedy=0):
    return dyna(draw, places, ("play", {"env": env}), choose_action=draw.chooser(env, greedy))


def costly_loop(draw, steps):
    """Greedy steps that stay in one state, and cost so much that updates change its best action."""
    rewards = draw.numbers(steps, -90, -60).tolist()
    env = ScriptedEnv([2] * steps + [4], rewards, True, 5, 2, [2] * 5)
    return dyna(draw, [], ("play", {"env": env}), choose_action=ScriptedChooser(env, []))


def remembering(draw, steps, read):
    table = draw.action_values(5, 3)
    return dyna(draw, [], *calls(draw, "remember", steps), read=read, kappa=0.5, Q=table)


def curious(draw, steps, places, plans=1):
    script = [*calls(draw, "remember", steps), *[PLAN] * plans]
    read = ["Q", "time", "last_tried", *MODEL]
    return dyna(draw, places, *script, read=read, kappa=draw.number(0.2, 0.8))


def queued(draw, steps, rewards=(8, 20)):
    """Each step is taught to the model, and its pair is offered to the queue."""
    script = []
    for call, step in zip(calls(draw, "remember", steps, rewards), steps, strict=True):
        script += [call, ("enqueue", {"state": step[0], "action": step[1]})]
    return script


def sweeping(draw, planning_steps, *script, threshold=0.0, **others):
    settings = agent(draw, planning_steps, threshold=threshold, **others)
    return Script(settings, *script, read=["Q", "priorities"])


def zeros():
    return np.zeros((5, 2))


def maze(draw, budget, width, n_actions):
    """Rings of states round the goal. One action of each state leads a ring inwards."""
    names = draw.sample(range(1 + (budget + 1) * width), 1 + (budget + 1) * width)
    rings = [names[:1]] + [names[1 + k * width :][:width] for k in range(budget + 1)]
    next_states = np.full((len(names), n_actions), names[0])
    for k, ring in enumerate(rings[1:], 1):
        for state in ring:
            next_states[state] = draw.choices(names[1 + (k - 1) * width :], k=n_actions)
            next_states[state, draw.randrange(n_actions)] = draw.choice(rings[k - 1])
    return Case(next_states=next_states, start=rings[budget][0], goal=names[0], budget=budget)


def judge_order(order, case):
    next_states, start, goal, budget = (
        case.arguments[name] for name in ("next_states", "start", "goal", "budget")
    )
    pairs = [list(pair) for pair in np.ndindex(next_states.shape)]
    if not isinstance(order, list) or any(pair not in pairs for pair in order):
        return "Return a list of pairs, each of them a (state, action) of the model."
    if len(order) > budget:
        return f"Yours makes {len(order)} updates, and the budget is {budget}."
    reached, idle = {goal}, ""
    for state, action in (map(int, pair) for pair in order):
        if next_states[state, action] in reached:
            reached.add(state)
        else:
            idle = idle or f" The update of ({state}, {action}) has the target 0."
    return None if start in reached else f"After your updates, the start is still worth 0.{idle}"


@weight(2)
def test_TableModel_record__new_pairs(student, draw):
    """Each pair's reward and next state."""
    paths = [(1, 0, 2)], [(0, 2, 4), (3, 1, 0), (3, 2, 3)]
    student.check(model(draw, steps, read=["rewards", "next_states"]) for steps in paths)


def test_TableModel_record__a_pair_again(student, draw):
    """A later outcome replaces an earlier one."""
    student.check([model(draw, [(1, 2, 3), (1, 2, 4)], read=["rewards", "next_states"])])


@weight(2)
def test_TableModel_pairs__tried_pairs(student, draw):
    """Only the pairs that were recorded, once each."""
    paths = [], [(1, 0, 2)], [(3, 1, 4), (0, 2, 1), (3, 1, 2)]
    student.check((model(draw, steps, ("pairs", {})) for steps in paths), view=in_any_order)


def test_TableModel_pairs__zeros(student, draw):
    """A pair that pays 0, and one that leads to state 0."""
    paths = [(1, 1, 2, 0.0)], [(2, 0, 0)]
    student.check((model(draw, steps, ("pairs", {})) for steps in paths), view=in_any_order)


def test_TableModel_predecessors__leading_here(student, draw):
    """The pairs that lead to a state, which may be none."""
    steps = [(1, 0, 2), (3, 1, 2), (2, 2, 0), (1, 2, 2), (3, 0, 3), (2, 2, 4)]
    student.check(
        (model(draw, steps[:count], *predecessors(2, 0, 3)) for count in (1, 3, 6)),
        view=in_any_order,
    )


@weight(3)
def test_DynaQ_update__target(student, draw):
    """A step towards the reward plus the best next value."""
    paths = [(1, 0, 2)], [(3, 1, 4)], [(2, 1, 1), (1, 1, 3), (2, 0, 2)]
    positive = (draw.action_values(5, 2, 1, 9) for _ in paths)
    student.check(
        dyna(draw, [], *calls(draw, "update", steps), read=["Q", *MODEL], Q=next(positive))
        for steps in paths
    )


def test_DynaQ_update__negative_values(student, draw):
    """Every next action is worth less than 0."""
    Q = draw.action_values(5, 2, -9, -1)
    student.check([dyna(draw, [], *calls(draw, "update", [(1, 1, 2), (2, 0, 3)]), Q=Q)])


@weight(4)
def test_DynaQ_plan__updates(student, draw):
    """The pairs that were drawn, in order, each on the table as it stands."""
    steps = [(1, 0, 2), (2, 1, 3), (3, 0, 4), (2, 0, 1)]
    student.check([planning(draw, steps[:1], [0]), planning(draw, steps, [3, 2, 1, 0])])
    student.check([planning(draw, steps, [2, 0])])


def test_DynaQ_plan__repeats(student, draw):
    """A pair is drawn more than once."""
    student.check([planning(draw, [(1, 0, 2), (2, 1, 2)], [1, 1, 0, 1])])


def test_DynaQ_plan__nothing_to_do(student, draw):
    """The model is empty at first, or planning_steps is 0."""
    empty_at_first = dyna(draw, [0], PLAN, *calls(draw, "remember", [(1, 0, 4)]), PLAN)
    student.check([empty_at_first, planning(draw, [(1, 0, 2)], [])])


def test_DynaQ_learn__without_planning(student, draw):
    """A real step teaches both the table and the model."""
    script = calls(draw, "learn", [(1, 0, 2), (2, 1, 4)])
    student.check([dyna(draw, [], *script, read=["Q", *MODEL])])


def test_DynaQ_learn__with_planning(student, draw):
    """Planning comes last, and knows the step that was just taken."""
    steps = [(2, 1, 3), (1, 0, 2), (3, 0, 1), (1, 0, 3)]
    student.check(dyna(draw, [0, 1], *calls(draw, "learn", steps[:count])) for count in (1, 4))


@weight(3)
def test_DynaQ_play__episode(student, draw):
    """Every step is learned from, and counted."""
    student.check(
        (playing(draw, draw.env(5, 2, steps), [0, 1]) for steps in (1, 2, 6)), stepwise=True
    )


def test_DynaQ_play__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check(
        (playing(draw, draw.env(5, 2, steps, False), [1]) for steps in (1, 4)), stepwise=True
    )


def test_DynaQ_play__another_episode(student, draw):
    """Each episode has its own count, and the model is kept."""
    episodes = [("play", {"env": draw.env(5, 2, steps)}) for steps in (2, 1)]
    student.check([dyna(draw, [0, 2], *episodes, choose_action=FixedChooser(1))])


def test_DynaQ_play__when_to_choose(student, draw):
    """Each action is chosen after learning from the step before."""
    student.check((costly_loop(draw, steps) for steps in (2, 4)), stepwise=True)


def test_DynaQPlus_remember__time(student, draw):
    """The clock, and when each pair was last tried."""
    steps = [(1, 0, 2), (2, 1, 1), (1, 0, 3), (1, 2, 4)]
    student.check(remembering(draw, steps[:k], ["Q", "time", "last_tried"]) for k in (1, 4))


def test_DynaQPlus_remember__untried_actions(student, draw):
    """On a first visit, the state's other actions enter the model."""
    paths = [(1, 0, 2)], [(3, 2, 1), (1, 1, 0)]
    student.check(remembering(draw, steps, MODEL) for steps in paths)


def test_DynaQPlus_remember__a_state_again(student, draw):
    """A later visit keeps what the model knows of the other actions."""
    student.check([remembering(draw, [(1, 0, 0), (1, 2, 3), (1, 1, 2), (1, 2, 4)], MODEL)])
    student.check([remembering(draw, [(1, 0, 2), (2, 0, 3), (3, 0, 2), (2, 1, 1)], MODEL)])


@weight(3)
def test_DynaQPlus_plan__bonus(student, draw):
    """The bonus grows with the time since a pair was tried."""
    steps = [(1, 0, 2), (2, 1, 3), (3, 1, 2), (2, 0, 1), (1, 1, 3)]
    student.check([curious(draw, steps[:3], [0]), curious(draw, steps, [1, 3, 0, 5])])


def test_DynaQPlus_plan__never_tried(student, draw):
    """A pair that is in the model, but was never tried."""
    student.check([curious(draw, [(1, 0, 2), (2, 1, 3), (3, 1, 4)], [1, 2, 4])])


def test_DynaQPlus_plan__again(student, draw):
    """Planning twice with one pair gives it the same bonus twice."""
    student.check([curious(draw, [(1, 0, 2), (2, 1, 3), (3, 1, 4)], [0, 0], plans=2)])


@weight(3)
def test_PrioritizedSweeping_enqueue__priority(student, draw):
    """The priority is the distance to the target."""
    paths = [(1, 0, 2)], [(2, 1, 4), (3, 0, 1), (1, 1, 1)]
    student.check(sweeping(draw, 0, *queued(draw, steps)) for steps in paths)


def test_PrioritizedSweeping_enqueue__bad_news(student, draw):
    """A target below the value is just as urgent."""
    student.check([sweeping(draw, 0, *queued(draw, [(1, 0, 2), (2, 1, 4)], (-20, -8)))])


def test_PrioritizedSweeping_enqueue__threshold(student, draw):
    """Only a priority strictly above the threshold counts."""
    script = queued(draw, [(1, 0, 4, 1.0), (2, 0, 4, 2.0), (3, 1, 4, 2.5)])
    student.check([sweeping(draw, 0, *script, threshold=2.0, Q=zeros())])


def test_PrioritizedSweeping_enqueue__already_waiting(student, draw):
    """A pair that already waits keeps the higher priority."""
    script = queued(draw, [(1, 0, 2, 15.0), (1, 0, 2, 9.0), (1, 0, 2, 25.0)])
    neighbours = queued(draw, [(1, 0, 4, 30.0), (2, 0, 4, 20.0), (2, 1, 4, 10.0)])
    student.check([sweeping(draw, 0, *script), sweeping(draw, 0, *script, *neighbours)])


@weight(2)
def test_PrioritizedSweeping_plan__most_urgent_first(student, draw):
    """The queue is served in order of priority, for planning_steps updates."""
    steps = [(1, 0, 4, 10.0), (2, 1, 4, 30.0), (3, 0, 0, 20.0), (1, 1, 0, 5.0)]
    student.check(sweeping(draw, count, *queued(draw, steps), PLAN) for count in (1, 2, 3))


@weight(3)
def test_PrioritizedSweeping_plan__predecessors(student, draw):
    """An update makes the pairs that lead to its state urgent."""
    known = calls(draw, "remember", [(1, 1, 2), (2, 0, 3), (1, 0, 3)])
    script = *known, *queued(draw, [(3, 1, 4)], (40, 60)), PLAN
    student.check(sweeping(draw, count, *script) for count in (1, 2, 4))


def test_PrioritizedSweeping_plan__empty_queue(student, draw):
    """Planning stops when the queue runs empty."""
    known = calls(draw, "remember", [(1, 0, 4)])
    student.check([sweeping(draw, 3, *known, *queued(draw, [(2, 1, 4)]), PLAN)])


def test_PrioritizedSweeping_plan__ties(student, draw):
    """Equal priorities go by state, and then by action."""
    script = queued(draw, [(3, 0, 4, 2.0), (2, 1, 4, 2.0), (2, 0, 4, 2.0)])
    student.check(sweeping(draw, count, *script, PLAN, Q=zeros()) for count in (1, 2))


def test_PrioritizedSweeping_learn__through_the_queue(student, draw):
    """A real step changes the table only through the queue."""
    script = calls(draw, "learn", [(1, 0, 2), (2, 1, 3), (3, 0, 4)], (8, 20))
    student.check(sweeping(draw, count, *script) for count in (0, 1, 3))


def test_planning_order__reaches_the_start(student, draw):
    """Your updates carry the reward back to the start, within the budget."""
    mazes = [maze(draw, 1, 1, 2), maze(draw, 2, 1, 2), maze(draw, 3, 2, 2), maze(draw, 6, 3, 3)]
    student.check_property(mazes, judge_order)


def test_value_after_sweeps__form(student):
    """Your answer is a number."""
    student.check_number_form()


def test_who_adapts__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")


def test_updates_saved__form(student):
    """Your answer is one of the letters."""
    student.check_form("ABCD")
