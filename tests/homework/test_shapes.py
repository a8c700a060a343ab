"""Each shape of submission passes when right, and fails when γ is put on the reward."""

from textwrap import dedent

import pytest

from tdref.homework import Expectation, check_submission
from tests.homework.submissions import HELPERS, answer, check, edited, finding, notebook, write

SHAPES = {
    "agent told of the end": """
class Learner:
    def __init__(self, n_actions, lr, discount, eps):
        self.n, self.lr, self.discount, self.eps, self.memory = n_actions, lr, discount, eps, {}

    def choose_action(self, obs):
        return pick(self.memory.setdefault(obs, [0.0] * self.n), self.eps)

    def learn(self, obs, action, r, terminated, next_obs):
        gamma, row = self.discount, self.memory.setdefault(obs, [0.0] * self.n)
        ahead = 0 if terminated else max(self.memory.get(next_obs, [0.0]))
        row[action] += self.lr * (r + gamma * ahead - row[action])
""",
    "agent that starts, steps and ends": """
class SarsaAgent:
    def agent_init(self, info):
        self.alpha, self.gamma, self.epsilon = info["step_size"], info["discount"], info["epsilon"]
        self.q = [[0.0] * info["num_actions"] for _ in range(info["num_states"])]

    def agent_start(self, state):
        self.s, self.a = state, pick(self.q[state], self.epsilon)
        return self.a

    def agent_step(self, reward, state):
        s, a = self.s, self.a
        self._move(s, a, reward, self.q[state][self.agent_start(state)])
        return self.a

    def agent_end(self, reward):
        self._move(self.s, self.a, reward, 0)

    def _move(self, s, a, r, ahead):
        gamma = self.gamma
        self.q[s][a] += self.alpha * (r + gamma * ahead - self.q[s][a])
""",
    "update function that returns the value": """
def td0_update(V, s, r, s_next, done, gamma, alpha):
    ahead = 0 if done else V[s_next]
    return V[s] + alpha * (r + gamma * ahead - V[s])
""",
    "update function whose last next state is a word": """
def q_learning(s, a, r, s_, value, params):
    gamma, ahead = params["gamma"], 0 if s_ == "terminal" else max(value[s_])
    value[s][a] += params["alpha"] * (r + gamma * ahead - value[s][a])
""",
    "function of many episodes that copies its table": """
def td0(trajs, alpha, gamma, init_V):
    V = init_V.copy()
    for traj in trajs:
        for t, (s, _, r, s2) in enumerate(traj, 1):
            ahead = V[s2] if t < len(traj) else 0
            V[s] += alpha * (r + gamma * ahead - V[s])
    return V
""",
    "agent whose rate is that of acting greedily": """
class ExpectedSarsa:
    def __init__(self, env, alpha, gamma, e_greedy=0.9):
        self.Q, self.alpha, self.gamma, self.epsilon = blank(env), alpha, gamma, e_greedy

    def act(self, s):
        return best(self.Q[s]) if random.random() < self.epsilon else random.randrange(4)

    def learn(self, s, a, r, s2):
        gamma, ahead = self.gamma, dot(weights(self.Q[s2], 1 - self.epsilon), self.Q[s2])
        self.Q[s][a] += self.alpha * (r + gamma * ahead - self.Q[s][a])
""",
    "own grid world": """
class Corridor:
    actions = ["west", "east", "wait"]
    goal = (0, 6)

    def reset(self):
        self.cell = (0, 0)
        return self.cell

    def step(self, move):
        self.cell = (0, max(0, self.cell[1] + {"west": -1, "east": 1, "wait": 0}[move]))
        return -1, self.cell, self.cell == self.goal


def q_learning(episodes, alpha=0.5, gamma=1, epsilon=0.1):
    world = Corridor()
    Q = {(0, x): [0.0] * 3 for x in range(7)}
    for _ in range(episodes):
        world.reset()
        done = False
        while not done:
            s = world.cell
            a = pick(Q[s], epsilon)
            r, s2, done = world.step(world.actions[a])
            ahead = 0 if done else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * ahead - Q[s][a])
    return Q
""",
}

