"""Text that came from a user's file."""


def printable(text: str) -> str:
    """Spell out control characters, so that they cannot act on a terminal; keep lines and tabs."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
