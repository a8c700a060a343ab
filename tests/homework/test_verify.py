"""`verify`, and the report that a student reads."""

import random
import re

import pytest

from tdref.homework import verify

GAMMA = 1.0
V = {"kept": 1}


def td0(env, episodes, alpha):
    for _ in range(episodes):
        state, done = env.reset(), False
        while not done:
            after, reward, done, _ = env.step(env.action_space.sample())
            V.pop("kept", None)
            old = V.get(state, 0.0)
            V[state] = old + alpha * (reward + (0 if done else GAMMA * V.get(after, 0.0)) - old)
            state = after


class Agent:
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        self.Q = [[0.0] * n_actions for _ in range(n_states)]
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
        self.rng = random.Random(1)

    def act(self, state):
        row = self.Q[state]
        explores = self.rng.random() < self.epsilon
        return self.rng.randrange(len(row)) if explores else row.index(max(row))

    def update(self, state, action, reward, next_state):
        self.Q[state][action] += self.alpha * (
            self.target(reward, next_state) - self.Q[state][action]
        )

    def target(self, reward, next_state):
        return reward + self.gamma * max(self.Q[next_state])


class Clipped(Agent):
    def target(self, reward, next_state):
        return reward + self.gamma * max(0, *self.Q[next_state])


class Either(Agent):
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon, method="expected"):
        super().__init__(n_states, n_actions, alpha, gamma, epsilon)
        self.method = method

    def target(self, reward, next_state):
        row = self.Q[next_state]
        explores = self.epsilon * (sum(row) / len(row) - max(row))
        return reward + self.gamma * (max(row) if self.method == "q" else max(row) + explores)


@pytest.mark.parametrize("algorithm", ["q_learning", "expected_sarsa"])
def test_a_switch_is_set_to_the_algorithm_that_is_asked_for(algorithm):
    assert verify(Either, algorithm).algorithm == algorithm


def test_a_right_function_passes_and_its_globals_are_as_they_were():
    state = random.getstate()
    assert verify(td0, "td0").verdict == "pass"
    assert (GAMMA, V, random.getstate()) == (1.0, {"kept": 1}, state)


def test_a_warning_passes_unless_strict():
    assert verify(Agent, "q_learning").warnings == ("relies-on-terminal-row",)
    with pytest.raises(AssertionError, match="strict"):
        verify(Agent, "q_learning", strict=True)


def test_the_report_shows_arithmetic_that_adds_up_with_the_mistake_and_its_place():
    with pytest.raises(AssertionError) as raised:
        verify(Clipped, "q_learning")
    report = str(raised.value)
    working, book = re.search(r"\n +=(.*) = (\S+)\n", report).groups()
    assert eval(working.replace("×", "*").replace("−", "-")) == pytest.approx(float(book), rel=1e-4)
    assert float(re.search(r"Your code: .* = (\S+)", report)[1]) != pytest.approx(float(book))
    for part in ("`Clipped` (test_verify.py, line", "max-starts-at-zero", "notes/q-learning.md"):
        assert part in report


def test_a_wrong_call_is_a_value_error():
    with pytest.raises(ValueError, match="unknown algorithm 'salsa'"):
        verify(td0, "salsa")
    with pytest.raises(ValueError, match="function or a class"):
        verify(3, "sarsa")


EPSILON = 0.1


def explores(epsilon=EPSILON):
    return random.random() < epsilon


def picks(row, *, epsilon=EPSILON):
    return random.randrange(len(row)) if explores(epsilon) else row.index(max(row))


def q_learning(env, episodes, alpha):
    q = [[0.0] * env.nA for _ in range(env.nS)]
    for _ in range(episodes):
        state, done = env.reset(), False
        while not done:
            action = picks(q[state])
            after, reward, done, _ = env.step(action)
            target = reward + (0 if done else GAMMA * max(q[after]))
            q[state][action] += alpha * (target - q[state][action])
            state = after
    return q


def test_a_constant_that_is_bound_as_a_default_is_swapped_and_put_back():
    assert verify(q_learning, "q_learning").verdict == "pass"
    assert (explores.__defaults__, picks.__kwdefaults__) == ((0.1,), {"epsilon": 0.1})
