"""The two questions: what a policy is worth, and what the best one is worth."""

from tdref.arithmetic import Real, check_unit
from tdref.chance import check_distribution
from tdref.environment import Environment, check_is_environment
from tdref.experience import A, S
from tdref.policies import Policy, check_policy
from tdref.solvers.graph import Graph
from tdref.solvers.model import Model
from tdref.solvers.precision import as_fraction
from tdref.solvers.problem import Problem
from tdref.solvers.solution import Solution


def evaluate(
    env: Environment[S, A], policy: Policy, *, gamma: Real, exact: bool = False
) -> Solution[S, A]:
    """Give v_π and q_π, in floats within 1e-9 (relative) or, with `exact`, in Fractions.

    At γ = 1, a state from which the policy may go on losing for ever is worth −inf. A loop that
    pays nothing adds nothing. An endless loop that gains, or breaks even, is a ValueError.
    """
    check_unit("gamma", gamma)
    check_policy("policy", policy)
    model = Model(check_is_environment(env))
    chances = {}
    for node, state in model.states.items():
        distribution = policy.distribution(state, model.actions[node])
        chances[node] = [distribution.get(action, 0) for action in model.actions[node]]
        check_distribution(f"the policy in state {state!r}", map(float, chances[node]))

    def follow_policy(graph: Graph) -> None:
        for node, probabilities in chances.items():
            graph.act_at_random(node, probabilities)

    return Problem(model, gamma, follow_policy).solve(exact)


def solve(
    env: Environment[S, A], *, gamma: Real, epsilon: Real = 0, exact: bool = False
) -> Solution[S, A]:
    """Give v* and q* or, with `epsilon`, the values of the best ε-greedy policy.

    Accuracy and endless episodes are as for `evaluate`; a state is worth −inf only if it is under
    every policy.
    """
    check_unit("gamma", gamma)
    exploit = 1 - as_fraction(check_unit("epsilon", epsilon))
    model = Model(check_is_environment(env))

    def explore(graph: Graph) -> None:
        if epsilon:
            for node, actions in model.actions.items():
                graph.act_at_random(node, [1] * len(actions), choose=exploit)

    return Problem(model, gamma, explore).solve(exact)
