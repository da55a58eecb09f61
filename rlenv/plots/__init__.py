"""The course's pictures. `panels` makes a figure, and each other function fills one panel."""

from rlenv.plots.backups import BACKUPS, backup_diagrams
from rlenv.plots.charts import curves, error_against_alpha, running_estimates
from rlenv.plots.grids import grid_diagram
from rlenv.plots.style import finish, panels, pen
from rlenv.plots.tables import step_table, value_rows
from rlenv.plots.walks import bias_diagram, walk_diagram

__all__ = [
    "BACKUPS",
    "backup_diagrams",
    "bias_diagram",
    "curves",
    "error_against_alpha",
    "finish",
    "grid_diagram",
    "panels",
    "pen",
    "running_estimates",
    "step_table",
    "value_rows",
    "walk_diagram",
]
