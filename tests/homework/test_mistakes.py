"""Each catalogued mistake and warning is named, and mistakes outside the catalogue still fail."""

from pathlib import Path

import pytest

from tdref.homework import ALGORITHMS
from tdref.homework.catalogue import MISTAKES, WARNINGS
from tests.homework.submissions import answer, finding

STEP = "Q[s][a] += alpha * (target - Q[s][a])"
LEAVE = "            if terminated or truncated:\n                break\n"
UPDATE_MC = "            C[s][a] += W\n"

MISTAKEN = {
    "old-value-not-subtracted": ("td0", "(target - V[s])", "target"),
    "old-value-added-twice": ("sarsa", "+= alpha", "+= Q[s][a] + alpha"),
    "old-value-dropped": ("q_learning", "+= alpha", "= alpha"),
    "error-sign-flipped": ("double_q_learning", "+= alpha", "-= alpha"),
    "gamma-on-old-value": ("sarsa", "(target - Q[s][a])", "(r + gamma * (ahead - Q[s][a]))"),
    "gamma-on-reward": ("mc_control", "r + gamma * G", "gamma * (r + G)"),
    "gamma-ignored": ("off_policy_td0", "gamma * V", "0.9 * V"),
    "alpha-on-reward-only": ("sarsa", "(target - Q[s][a])", "r + gamma * ahead - Q[s][a]"),
    "alpha-swapped": ("sarsa", STEP, "Q[s][a] = alpha * Q[s][a] + (1 - alpha) * target"),
    "alpha-ignored": ("td0", "alpha * (", "0.1 * ("),
    "alpha-gamma-exchanged": ("td0", "    V = [", "    alpha, gamma = gamma, alpha\n    V = ["),
    "integer-table": ("q_learning", STEP, "Q[s][a] = int(Q[s][a] + alpha * (target - Q[s][a]))"),
    "next-action-resampled": ("sarsa", "s2, a2\n", "s2, pick(Q[s2], epsilon)\n"),
    "target-from-current-state": ("q_learning", "max(Q[s2])", "max(Q[s])"),
    "max-starts-at-zero": ("q_learning", "max(Q[s2])", "max(0, *Q[s2])"),
    "argmax-for-max": ("q_learning", "max(Q[s2])", "best(Q[s2])"),
    "terminal-update-skipped": ("sarsa", "            a2 =", LEAVE + "            a2 ="),
    "terminal-reward-lost": ("td0", "r if done", "0 if done"),
    "terminal-value-not-zero": ("sarsa", "[[0.0]", "[[1.0]", "0.0 if terminated else ", ""),
    "state-not-advanced": ("td0", "            s = s2\n", ""),
    "state-advanced-early": (
        "td0",
        "            target =",
        "            s = s2\n            target =",
    ),
    "wrong-action-updated": ("q_learning", STEP, STEP.replace("[a]", "[a2]")),
    "expectation-uniform": ("expected_sarsa", "weights(Q[s2], epsilon)", "weights(Q[s2], 1)"),
    "expectation-weights": ("expected_sarsa", "(a == best(row))", "(row[a] == max(row))"),
    "double-same-table": ("double_q_learning", "other[s2][", "own[s2]["),
    "double-max-of-other": ("double_q_learning", "best(own[s2])", "best(other[s2])"),
    "double-roles-exchanged": ("double_q_learning", "other[s2][best(own", "own[s2][best(other"),
    "double-both-updated": ("double_q_learning", " if random.random() < 0.5 else", ","),
    "double-coin-unfair": ("double_q_learning", "< 0.5", "< epsilon"),
    "double-acts-on-one-table": ("double_q_learning", "[x + y for", "[x for"),
    "ratio-inverted": ("off_policy_td0", "* rho *", "* (1 / rho if rho else 0) *"),
    "return-discount-reversed": (
        "mc_prediction",
        "enumerate(steps[t:])",
        "enumerate(steps[t:][::-1])",
    ),
    "return-discount-from-start": ("mc_prediction", "gamma**i", "gamma ** (t + i)"),
    "return-whole-episode": ("mc_prediction", "steps[t:]", "steps"),
    "last-visit": (
        *("mc_control", UPDATE_MC),
        "            if (s, a) in [x[:2] for x in steps[t + 1 :]]: continue\n" + UPDATE_MC,
    ),
    "weight-not-accumulated": ("off_policy_mc_control", "W = W /", "W = 1 /"),
    "weight-includes-current-action": (
        *("off_policy_mc_control", UPDATE_MC),
        "            if a != best(Q[s]): break\n" + UPDATE_MC,
        *("if a != best(Q[s]):\n                break", "pass"),
    ),
    "wrong-algorithm": ("sarsa", "Q[s2][a2]", "max(Q[s2])"),
    "shared-rows": ("sarsa", " for _ in range(env.observation_space.n)]", "] * env.nS"),
    "epsilon-inverted": ("mc_control", "< epsilon", "> epsilon"),
    "never-explores": ("sarsa", "< epsilon", "< -epsilon"),
    "epsilon-ignored": ("q_learning", "< epsilon", "< 0.1"),
    "explores-some-actions": ("sarsa", "randrange(len(row))", "randrange(len(row) - 1)"),
    "greedy-for-wrong-state": ("sarsa", "a2 = pick(Q[s2]", "a2 = pick(Q[s]"),
    "greedy-picks-worst": ("sarsa", "index(max(row))", "index(min(row))"),
    "policy-not-followed": ("td0", "n), policy[s])", "n))"),
    "steps-after-termination": ("sarsa", LEAVE, "", "while True", "for _ in range(20)"),
    "stops-early": ("td0", "    return V", "        return V"),
    "wrong-table-returned": ("sarsa", "return Q\n", "return blank(env)\n"),
    "not-implemented": ("sarsa", STEP, "pass"),
    "crashes": ("sarsa", "gamma * ahead", "gama * ahead"),
    "never-finishes": ("td0", "r, done, _ =", "r, over, _ ="),
    "calls-tdref": (
        *("sarsa", "    Q = blank"),
        "    __import__('tdref').TD0(alpha=1, gamma=1)\n    Q = blank",
    ),
}

