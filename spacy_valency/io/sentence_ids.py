"""Keeping each `sent_id` of a CoNLL-U file unique, in constant memory."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from ..corpus.conllu import SOURCE_SENT_ID

_SENT_ID = re.compile(rb"^#[ \t]*sent_id[ \t]*=[ \t]*(\S+).*", re.M)
_COUNT_USE = (
    "INSERT INTO ids VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1 RETURNING uses"
)


def deduplicate_ids(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Yield `parts` with a number added to each repeated ID. A comment keeps the original ID."""
    # An unnamed database is a temporary file.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, uses INTEGER) WITHOUT ROWID")

        def make_id_unique(match: re.Match[bytes]) -> bytes:
            unique_id = match[1]
            while (uses := database.execute(_COUNT_USE, [unique_id]).fetchone()[0]) > 1:
                unique_id += b"-%d" % uses
            if unique_id == match[1]:
                return match[0]
            return b"# sent_id = %s\n# %s = %s" % (unique_id, SOURCE_SENT_ID.encode(), match[1])

        for part in parts:
            yield _SENT_ID.sub(make_id_unique, part)
