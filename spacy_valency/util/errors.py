"""Errors and notes for users. A file name or a text in one is never a terminal escape sequence."""

import re
import sys

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Return `text` with each control character but the line break written as in Python."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_note(message: str) -> None:
    print(escape_controls(message), file=sys.stderr)


class ValencyError(ValueError):
    """Bad input or a bad set-up. The message names the cause and the fix."""

    def __str__(self) -> str:
        return escape_controls(super().__str__())


class EncodingError(ValencyError):
    """A file is not text in the expected encoding."""
