"""CoNLL-U. Each sentence is a text, with its own tokens and lemmas."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ...corpus.conllu import find_block_language, join_forms, read_blocks
from ..registry import readers
from ..source import Source, Text

_META = re.compile(r"#\s*meta::(.+?)\s*=\s*(.*)")


@readers.register("conllu")
def read_conllu_texts(source: Source) -> Iterator[Text]:
    """Yield each sentence. The metadata beside `# newdoc` applies to the whole document."""
    of_document: dict[str, str] = {}
    for line, lines in read_blocks(source.iter_lines()):
        comments = list(takewhile(lambda candidate: candidate.startswith("#"), lines))
        meta = {
            match[1]: match[2]
            for comment in comments
            if (match := _META.fullmatch(comment.strip()))
        }
        if any(comment.startswith("# newdoc") for comment in comments):
            of_document = meta
        meta = of_document | meta
        yield Text(
            join_forms(lines), source.name, line, meta or None, find_block_language(lines), lines
        )
