"""What judging concludes."""

from dataclasses import dataclass, field

from tdref.homework.judging.theory import Fit
from tdref.homework.results import Verdict


@dataclass
class Finding:
    """A verdict with its grounds: a sentence or two, or a `fit` whose mismatch is to be shown."""

    verdict: Verdict
    grounds: str = ""
    mistakes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    algorithm: str | None = None
    fit: Fit | None = None
    adapter_helps: bool = False
    # The code ran and learned nothing, as an evaluation function does.
    idle: bool = False


def failure(grounds: str, *mistakes: str) -> Finding:
    """Make a finding that the code is wrong."""
    return Finding("fail", grounds, list(mistakes))
