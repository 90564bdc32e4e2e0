"""Why a call failed. An error never holds a secret."""


class TacitError(Exception):
    """Its message names the argument or the file, the place and the cause."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message, help)
        self.message = message
        #: The remedy, if one is known.
        self.help = help

    def __str__(self) -> str:
        return f"{self.message}; {self.help}" if self.help else self.message


class Rejected(TacitError):
    """A proof is false or malformed."""


class InputError(TacitError, ValueError):
    """A statement, secret, key or option cannot be used."""


class Unsatisfied(TacitError, ValueError):
    """A well-formed secret does not satisfy the statement."""


class ResourceError(TacitError):
    """The machine lacks memory, threads or randomness."""
