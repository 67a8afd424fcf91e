"""The one error that apidoc raises on purpose."""


class ApidocError(Exception):
    """The job could not be done. The message names the cause and the remedy; the command exits 2."""
