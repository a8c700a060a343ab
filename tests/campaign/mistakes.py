"""Wrong answers: name -> (the algorithms that it can spoil, the fragments that it replaces)."""

from tests.campaign.fragments import (
    ALL,
    AVERAGING,
    COMMON,
    DOUBLE,
    EXPECTED,
    EXPLORING,
    MONTE_CARLO,
    TD,
    TD_CONTROL,
)

_ON_POLICY_TD = ("td0", *TD_CONTROL)
_BY_MAX = ("q_learning",)
_WEIGHTED = ("off_policy_mc_control",)

# A name is the id that the checker should give; anything after a colon tells two forms apart.
CATALOGUED = {
    "old-value-not-subtracted": (TD, {"update": "$cell += $step_size * target"}),
    "old-value-added-twice": (TD, {"update": "$cell += $cell + $step_size * (target - $cell)"}),
    "old-value-dropped": (TD, {"update": "$cell = $step_size * (target - $cell)"}),
    "error-sign-flipped": (TD, {"update": "$cell -= $step_size * (target - $cell)"}),
    "gamma-on-old-value": (
        _ON_POLICY_TD,
        {"update": "$cell += $step_size * (r + gamma * (ahead - $cell))"},
    ),
    "gamma-on-reward": (ALL, {"target": "gamma * (r + ahead)", "return": "gamma * (r + G)"}),
    "gamma-ignored": (ALL, {"discount": "1"}),
    "gamma-ignored:constant": (ALL, {"discount": "0.9"}),
    "alpha-on-reward-only": (
        _ON_POLICY_TD,
        {"update": "$cell += $step_size * r + gamma * ahead - $cell"},
    ),
    "alpha-swapped": (
        _ON_POLICY_TD,
        {"update": "$cell = $step_size * $cell + (1 - $step_size) * target"},
    ),
    "wrong-algorithm:max": (("sarsa", "expected_sarsa"), {"next_value": "max($next_row)"}),
    "wrong-algorithm:no-ratio": (("off_policy_td0",), {"ratio": "1"}),
    "next-action-resampled": (("sarsa",), {"carried": "$choose_next"}),
    "target-from-current-state": (("q_learning", *EXPECTED, DOUBLE[0]), {"ahead_state": "s"}),
    "max-starts-at-zero": (_BY_MAX, {"next_value": "max([0.0] + $next_row)"}),
    "argmax-for-max": (_BY_MAX, {"next_value": "$next_row.index(max($next_row))"}),
    "terminal-update-skipped": (
        TD,
        {"learn_and_stop": "if over:\n    break\n$learn", "last_update": "pass"},
    ),
    "state-not-advanced": (ALL, {"advance": ""}),
    "wrong-action-updated": (
        ("q_learning", "expected_sarsa"),
        {"apply": "a = max(actions, key=lambda b: Q[s][b])\n" + COMMON["apply"]},
    ),
    "expectation-uniform": (EXPECTED, {"odds": "[1 / len(row) for _ in row]"}),
    "expectation-weights": (EXPECTED, {"explore_share": "$rate"}),
    "expectation-weights:greedy-share": (
        EXPECTED,
        {"odds": "[1 - $rate if b == row.index(max(row)) else $explore_share for b in actions]"},
    ),
    "double-same-table": (DOUBLE, {"judge": "mine"}),
    "double-max-of-other": (DOUBLE[:1], {"next_value": "max(other[s2][b] for b in actions)"}),
    "double-both-updated": (
        DOUBLE,
        {"learn": "for mine, other in (Q1, Q2), (Q2, Q1):\n    $apply"},
    ),
    "return-discount-reversed": (AVERAGING, {"return": "G + gamma ** (len(trail) - 1 - t) * r"}),
    "return-whole-episode": (
        AVERAGING,
        {"mc_target": "sum(gamma**k * step[2] for k, step in enumerate(trail))"},
    ),
    "last-visit": (AVERAGING, {"counts": "$key not in [$key for s, a, _ in trail[t + 1 :]]"}),
    "weight-not-accumulated": (_WEIGHTED, {"weight": "1 / $behavior[a]"}),
    "weight-includes-current-action": (_WEIGHTED, {"weigh": "$leave\nW = $weight\n$average"}),
    "integer-table": (ALL, {"dtype": ", dtype=int", "zero": "0"}),
    "shared-rows": (
        (*TD_CONTROL, *MONTE_CARLO[1:]),
        {"q_table": "[[$zero for _ in actions]] * n_states"},
    ),
    "epsilon-inverted": (EXPLORING, {"explores": "random.random() > rate"}),
    "never-explores": (EXPLORING, {"explores": "False"}),
    "greedy-for-wrong-state": (EXPLORING, {"acting_state": "0"}),
    "not-implemented": (ALL, {"update": "raise NotImplementedError"}),
    "not-implemented:pass": (TD, {"update": "pass"}),
    "crashes": (ALL, {"update": "$cell += $step_size * (taget - $cell)"}),
    "never-finishes": (ALL, {"update": "while True:\n    pass"}),
    "calls-tdref": (
        _BY_MAX,
        {
            "learn": """
import tdref
oracle = tdref.QLearning(list(actions), alpha=alpha, gamma=gamma)
for x in s, s2:
    for b in actions:
        oracle.q[x][b] = Q[x][b]
oracle.update(s, a, r, tdref.TERMINAL if terminated else s2)
Q[s][a] = oracle.q[s][a]
""",
        },
    ),
}

UNCATALOGUED = {
    "rounds to 5 places": (
        ALL,
        {"update": "$cell = round($cell + $step_size * (target - $cell), 5)"},
    ),
    "tiny bonus": (ALL, {"target": "r + 1e-4 + gamma * ahead", "return": "r + 1e-4 + gamma * G"}),
    "gamma squared": (ALL, {"discount": "(gamma * gamma)"}),
    "gamma slightly off": (ALL, {"discount": "(gamma * 0.999)"}),
    "reward's size only": (
        ALL,
        {"target": "abs(r) + gamma * ahead", "return": "abs(r) + gamma * G"},
    ),
    "last reward lost": (TD, {"target": "(r + gamma * ahead) * (ahead != 0)"}),
    "no bootstrap on a self-loop": (
        TD,
        {"masked": "0.0 if terminated or s2 == s else $next_value"},
    ),
    "only ever raises a value": (ALL, {"update": "$cell += $step_size * max(0, target - $cell)"}),
    "old value leaks": (ALL, {"update": "$cell += $step_size * (target - $cell) - 1e-4 * $cell"}),
    "max misses the last action": (_BY_MAX, {"next_value": "max($next_row[:-1])"}),
    "min for max": (_BY_MAX, {"next_value": "min($next_row)"}),
    "same action again": (("sarsa",), {"next_value": "Q[s2][a]"}),
    "half the exploring share": (
        EXPECTED,
        {"explore_share": "$rate / len(actions) / 2"},
    ),
    "never the second table": (DOUBLE, {"coin": "True"}),
    "ratio upside down": (("off_policy_td0",), {"ratio": "$behavior[a] / ($wanted[a] + 1e-3)"}),
    "ratio capped": (("off_policy_td0",), {"ratio": "min(1, $wanted[a] / $behavior[a])"}),
    "first step left out": (AVERAGING, {"counts": "t > 0"}),
    "never leaves the loop": (_WEIGHTED, {"leave": ""}),
    "weight multiplied by b": (_WEIGHTED, {"weight": "W * $behavior[a]"}),
    "acts on the worst": (EXPLORING, {"best_action": "values.index(min(values))"}),
}

MISTAKES = CATALOGUED | UNCATALOGUED