WARNED = {
    "relies-on-terminal-row": ("q_learning", "0.0 if terminated else ", ""),
    "truncation-as-termination": ("sarsa", "0.0 if terminated", "0.0 if terminated or truncated"),
    "steps-after-time-limit": ("q_learning", " or truncated:", ":"),
    "explores-non-greedy-only": (
        *("sarsa", "random.randrange(len(row))"),
        "random.choice([a for a in range(len(row)) if a != best(row)])",
    ),
}

TIES_COUNTED_TWICE = MISTAKEN["expectation-weights"]
DECAY = ("        s, _ = env.reset()", "        s, _ = env.reset(); eps = epsilon * 0.97**k")
DECAYED = (*DECAY, "], epsilon)", "], eps)")
DISGUISED = {
    "ties, with a decaying ε": ("expectation-weights", *TIES_COUNTED_TWICE, *DECAYED),
    "ties, with an unseen ε": (
        *("expectation-weights", *TIES_COUNTED_TWICE),
        *("], epsilon)", "], epsilon * 9 / (9 + k))"),
    ),
    "ties, with a decaying α": (
        *("expectation-weights", *TIES_COUNTED_TWICE),
        *("alpha * (", "alpha / (1 + k / 9) * ("),
    ),
    "ties, with an α that falls at every step": (
        *("expectation-weights", *TIES_COUNTED_TWICE),
        *("Q = blank(env)", "Q, t = blank(env), 0"),
        *("Q[s][a] += alpha * (", "t += 1; Q[s][a] += alpha / (1 + t / 300) * ("),
    ),
    "ties, with values that start at random": (
        *("expectation-weights", *TIES_COUNTED_TWICE),
        *("[0.0] * env.action_space.n", "[random.random() for _ in range(env.nA)]"),
    ),
    "a dropped old value, with a decaying α": (
        *("old-value-dropped", "sarsa", "+= alpha *", "= alpha / (1 + k / 9) *"),
    ),
    "a mean that is stored as an integer": (
        *("integer-table", "mc_prediction"),
        *("sum(seen) / len(seen)", "int(sum(seen) / len(seen))"),
    ),
    "Sarsa's next value at S, with no mask": (
        *("target-from-current-state", "sarsa"),
        *("0.0 if terminated else Q[s2][a2]", "Q[s][a2]"),
    ),
    "a choice by the sum at the wrong state": (
        *("target-from-current-state", "double_expected_sarsa"),
        *("weights(own[s2]", "weights([x + y for x, y in zip(Q1[s], Q2[s])]"),
    ),
    "a high ε that decays, inverted": (
        *("epsilon-inverted", "q_learning", *DECAYED),
        *("epsilon=0.1", "epsilon=0.9", "< epsilon", "> epsilon"),
    ),
    "a decaying ε that is never used": (
        *("never-explores", "sarsa", *DECAYED, "random.random() < epsilon", "False"),
        *("eps =", "epsilon_now =", "eps)", "epsilon_now)"),
    ),
    "the worst action, with no ε by name": (
        *("greedy-picks-worst", "mc_control", ", epsilon=0.1", "", "index(max(", "index(min("),
        *("], epsilon)", "], 100 / (100 + sum(C[s])))", "epsilon", "chance"),
    ),
}

