"""The failures that a user can mend. Each message is one line: the cause, then the way out."""


class KbpredictError(Exception):
    """The base of every error that kbpredict raises on purpose."""


class InputError(KbpredictError):
    """A file or an argument cannot be used."""


class ModelError(KbpredictError):
    """A model cannot be read or written."""


class ProfileError(KbpredictError):
    """The profile cannot be changed."""


class MissingExtraError(KbpredictError):
    """An optional dependency is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(
            f"this needs the '{extra}' extra; in kbpredict's folder, run: pip install '.[{extra}]'"
        )
