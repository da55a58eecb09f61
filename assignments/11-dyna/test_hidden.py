"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    MODEL,
    PLAN,
    calls,
    costly_loop,
    curious,
    dyna,
    in_any_order,
    judge_order,
    maze,
    model,
    planning,
    playing,
    predecessors,
    queued,
    remembering,
    sweeping,
    zeros,
)

from rlcheck.cases import weight
from rlcheck.scripted_agents import FixedChooser

ARRAYS = ["rewards", "next_states"]
# Every pair of the three inner states, with loops, shared next states and both ends.
WEB = [(2, 0, 3), (1, 1, 2), (3, 1, 4), (1, 0, 0), (3, 0, 1), (2, 1, 2)]


def wander(draw, count, n_actions=2):
    return [
        (draw.randint(1, 3), draw.randrange(n_actions), draw.randint(1, 4)) for _ in range(count)
    ]


@weight(2)
def test_TableModel_record__new_pairs(student, draw):
    """Each pair's reward and next state."""
    student.check(model(draw, steps, read=ARRAYS) for steps in (WEB, [(4, 2, 0), (0, 0, 1)]))


def test_TableModel_record__a_pair_again(student, draw):
    """A later outcome replaces an earlier one."""
    student.check([model(draw, [(2, 1, 0), (3, 0, 1), (2, 1, 4), (2, 1, 4)], read=ARRAYS)])


@weight(2)
def test_TableModel_pairs__tried_pairs(student, draw):
    """Only the pairs that were recorded, once each."""
    paths = [(4, 2, 1), (0, 0, 3)], wander(draw, 3, 3), wander(draw, 12, 3)
    student.check((model(draw, steps, ("pairs", {})) for steps in paths), view=in_any_order)


def test_TableModel_pairs__zeros(student, draw):
    """A pair that pays 0, and one that leads to state 0."""
    paths = [(3, 2, 4, 0.0), (1, 0, 2)], [(4, 1, 0), (0, 0, 0, 0.0)]
    student.check((model(draw, steps, ("pairs", {})) for steps in paths), view=in_any_order)


def test_TableModel_predecessors__leading_here(student, draw):
    """The pairs that lead to a state, which may be none."""
    paths = WEB, wander(draw, 12, 3), [(0, 1, 4, 0.0)]
    scripts = (model(draw, steps, *predecessors(*range(5))) for steps in paths)
    student.check(scripts, view=in_any_order)


@weight(3)
def test_DynaQ_update__target(student, draw):
    """A step towards the reward plus the best next value."""
    for steps in WEB, wander(draw, 8, 4):
        script, Q = calls(draw, "update", steps, (0, 5)), draw.action_values(5, 4, 1, 9)
        student.check([dyna(draw, [], *script, read=["Q", *MODEL], Q=Q)])


def test_DynaQ_update__negative_values(student, draw):
    """Every next action is worth less than 0."""
    Q = draw.action_values(5, 3, -19, -5)
    student.check([dyna(draw, [], *calls(draw, "update", WEB), Q=Q)])


@weight(4)
def test_DynaQ_plan__updates(student, draw):
    """The pairs that were drawn, in order, each on the table as it stands."""
    student.check(planning(draw, WEB, draw.sample(range(6), count)) for count in (1, 3, 6, 6))
    student.check([planning(draw, [(3, 1, 0)], [0])])


def test_DynaQ_plan__repeats(student, draw):
    """A pair is drawn more than once."""
    student.check(planning(draw, WEB[:k], draw.choices(range(6), k=15)) for k in (1, 6))


def test_DynaQ_plan__nothing_to_do(student, draw):
    """The model is empty at first, or planning_steps is 0."""
    empty_at_first = dyna(draw, [2], PLAN, PLAN, *calls(draw, "remember", [(3, 1, 0)]), PLAN)
    student.check([empty_at_first, planning(draw, WEB, [])])


def test_DynaQ_learn__without_planning(student, draw):
    """A real step teaches both the table and the model."""
    student.check([dyna(draw, [], *calls(draw, "learn", WEB), read=["Q", *MODEL])])


def test_DynaQ_learn__with_planning(student, draw):
    """Planning comes last, and knows the step that was just taken."""
    paths = WEB, wander(draw, 10)
    student.check(dyna(draw, [2, 0, 1], *calls(draw, "learn", steps)) for steps in paths)


@weight(3)
def test_DynaQ_play__episode(student, draw):
    """Every step is learned from, and counted."""
    student.check(playing(draw, draw.env(5, 2, steps), [2, 0, 5]) for steps in (1, 3, 25))


def test_DynaQ_play__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check(playing(draw, draw.env(5, 2, steps, False), [3, 1]) for steps in (1, 2, 9))


def test_DynaQ_play__another_episode(student, draw):
    """Each episode has its own count, and the model is kept."""
    episodes = [("play", {"env": draw.env(5, 2, steps)}) for steps in (4, 1, 3)]
    student.check([dyna(draw, [0, 2], *episodes, choose_action=FixedChooser(1))])


def test_DynaQ_play__when_to_choose(student, draw):
    """Each action is chosen after learning from the step before."""
    student.check(costly_loop(draw, steps) for steps in (3, 7))


