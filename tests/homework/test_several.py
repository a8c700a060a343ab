"""A file that holds several algorithms gets a verdict for each, on that algorithm's own code."""

from tdref.homework import check_submission
from tests.homework.submissions import HELPERS, edited, write

AGENTS = """
import gym

class QLearningAgent:
    def __init__(self, env, alpha=0.5, gamma=1.0, epsilon=0.1):
        self.Q, self.alpha, self.gamma, self.epsilon = blank(env), alpha, gamma, epsilon

    def act(self, s):
        return pick(self.Q[s], self.epsilon)

    def ahead(self, row):
        return max(row)

    def update(self, s, a, r, s2, done):
        target = r if done else r + self.gamma * self.ahead(self.Q[s2])
        self.Q[s][a] += self.alpha * (target - self.Q[s][a])

class ExpectedSarsaAgent(QLearningAgent):
    def ahead(self, row):
        return dot(weights(row, self.epsilon), row)

env = gym.make("CliffWalking-v0")
for kind in (QLearningAgent, ExpectedSarsaAgent):
    agent = kind(env)
    for episode in range(500):
        s, done = env.reset(), False
        while not done:
            a = agent.act(s)
            s2, r, done, _ = env.step(a)
            agent.update(s, a, r, s2, done)
            s = s2
"""

UPDATES = """
import gym

def q_learning_update(Q, s, a, r, s2, alpha, gamma):
    Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])

def expected_sarsa_update(Q, s, a, r, s2, alpha, gamma, epsilon=0.1):
    row = Q[s2]
    Q[s][a] += alpha * (r + gamma * dot(weights(row, epsilon), row) - Q[s][a])

def run(rule):
    env = gym.make("CliffWalking-v0")
    Q = blank(env)
    for episode in range(500):
        s, done = env.reset(), False
        while not done:
            a = pick(Q[s], 0.1)
            s2, r, done, _ = env.step(a)
            rule(Q, s, a, r, s2, 0.5, 1.0)
            s = s2

for rule in (q_learning_update, expected_sarsa_update):
    run(rule)
"""


def verdicts(folder, text):
    results = check_submission(write(folder, HELPERS + text))
    return [(one.algorithm, one.verdict, *one.mistakes) for one in results]


def both_are_judged(folder, text):
    assert verdicts(folder, text) == [("q_learning", "pass"), ("expected_sarsa", "pass")]
    wrong = edited(text, "dot(weights(row, ", "dot(evenly(row, ")
    wrong = "evenly = lambda row, epsilon: [1 / len(row)] * len(row)\n" + wrong
    assert verdicts(folder, wrong) == [
        ("q_learning", "pass"),
        ("expected_sarsa", "fail", "expectation-uniform"),
    ]


def test_one_loop_runs_a_class_and_then_its_subclass(tmp_path):
    both_are_judged(tmp_path, AGENTS)


def test_one_loop_runs_two_update_functions(tmp_path):
    both_are_judged(tmp_path, UPDATES)
