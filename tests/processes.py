"""Helpers for the tests that send signals to apidoc."""

import signal


def with_default_signals():
    """A test run in the background inherits ignored signals."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