SCRIPT = """
import gym
import matplotlib.pyplot as plt
import numpy as np

figure, (left, right) = plt.subplots(1, 2)
alpha, gamma, epsilon = 0.5, 1.0, 0.1
games = int(input("How many? "))
env = gym.make("Taxi-v3")
Q = np.zeros((500, 6), dtype=np.float32)
for game in range(games):
    s, done = env.reset(), False
    while not done:
        a = np.random.randint(6) if np.random.rand() < epsilon else Q[s].argmax()
        s2, r, done, info = env.step(a)
        ahead = 0 if done else Q[s2].max()
        Q[s, a] += alpha * (r + gamma * ahead - Q[s, a])
        s = s2
"""
MISTAKE = ("r + gamma * ahead", "gamma * (r + ahead)")


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_driven(tmp_path, shape):
    assert finding(tmp_path, HELPERS + SHAPES[shape]).verdict == "pass"
    wrong = finding(tmp_path, edited(HELPERS + SHAPES[shape], *MISTAKE))
    assert (wrong.verdict, wrong.mistakes) == ("fail", ["gamma-on-reward"])


ROW_AND_COLUMN = ("Q[s]", "Q[divmod(s, WIDTH)]", "Q[s2]", "Q[divmod(s2, WIDTH)]")
TABLES = {
    "flat list": (
        *("Q = blank(env)", "n = env.nA; Q = [0.0] * (env.nS * n)", "Q[s][a]", "Q[s * n + a]"),
        *("Q[s]", "Q[s * n : s * n + n]", "Q[s2]", "Q[s2 * n : s2 * n + n]"),
    ),
    "dict by row and column": (
        *("Q = blank(env)", "WIDTH = 4; Q = defaultdict(lambda: [0.0] * 4)", *ROW_AND_COLUMN),
        *("import random", "import random\nfrom collections import defaultdict"),
    ),
    "array by row and column": (
        *("Q = blank(env)", "HEIGHT, WIDTH = 4, 12; Q = np.zeros((HEIGHT, WIDTH, 4))"),
        *("import random", "import random\nimport numpy as np", *ROW_AND_COLUMN),
        *("row.index(max(row))", "int(row.argmax())"),
    ),
}


@pytest.mark.parametrize("table", TABLES)
def test_a_table_is_read(tmp_path, table):
    text = answer("q_learning", *TABLES[table])
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, *MISTAKE)).mistakes == ["gamma-on-reward"]


def test_two_tables_may_be_stacked_in_each_state(tmp_path):
    text = "import collections, numpy\n" + answer(
        "double_q_learning",
        *(
            "Q1, Q2 = blank(env), blank(env)",
            "Q = collections.defaultdict(lambda: numpy.zeros((2, 4)))",
        ),
        *("Q1[s], Q2[s]", "*Q[s]", "(Q1, Q2) if", "(0, 1) if", "(Q2, Q1)", "(1, 0)"),
        *("other[s2][best(own[s2])]", "Q[s2][other][Q[s2][own].argmax()]"),
        *("own[s][a]", "Q[s][own][a]", "return Q1, Q2", "return Q"),
    )
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, *MISTAKE)).mistakes == ["gamma-on-reward"]


def test_gamma_may_be_the_environments(tmp_path):
    text = answer(
        "sarsa", " gamma=1.0,", "", "    Q = blank(env)", "    Q, gamma = blank(env), env.gamma"
    )
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, *MISTAKE)).mistakes == ["gamma-on-reward"]


def test_a_script_has_its_constants_varied_so_that_gamma_of_1_hides_nothing(tmp_path):
    right = check(tmp_path, SCRIPT)
    assert (right.verdict, right.algorithm, right.entry) == ("pass", "q_learning", None)
    assert check(tmp_path, edited(SCRIPT, *MISTAKE)).mistakes == ("gamma-on-reward",)


def test_a_notebook_reports_each_definition_and_leaves_top_level_work_alone(tmp_path):
    text = notebook(
        "%matplotlib inline\n!pip install gym\nimport os\nfrom course import plots",
        "os.kill(os.getpid(), 9)",
        answer("sarsa", *MISTAKE),
        "extra =  # optional",
        answer("sarsa"),
        "%%time\nwhile True:\n    plots.show(sarsa(None, 10**9))",
    )
    first, second = check_submission(write(tmp_path, text, "1 - my lab.ipynb"))
    assert (first.verdict, second.verdict) == ("fail", "pass")
    assert "cell 4, line 26" in first.message


