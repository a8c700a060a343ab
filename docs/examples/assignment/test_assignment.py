"""The assignment's tests. Fill in homework.py, then run `pytest` in this folder."""

import random

import pytest


@pytest.mark.points(4)
def test_sarsa(check_homework):
    check_homework("homework.py", "sarsa", entry="sarsa")


@pytest.mark.points(4)
def test_q_learning(check_homework):
    check_homework("homework.py", "q_learning", entry="q_learning")


@pytest.mark.points(2)
def test_expected_value(check_homework):
    check_homework("homework.py", "expected_sarsa", adapter=expected_sarsa)


def expected_sarsa(submission, env, num_episodes, alpha, gamma, epsilon):
    """An adapter: students write only the expectation, so this supplies the loop around it."""
    actions = range(env.action_space.n)
    Q = [[0.0 for _ in actions] for _ in range(env.observation_space.n)]
    for _ in range(num_episodes):
        (state, _), over = env.reset(), False
        while not over:
            greedy = Q[state].index(max(Q[state]))
            action = random.choice(actions) if random.random() < epsilon else greedy
            next_state, reward, terminated, truncated, _ = env.step(action)
            ahead = 0.0 if terminated else submission.expected_value(Q[next_state], epsilon)
            Q[state][action] += alpha * (reward + gamma * ahead - Q[state][action])
            state, over = next_state, terminated or truncated
    return Q
