"""The book's algorithms as fragments of source code, and the right ways to vary them.

A fragment refers to another as $name. A variation or a mistake replaces a few fragments.
Nothing here comes from the checker, so that the two cannot share a misunderstanding.
"""

COMMON = {
    "zero": "0.0",
    "tables": "Q = $q_table",
    "result": "Q",
    "cell": "Q[s][$credited]",
    "credited": "a",
    "ahead_state": "s2",
    "acting_state": "s",
    "next_row": "[Q[$ahead_state][b] for b in actions]",
    "acting_row": "[Q[$acting_state][b] for b in actions]",
    "choose": "explore_or_exploit($acting_row, $rate)",
    "rate": "epsilon",
    "step_size": "alpha",
    "discount": "gamma",
    "learn": "$apply",
    "apply": "ahead = $masked\ntarget = $target\n$update",
    "masked": "0.0 if terminated else $next_value",
    "target": "r + $discount * ahead",
    "update": "$cell += $step_size * (target - $cell)",
    "helpers": """
def explore_or_exploit(values, rate):
    if $explores:
        return $any_action
    return $best_action
""",
    "explores": "random.random() < rate",
    "any_action": "random.randrange(len(values))",
    "best_action": "values.index(max(values))",
    "odds": "[$explore_share + (1 - $rate) * (b == row.index(max(row))) for b in actions]",
    "explore_share": "$rate / len(actions)",
    "each_episode": "",
}

_PREDICTION = {"tables": "V = $v_table", "result": "V", "cell": "V[s]", "helpers": ""}
_ON_POLICY = {"choose": "policy(s)", "policies": "policy"}
_OFF_POLICY = {"choose": "random.choices(actions, $behavior)[0]", "behavior": "behavior_policy(s)"}
_DOUBLE = {
    "tables": "Q1 = $q_table\nQ2 = $q_table",
    "result": "Q1, Q2",
    "cell": "mine[s][$credited]",
    "acting_row": "[Q1[$acting_state][b] + Q2[$acting_state][b] for b in actions]",
    "next_row": "[mine[$ahead_state][b] for b in actions]",
    "learn": "mine, other = (Q1, Q2) if $coin else (Q2, Q1)\n$apply",
    "coin": "random.random() < 0.5",
    "judge": "other",
}
_MONTE_CARLO = {
    "tables": "Q = $q_table\nvisits = defaultdict(int)\ntotals = defaultdict(float)",
    "key": "(s, a)",
    "sweep": """
G = 0.0
for t in reversed(range(len(trail))):
    s, a, r = trail[t]
    G = $return
    if $counts:
        target = $mc_target
        $average
""",
    "return": "r + $discount * G",
    "mc_target": "G",
    "counts": "$key not in [$key for s, a, _ in trail[:t]]",
    "average": "visits[$key] += 1\n$update",
    "step_size": "(1 / visits[$key])",
}

ALGORITHMS = {
    "td0": _PREDICTION | _ON_POLICY | {"next_value": "V[$ahead_state]"},
    "off_policy_td0": _PREDICTION
    | _OFF_POLICY
    | {
        "policies": "policy, behavior_policy",
        "next_value": "V[$ahead_state]",
        "learn": "rho = $ratio\n$apply",
        "ratio": "$wanted[a] / $behavior[a]",
        "wanted": "policy(s)",
        "step_size": "(alpha * rho)",
    },
    "mc_prediction": _MONTE_CARLO
    | _PREDICTION
    | _ON_POLICY
    | {
        "tables": "V = $v_table\nvisits = defaultdict(int)\ntotals = defaultdict(float)",
        "key": "s",
    },
    "mc_control": _MONTE_CARLO,
    "off_policy_mc_control": _OFF_POLICY
    | {
        "policies": "behavior_policy",
        "helpers": "",
        "tables": "Q = $q_table\nC = defaultdict(float)",
        "sweep": """
G, W = 0.0, 1.0
for s, a, r in reversed(trail):
    G = target = $return
    $weigh
""",
        "return": "r + $discount * G",
        "weigh": "$average\n$leave\nW = $weight",
        "average": "C[(s, a)] += W\n$update",
        "step_size": "(W / C[(s, a)])",
        "leave": "if a != max(actions, key=lambda b: Q[s][b]):\n    break",
        "weight": "W / $behavior[a]",
    },
    "sarsa": {"next_value": "Q[$ahead_state][a2]"},
    "q_learning": {"next_value": "max($next_row)"},
    "expected_sarsa": {
        "learn": "row = $next_row\n$apply",
        "next_value": "sum(p * q for p, q in zip($odds, row))",
    },
    "double_q_learning": _DOUBLE
    | {"next_value": "$judge[s2][max(actions, key=lambda b: mine[$ahead_state][b])]"},
    "double_expected_sarsa": _DOUBLE
    | {
        "apply": "row = $next_row\n" + COMMON["apply"],
        "next_value": "sum(p * $judge[s2][b] for b, p in enumerate($odds))",
    },
}

