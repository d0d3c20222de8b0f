"""The one error that users see."""


class TunegraphError(Exception):
    """A failure whose message names the cause and what to do about it."""
