"""What an adapter asks of a submission that lacks it."""

import pytest

from tdref.homework import check_submission


def td0(submission, env, episodes, alpha, gamma):
    return submission.estimate(env, episodes, alpha, gamma)


@pytest.mark.parametrize(
    ("text", "verdict", "cause"),
    [
        ("def other():\n    return 1\n", "fail", "does not define `estimate`"),
        ("from absent_course_file import *\n", "unchecked", "absent_course_file"),
    ],
)
def test_a_missing_function_fails_unless_it_may_be_elsewhere(tmp_path, text, verdict, cause):
    (tmp_path / "hw.py").write_text(text)
    [result] = check_submission(tmp_path / "hw.py", adapter=td0)
    assert (result.verdict, cause in result.message) == (verdict, True), result.message
