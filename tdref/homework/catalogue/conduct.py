"""Mistakes that show in what the code does rather than in one update, and the warnings."""

from tdref.homework.algorithms import ALGORITHMS, DOUBLE, EXPLORING, TD, TD_CONTROL
from tdref.homework.catalogue.mistake import Change, Mistake

_POLICIES = "notes/policies.md"
_MANUAL = "manual/check-homework.md"

MISTAKES = (
    Mistake(
        "wrong-algorithm",
        "Is exactly another algorithm.",
        "The code is sound, but its target is that of a different method from the one it is "
        "meant to be. Compare the two targets.",
        ALGORITHMS,
        "targets.md",
    ),
    Mistake(
        "shared-rows",
        "All states share one row.",
        "`[row] * n` and `dict.fromkeys(states, row)` repeat one object, so an update to one "
        "state changes them all. Make a new row for each state.",
        (*EXPLORING, "off_policy_mc_control"),
        "notes/q-learning.md",
    ),
    Mistake(
        "double-coin-unfair",
        "Does not pick the table by a fair coin at each step.",
        "Each table is to learn from its own random half of the steps. Toss the coin anew for "
        "every update, with probability 0.5.",
        DOUBLE,
        "notes/double-learning.md",
    ),
    Mistake(
        "double-acts-on-one-table",
        "Chooses its actions from one table alone.",
        "Double learning acts on the sum, or the mean, of its two tables.",
        DOUBLE,
        "notes/double-learning.md",
    ),
    Mistake(
        "epsilon-inverted",
        "Explores with probability 1 − ε.",
        "ε is the chance of a random action. The comparison with the random number, or its two "
        "branches, are the wrong way round.",
        EXPLORING,
        _POLICIES,
        (Change(sees=lambda u: [u._replace(epsilon=1 - u.epsilon)]),),
    ),
    Mistake(
        "never-explores",
        "Takes ε, but always acts greedily.",
        "An action that looks bad at first is never tried again. With probability ε, take a "
        "random action.",
        EXPLORING,
        _POLICIES,
    ),
    Mistake(
        "epsilon-ignored",
        "Takes ε, but uses another constant.",
        "The exploration rate that was asked for never reaches the policy. Look for a typed-in "
        "number, a global, or a helper that falls back on its default.",
        EXPLORING,
        _POLICIES,
        (Change(ignores="epsilon"),),
    ),
    Mistake(
        "explores-some-actions",
        "Leaves an action out when it explores.",
        "A random action is drawn evenly from all of them. Mind the bounds: NumPy's "
        "`randint(a, b)` leaves out b, and Python's includes it.",
        EXPLORING,
        _POLICIES,
    ),
    Mistake(
        "greedy-for-wrong-state",
        "Acts on another state's values.",
        "The action is chosen from the row of the state in which it will be taken. In Sarsa, "
        "A′ comes from the row of S′.",
        EXPLORING,
        _POLICIES,
    ),
    Mistake(
        "greedy-picks-worst",
        "Prefers the action with the lowest value.",
        "Values are expected rewards, so more is better, even where all of them are negative.",
        EXPLORING,
        _POLICIES,
    ),
    Mistake(
        "policy-not-followed",
        "Does not act by the policy that it was given.",
        "The values, and any importance sampling ratios, are right only for steps that were "
        "drawn from that policy.",
        ("td0", "off_policy_td0", "mc_prediction", "off_policy_mc_control"),
        _POLICIES,
    ),
    Mistake(
        "steps-after-termination",
        "Goes on stepping after the episode has ended.",
        "Once the environment reports the end, leave the loop and call `reset`.",
        ALGORITHMS,
        "notes/td0.md",
    ),
    Mistake(
        "stops-early",
        "Ends training after one episode, or each episode after one step.",
        "A `return` or a `break` is probably indented wrongly, or a flag such as `done` is not "
        "set back at the start of each episode.",
        ALGORITHMS,
        "notes/td0.md",
    ),
    Mistake(
        "wrong-table-returned",
        "Learns the right values, but returns others.",
        "Every update is right, and what is handed back is not the table that they went into.",
        ALGORITHMS,
        _MANUAL,
    ),
    Mistake(
        "not-implemented",
        "An unfilled template, or the expected code is missing.",
        "There is no update to check yet.",
        ALGORITHMS,
        _MANUAL,
    ),
    Mistake(
        "crashes",
        "The code raises, or does not parse.",
        "Mend the error first; the updates can be checked once the code runs.",
        ALGORITHMS,
        _MANUAL,
    ),
    Mistake(
        "never-finishes",
        "The code hangs.",
        "Look for a loop whose condition nothing inside it changes.",
        ALGORITHMS,
        _MANUAL,
    ),
    Mistake(
        "calls-tdref",
        "Hands the work to tdref's learners.",
        "The update has to be your own. Use tdref beside your code, to compare numbers.",
        ALGORITHMS,
        _MANUAL,
    ),
)

WARNINGS = (
    Mistake(
        "relies-on-terminal-row",
        "Has no terminal mask.",
        "The last target is right only while terminal states have a row of zeros of their own. "
        "It goes wrong where an episode ends on an ordinary observation, as in Blackjack. "
        "Use the reward alone when the episode has terminated.",
        TD,
        "notes/td0.md",
    ),
    Mistake(
        "truncation-as-termination",
        "Drops the bootstrap at a time limit.",
        "A time limit stops the episode, but the state that was reached still has a future. "
        "Leave the loop on `terminated or truncated`, and mask on `terminated` alone.",
        TD,
        "notes/continuing-tasks.md",
    ),
    Mistake(
        "steps-after-time-limit",
        "Ignores `truncated`.",
        "The environment said that time was up, and the code stepped on. Leave the loop on "
        "`terminated or truncated`.",
        ALGORITHMS,
        "notes/continuing-tasks.md",
    ),
    Mistake(
        "explores-non-greedy-only",
        "Leaves the greedy action out when it explores.",
        "In the book, the random action may be the greedy one too. Without it, the code explores "
        "somewhat more than ε says.",
        (*TD_CONTROL, "mc_control"),
        _POLICIES,
    ),
)
