"""The one error that users see without a traceback."""


class BadInput(Exception):
    """Bad input or usage. The message names the file, the place and the cause; the exit is 2."""