def test_DynaQPlus_remember__time(student, draw):
    """The clock, and when each pair was last tried."""
    student.check([remembering(draw, wander(draw, 12, 3), ["Q", "time", "last_tried"])])


def test_DynaQPlus_remember__untried_actions(student, draw):
    """On a first visit, the state's other actions enter the model."""
    student.check([remembering(draw, [(2, 1, 2), (3, 0, 4), (1, 2, 0)], MODEL)])


def test_DynaQPlus_remember__a_state_again(student, draw):
    """A later visit keeps what the model knows of the other actions."""
    paths = WEB, [(2, 0, 1, 0.0), (2, 1, 0), (2, 2, 3), (2, 1, 4)]
    student.check(remembering(draw, steps, MODEL) for steps in paths)


@weight(3)
def test_DynaQPlus_plan__bonus(student, draw):
    """The bonus grows with the time since a pair was tried."""
    paths = WEB, WEB + wander(draw, 5)
    student.check(curious(draw, steps, draw.sample(range(6), 6)) for steps in paths)


def test_DynaQPlus_plan__never_tried(student, draw):
    """A pair that is in the model, but was never tried."""
    student.check([curious(draw, WEB[:3] * 2, [3, 0, 4]), curious(draw, WEB[:1], [1])])


def test_DynaQPlus_plan__again(student, draw):
    """Planning twice with one pair gives it the same bonus twice."""
    student.check([curious(draw, WEB, [2, 1, 2, 2], plans=3)])


@weight(3)
def test_PrioritizedSweeping_enqueue__priority(student, draw):
    """The priority is the distance to the target."""
    student.check(sweeping(draw, 0, *queued(draw, WEB), Q=draw.action_values(5, k)) for k in (2, 4))
    student.check([sweeping(draw, 0, *queued(draw, WEB[:2], (0.1, 0.4)), Q=zeros())])


def test_PrioritizedSweeping_enqueue__bad_news(student, draw):
    """A target below the value is just as urgent."""
    student.check([sweeping(draw, 0, *queued(draw, WEB, (-20, -8)))])


def test_PrioritizedSweeping_enqueue__threshold(student, draw):
    """Only a priority strictly above the threshold counts."""
    edge = draw.number(1, 2)
    steps = [(3, 0, 4, edge), (1, 1, 0, edge / 2), (2, 1, 4, edge + 0.01), (2, 0, 1, 0.0)]
    student.check([sweeping(draw, 0, *queued(draw, steps), threshold=edge, Q=zeros())])


def test_PrioritizedSweeping_enqueue__already_waiting(student, draw):
    """A pair that already waits keeps the higher priority."""
    steps = [(2, 1, 3, draw.number(low, low + 2)) for low in (20, 10, 30, 25)]
    student.check([sweeping(draw, 0, *queued(draw, steps))])


@weight(2)
def test_PrioritizedSweeping_plan__most_urgent_first(student, draw):
    """The queue is served in order of priority, for planning_steps updates."""
    script = queued(draw, [(state, action, 4) for state, action, _ in WEB], (8, 80))
    student.check(sweeping(draw, count, *script, PLAN) for count in (0, 1, 4, 6))
    student.check([sweeping(draw, 2, *script, PLAN, PLAN, Q=draw.action_values(5, 3))])


@weight(3)
def test_PrioritizedSweeping_plan__predecessors(student, draw):
    """An update makes the pairs that lead to its state urgent."""
    script = *calls(draw, "remember", WEB), *queued(draw, [(3, 1, 4)], (40, 60)), PLAN
    student.check(sweeping(draw, count, *script) for count in (1, 2, 5, 12))


def test_PrioritizedSweeping_plan__empty_queue(student, draw):
    """Planning stops when the queue runs empty."""
    known = calls(draw, "remember", [(1, 0, 0), (3, 1, 4)])
    student.check([sweeping(draw, 5, *known, *queued(draw, [(2, 0, 4), (3, 0, 0)]), PLAN)])
    student.check([sweeping(draw, 2, *known, PLAN)])


def test_PrioritizedSweeping_plan__ties(student, draw):
    """Equal priorities go by state, and then by action."""
    reward = draw.number(1, 5)
    script = queued(
        draw, [(state, action, 4, reward) for state, action, _ in WEB if state + action > 1]
    )
    student.check(sweeping(draw, count, *script, PLAN, Q=zeros()) for count in (1, 2, 4))


def test_PrioritizedSweeping_learn__through_the_queue(student, draw):
    """A real step changes the table only through the queue."""
    student.check(sweeping(draw, count, *calls(draw, "learn", WEB, (8, 20))) for count in (0, 2, 5))


def test_planning_order__reaches_the_start(student, draw):
    """Your updates carry the reward back to the start, within the budget."""
    mazes = [maze(draw, 2, 3, 2), maze(draw, 5, 2, 4), maze(draw, 9, 4, 3), maze(draw, 20, 3, 4)]
    student.check_property(mazes, judge_order)


def test_value_after_sweeps__answer(student, reference):
    """Your number."""
    student.check_number(tolerance=0.006 * reference.value_after_sweeps())


def test_who_adapts__answer(student):
    """Your choice."""
    student.check_answer()


def test_updates_saved__answer(student):
    """Your choice."""
    student.check_answer()