MONTE_CARLO = ("mc_prediction", "mc_control", "off_policy_mc_control")
AVERAGING = MONTE_CARLO[:2]
DOUBLE = ("double_q_learning", "double_expected_sarsa")
EXPECTED = ("expected_sarsa", "double_expected_sarsa")
SINGLE_CONTROL = ("sarsa", "q_learning", "expected_sarsa")
TD_CONTROL = (*SINGLE_CONTROL, *DOUBLE)
TD = ("td0", "off_policy_td0", *TD_CONTROL)
EXPLORING = (*TD_CONTROL, "mc_control")
ALL = tuple(ALGORITHMS)

_STATES = "range(n_states)"
TABLES = {
    "lists": {
        "q_table": f"[[$zero for _ in actions] for _ in {_STATES}]",
        "v_table": f"[$zero for _ in {_STATES}]",
    },
    "dicts": {
        "q_table": f"{{x: {{b: $zero for b in actions}} for x in {_STATES}}}",
        "v_table": f"{{x: $zero for x in {_STATES}}}",
    },
    "rows on demand": {
        "q_table": "defaultdict(lambda: [$zero for _ in actions])",
        "v_table": "defaultdict(lambda: $zero)",
    },
    "pairs": {"q_table": "defaultdict(lambda: $zero)", "v_table": "defaultdict(lambda: $zero)"},
    "array": {
        "q_table": "np.full((n_states, len(actions)), $zero$dtype)",
        "v_table": "np.full(n_states, $zero$dtype)",
        "dtype": "",
    },
}

# name: (the algorithms that it suits, the fragments that it replaces)
VARIATIONS = {
    "blended": (ALL, {"update": "$cell = (1 - $step_size) * $cell + $step_size * target"}),
    "random ties": (
        EXPLORING,
        {"best_action": "random.choice([b for b, q in enumerate(values) if q == max(values)])"},
    ),
    "last of ties": (
        EXPLORING,
        {"best_action": "max(range(len(values)), key=lambda b: (values[b], b))"},
    ),
    "unseeded source": (EXPLORING, {"explores": "random.SystemRandom().random() < rate"}),
    "spare draws": (EXPLORING, {"explores": "[random.random() for _ in range(3)][1] > 1 - rate"}),
    "explores non-greedy only": (
        ("sarsa", "q_learning", "mc_control"),
        {"any_action": "random.choice([b for b in range(len(values)) if b != $best_action])"},
    ),
    "optimistic start": (ALL, {"zero": "1.5"}),
    "random start": (TD, {"zero": "random.uniform(-1, 1)"}),
    "float32": (TD, {"dtype": ", dtype=np.float32"}),
    "no terminal mask": (TD, {"masked": "$next_value", "zero": "0.0"}),
    "mask by product": (TD, {"masked": "(1 - terminated) * $next_value"}),
    "mask at time limit": (TD, {"terminal_flag": "terminated or truncated"}),
    "epsilon by episode": (EXPLORING, {"epsilon_schedule": "max(0.05, epsilon * 0.99**episode)"}),
    "alpha by episode": (TD, {"alpha_schedule": "alpha / (1 + 0.1 * episode)"}),
    "own step cap": (TD, {"steps": "for _ in range(12):"}),
    "prints": (ALL, {"each_episode": "print('episode', episode)"}),
    "picks before the update": (("q_learning",), {"episode": "$carrying_episode"}),
    "shared ties in the target": (
        EXPECTED,
        {
            "odds": "[$explore_share + (1 - $rate) * (q == max(row)) / row.count(max(row))"
            " for q in row]"
        },
    ),
    "other side of the coin": (DOUBLE, {"coin": "random.randint(0, 1)"}),
    "acts on the mean": (
        DOUBLE,
        {"acting_row": "[(Q1[$acting_state][b] + Q2[$acting_state][b]) / 2 for b in actions]"},
    ),
    "returns the sum": (
        DOUBLE,
        {"result": f"[[Q1[x][b] + Q2[x][b] for b in actions] for x in {_STATES}]"},
    ),
    "target follows the sum": (
        ("double_expected_sarsa",),
        {"next_row": "[Q1[$ahead_state][b] + Q2[$ahead_state][b] for b in actions]"},
    ),
    "ratio on the target": (
        ("off_policy_td0",),
        {"step_size": "alpha", "apply": "ahead = $masked\ntarget = rho * ($target)\n$update"},
    ),
    "policy matrices": (
        ("off_policy_td0", "off_policy_mc_control"),
        {"behavior": "behavior_policy[s]", "wanted": "policy[s]"},
    ),
    "policy gives probabilities": (
        ("td0", "mc_prediction"),
        {"choose": "random.choices(actions, policy(s))[0]"},
    ),
    "every visit": (AVERAGING, {"counts": "True"}),
    "constant alpha": (AVERAGING, {"step_size": "alpha"}),
    "sum over count": (
        AVERAGING,
        {
            "average": "visits[$key] += 1\ntotals[$key] += target\n"
            "$cell = totals[$key] / visits[$key]"
        },
    ),
    "swept forwards": (
        AVERAGING,
        {
            "sweep": """
for t, (s, a, _) in enumerate(trail):
    if $counts:
        G = sum($discount**k * step[2] for k, step in enumerate(trail[t:]))
        target = $mc_target
        $average
"""
        },
    ),
}
