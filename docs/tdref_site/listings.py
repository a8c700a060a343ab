"""Source code, read from the library and from its property tests."""

import ast
import inspect
import pkgutil
import textwrap

from tdref_site.cache import CHECKOUT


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
    proper = {"td": "TD", "td0": "TD(0)", "mc": "MC", "q": "Q", "v": "V", "sarsa": "Sarsa"}
    proper |= {"monte": "Monte", "carlo": "Carlo", "ab": "A/B"}
    words = " ".join(proper.get(word, word) for word in test_name.split("_")[1:])
    return words[0].upper() + words[1:]
