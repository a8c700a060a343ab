"""The ways in which tdref itself ends a run."""


class Enough(BaseException):
    """The probe has seen all that it needs. It is no `Exception`, so it is seldom caught."""


class CannotDrive(Exception):
    """tdref does not know how to call this code; the text says what it lacks."""


class BadAction(Exception):
    """The code stepped with something that is not one of the probe's actions."""

    def __init__(self, action: object, actions: tuple[object, ...]) -> None:
        super().__init__(f"env.step got {action!r:.60}, but the actions are {list(actions)}")
        self.action = action
