"""Assemble a submission from fragments, with a known right or wrong answer."""

import json
import random
import re
from functools import cache
from textwrap import indent
from typing import NamedTuple

from tests.campaign import fragments
from tests.campaign.fragments import ALGORITHMS, MONTE_CARLO, TABLES, VARIATIONS
from tests.campaign.mistakes import MISTAKES
from tests.campaign.shapes import LOOPS, OLD_API, SHAPES

SPELLINGS = {
    "alpha": ["alpha", "lr", "step_size", "learning_rate"],
    "gamma": ["gamma", "discount_factor", "discount"],
    "epsilon": ["epsilon", "eps"],
    "num_episodes": ["num_episodes", "episodes", "n_episodes"],
    "Q": ["Q", "q_table", "Qtable"],
    "s": ["s", "state"],
    "a": ["a", "action"],
    "r": ["r", "reward"],
    "s2": ["s2", "next_state"],
    "a2": ["a2", "next_action"],
}
# Importing NumPy is much of a check's cost, so most submissions do without it.
ARRAY_SHARE = 0.1
DEFAULTS = {"alpha": 0.1, "gamma": 0.95, "epsilon": 0.2}
ATTRIBUTES = "alpha gamma epsilon actions n_states Q Q1 Q2 V visits totals".replace(" ", "|")
IMPORTS = {
    "random.": "import random",
    "defaultdict(": "from collections import defaultdict",
    "np.": "import numpy as np",
    "gym.": "import gym",
}


class Kind(NamedTuple):
    shape: str
    algorithm: str
    mistake: str | None


class Submission(NamedTuple):
    name: str
    text: str
    variations: list


@cache
def kinds():
    """Every shape, algorithm and mistake (or none) that can go together."""
    return [
        Kind(shape, algorithm, mistake)
        for shape in SHAPES
        for algorithm in SHAPES[shape].algorithms
        for mistake in (None, *MISTAKES)
        if mistake is None or _can_occur(Kind(shape, algorithm, mistake))
    ]


def generate(kind, rng, arrays=ARRAY_SHARE):
    """One submission of this kind, in a random style; `arrays` is the chance that it uses NumPy."""
    suitable = [name for name, (suits, _) in VARIATIONS.items() if kind.algorithm in suits]
    while True:
        variations = [name for name in suitable if rng.random() < 0.15]
        table, old_api = _table(kind, rng, arrays), rng.random() < 0.4
        if _shows(kind, table, variations) and _keeps_its_label(kind, variations):
            break
    source = _respell(_source(kind, table, variations, old_api, rng), kind, rng)
    if rng.random() < 0.25:
        return Submission(f"{kind.algorithm} (1).ipynb", _notebook(source), variations)
    return Submission(f"hw3-{kind.algorithm}.py", source, variations)


def _can_occur(kind):
    if kind.algorithm not in MISTAKES[kind.mistake][0]:
        return False
    # A script that leaves a global unused has merely written its γ as a literal.
    if kind.mistake.startswith("gamma-ignored") and "$constants" in SHAPES[kind.shape].program:
        return False
    # These fragments name variables that the shape does not have.
    needs = {
        "agent with legal actions": "actions",
        "agent with start, step and end": "terminated",
    }.get(kind.shape)
    table = _table(kind, random.Random(0), arrays=0)
    source = _source(kind, table, [], False, random.Random(0))
    return _shows(kind, table, []) and not (needs and re.search(rf"\b{needs}\b", source))


def _shows(kind, table, variations):
    """A variation can replace the very fragment that the mistake would have spoilt."""
    if kind.mistake is None:
        return True
    spoilt = {k: f"{v}<spoilt>" for k, v in MISTAKES[kind.mistake][1].items() if k != "zero"}
    parts = _parts(kind, table, variations, old_api=False) | spoilt
    return "<spoilt>" in _expand(SHAPES[kind.shape].program + "$helpers", parts)


def _keeps_its_label(kind, variations):
    """Leave out the styles that would hide the mistake."""
    unmasked = "no terminal mask" in variations
    if kind.mistake is None:
        return True
    # Single precision excuses small errors, and a hidden step size can be any number.
    hidden = {"float32", "alpha by episode"} & set(variations)
    return not hidden and not (unmasked and kind.mistake in ("shared-rows", "last reward lost"))


def _table(kind, rng, arrays):
    if kind.mistake == "integer-table":
        return "array"
    if kind.mistake == "shared-rows" or kind.shape == "agent with legal actions":
        return "lists"
    names = [name for name in TABLES if (kind.shape, name) != ("bare update", "pairs")]
    return "array" if rng.random() < arrays else rng.choice([n for n in names if n != "array"])


