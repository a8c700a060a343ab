"""Homework: replace each `raise NotImplementedError` with your code.

`env` follows the Gymnasium API. States and actions are whole numbers, counted from 0:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

An episode is over when it has `terminated`, and then the next state is worth 0, or when a time
limit has `truncated` it, and then the next state keeps its value.
"""


def sarsa(env, num_episodes, alpha, gamma, epsilon):
    """Sarsa, as in Sutton & Barto.

    Equation (6.7). Act epsilon-greedily on Q.
    """
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for _ in range(num_episodes):
        raise NotImplementedError  # Play one episode, and learn from it.
    return Q


def q_learning(env, num_episodes, alpha, gamma, epsilon):
    """Q-learning, as in Sutton & Barto.

    Equation (6.8). Act epsilon-greedily on Q.
    """
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for _ in range(num_episodes):
        raise NotImplementedError  # Play one episode, and learn from it.
    return Q


def expected_value(values, epsilon):
    """The mean of one state's action values under the epsilon-greedy policy, as in (6.9)."""
    raise NotImplementedError
