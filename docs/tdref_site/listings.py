"""Source code, read from the library and from its property tests."""

import ast
import inspect
import pkgutil
import re
import textwrap

from tdref_site.cache import CHECKOUT

# What a function's name cannot hold. Longer phrases come first.
SPELLINGS = {
    "v pi": "the true values",
    "q pi": "the true action values",
    "q star": "the optimal action values",
    "q learnings": "Q-learning's",
    "q learning": "Q-learning",
    "off policy": "off-policy",
    "epsilon greedy": "ε-greedy",
    "n step": "n-step",
    "monte carlo": "Monte Carlo",
    "example 6 4": "Example 6.4",
    "sarsas": "Sarsa's",
    "sarsa": "Sarsa",
    "td0": "TD(0)",
    "td": "TD",
    "mc": "MC",
    "q": "Q",
    "v": "V",
}


def source(*dotted_names: str) -> str:
    """The source of functions, methods or classes of one module, as a fenced block."""
    objects = [pkgutil.resolve_name(name) for name in dotted_names]
    (module,) = {each.__module__ for each in objects}
    code = "\n".join(textwrap.dedent(inspect.getsource(each)) for each in objects)
    return f'```{{.python .source title="{module.replace(".", "/")}.py"}}\n{code}```'


def theorems() -> str:
    """Every test in tests/theorems/, each under an anchor of its own name."""
    parts = []
    for path in sorted((CHECKOUT / "tests" / "theorems").glob("test_*.py")):
        text = path.read_text(encoding="utf-8")
        module = ast.parse(text)
        parts += [
            f"## {heading(path.stem)}",
            f"`{path.relative_to(CHECKOUT).as_posix()}`. {ast.get_docstring(module) or ''}",
        ]
        for node in module.body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                code = "\n".join(text.splitlines()[first - 1 : node.end_lineno])
                parts += [f"### {heading(node.name)} {{#{node.name}}}", f"```python\n{code}\n```"]
    return "\n\n".join(parts)


def heading(test_name: str) -> str:
    words = test_name.removeprefix("test_").replace("_", " ")
    for plain, proper in SPELLINGS.items():
        words = re.sub(rf"\b{plain}\b", proper, words)
    return words[0].upper() + words[1:]
