"""Every known mistake and warning, by id. The reports and the site's page are built from these."""

from tdref.homework.catalogue import algebra, conduct, monte_carlo, targets
from tdref.homework.catalogue.mistake import Change, Mistake

MISTAKES = {
    mistake.id: mistake
    for group in (algebra, targets, monte_carlo, conduct)
    for mistake in group.MISTAKES
}
WARNINGS = {warning.id: warning for warning in conduct.WARNINGS}

__all__ = ["MISTAKES", "WARNINGS", "Change", "Mistake"]