UNCATALOGUED = {
    "rounds": ("q_learning", "= r + gamma * ahead", "= round(r + gamma * ahead, 5)"),
    "clips the error": ("td0", "(target - V[s])", "max(-20, min(20, target - V[s]))"),
    "skips zero rewards": ("sarsa", STEP, f"if r: {STEP}"),
    "takes state 0 for the end": ("td0", "r if done", "r if done or not s2"),
    "skips self-loops": ("q_learning", STEP, f"if s != s2: {STEP}"),
    "counts from one": ("mc_control", "W / C[s][a]", "W / (C[s][a] + 1)"),
    "explores half as often": ("q_learning", "< epsilon", "< epsilon / 2"),
    "keeps the last episode's state": (
        *("td0", "    for k in", "    s = 0\n    for k in"),
        *("s, done = env.reset(), False", "_, done = env.reset(), False"),
    ),
    "explores half as often, with a decaying α": (
        *("q_learning", "< epsilon", "< epsilon / 2", "alpha * (", "lr * ("),
        *("env.reset()", "env.reset(); lr = alpha * min(1, 9 / (k + 1))"),
    ),
    "mistrusts action 0": ("sarsa", "< epsilon:", "< epsilon or not best(row):"),
}

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]


def test_every_entry_of_the_catalogue_has_an_example_here():
    assert MISTAKEN.keys() == MISTAKES.keys()
    assert WARNED.keys() == WARNINGS.keys()


def test_the_catalogue_cites_pages_and_algorithms_that_exist():
    for entry in (*MISTAKES.values(), *WARNINGS.values()):
        assert (Path(__file__).parents[2] / "docs" / entry.page).is_file(), entry.id
        assert set(entry.algorithms) <= set(ALGORITHMS)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mistake", MISTAKEN)
def test_a_catalogued_mistake_is_named(tmp_path, mistake, seed):
    found = finding(tmp_path, answer(*MISTAKEN[mistake]), seed)
    assert found.verdict == "fail"
    assert mistake in found.mistakes
    assert len(found.mistakes) <= 2


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", DISGUISED)
def test_a_mistake_in_disguise_is_named(tmp_path, case, seed):
    mistake, *text = DISGUISED[case]
    found = finding(tmp_path, answer(*text), seed)
    assert (found.verdict, found.mistakes) == ("fail", [mistake])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("next-action-resampled", "alpha-swapped"),
        ("max-starts-at-zero", "old-value-dropped"),
        ("gamma-on-reward", "last-visit"),
    ],
)
def test_two_mistakes_at_once_are_both_named(tmp_path, first, second):
    found = finding(tmp_path, answer(*MISTAKEN[first], *MISTAKEN[second][1:]))
    assert (found.verdict, set(found.mistakes)) == ("fail", {first, second})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("warning", WARNED)
def test_code_that_would_go_wrong_elsewhere_passes_with_a_warning(tmp_path, warning, seed):
    found = finding(tmp_path, answer(*WARNED[warning]), seed)
    assert (found.verdict, found.warnings) == ("pass", [warning])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("slip", UNCATALOGUED)
def test_a_mistake_outside_the_catalogue_fails_without_a_name(tmp_path, slip, seed):
    found = finding(tmp_path, answer(*UNCATALOGUED[slip]), seed)
    assert (found.verdict, found.mistakes) == ("fail", [])
