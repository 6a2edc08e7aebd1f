"""The lines of a vertical file: a token with its columns, or the tag of a structure."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache

TAG = re.compile(r"""\s*<(/?)([A-Za-z_][\w.:-]*)((?: [^\t]*?)??)(/?)>\s*|<[?!].*>\s*""")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"((?:\\"|[^"])*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&#?\w+;")
GLUE = "g"


def match_tag(line: str) -> re.Match[str] | None:
    """Return the match of a tag or None.

    Its groups are the closing slash, the name, the attributes, and an empty tag's slash.
    """
    return TAG.fullmatch(line) if "<" in line[:8] else None


def is_token(line: str) -> bool:
    return bool(line.strip()) and not match_tag(line)


def unescape_entities(text: str) -> str:
    """Return `text` with complete entities decoded.

    `html.unescape` alone would also change `R&copy`.
    """
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


@lru_cache(20_000)
def escape_token(form: str) -> str:
    """Return `form` as the first column. Manatee decodes no entities, so it stays as it is.

    The exception is a form that would start a tag, such as `<b>`.
    """
    return re.sub(r"^<(?=[\w/!?])", "&lt;", " ".join(form.split())) or "-"


def escape_attribute(value: str) -> str:
    """Return `value` for double quotes. A final backslash must not escape the closing one."""
    return value.replace('"', '\\"') + " " * value.endswith("\\")


def parse_attributes(text: str) -> dict[str, str]:
    matches = _ATTRIBUTE.findall(text)
    return {
        name: unescape_entities("".join(values).replace('\\"', '"')) for name, *values in matches
    }


def parse_words(lines: Iterable[str]) -> tuple[list[str], list[bool]]:
    """Return each token's form, and whether a space follows it."""
    words, spaces = [], list[bool]()
    for line in lines:
        if tag := match_tag(line):
            if tag[2] == GLUE and spaces:
                spaces[-1] = False
        elif line.strip():
            words.append(unescape_entities(line.partition("\t")[0].strip()) or "_")
            spaces.append(True)
    return words, [*spaces[:-1], False][: len(words)]
