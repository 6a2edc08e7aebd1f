"""Cutting an input into shards of about a second's work."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import orjson

from ..io.source import Text
from ..util.batching import split_batches
from ..util.manifest import compute_digest
from .inputs import Input

SHARD_CHARS = 500_000


class ShardLabel(NamedTuple):
    """All that a directory needs to know of a shard."""

    source: str
    number: int
    size: int
    content: str
    # A digest of its content and of all else that its result depends on.
    input_digest: str


@dataclass
class Shard:
    source: str
    number: int
    texts: list[Text]

    @cached_property
    def size(self) -> int:
        return sum(map(_estimate_size, self.texts))

    @cached_property
    def content(self) -> str:
        """A digest of what it holds, whatever its file is called."""
        return compute_digest(orjson.dumps(list(map(_list_content, self.texts))))

    def make_label(self, generated_with: str) -> ShardLabel:
        langs = sorted({text.lang or "" for text in self.texts})
        generated_from = compute_digest(f"{generated_with} {langs} {self.content}".encode())
        return ShardLabel(self.source, self.number, self.size, self.content, generated_from)


def _list_content(text: Text) -> list[Any]:
    content = text.conllu or text.vertical or (compute_digest(text.doc) if text.doc else text.text)
    pair = [_list_content(text.translation), text.alignment] if text.translation else []
    return [text.line, content, text.meta, *pair]


def _estimate_size(text: Text) -> int:
    lines = text.conllu or text.vertical
    size = sum(map(len, lines)) // 4 if lines else len(text.text)
    # Metadata takes no tagging, but it does take memory.
    size += len(orjson.dumps(text.meta)) // 10 if text.meta else 0
    return 10 + size + (_estimate_size(text.translation) if text.translation else 0)


def read_shards(source: Input) -> Iterator[Shard]:
    """Yield the shards of `source`. An empty input has one empty shard."""
    text_batches = split_batches(source.read(), _estimate_size, SHARD_CHARS)
    yield Shard(source.name, 0, next(text_batches, []))
    for number, texts in enumerate(text_batches, 1):
        yield Shard(source.name, number, texts)
