"""Gridworlds. The state is row * columns + column, with row 0 at the top."""

from itertools import product

from rlenv.envs.tabular import Grid, TabularEnv

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def cliff() -> TabularEnv:
    """4 x 12, -1 a step. The cliff pays -100 and returns to the start without ending."""
    grid = Grid((4, 12), cliff=tuple((3, column) for column in range(1, 11)))
    return gridworld(grid, start=(3, 0), goal=(3, 11))


def windy_gridworld() -> TabularEnv:
    """7 x 10, -1 a step. The wind of the column being left pushes upwards."""
    grid = Grid((7, 10), wind=(0, 0, 0, 1, 1, 1, 2, 2, 1, 0))
    return gridworld(grid, start=(3, 0), goal=(3, 7))


def gridworld(
    grid: Grid,
    start: tuple[int, int],
    goal: tuple[int, int],
    step_reward: float = -1,
    goal_reward: float = -1,
) -> TabularEnv:
    """The step into the goal pays `goal_reward`. A step into a wall or off the grid stays put."""
    rows, columns = grid.shape
    states = {cell: state for state, cell in enumerate(product(range(rows), range(columns)))}
    for cell in (start, goal, *grid.walls, *grid.cliff):
        if cell not in states:
            raise ValueError(f"{cell} is not a (row, column) of a {rows} x {columns} grid")
    if start in grid.walls or goal in grid.walls:
        raise ValueError("start and goal cannot be walls")
    transitions = []
    for (row, column), state in states.items():
        wind = grid.wind[column] if grid.wind else 0
        for action, (down, right) in enumerate(MOVES.values()):
            cell = (
                min(max(row + down - wind, 0), rows - 1),
                min(max(column + right, 0), columns - 1),
            )
            cell = (row, column) if cell in grid.walls else cell
            reward = goal_reward if cell == goal else step_reward
            cell, reward = (start, -100.0) if cell in grid.cliff else (cell, reward)
            transitions.append((state, action, 1.0, states[cell], reward))
    return TabularEnv.from_transitions(
        transitions,
        terminal=[states[goal]],
        start=states[start],
        state_names=[str(cell) for cell in states],
        action_names=list(MOVES),
        grid=grid,
    )
