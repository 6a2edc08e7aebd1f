"""Tagging shards. This is what runs in each process, or on each of a cluster's workers."""

import gc
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

from spacy.language import Language
from threadpoolctl import threadpool_limits

from ..io.output import open_writer
from ..io.tagged_text import Tagged
from ..pipeline.loading import compute_fingerprint, open_pipeline
from ..text.chunks import Chunker, can_chunk
from ..util.errors import ValencyError
from ..util.plugins import import_code
from .shards import Shard

# This keeps memory bounded, however many words a corpus has.
_MAX_LEXEMES = 150_000
_open_pipelines: WeakSet[Language] = WeakSet()
_chunkers: WeakKeyDictionary[Language, Chunker | None] = WeakKeyDictionary()
_lock = threading.Lock()


class TaggingTask(Protocol):
    """How to tag a shard. It travels to the workers."""

    @property
    def format(self) -> str: ...

    @property
    def code(self) -> Path | None: ...

    @property
    def fingerprint(self) -> str:
        """All that the result depends on, beside the text."""

    def load_models(self, shard: Shard) -> None: ...

    def tag_shard(self, shard: Shard) -> Iterator[Tagged]: ...


def get_pipeline(pipeline: str | None, expected: str, lang: str | None, nouns: bool) -> Language:
    """Return the cached pipeline, which must have the fingerprint `expected`."""
    nlp = _open_verified_pipeline(pipeline, expected, lang, nouns)
    _open_pipelines.add(nlp)
    return nlp


@lru_cache(4)
def _open_verified_pipeline(
    pipeline: str | None, expected: str, lang: str | None, nouns: bool
) -> Language:
    """Open a pipeline. It is cached by fingerprint, since Dask workers outlive a job."""
    nlp = open_pipeline(pipeline, lang, nouns)
    if compute_fingerprint(pipeline) != expected:
        raise ValencyError(
            f"{pipeline or 'The bundled model'} differs between this machine and a worker, or "
            "changed during the run. Give every worker the same one, and run again."
        )
    threadpool_limits(1)
    return nlp


def tag_shards(
    task: TaggingTask, shards: Sequence[Shard], as_files: bool, lexicon_xml: Path | None = None
) -> list[bytes | ValencyError]:
    """Return each shard's output or error.

    Shards are tagged separately, so the bytes are reproducible. The result is a whole file of the
    format, or else a part of one.
    """
    results: list[bytes | ValencyError] = []
    import_code(task.code)
    writer = open_writer(task.format, lexicon_xml)
    with _lock:
        for shard in shards:
            try:
                part = writer.encode_part(task.tag_shard(shard))
                results.append(b"".join(writer.merge_parts([part])) if as_files else part)
            except ValencyError as error:
                results.append(error)
        # spaCy's vocabulary only grows, so at times the pipelines are opened afresh.
        if any(len(nlp.vocab) > _MAX_LEXEMES for nlp in _open_pipelines):
            _open_pipelines.clear()
            _open_verified_pipeline.cache_clear()
            gc.collect()
    return results


def get_chunker(nlp: Language) -> Chunker | None:
    if nlp not in _chunkers:
        _chunkers[nlp] = Chunker(nlp.tokenizer) if can_chunk(nlp.tokenizer) else None
    return _chunkers[nlp]
