"""Every algorithm of the course. Students never receive this package.

Functions imported from here check their arguments. The topic modules hold the bare functions,
which call each other unchecked and are the source of the stubs and model solutions.
"""

from rlenv.reference.n_step import n_step_return, n_step_td, rms_error
from rlenv.reference.td_lambda import (
    eligibility_update,
    forward_td_lambda,
    lambda_return,
    lambda_weights,
    replacing_td_lambda,
    td_lambda,
)

__all__ = [
    "eligibility_update",
    "forward_td_lambda",
    "lambda_return",
    "lambda_weights",
    "n_step_return",
    "n_step_td",
    "replacing_td_lambda",
    "rms_error",
    "td_lambda",
]
