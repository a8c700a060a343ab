"""What names are taken to mean."""

import pytest

from tdref.homework.claims import claims_of, is_outside, is_plain_claim
from tdref.homework.roles import role_of, roles_of


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("alpha", "ALPHA lr step_size learningRate alfa"),
        ("gamma", "gamma discount_factor discount reward_decay"),
        ("epsilon", "e eps max_epsilon initial_epsilon random_action_rate"),
        ("epsilon_floor", "min_epsilon epsilon_min final_epsilon"),
        ("decay", "decay decay_rate epsilon_decay"),
        ("episodes", "episodes num_episodes n_training_episodes numTraining"),
        ("steps", "n_steps max_steps"),
        ("n_actions", "nA num_actions action_size"),
        (None, "lambtha tau bundle"),
    ],
)
def test_spellings_of_a_role(role, names):
    assert {role_of(name) for name in names.split()} == {role}


@pytest.mark.parametrize(
    ("names", "following"),
    [
        ("s s_", "s_"),
        ("nextState state", "nextState"),
        ("prev_state state", "state"),
        ("obs reward n_obs", "n_obs"),
        ("estado_siguiente estado", "estado_siguiente"),
    ],
)
def test_which_of_two_states_is_the_next(names, following):
    assert [n for n, role in roles_of(names.split()).items() if role == "next_state"] == [following]


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("ExpectedSarsaAgent", ("expected_sarsa",)),
        ("learn_Q_SARSA", ("sarsa",)),
        ("sarsamax", ("q_learning",)),
        ("hw4 DoubleQ", ("double_q_learning",)),
        ("2-td0", ("td0",)),
        ("mc_control_importance_sampling", ("off_policy_mc_control",)),
        ("on_policy_mc_control", ("mc_control",)),
        ("sarsa_vs_qlearning", ("q_learning", "sarsa")),
        ("doble_q_learning", ("double_q_learning",)),
        ("sarsa_esperado", ("expected_sarsa",)),
        ("experiment_sarsa", ("sarsa",)),
        ("train", ()),
    ],
)
def test_what_a_name_claims(name, claims):
    assert claims_of(name) == claims


def test_helpers_and_other_methods_are_not_answers():
    assert is_plain_claim("run_off_policy_td0")
    assert not is_plain_claim("plot_sarsa")
    assert is_outside("n_step_sarsa")
    assert not is_outside("sarsa_step")
