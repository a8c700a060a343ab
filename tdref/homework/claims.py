"""Which algorithms a name claims: `ExpectedSarsaAgent` names one, `monte_carlo` any of three."""

import re

from tdref.homework.algorithms import MONTE_CARLO, TD, TD_CONTROL
from tdref.homework.roles import words

_OFF = r"(?=.*(off_?policy|importance|weighted|\bwis\b))"
_MC = r"(?=.*(\bmc\b|monte_?carlo))"
_TD = r"(?=.*(\btd\b|temporal_?difference))"
_PREDICTS = r"(?=.*(predict|\beval|estimat))"

_OUTSIDE = re.compile(
    r"lambda|lambtha|\b(n|two|multi)_?step|\bdyna\b|\bd?dqn\b|\bdeep\b|approx|\blinear\b|gradient"
    r"|\btraces?\b|\btree\b|\bbatch\b|actor|\breinforce\b|double_sarsa|\bmcts\b".replace("_", " ")
)
# Abbreviations, slips and other languages.
_OTHER_SPELLINGS = {
    "double": r"dbl|dual|twin|d[ou]u?[bp]{1,2}(le|el|elt\w*|io|lo)|双重?",
    "expected": r"exp|ex?pe?ct\w*|excepted|esper\w+|attendu|atteso|erwartet\w*|期望",
}
# Each pattern takes its words out of the name, so "expected sarsa" does not also claim Sarsa.
_NAMED = {
    r"double_?(expected|exp)_?sarsa|expected_double_sarsa": "double_expected_sarsa",
    r"double_?q(_?learn(ing|er)?|l)?\b|\bdql\b|\bq_?learning_double": "double_q_learning",
    r"(expected|exp|\bev(_value)?|\be)_?sarsa|sarsa_expected": "expected_sarsa",
    r"sarsa_?max|\bq_?learn(ing|er)?|\bql\b": "q_learning",
    r"sarsa": "sarsa",
}
_FAMILIES = {
    _MC + _OFF + _PREDICTS: (),
    _MC + _OFF: ("off_policy_mc_control",),
    _MC + r"(?=.*\bon_?policy)(?=.*control)": ("mc_control",),
    _MC + r"(?=.*control)": ("mc_control", "off_policy_mc_control"),
    _MC + _PREDICTS: ("mc_prediction",),
    _MC: MONTE_CARLO,
    _TD + r"(?=.*control)": TD_CONTROL,
    _TD + _OFF + r"(?=.*(\b0\b|zero|predict|\beval))": ("off_policy_td0",),
    _TD + _OFF: ("off_policy_td0", *TD_CONTROL),
    _TD + r"(?=.*(td_0|zero|predict|\beval))": ("td0",),
    _TD: TD,
}
# What a value or a flag that picks an algorithm may be cut down to.
_SHORT_TAGS = {
    "q|max": ("q_learning",),
    "expected": ("expected_sarsa",),
    "double": ("double_q_learning", "double_expected_sarsa"),
    "double expected": ("double_expected_sarsa",),
    "normal|standard|regular|vanilla|plain|default|single|basic|classic|sampled?": TD_CONTROL,
}
_PLAIN_WORDS = re.compile(
    r"double|expected|sarsa|sarsamax|max|q|ql|q?learn(ing|er)?|td|zero|temporal|difference|mc"
    r"|monte|carlo|off|on|control|prediction|importance|sampling|weighted|first|every|visit"
    r"|train(ing|er)?|run|agent|update|step|episode|algorithm|algo|tabular|my|hw|lab|\d+"
)

REFINEMENTS = {
    "sarsa": ("expected_sarsa", "double_expected_sarsa"),
    "expected_sarsa": ("double_expected_sarsa",),
    "q_learning": ("double_q_learning",),
    "td0": ("off_policy_td0",),
}
"""A function called `sarsa` in a file called `expected_sarsa.py` may be either."""


def _spaced(text: str) -> str:
    return text.replace("_", " ")


def _spelled(name: str) -> str:
    spelled = " ".join(words(name[:200]))
    for word, others in _OTHER_SPELLINGS.items():
        spelled = re.sub(rf"\b({others})\b", word, spelled)
    return spelled


def is_outside(name: str) -> bool:
    """Whether the name is that of a method that tdref does not check, such as Sarsa(λ)."""
    spelled = _spelled(name)
    return bool(_OUTSIDE.search(spelled) or re.match(_spaced(_MC + _OFF + _PREDICTS), spelled))


def claims_of(name: str) -> tuple[str, ...]:
    """Give the algorithms that the name may mean."""
    spelled, named = _spelled(name), []
    for pattern, algorithm in _NAMED.items():
        spelled, found = re.subn(_spaced(pattern), "", spelled)
        if found:
            named.append(algorithm)
    families = (family for key, family in _FAMILIES.items() if re.match(_spaced(key), spelled))
    family = next(families, ())
    # "td_sarsa" is Sarsa, but "mc_vs_sarsa" may hold either.
    return (*named, *(one for one in family if not named or "mc" in one))


def claims_of_tag(tag: str) -> tuple[str, ...]:
    """Give what a value such as "q", or a flag such as `use_sarsa`, picks."""
    claims = () if is_outside(tag) else claims_of(tag)
    short = (v for k, v in _SHORT_TAGS.items() if re.fullmatch(f"(use |is )?({k})", _spelled(tag)))
    return claims if len(claims) == 1 else next(short, ())


def is_sure_tag(tag: str) -> bool:
    """Whether it can only mean an algorithm, unlike "q" for quit or "exp" for a kind of decay."""
    plain = claims_of(tag) or {"expected", "double", "use"} & set(words(tag))
    return bool(plain) and claims_of_tag(tag) not in ((), TD_CONTROL)


def is_plain_claim(name: str) -> bool:
    """Whether the name says an algorithm and no more, unlike `plot_sarsa` or `td_error`."""
    rest = re.sub(r"\b(off|on) ?policy\b", "", _spelled(name)).split()
    return bool(claims_of(name)) and all(_PLAIN_WORDS.fullmatch(word) for word in rest)
