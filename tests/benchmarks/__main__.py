"""`python -m tests.benchmarks [NAME...]` prints the tables of the speed page."""

import sys
from importlib import import_module

NAMES = ["learners", "scaling", "solvers", "racing", "figures", "checker"]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        if name not in NAMES:
            sys.exit(f"no benchmark {name!r}; there are {', '.join(NAMES)}")
        print(f"## {name}\n", flush=True)
        import_module(f"tests.benchmarks.{name}").main()
