"""Errors that are the user's to fix, each with a message that names the cause and the way out."""


class InputError(Exception):
    """Something about the input prevents the work. The message is shown as it is."""

    def __init__(self, message: str, options: str = "") -> None:
        """`options` are those of the command line that follow the message's advice. The window has controls instead."""
        super().__init__(message)
        self.options = options


class AmbiguousError(InputError):
    """The file can be read in two ways, and a reading option must decide."""


class MeasurementError(InputError):
    """The target is a measurement, which could be cut into classes."""


class WrittenOnceError(InputError):
    """The target stands only in the first row of each block, and could be filled down."""


class SameSubjectsError(InputError):
    """Nothing can be tested on new subjects. Saying that new rows come from the same subjects would help."""

    def __init__(self, cause: str) -> None:
        advice = "If new rows will come from these same subjects, say so, and they will be tested."
        super().__init__(f"{cause} {advice}", "--same-subjects")


class ChangedElsewhereError(InputError):
    """Saving would overwrite what another window or program has saved."""
