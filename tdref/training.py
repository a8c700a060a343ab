"""The book's episode loops."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from tdref.arithmetic import Real, check_count
from tdref.chance import generator
from tdref.environment import Environment, Move, check_is_environment
from tdref.experience import TERMINAL, Transition
from tdref.learners.base import Behavior, ControlLearner, Learner, Listener
from tdref.policies import EpsilonGreedy, FrozenPolicy, Policy, Uniform, check_policy
from tdref.tables import ActionValues, Row

LONGEST_EPISODE = 1_000_000
"""Steps after which an episode is taken to be endless, unless `steps` or `max_steps` is given."""

Q = ActionValues[Any, Any]
Choose = Callable[[Row[Any], Random], Any]
Step = Callable[[Any, Any], Move[Any]]


class EndlessEpisode(ValueError):
    """An episode did not end, and no budget said where to stop."""


class History(NamedTuple):
    """One entry per episode, the last one included even if the budget cut it short."""

    returns: list[Real]
    """The plain sum of the rewards, undiscounted, as in the book's plots."""
    lengths: list[int]
    """The number of steps."""
    terminated: list[bool]
    """Whether the episode reached `TERMINAL`."""


def train(
    learner: Learner,
    env: Environment[Any, Any],
    policy: Policy | None = None,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    max_steps: int | None = None,
    seed: int | None = None,
    rng: Random | None = None,
    on_step: Callable[[Transition], object] | None = None,
    on_episode: Callable[[History], object] | None = None,
) -> History:
    """Let `learner` learn in `env` until `episodes` or `steps` run out.

    Args:
        learner: Any learner; a second call carries on from where it is.
        env: The environment.
        policy: How to act: by default `EpsilonGreedy(0.1)` for control, `Uniform()` for prediction.
            Prediction is of one policy, so it asks about each state only once.
        episodes: The budget in episodes.
        steps: The budget in steps, which a continuing task needs.
        max_steps: A cap on each episode. It is not termination: the last update bootstraps.
        seed: Decides every random draw of the run.
        rng: A generator to draw from, in place of `seed`.
        on_step: Called with each transition, after the learner has had it.
        on_episode: Called with the history so far, after each episode.
    """
    if episodes is None and steps is None:
        raise ValueError("give train a budget: episodes= or steps=")
    for name, budget in ("episodes", episodes), ("steps", steps), ("max_steps", max_steps):
        if budget is not None:
            check_count(name, budget)
    if not isinstance(learner, Learner):
        raise ValueError(
            f"{learner!r} is not a learner, such as QLearning(actions, alpha=, gamma=)"
        )
    check_is_environment(env)

    behavior = _behavior(learner, env, policy, generator(seed, rng))
    reset, step = env.simulator(behavior.rng)
    update = learner.listener(behavior)
    if on_step:
        update = _observed(update, on_step)
    play = _choose_then_update if learner.chooses_ahead else _update_then_choose
    choose, q, rng = behavior.policy.choose, behavior.q, behavior.rng
    history = returns, lengths, terminated = History([], [], [])
    cap = max_steps or steps or LONGEST_EPISODE

    while len(lengths) != episodes and steps != 0:
        limit = cap if steps is None else min(cap, steps)
        reward_sum, length, last_state = play(reset(), limit, choose, q, rng, step, update)
        if steps is not None:
            steps -= length
        elif max_steps is None and length == cap and last_state is not TERMINAL:
            raise EndlessEpisode(
                f"episode {len(lengths) + 1} had not ended after {cap:,} steps: "
                "give steps= for a continuing task, or max_steps= to cap each episode "
                "(with gamma < 1 a learner can come to prefer never finishing)"
            )
        learner.end_episode()
        returns.append(reward_sum)
        lengths.append(length)
        terminated.append(last_state is TERMINAL)
        if on_episode:
            on_episode(history)
    return history


def _update_then_choose(
    state: Any, limit: int, choose: Choose, q: Q, rng: Random, step: Step, update: Listener
) -> tuple[Real, int, Any]:
    """Play one episode by the boxes of TD(0) and Q-learning."""
    reward_sum: Real = 0
    for length in range(1, limit + 1):  # noqa: B007
        action = choose(q[state], rng)
        reward, next_state, over = step(state, action)
        update(state, action, reward, next_state)
        reward_sum += reward
        state = next_state
        if over:
            break
    return reward_sum, length, state


def _choose_then_update(
    state: Any, limit: int, choose: Choose, q: Q, rng: Random, step: Step, update: Listener
) -> tuple[Real, int, Any]:
    """Play one episode by Sarsa's box, in which A′ is picked before the update."""
    reward_sum: Real = 0
    action = choose(q[state], rng)
    for length in range(1, limit + 1):  # noqa: B007
        reward, next_state, over = step(state, action)
        next_action = None if next_state is TERMINAL else choose(q[next_state], rng)
        update(state, action, reward, next_state, next_action)
        reward_sum += reward
        state, action = next_state, next_action
        if over:
            break
    return reward_sum, length, state


def _behavior(
    learner: Learner, env: Environment[Any, Any], policy: Policy | None, rng: Random
) -> Behavior:
    if isinstance(learner, ControlLearner):
        policy = check_policy("policy", policy or EpsilonGreedy(0.1))
        return Behavior(policy.timed(learner.clock, "behavior"), learner.q, rng)
    fixed = FrozenPolicy(check_policy("policy", policy or Uniform()))
    return Behavior(fixed, ActionValues(env.actions), rng)


def _observed(update: Listener, on_step: Callable[[Transition], object]) -> Listener:
    def update_and_tell(*step: Any) -> None:
        update(*step)
        on_step(Transition(*step[:4]))

    return update_and_tell
