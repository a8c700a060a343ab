"""Q-learning as in the book's box on page 131. `tdref check` passes it."""

import random


def epsilon_greedy(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    return random.choice([action for action, value in enumerate(values) if value == max(values)])


def q_learning(env, num_episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for _ in range(num_episodes):
        state, _ = env.reset()
        over = False
        while not over:
            action = epsilon_greedy(Q[state], epsilon)
            next_state, reward, terminated, truncated, _ = env.step(action)
            target = reward if terminated else reward + gamma * max(Q[next_state])
            Q[state][action] += alpha * (target - Q[state][action])
            state, over = next_state, terminated or truncated
    return Q
