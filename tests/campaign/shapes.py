"""The shapes in which students wrap an algorithm."""

from typing import NamedTuple

from tests.campaign.fragments import ALL, MONTE_CARLO, SINGLE_CONTROL, TD_CONTROL

LOOPS = {
    "training": """
for episode in range(num_episodes):
    $each_episode
    $schedules
    $episode
""",
    "schedules": "",
    "reset": "s, _ = env.reset()",
    "step": "s2, r, terminated, truncated, _ = env.step(a)\nover = terminated or truncated",
    "steps": "while True:",
    "advance": "s = s2",
    "learn_and_stop": "$learn\nif over:\n    break",
    "episode": """
$reset
$steps
    a = $choose
    $step
    $learn_and_stop
    $advance
""",
    "carrying_episode": """
$reset
a = $choose
$steps
    $step
    a2 = $choose_next
    $learn_and_stop
    $advance
    a = $carried
""",
    "carried": "a2",
    "whole_episode": """
$reset
trail, over = [], False
while not over:
    a = $choose
    $step
    trail.append((s, a, r))
    $advance
$sweep
""",
    "sizes": "actions = list(range(env.action_space.n))\nn_states = env.observation_space.n",
    "make": "env = gym.make('CliffWalking-v1')",
}
OLD_API = {
    "reset": "s = env.reset()",
    "step": "s2, r, terminated, _ = env.step(a)\nover = terminated",
}

_NO_POLICY = ("td0", "mc_prediction", "mc_control", *TD_CONTROL)
_AT_RANDOM = "env.action_space.sample()"


class Shape(NamedTuple):
    algorithms: tuple
    program: str
    fragments: dict = {}  # noqa: RUF012


SHAPES = {
    "function": Shape(
        ALL,
        """
def $function($env_parameters):
    $sizes
    $tables
    $training
    return $result
""",
    ),
    "function with statistics, run at top level": Shape(
        ALL,
        """
def $function($env_parameters, verbose=False):
    $sizes
    $tables
    lengths = [0] * num_episodes
    $training
    return $result, {"lengths": lengths}

$make
print($function(env=env, num_episodes=1000000))
""",
    ),
    "function with a settings dict": Shape(
        (*TD_CONTROL, "mc_control"),
        """
def $function(env, config):
    $unpack_config
    num_episodes = config["num_episodes"]
    $sizes
    $tables
    $training
    return $result
""",
    ),
    "function with globals": Shape(
        (*TD_CONTROL, "mc_control"),
        """
$constants

def $function(env, num_episodes):
    $sizes
    $tables
    $training
    return $result
""",
    ),
    "function that makes its environment": Shape(
        _NO_POLICY,
        """
def $function(num_episodes, $settings):
    $make
    $sizes
    $tables
    $training
    env.close()
    return $result
""",
        {"own_policy": _AT_RANDOM},
    ),
    "script": Shape(
        _NO_POLICY,
        """
$constants
num_episodes = 100000
$make
$sizes
$tables
$training
print("finished")
""",
        {"own_policy": _AT_RANDOM},
    ),
    "class that trains": Shape(
        _NO_POLICY,
        """
class $class:
    def __init__(self, env, $settings):
        $keep_settings
        $sizes
        self.env = env
        $tables

    def train(self, num_episodes):
        env = self.env
        $training
""",
        {"own_policy": _AT_RANDOM},
    ),
    "agent with a terminated flag": Shape(
        TD_CONTROL,
        """
class $class:
    def __init__(self, env, $settings):
        $keep_settings
        $sizes
        $tables

    def get_action(self, s):
        return $choose

    def update(self, s, a, r, terminated, s2$next_action):
        $learn
""",
    ),
    "agent with legal actions": Shape(
        ("q_learning", "expected_sarsa"),
        """
class $class:
    def __init__(self, get_legal_actions, $settings):
        $keep_settings
        self.get_legal_actions = get_legal_actions
        Q = defaultdict(lambda: defaultdict(float))

    def get_action(self, s):
        legal = list(self.get_legal_actions(s))
        return legal[$choose]

    def update(self, s, a, r, s2):
        legal = list(self.get_legal_actions(s2))
        terminated = not legal
        $learn
""",
        {
            "acting_row": "[Q[$acting_state][b] for b in legal]",
            "next_row": "[Q[$ahead_state][b] for b in legal]",
            "odds": "[$explore_share + (1 - $rate) * (b == row.index(max(row))) for b in legal]",
            "explore_share": "$rate / len(legal)",
            "masked": "0.0 if terminated else $next_value",
        },
    ),
    "agent with start, step and end": Shape(
        SINGLE_CONTROL,
        """
class $class:
    def agent_init(self, config):
        $unpack_config
        actions = list(range(config["num_actions"]))
        n_states = config["num_states"]
        $tables

    def agent_start(self, s):
        self.last = s, $choose
        return self.last[1]

    def agent_step(self, r, state):
        (s, a), s2 = self.last, state
        a2 = $choose_next
        $learn
        self.last = s2, $carried
        return self.last[1]

    def agent_end(self, r):
        (s, a), ahead = self.last, 0.0
        $last_update
""",
        {"masked": "$next_value", "last_update": "target = $target\n$update"},
    ),
    "bare update": Shape(
        SINGLE_CONTROL,
        """
def ${function}_update(Q, s, a, r, s2$next_action, terminated, $settings):
    actions = range(len(Q[s]))
    $learn
""",
        {"helpers": ""},
    ),
    "function given an episode generator": Shape(
        MONTE_CARLO[:1],
        """
def $function(env, num_episodes, generate_episode, $settings):
    $sizes
    $tables
    for _ in range(num_episodes):
        trail = generate_episode(env)
        $sweep
    return $result
""",
    ),
}
