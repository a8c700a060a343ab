"""A file that holds several algorithms gets a verdict for each, on that algorithm's own code."""

from textwrap import indent

import pytest

from tdref.homework import Expectation, check_submission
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


def loop(*update):
    """Training, with these lines between choosing A′ and moving Q."""
    return f"""
Q = blank(env)
for episode in range(500):
    s, done = env.reset(), False
    a = pick(Q[s], epsilon)
    while not done:
        s2, r, done, _ = env.step(a)
        a2 = pick(Q[s2], epsilon)
{indent(chr(10).join(update), " " * 8)}
        Q[s][a] += alpha * (r + gamma * ahead - Q[s][a])
        s, a = s2, a2
"""


def under(head, *blocks):
    return head + indent("".join(blocks), "    ")


SETTINGS = """
import argparse, functools, gym
env = gym.make("CliffWalking-v0")
alpha, gamma, epsilon = 0.5, 1.0, 0.1
"""
SARSA, Q_LEARNING = "ahead = Q[s2][a2]", "ahead = max(Q[s2])"
BRANCHES = f"if method == 'sarsa': {SARSA}", f"else: {Q_LEARNING}"
TARGETS = """
def sarsa_target(Q, s, s2, a2): return Q[s2][a2]
def q_learning_target(Q, s, s2, a2): return max(Q[s2])
TARGETS = {"sarsa": sarsa_target, "q": q_learning_target}
"""
PLUGGED = loop("ahead = target(Q, s, s2, a2)")
SWITCHES = {
    "a loop over names": under("for method in ['sarsa', 'q']:", loop(*BRANCHES)),
    "a name that reaches the else": under("def train(env, method):", loop(*BRANCHES))
    + "train(env, 'sarsa'), train(env, 'Q-learning')",
    "an option of the command": under(
        "def main():\n    parser = argparse.ArgumentParser()"
        "\n    parser.add_argument('--method', choices=['sarsa', 'q_learning'])"
        "\n    args = parser.parse_args()",
        loop(*BRANCHES).replace("method", "args.method"),
    ),
    "match": under(
        "def train(env, kind):",
        loop("match kind.lower():", f"  case 'sarsa': {SARSA}", f"  case 'ql': {Q_LEARNING}"),
    ),
    "a flag": under(
        "def train(env, q_learning=False):", loop(SARSA, f"if q_learning: {Q_LEARNING}")
    ),
    "a flag for the side": under(
        "def train(env, off_policy=False):", loop(SARSA, f"if off_policy: {Q_LEARNING}")
    ),
    "a table of targets": TARGETS
    + under("def train(env, name):", loop("ahead = TARGETS[name](Q, s, s2, a2)")),
    "a target that is passed": TARGETS
    + under("def train(env, target):", PLUGGED)
    + "for label, one in TARGETS.items(): train(env, one)",
    "partial": TARGETS
    + under("def train(env, target):", PLUGGED)
    + "first = functools.partial(train, target=sarsa_target)\n"
    + "second = functools.partial(train, target=q_learning_target)",
    "a factory": TARGETS
    + under("def make(target):", under("\ndef learn(env):", PLUGGED), "return learn\n")
    + "first, second = make(sarsa_target), make(q_learning_target)",
    "partial, with targets that name nothing": "sampled = lambda Q, s, s2, a2: Q[s2][a2]\n"
    + under("def train(target, env):", PLUGGED)
    + "sarsa = functools.partial(train, sampled)\n"
    + "q_learning = functools.partial(train, lambda Q, s, s2, a2: max(Q[s2]))",
    "wrappers that set a flag": under(
        "def train(env, off_policy):", loop(SARSA, f"if off_policy: {Q_LEARNING}")
    )
    + "def sarsa(env): return train(env, False)\ndef q_learning(env): return train(env, True)",
    "two names for one switch": "def worth(mode, Q, s, s2, a2):\n"
    "    return Q[s2][a2] if mode == 'sarsa' else max(Q[s2])\n"
    + under(
        "for method in ('sarsa', 'q'):",
        loop("ahead = worth(method, Q, s, s2, a2)", "if method == 'q': a2 = pick(Q[s2], epsilon)"),
    ),
    "an else that the file never reaches": under("def train(env, method):", loop(*BRANCHES)),
    "an else beside another algorithm's name": under("def train(env, method):", loop(*BRANCHES))
    + "for method in ('sarsa', 'expected_sarsa'): print(method)",
    "a wrapper for one side only": "def sarsa(env): return train(env, 'sarsa')\n"
    + under("def train(env, method):", loop(*BRANCHES)),
    "a second target that names nothing": TARGETS.replace("q_learning_target", "greedy")
    + under("def train(env, target):", PLUGGED)
    + "train(env, sarsa_target), train(env, greedy)",
    "two loops in a function": under("def main():", loop(SARSA), loop(Q_LEARNING)),
    "two loops in a loop": under("for run in range(9):", loop(SARSA), loop(Q_LEARNING)),
    "generators": under("def sarsa(env):", loop(SARSA), "    yield Q\n")
    + under("def q_learning(env):", loop(Q_LEARNING), "    yield Q\n"),
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_side_of_a_switch_is_judged(tmp_path, switch):
    text = SETTINGS + SWITCHES[switch]
    assert verdicts(tmp_path, text) == [("sarsa", "pass"), ("q_learning", "pass")]
    first, (_, *second) = verdicts(tmp_path, edited(text, "max(Q[s2])", "max(Q[s])"))
    assert (first, second) == (("sarsa", "pass"), ["fail", "target-from-current-state"])


@pytest.mark.parametrize(
    ("parameter", "line"),
    [
        ("name='q_learning'", "colour = 'red' if name == 'q_learning' else 'blue'"),
        ("key=''", "if key == 'q': return Q"),
        ("shape='exp'", "bonus = 0.5**episode if shape == 'exp' else 1 / (1 + episode)"),
        ("exp=False", "bonus = 0.5**episode if exp else 1 / (1 + episode)"),
        ("show=plot_q_learning", "show(Q)"),
    ],
)
def test_a_choice_that_picks_no_algorithm_is_no_switch(tmp_path, parameter, line):
    text = under(f"def train(env, {parameter}):", loop(SARSA, line))
    helper = "def plot_q_learning(Q): pass\n"
    assert verdicts(tmp_path, SETTINGS + helper + text) == [("sarsa", "pass")]


def test_a_flag_is_tried_with_each_name(tmp_path):
    mean = "if expected and method == 'sarsa': ahead = sum(Q[s2]) / 4"
    text = under("def train(env, method, expected=False):", loop(*BRANCHES, mean))
    assert sorted(verdicts(tmp_path, SETTINGS + text)) == [
        ("expected_sarsa", "fail", "expectation-uniform"),
        ("q_learning", "pass"),
        ("sarsa", "pass"),
    ]


def test_sides_that_are_swapped_fail(tmp_path):
    text = SETTINGS + SWITCHES["a flag for the side"].replace("off_policy", "on_policy")
    assert [one[1:] for one in verdicts(tmp_path, text)] == [("fail", "wrong-algorithm")] * 2


def test_a_script_claims_what_its_table_is_named_for(tmp_path):
    text = SETTINGS + loop(Q_LEARNING).replace("Q", "Q_sarsa")
    assert verdicts(tmp_path, text) == [("sarsa", "fail", "wrong-algorithm")]


def test_two_phases_on_one_table_are_one_answer(tmp_path):
    warm_up = edited(loop(Q_LEARNING), "500", "5", "epsilon", "1")
    text = under("def main():", warm_up, loop(Q_LEARNING).replace("Q = blank(env)", ""))
    assert verdicts(tmp_path, SETTINGS + text) == [("q_learning", "pass")]


def test_a_method_that_is_replaced_later_is_still_judged(tmp_path):
    first = edited(AGENTS.partition("class Expected")[0], "max(row)", "max(0, *row)")
    text = first + "def ahead(self, row): return max(row)\nQLearningAgent.ahead = ahead"
    assert [one[1] for one in verdicts(tmp_path, text)] == ["fail", "pass"]


def test_a_loop_with_learning_switched_off_is_no_answer(tmp_path):
    update = "Q[s][a] += alpha"
    testing = loop(SARSA).replace(update, f"if episode < 0: {update}")
    text = under("def main():", loop(SARSA), testing)
    assert verdicts(tmp_path, SETTINGS + text) == [("sarsa", "pass")]


def test_a_loop_that_needs_an_earlier_one_is_not_blamed_for_its_absence(tmp_path):
    text = under("def main():", loop(SARSA), "print(episode)", loop(Q_LEARNING))
    assert [one[1] for one in verdicts(tmp_path, SETTINGS + text)] == ["pass", "unchecked"]


def test_an_expected_entry_is_held_to_the_expected_side(tmp_path):
    path = write(tmp_path, HELPERS + SETTINGS + SWITCHES["a flag"])
    (result,) = check_submission(path, expect=[Expectation("q_learning", "train")])
    assert result.verdict == "pass"


def test_the_loop_that_runs_an_update_function_is_judged_with_it(tmp_path):
    stuck = edited(UPDATES, "            s = s2\n", "")
    assert {one[1:] for one in verdicts(tmp_path, stuck)} == {("fail", "state-not-advanced")}


def test_a_side_that_is_neither_written_nor_asked_for_is_not_run(tmp_path):
    text = under("def train(env, method='sarsa'):", loop(f"if method == 'sarsa': {SARSA}"))
    assert verdicts(tmp_path, SETTINGS + text) == [("sarsa", "pass")]


def test_a_warning_on_one_of_two_like_loops_is_not_lost(tmp_path):
    masked = loop("ahead = 0 if done else max(Q[s2])")
    path = write(tmp_path, HELPERS + SETTINGS + under("def main():", loop(Q_LEARNING), masked))
    assert [one.verdict for one in check_submission(path, strict=True)] == ["fail", "pass"]
