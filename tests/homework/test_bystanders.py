"""A line that only reports on training is left out if the probe trips it, and not otherwise."""

import pytest

from tests.homework.submissions import answer, check, edited, finding

LAST = "            s, a = s2, a2\n"


def with_line(line):
    imports = "import gym, math, numpy\n"
    return imports + answer(
        "sarsa", LAST, f"{LAST}        {line}\n", ", _ = env.step", ", info = env.step"
    )


@pytest.mark.parametrize(
    "line",
    [
        "print(f'{r:4d}')",
        "if k % 9 == 0: print(numpy.argmax(Q, axis=1).reshape(3, 11))",
        "if env.desc[0] == 'H': print('hole')",
        "print(info['prob'], env.render().getvalue())",
        "numpy.save('no such folder/q.npy', Q)",
        "assert r in (0, 1)",
    ],
)
def test_a_line_that_needs_the_real_task_is_left_out(tmp_path, line):
    right = check(tmp_path, with_line(line))
    assert right.verdict == "pass"
    assert f"line 41: {line}" in right.message
    wrong = edited(with_line(line), "r + gamma * ahead", "gamma * (r + ahead)")
    assert finding(tmp_path, wrong).mistakes == ["gamma-on-reward"]


@pytest.mark.parametrize(
    "line",
    [
        "print(episode)",
        "print('last reward ' + r)",
        "print(r / k)",
        "x = 1 / 0",
        "print(len(r))",
        "print(Q[len(Q) / 2])",
    ],
)
def test_a_line_that_would_raise_on_any_task_is_a_crash(tmp_path, line):
    assert finding(tmp_path, with_line(line)).mistakes == ["crashes"]


def test_a_line_that_feeds_the_update_is_never_left_out(tmp_path):
    text = answer(
        "sarsa", "            target =", "            ahead *= _['prob']\n            target ="
    )
    assert finding(tmp_path, text).verdict == "unchecked"


def test_a_space_is_an_instance_of_gyms_discrete(tmp_path):
    line = "if not isinstance(env.action_space, gym.spaces.Discrete): raise TypeError"
    assert finding(tmp_path, with_line(line)).verdict == "pass"
