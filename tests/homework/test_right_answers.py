"""Right answers pass, however they draw, break ties, start or schedule their rates."""

import pytest

from tdref.homework import ALGORITHMS
from tests.homework.submissions import answer, finding

RANDOM_TIES = (
    "row.index(max(row))",
    "random.choice([a for a, q in enumerate(row) if q == max(row)])",
)
VARIANTS = {
    "random ties inside the target": ("double_q_learning", *RANDOM_TIES),
    "a target policy that follows the sum": (
        *("double_expected_sarsa", "weights(own[s2]"),
        "weights([x + y for x, y in zip(own[s2], other[s2])]",
    ),
    "the ratio on the target": ("off_policy_td0", "rho * (target -", "(rho * target -"),
    "first visits": (
        *("mc_prediction", "            returns.set"),
        "            if s not in [x for x, _ in steps[:t]]: returns.set",
    ),
    "α by episode": ("sarsa", "alpha * (", "alpha / (1 + k / 9) * ("),
    "α by visit": (
        *("q_learning", "Q = blank(env)", "Q, N = blank(env), blank(env)"),
        *("Q[s][a] += alpha *", "N[s][a] += 1; Q[s][a] += alpha / N[s][a] ** 0.7 *"),
    ),
    "an unseen ε in the expectation": (
        "expected_sarsa",
        "], epsilon)",
        "], epsilon * 9 / (9 + k))",
    ),
    "typed-in rates": (
        *("q_learning", ", alpha=0.5, gamma=1.0, epsilon=0.1", ""),
        *("alpha *", "0.2 *", "gamma *", "0.95 *", "], epsilon)", "], 0.15)"),
    ),
    "values drawn as they are first needed": (
        *("td0", "[0.0] * env.observation_space.n"),
        "__import__('collections').defaultdict(lambda: random.uniform(-1, 1))",
    ),
    "an ε that is passed but never named": (
        *("sarsa", ", epsilon=0.1", "", "def pick(row, epsilon)", "def pick(row, epsilon=0.3)"),
        *("], epsilon)", "], 5 / (5 + k))"),
    ),
    "a copy of an earlier table as the result": (
        *("q_learning", "    return Q\n"),
        "        if k == 20: kept = [row[:] for row in Q]\n    return kept\n",
    ),
    "α by episode, where actions tie": ("expected_sarsa", "alpha * (", "alpha / (1 + k / 9) * ("),
    "its own step cap": ("sarsa", "while True", "for _ in range(6)"),
}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_passes_and_is_identified_without_its_name(tmp_path, algorithm, seed):
    text = answer(algorithm)
    if algorithm != "off_policy_td0":
        text = text.replace(f"def {algorithm}", "def train")
    found = finding(tmp_path, text, seed)
    assert (found.verdict, found.algorithm, found.warnings) == ("pass", algorithm, [])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_right_variant_passes(tmp_path, variant, seed):
    found = finding(tmp_path, answer(*VARIANTS[variant]), seed)
    assert (found.verdict, found.warnings) == ("pass", []), found.grounds