@pytest.mark.parametrize(
    "later",
    [
        "%%add_to Learner\n{method}",
        "{method}Learner.learn = learn",
        "class Learner(Learner):\n{indented}",
    ],
)
def test_a_class_may_be_finished_in_a_later_cell(tmp_path, later):
    head, _, body = SHAPES["agent told of the end"].partition("    def learn")
    first = HELPERS + head + "    def learn(self, obs, action, r): raise NotImplementedError"
    later = later.format(method=dedent("    def learn" + body), indented="    def learn" + body)
    assert check(tmp_path, notebook(first, later), "lab.ipynb").verdict == "pass"
    wrong = check(tmp_path, notebook(first, edited(later, *MISTAKE)), "lab.ipynb")
    assert wrong.mistakes == ("gamma-on-reward",)


def test_a_script_that_steps_by_its_epsilon_fails(tmp_path):
    assert check(tmp_path, edited(SCRIPT, "+= alpha", "+= epsilon")).verdict == "fail"


def test_a_generator_that_takes_no_steps_is_replaced(tmp_path):
    text = """
        def mc_prediction(generate_episode, episodes, alpha, gamma):
            V = {}
            for _ in range(episodes):
                ahead = 0
                for s, _, r in reversed(generate_episode()):
                    ahead = r + gamma * ahead
                    V[s] = V.get(s, 0) + alpha * (ahead - V.get(s, 0))
            return V

        mc_prediction(lambda: [("A", 0, 1)], 10, 0.1, 1)
    """
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, *MISTAKE)).mistakes == ["gamma-on-reward"]


def test_a_module_beside_the_file_is_used_and_a_missing_one_is_never_guessed_at(tmp_path):
    text = "from tools import *\n" + answer("sarsa").removeprefix(HELPERS)
    missing = check(tmp_path, text)
    assert missing.verdict == "unchecked"
    assert "`tools`" in missing.message
    write(tmp_path, HELPERS, "tools.py")
    assert check(tmp_path, text).verdict == "pass"


def test_a_missing_base_class_is_named_only_where_the_agent_needs_it(tmp_path):
    text = """
        from course import Agent

        class QLearning(Agent):
            def __init__(self, n_actions, alpha, gamma):
                Agent.__init__(self)
                self.alpha, self.gamma = alpha, gamma
                self.q = [[0.0] * n_actions for _ in range(7)]

            def update(self, state, action, reward, next_state):
                target = reward + self.gamma * max(self.q[next_state])
                self.q[state][action] += self.alpha * (target - self.q[state][action])
    """
    assert check(tmp_path, text).verdict == "pass"
    inherits = check(tmp_path, text.replace("max(self.q[next_state])", "self.best(next_state)"))
    assert inherits.verdict == "unchecked"
    assert "`course.Agent`" in inherits.message


def test_an_answer_may_be_in_a_base_class_that_is_missing(tmp_path):
    text = "import course\nclass Mine(course.Agent):\n    def worth(self, state): return 0"
    result = check(tmp_path, text, expect=[Expectation("sarsa")])
    assert (result.verdict, "`course`" in result.message) == ("unchecked", True)


@pytest.mark.parametrize("name", ["entorno", "kornyezet"])
def test_the_environment_is_known_by_its_use(tmp_path, name):
    text = answer("sarsa").replace("env", name)
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, *MISTAKE)).mistakes == ["gamma-on-reward"]


def test_a_script_that_reads_a_variable_before_setting_it_crashes(tmp_path):
    assert check(
        tmp_path, edited(SCRIPT, "Q[s].argmax", "Q[s2].argmax", "epsilon else", "0 else")
    ).mistakes == ("crashes",)


def test_an_epsilon_that_is_only_typed_into_the_weights_is_found(tmp_path):
    text = answer(
        "expected_sarsa",
        *(", epsilon=0.1", "", "pick(Q[s], epsilon)", "draw(Q[s])", "pick(Q[s2], epsilon)"),
        *("draw(Q[s2])", "epsilon / len(row) + (1 - epsilon)", "0.2 / len(row) + 0.8"),
        *("weights(row, epsilon)", "weights(row)", "weights(Q[s2], epsilon)", "weights(Q[s2])"),
    )
    text += "def draw(row): return random.choices(range(len(row)), weights(row))[0]"
    assert finding(tmp_path, text).verdict == "pass"
    assert finding(tmp_path, edited(text, "r + gamma", "r - gamma")).verdict == "fail"


def test_an_unknown_word_in_a_name_may_mean_double(tmp_path):
    text = answer("double_q_learning", "double_q_learning", "kettos_q_learning")
    found = finding(tmp_path, text)
    assert (found.verdict, found.algorithm) == ("pass", "double_q_learning")


def test_double_q_learning_may_be_filed_as_q_learning(tmp_path):
    text = answer("double_q_learning", "double_q_learning", "main")
    assert check(tmp_path, text, "q_learning.py").verdict == "pass"


