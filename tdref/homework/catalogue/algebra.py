"""Mistakes in the arithmetic of old + α(target − old)."""

from math import trunc

from tdref.experience import discounted_returns
from tdref.homework.algorithms import ALGORITHMS, TD
from tdref.homework.catalogue.mistake import Change, Mistake

_PAGE = "notes/td0.md"
_WITH_ALPHA = tuple(one for one in ALGORITHMS if one != "off_policy_mc_control")

MISTAKES = (
    Mistake(
        "old-value-not-subtracted",
        "Adds α × target, and not α × (target − old value).",
        "The step must be toward the target, so it is α times the gap between the target and the "
        "old value. Without the subtraction the values grow without limit.",
        ALGORITHMS,
        _PAGE,
        (Change(writes=lambda m: m.old + m.alpha * m.target),),
    ),
    Mistake(
        "old-value-added-twice",
        "Uses `+=` on a right-hand side that already holds the old value.",
        "Write either `Q = Q + α * error` or `Q += α * error`. Mixing the two doubles the old "
        "value at every update.",
        ALGORITHMS,
        _PAGE,
        (Change(writes=lambda m: m.old + m.new),),
    ),
    Mistake(
        "old-value-dropped",
        "Stores α × error in place of adding it.",
        "α times the error is a correction to the old value, not the new value. "
        "An `=` probably stands where `+=` belongs.",
        ALGORITHMS,
        _PAGE,
        (Change(writes=lambda m: m.alpha * m.error),),
    ),
    Mistake(
        "error-sign-flipped",
        "Moves away from the target.",
        "The error is the target minus the old value, and it is added. With either sign turned "
        "round, each update makes the estimate worse.",
        ALGORITHMS,
        _PAGE,
        (Change(writes=lambda m: m.old - m.alpha * m.error),),
    ),
    Mistake(
        "gamma-on-old-value",
        "Discounts the old value too: R + γ(next − old).",
        "γ multiplies the next state's value alone. A bracket closes too late, which a test "
        "with γ = 1 cannot show.",
        TD,
        _PAGE,
        (
            Change(writes=lambda m: m.old + m.alpha * (m.target - m.gamma * m.old)),
            Change(
                writes=lambda m: (
                    m.new if m.update.terminal else m.old + m.alpha * (m.target - m.gamma * m.old)
                )
            ),
        ),
    ),
    Mistake(
        "gamma-on-reward",
        "Discounts the first reward: γ(R + next).",
        "The reward that follows an action counts in full. Only what comes after it is discounted.",
        ALGORITHMS,
        _PAGE,
        (
            Change(
                sees=lambda u: [u._replace(reward=u.gamma * u.reward), *[u] * u.terminal],
                returns=lambda rewards, gamma: [
                    gamma * float(g) for g in discounted_returns(rewards, gamma)
                ],
            ),
        ),
    ),
    Mistake(
        "gamma-ignored",
        "Takes γ, but uses 1 or another constant.",
        "The discount that was asked for never reaches the target. Look for a missing "
        "multiplication, a typed-in number, or a helper that falls back on its default.",
        ALGORITHMS,
        _PAGE,
        (Change(ignores="gamma"),),
    ),
    Mistake(
        "alpha-on-reward-only",
        "Multiplies only the reward by α.",
        "α scales the whole error. The brackets around R + γ × next − old are missing.",
        TD,
        _PAGE,
        (
            Change(writes=lambda m: m.alpha * m.reward + m.gamma * m.ahead),
            Change(
                writes=lambda m: (
                    m.new if m.update.terminal else m.alpha * m.reward + m.gamma * m.ahead
                )
            ),
            Change(writes=lambda m: m.new + (1 - m.alpha) * m.gamma * m.ahead),
        ),
    ),
    Mistake(
        "alpha-swapped",
        "Gives the weight α to the old value and 1 − α to the target.",
        "In the blended form the old value keeps the share 1 − α, and the target gets α. "
        "A test with α = 0.5 cannot tell the two apart.",
        _WITH_ALPHA,
        _PAGE,
        (Change(writes=lambda m: m.alpha * m.old + (1 - m.alpha) * m.target),),
    ),
    Mistake(
        "alpha-ignored",
        "Takes α, but uses 1 or another constant.",
        "The step size that was asked for never reaches the update. Look for a missing "
        "multiplication, a typed-in number, or a helper that falls back on its default.",
        _WITH_ALPHA,
        _PAGE,
        (Change(ignores="alpha"),),
    ),
    Mistake(
        "alpha-gamma-exchanged",
        "Uses α as the discount and γ as the step size.",
        "The two have changed places, most likely in a call that passes them by position.",
        TD,
        _PAGE,
        (Change(sees=lambda u: [u._replace(alpha=u.gamma, gamma=u.alpha)]),),
    ),
    Mistake(
        "integer-table",
        "Keeps the values in a table of integers.",
        "Each new value loses its fraction as it is stored. Make the table of floats: "
        "`np.full(shape, 0.0)`, not `np.full(shape, 0)`.",
        ALGORITHMS,
        _PAGE,
        # Rounding can leave the same sum just either side of a whole number.
        (
            Change(
                sees=lambda u: [u._replace(reward=u.reward + nudge) for nudge in (0, 1e-9, -1e-9)],
                writes=lambda m: trunc(m.new),
            ),
            Change(writes=lambda m: m.old + trunc(m.new - m.old)),
        ),
    ),
)
