"""Sarsa with one mistake, which does not stop it learning. Find it, or ask `tdref check`."""

from collections import defaultdict
from random import choice, random


def sarsa(env, num_episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    actions = range(env.action_space.n)
    Q = defaultdict(float)

    def choose(state):
        if random() < epsilon:
            return choice(actions)
        return max(actions, key=lambda action: Q[state, action])

    for _ in range(num_episodes):
        state, _ = env.reset()
        while True:
            action = choose(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = choose(next_state)
            next_value = 0.0 if terminated else Q[next_state, next_action]
            Q[state, action] += alpha * (reward + gamma * next_value - Q[state, action])
            if terminated or truncated:
                break
            state = next_state
    return Q
