"""Every algorithm of the course. Students never receive this package.

Functions imported from here check their arguments, and so do the classes' constructors. The topic
modules hold the bare functions, which call each other unchecked and are the source of the stubs and
model solutions.
"""

from rlenv.reference.agent_lab import NStepSarsaAgent, mean_and_error, parameter_study, train_agent
from rlenv.reference.bandit_runs import BanditRun, run_bandits
from rlenv.reference.bandits import (
    bandit_learner,
    cumulative_regret,
    epsilon_greedy_action,
    epsilon_greedy_probabilities,
    greedy_action,
    incremental_mean,
    linear_decay,
    optimistic_start,
    random_action,
    softmax_probabilities,
    thompson_action,
    ucb_scores,
)
from rlenv.reference.checks import checked
from rlenv.reference.dyna import DynaQ, DynaQPlus, PrioritizedSweeping, TableModel
from rlenv.reference.exact import exact_values
from rlenv.reference.function_approximation import (
    SemiGradientSarsa,
    active_tiles,
    aggregation_features,
    gradient_mc,
    semi_gradient_td,
)
from rlenv.reference.importance_sampling import (
    control_variate_samples,
    importance_ratio,
    n_step_expected_sarsa,
    n_step_expected_sarsa_error,
    n_step_expected_sarsa_return,
    n_step_off_policy_sarsa,
    n_step_off_policy_sarsa_error,
    pdis_cv_return,
    pdis_return,
    per_decision_td,
)
from rlenv.reference.learner_runs import run_control, run_prediction
from rlenv.reference.n_step import n_step_return, n_step_td, rms_error
from rlenv.reference.on_policy_control import (
    exponential_decay,
    is_glie,
    mc_control,
    meets_robbins_monro,
    n_step_control,
    n_step_sarsa,
    n_step_sarsa_return,
    sarsa,
)
from rlenv.reference.planning import (
    policy_evaluation,
    policy_improvement,
    policy_iteration,
    q_from_v,
    value_iteration,
)
from rlenv.reference.policy_gradient import (
    ActorCritic,
    baseline_gradient,
    gradient_bandit_update,
    reinforce_gradient,
    score,
    softmax,
)
from rlenv.reference.prediction import (
    all_returns,
    discounted_return,
    mc_sample_mean,
    mc_step_size,
    td_target,
    td_zero,
    visit_times,
)
from rlenv.reference.q_learning import (
    double_q_learning,
    double_q_target,
    expected_sarsa,
    expected_sarsa_target,
    q_learning,
    q_learning_target,
)
from rlenv.reference.td_lambda import (
    eligibility_update,
    forward_td_lambda,
    lambda_return,
    lambda_weights,
    replacing_td_lambda,
    td_lambda,
)
from rlenv.reference.tree_backup import (
    n_step_q_learning,
    n_step_q_learning_error,
    n_step_q_learning_return,
    n_step_tree_backup,
    tree_backup_return,
)

__all__ = [
    "ActorCritic",
    "BanditRun",
    "DynaQ",
    "DynaQPlus",
    "NStepSarsaAgent",
    "PrioritizedSweeping",
    "SemiGradientSarsa",
    "TableModel",
    "active_tiles",
    "aggregation_features",
    "all_returns",
    "bandit_learner",
    "baseline_gradient",
    "control_variate_samples",
    "cumulative_regret",
    "discounted_return",
    "double_q_learning",
    "double_q_target",
    "eligibility_update",
    "epsilon_greedy_action",
    "epsilon_greedy_probabilities",
    "exact_values",
    "expected_sarsa",
    "expected_sarsa_target",
    "exponential_decay",
    "forward_td_lambda",
    "gradient_bandit_update",
    "gradient_mc",
    "greedy_action",
    "importance_ratio",
    "incremental_mean",
    "is_glie",
    "lambda_return",
    "lambda_weights",
    "linear_decay",
    "mc_control",
    "mc_sample_mean",
    "mc_step_size",
    "mean_and_error",
    "meets_robbins_monro",
    "n_step_control",
    "n_step_expected_sarsa",
    "n_step_expected_sarsa_error",
    "n_step_expected_sarsa_return",
    "n_step_off_policy_sarsa",
    "n_step_off_policy_sarsa_error",
    "n_step_q_learning",
    "n_step_q_learning_error",
    "n_step_q_learning_return",
    "n_step_return",
    "n_step_sarsa",
    "n_step_sarsa_return",
    "n_step_td",
    "n_step_tree_backup",
    "optimistic_start",
    "parameter_study",
    "pdis_cv_return",
    "pdis_return",
    "per_decision_td",
    "policy_evaluation",
    "policy_improvement",
    "policy_iteration",
    "q_from_v",
    "q_learning",
    "q_learning_target",
    "random_action",
    "reinforce_gradient",
    "replacing_td_lambda",
    "rms_error",
    "run_bandits",
    "run_control",
    "run_prediction",
    "sarsa",
    "score",
    "semi_gradient_td",
    "softmax",
    "softmax_probabilities",
    "td_lambda",
    "td_target",
    "td_zero",
    "thompson_action",
    "train_agent",
    "tree_backup_return",
    "ucb_scores",
    "value_iteration",
    "visit_times",
]

# The whole learners check their own settings.
for _name in set(__all__) - {"BanditRun", "run_bandits", "run_control", "run_prediction"}:
    if isinstance(_found := globals()[_name], type):
        _found.__init__ = checked(_found.__init__)  # type: ignore[misc]
    else:
        globals()[_name] = checked(_found)