def test_an_argument_is_taken_from_a_call_in_a_loop_over_functions(tmp_path):
    text = answer("sarsa", "(env, episodes,", "(env, episodes, helper,", "pick(Q", "helper(Q")
    assert finding(tmp_path, text + "for f in [sarsa]: f(None, 9, pick)").verdict == "pass"


def test_an_episode_may_come_as_one_list_for_each_part(tmp_path):
    text = """
        def mc_prediction(V, states, rewards, alpha, gamma):
            G = 0
            for s, r in zip(states[::-1], rewards[::-1]):
                G = r + gamma * G
                V[s] += alpha * (G - V[s])
    """
    assert finding(tmp_path, text).verdict == "pass"
    wrong = text.replace("r + gamma * G", "gamma * (r + G)")
    assert finding(tmp_path, wrong).mistakes == ["gamma-on-reward"]


def test_a_step_that_gives_something_unknown_is_not_guessed_at(tmp_path):
    text = answer(
        "td0", "s2, r, done, _ =", "r, discount, s2 =", "r if done else r + gamma", "r + discount"
    )
    result = check(tmp_path, text)
    assert (result.verdict, "`r`, `discount`, `s2`" in result.message) == ("unchecked", True)


def test_a_number_of_the_files_own_task_is_not_held_against_it(tmp_path):
    text = answer(
        "sarsa", "(env, episodes,", "(env, home, episodes,", "    for k", "    Q[home]\n    for k"
    )
    assert check(tmp_path, text + "sarsa(None, 5000, 10)").verdict == "unchecked"


def test_two_tables_that_stay_equal_are_not_taken_for_one(tmp_path):
    both = "for own, other in [(Q1, Q2) if random.random() < 0.5 else (Q2, Q1)]:"
    text = answer("double_q_learning", "double_q_learning", "train", both, "if True:")
    text = edited(
        text,
        *("other[s2][best(own[s2])]", "Q2[s2][best(Q1[s2])]"),
        "own[s][a] += alpha * (r + gamma * ahead - own[s][a])",
        "; ".join(f"{q}[s][a] += alpha * (r + gamma * ahead - {q}[s][a])" for q in ("Q1", "Q2")),
    )
    assert "double-both-updated" in finding(tmp_path, text).mistakes


def test_a_network_beside_the_answer_is_passed_over(tmp_path):
    deep = answer(
        "q_learning", "def q_learning", "def part_two", "return Q", "optimizer.zero_grad()"
    )
    assert check(tmp_path, answer("sarsa") + deep).algorithm == "sarsa"


def test_a_file_of_helpers_holds_nothing_to_check(tmp_path):
    assert check_submission(write(tmp_path, HELPERS)) == []


def test_each_expectation_is_answered_and_strict_fails_a_warning(tmp_path):
    text = answer("sarsa", "0.0 if terminated else ", "")
    expect = [Expectation("td0"), Expectation("sarsa"), Expectation("q_learning", "absent")]
    results = check_submission(write(tmp_path, text), expect=expect, strict=True)
    assert [(one.algorithm, one.verdict, one.mistakes + one.warnings) for one in results] == [
        ("td0", "fail", ("not-implemented",)),
        ("sarsa", "fail", ("relies-on-terminal-row",)),
        ("q_learning", "fail", ("not-implemented",)),
    ]


def sarsa(submission, env, episodes, alpha, gamma, epsilon):
    return submission.sarsa((env, episodes, alpha, gamma, epsilon))


def test_an_unknown_shape_is_unchecked_until_it_has_an_adapter(tmp_path):
    names = "env, episodes, alpha, gamma, epsilon"
    signature = "env, episodes, alpha=0.5, gamma=1.0, epsilon=0.1):"
    text = answer("sarsa", signature, f"bundle):\n    {names} = bundle")
    alone = check(tmp_path, text)
    assert alone.verdict == "unchecked"
    assert "`bundle`" in alone.message
    assert "def sarsa(submission, env" in alone.message
    assert check(tmp_path, text, adapter=sarsa).verdict == "pass"
    assert check(tmp_path, edited(text, *MISTAKE), adapter=__file__).mistakes == (
        "gamma-on-reward",
    )


def test_an_adapter_that_the_child_could_not_load_is_refused(tmp_path):
    with pytest.raises(ValueError, match="top level"):
        check(tmp_path, "", adapter=lambda submission: None)
