"""Other libraries on the cliff, at α 0.5, ε 0.1 and γ 1, each used at its fastest.

Each function takes an algorithm's name and gives a callable that trains once and returns the
number of steps that it took. Building and compiling happen before that, and are not timed.
"""

import contextlib
import io
from random import Random

from tdref import TERMINAL, envs

ALPHA, EPSILON, EPISODES = 0.5, 0.1, 1000


def look_up_table():
    """The cliff as moves[state][action] = (reward, next state), with the start first."""
    cliff = envs.CliffWalking()
    ((_, start),) = cliff.starts()
    states = sorted(cliff.states(), key=lambda state: state != start)
    number = {state: i for i, state in enumerate([*states, TERMINAL])}
    return [
        [(float(r), number[to]) for a in cliff.actions(s) for _, r, to in cliff.outcomes(s, a)]
        for s in states
    ]


def inlined(algorithm):
    """One loop over lists, with no classes and no checks: the limit of plain Python."""
    if algorithm != "Q-learning":
        return None
    moves = look_up_table()
    goal = len(moves)

    def run():
        random = Random(0).random
        q = [[0.0] * 4 for _ in range(goal + 1)]
        steps = 0
        for _ in range(EPISODES):
            state = 0
            while state != goal:
                row = q[state]
                if random() < 0.1:
                    action = int(random() * 4)
                else:
                    best = max(row)
                    if row.count(best) == 1:
                        action = row.index(best)
                    else:
                        ties = [a for a in range(4) if row[a] == best]
                        action = ties[int(random() * len(ties))]
                reward, state = moves[state][action]
                row[action] += 0.5 * (reward + max(q[state]) - row[action])
                steps += 1
        return steps

    return run


def introrl(algorithm):
    from importlib import import_module

    from introrl.agent_supt.learning_tracker import LearnTracker
    from introrl.black_box_sims.cliff_walking import CliffWalkingSimulation

    name = {
        "Q-learning": "qlearning_epsilon_greedy",
        "Sarsa": "sarsa_epsilon_greedy",
        "Expected Sarsa": "expected_sarsa_eps_greedy",
        "Double Q": "dbl_qlearning_epsilon_greedy",
    }[algorithm]
    learn = getattr(import_module(f"introrl.td_funcs.{name}"), name)
    cliff = CliffWalkingSimulation()

    def run():
        tracker = LearnTracker()
        quiet = dict.fromkeys(["do_summ_print", "show_last_change", "show_banner"], False)
        budget = {"min_num_episodes": EPISODES, "max_num_episodes": EPISODES}
        with contextlib.redirect_stdout(io.StringIO()):
            learn(cliff, tracker, alpha=ALPHA, epsilon=EPSILON, gamma=1.0, **quiet, **budget)
        return sum(tracker.steps_per_episode())

    return run


def msdm(algorithm):
    from msdm.algorithms import tdlearning
    from msdm.core.distributions import DeterministicDistribution
    from msdm.core.mdp import QuickTabularMDP

    moves = look_up_table()
    landings = [[DeterministicDistribution(to) for _, to in row] for row in moves]
    cliff = QuickTabularMDP(
        lambda s, a: landings[s][a],
        reward=lambda s, a, _: moves[s][a][0],
        actions=(0, 1, 2, 3),
        initial_state=0,
        is_absorbing=lambda s: s == len(moves),
    )
    kind = {
        "Q-learning": tdlearning.QLearning,
        "Sarsa": tdlearning.SARSA,
        "Expected Sarsa": tdlearning.ExpectedSARSA,
        "Double Q": tdlearning.DoubleQLearning,
    }[algorithm]

    class StepCounter(tdlearning.EpisodeRewardEventListener):
        steps = 0

        def end_of_timestep(self, local_vars):
            self.steps += 1

        def results(self):
            return self.steps

    learner = kind(EPISODES, ALPHA, EPSILON, seed=0, event_listener_class=StepCounter)
    return lambda: learner.train_on(cliff).event_listener_results


def table_rl(algorithm):
    import gymnasium
    from table_rl import explorers, learners, step_size_schedulers

    kind = {
        "Q-learning": learners.QLearning,
        "Sarsa": learners.SARSA,
        "Expected Sarsa": learners.ExpectedSarsa,
        "Double Q": learners.DoubleQLearning,
    }[algorithm]
    step_sizes = [step_size_schedulers.ConstantStepSize(ALPHA)] * (1 + (algorithm == "Double Q"))
    cliff = gymnasium.make("CliffWalking-v1")

    def run(steps=5000):
        agent = kind(48, 4, *step_sizes, explorers.ConstantEpsilonGreedy(EPSILON, 4), discount=1.0)
        state, _ = cliff.reset(seed=0)
        for _ in range(steps):
            state, reward, terminated, truncated, _ = cliff.step(agent.act(state, True))
            agent.observe(state, reward, terminated, truncated, True)
            if terminated:
                state, _ = cliff.reset()
        return steps

    return run


def rlax_drawn_ahead(algorithm):
    """As `rlax`, with all random numbers drawn in one call, so the loop holds only arithmetic."""
    return rlax(algorithm, steps=200_000, drawn_ahead=True)


def rlax(algorithm, steps=25_000, drawn_ahead=False):
    """Inside `lax.scan`, with one key for each step and rlax's own ε-greedy sampler."""
    import jax
    import jax.numpy as jnp
    import rlax

    moves = jnp.array(look_up_table())
    rewards, landings, goal = moves[..., 0], moves[..., 1].astype(int), len(moves)
    policy = rlax.epsilon_greedy(EPSILON)

    def choose(values, draw):
        if drawn_ahead:
            return jnp.minimum(jnp.sum(jnp.cumsum(policy.probs(values)) < draw), 3)
        return policy.sample(draw, values)

    def coin(draw):
        return (draw < 0.5 if drawn_ahead else jax.random.bernoulli(draw)).astype(int)

    def step(carry, draws):
        q, s, a = carry
        if algorithm != "Sarsa":
            a = choose(q[:, s].sum(0), draws[0])
        over = landings[s, a] == goal
        s2 = jnp.where(over, 0, landings[s, a])
        i = coin(draws[1]) if algorithm == "Double Q" else 0
        common, a2 = (q[i, s], a, rewards[s, a], 1.0 - over), a
        if algorithm == "Q-learning":
            error = rlax.q_learning(*common, q[0, s2])
        elif algorithm == "Sarsa":
            a2 = choose(q[0, s2], draws[0])
            error = rlax.sarsa(*common, q[0, s2], a2)
        elif algorithm == "Expected Sarsa":
            error = rlax.expected_sarsa(*common, q[0, s2], policy.probs(q[0, s2]))
        else:
            error = rlax.double_q_learning(*common, q[1 - i, s2], q[i, s2])
        return (q.at[i, s, a].add(ALPHA * error), s2, a2), None

    @jax.jit
    def learn(key):
        q = jnp.zeros((1 + (algorithm == "Double Q"), goal, 4))
        draws = (jax.random.uniform if drawn_ahead else jax.random.split)(key, (steps, 2))
        return jax.lax.scan(step, (q, 0, 0), draws)[0][0]

    def run():
        start_value = float(learn(jax.random.key(0))[:, 0].mean(0).max())
        assert -40 < start_value < -12, "the loop did not learn the cliff"
        return steps

    run()
    return run
