"""A check that an environment keeps the promises on which training and solving rely."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Any

from tdref.arithmetic import check_count, check_finite
from tdref.chance import check_distribution
from tdref.environment import Environment, check_is_environment, check_size
from tdref.experience import TERMINAL
from tdref.outcomes import describe, split_outcomes, split_starts
from tdref.tables import ordered_actions


def check_environment(env: Environment[Any, Any], *, steps: int = 1000) -> None:
    """Raise a ValueError that names the first broken promise, if there is one.

    Every state and action is looked at. Then `steps` random steps of the simulator are held
    against the model, and against a second run from the same seed.
    """
    check_count("steps", steps)
    starts = _possible(*split_starts(check_is_environment(env).starts()))
    successors = _checked_successors(env, starts)
    listed = list(env.states())
    if len(set(listed)) < len(listed) or TERMINAL in listed:
        raise ValueError("states() must list each state once, and not TERMINAL")
    _checked_successors(env, [state for state in listed if state not in successors])
    known = set(listed)
    for state in successors:
        if state not in known:
            raise ValueError(f"state {state!r} can be reached, but states() leaves it out")
    if _simulate(env, starts, successors, steps) != _simulate(env, starts, successors, steps):
        raise ValueError("two simulations from one seed differ: draw only from the given rng")


def _possible(probabilities: Sequence[Any], states: Sequence[Any]) -> list[Any]:
    return [state for p, state in zip(probabilities, states, strict=True) if p]


def _checked_successors(
    env: Environment[Any, Any], roots: list[Any]
) -> dict[Hashable, dict[Hashable, list[Any]]]:
    """Walk from `roots`, and give {state: {action: possible next states}}."""
    successors: dict[Hashable, dict[Hashable, list[Any]]] = {state: {} for state in roots}
    queue = list(successors)
    for state in queue:
        actions = ordered_actions(state, env.actions(state))
        if actions != ordered_actions(state, env.actions(state)):
            raise ValueError(f"actions({state!r}) changes from call to call")
        for action in actions:
            name = describe(state, action)
            outcomes = split_outcomes(name, env.outcomes(state, action))
            if outcomes != split_outcomes(name, env.outcomes(state, action)):
                raise ValueError(
                    f"the outcomes of {name} change from call to call: "
                    "list them all with their probabilities, and draw nothing"
                )
            probabilities, _, next_states = outcomes
            check_distribution(name, probabilities)
            successors[state][action] = _possible(probabilities, next_states)
            for next_state in successors[state][action]:
                if next_state is not TERMINAL and next_state not in successors:
                    successors[next_state] = {}
                    queue.append(next_state)
        check_size(len(queue))
    return successors


def _simulate(
    env: Environment[Any, Any],
    starts: list[Any],
    successors: dict[Hashable, dict[Hashable, list[Any]]],
    steps: int,
) -> list[Any]:
    rng = Random(0)
    reset, step = env.simulator(rng)
    moves = []
    over = True
    for _ in range(steps):
        if over and (state := reset()) not in starts:
            raise ValueError(f"the simulator started in {state!r}, which starts() rules out")
        actions = list(successors[state])
        action = actions[int(rng.random() * len(actions))]
        name = describe(state, action)
        reward, next_state, over = step(state, action)
        check_finite(f"the simulated reward of {name}", reward)
        if next_state not in successors[state][action]:
            raise ValueError(f"the simulator took {name} to {next_state!r}; outcomes() does not")
        if next_state is TERMINAL and not over:
            raise ValueError(f"the simulator took {name} to TERMINAL, but the episode is not over")
        moves.append((state, reward))
        state = next_state
    return moves