def _parts(kind, table, variations, old_api):
    shape = SHAPES[kind.shape]
    parts = fragments.COMMON | LOOPS | ALGORITHMS[kind.algorithm] | TABLES[table]
    if kind.algorithm == "sarsa":
        parts["episode"] = "$carrying_episode"
    if kind.algorithm in MONTE_CARLO:
        parts["episode"] = "$whole_episode"
    for name in variations:
        parts |= VARIATIONS[name][1]
    parts |= shape.fragments
    if "own_policy" in parts and "policies" in parts:
        parts["choose"] = parts["own_policy"]
    if old_api:
        parts |= OLD_API
    elif "terminal_flag" in parts:
        parts["step"] += "\nterminated = $terminal_flag"
    if "$training" in shape.program:
        for slot, setting in ("rate", "epsilon"), ("step_size", "alpha"):
            if f"{setting}_schedule" in parts:
                parts["schedules"] += f"\n{setting}_now = ${setting}_schedule"
                parts[slot] = parts[slot].replace(setting, f"{setting}_now")
    parts["choose_next"] = "$choose"
    parts["next_action"] = ", a2" if kind.algorithm == "sarsa" else ""
    return parts


def _source(kind, table, variations, old_api, rng):
    parts = _parts(kind, table, variations, old_api)
    program = "$helpers\n\n\n" + SHAPES[kind.shape].program.strip("\n")
    # The signature is that of the right answer: a mistake may take a setting and ignore it.
    right = _expand(program, parts)
    used = [name for name in DEFAULTS if re.search(rf"\b{name}\b", right)]
    parts |= MISTAKES[kind.mistake][1] if kind.mistake else {}
    parts["choose_next"] = re.sub(r"\bs\b", "s2", _expand("$choose", parts))
    parts |= _signature(kind, used, parts.get("policies"), rng)
    source = _expand(program, parts)
    if table == "pairs":
        source = re.sub(r"\b(Q[12]?|mine|other)\[(\w+)\]\[", r"\1[\2, ", source)
    if "$class" in program:
        source = _as_attributes(source)
    imports = [line for use, line in IMPORTS.items() if use in source]
    return "\n".join([*imports, "", source, ""])


def _signature(kind, used, policies, rng):
    settings = rng.sample(used, len(used))
    required = ["env", "num_episodes", *([policies] if policies else [])]
    keywords = ", ".join(f"{name}={DEFAULTS[name]}" for name in settings)
    return {
        "function": kind.algorithm,
        "class": kind.algorithm.title().replace("_", "") + "Agent",
        "settings": keywords,
        "env_parameters": ", ".join([*rng.sample(required, len(required)), keywords]),
        "constants": "\n".join(f"{name} = {DEFAULTS[name]}" for name in settings),
        "unpack_config": "\n".join(f"{name} = config['{name}']" for name in settings),
        "keep_settings": "\n".join(f"{name} = given_{name}" for name in settings),
    }


def _expand(text, parts):
    """Replace each $name; a fragment of several lines takes the indentation of its place."""
    lines = []
    for line in text.strip("\n").split("\n"):
        name = line.strip()[1:]
        if line.strip().startswith("$") and name in parts:
            margin = line[: line.index("$")]
            lines += indent(_expand(parts[name], parts), margin).splitlines()
        else:
            lines.append(re.sub(r"\$\{?(\w+)\}?", lambda m: _inline(m, parts), line))
    return "\n".join(lines)


def _inline(match, parts):
    closing = "}" if match[0].endswith("}") and "{" not in match[0] else ""
    return _expand(parts.get(match[1], ""), parts) + closing


def _as_attributes(source):
    """Inside the class, keep the settings and tables on self."""
    helpers, keyword, body = source.partition("class ")
    lines = [
        line
        if line.lstrip().startswith("def ")
        else re.sub(rf"(?<![\w.'\"])({ATTRIBUTES})\b(?!=)", r"self.\1", line).replace("given_", "")
        for line in body.split("\n")
    ]
    return helpers + keyword + "\n".join(lines)


def _respell(source, kind, rng):
    if kind.mistake == "calls-tdref":
        return source
    names = {name: rng.choice(spellings) for name, spellings in SPELLINGS.items()}
    if kind.shape == "agent with start, step and end":
        names["s"] = "s"
    if "$constants" in SHAPES[kind.shape].program and rng.random() < 0.5:
        names |= {name: names[name].upper() for name in DEFAULTS}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source)


def _notebook(source):
    texts = ["%matplotlib inline\n!echo installing", *re.split(r"\n\n+(?=\S)", source)]
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in texts]
    return json.dumps({"nbformat": 4, "cells": cells})
