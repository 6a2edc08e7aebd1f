"""The `tag-parallel` command: its inputs, and how a shard of pairs is tagged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language

from ..io.pairs import read_pairs, zip_aligned
from ..io.pharaoh import infer_link_unit, parse_token_links
from ..io.source import Source, Text
from ..io.tagged_text import Tagged
from ..lang import normalize_language_code
from ..parallel.alignment_model import load_table_files
from ..parallel.links import parse_links
from ..parallel.tagger import Pair, ParallelTagger
from ..pipeline.component import get_frame_component
from ..pipeline.loading import compute_fingerprint, resolve_language, resolve_pipeline_name
from ..util.errors import ValencyError
from ..util.files import STDIN, check_token_lengths, read_lines
from ..util.manifest import compute_digest
from ..util.storage import is_bundled_name
from .inputs import Input, check_no_overlap
from .pretokenized import PretokenizedText, has_tokens, join_pair
from .shards import Shard
from .tagging import ExecutionOptions, TagJob
from .worker import get_pipeline

# This many pairs tell what an alignment's links count.
_SAMPLE_SIZE = 2000


@dataclass(frozen=True)
class PairOptions:
    paths: Sequence[Path]
    # As the user typed them, with their regions.
    langs: Sequence[str] | None = None
    pipelines: Sequence[str] | None = None
    encoding: str = "utf-8"
    columns: Sequence[str] = ()
    table: Path | None = None
    pretokenized: bool = False
    alignment: Path | None = None
    # What the alignment's links count, if the user says: "words" or "tokens".
    link_unit: str | None = None
    trust_order: bool = False


def tag_pairs(options: PairOptions, execution_options: ExecutionOptions) -> None:
    models = _resolve_models(options)
    langs, table = options.langs or [lang for *_, lang in models], options.table
    options = replace(options, langs=langs, table=table and table.resolve())
    task = PairTaggingTask(
        options,
        models,
        execution_options.choose_output_format(),
        execution_options.code,
        execution_options.nouns,
    )
    named = [*options.paths, *filter(None, [options.alignment, table])]
    for path in named:
        check_no_overlap(path, execution_options.path)
    pairs: Iterator[Text] = _read_pairs(options)
    if options.alignment and not options.link_unit:
        sample = list(islice(pairs, _SAMPLE_SIZE))
        task = replace(task, options=replace(options, link_unit=task.detect_link_unit(sample)))
        pairs = chain(sample, pairs)
    paths, unread = [path.resolve() for path in options.paths], [pairs]
    # A directory of shards may read its input again, which a pipe does not allow.
    is_rereadable = all(path != STDIN and (path.is_file() or path.is_dir()) for path in named)
    source = Input(
        "stdin" if options.paths[0] == STDIN else paths[0].name,
        lambda: unread.pop() if unread else _read_pairs(options),
        paths[0] if is_rereadable else None,
        paths,
    )
    TagJob([source], named, task, execution_options).run()


def _resolve_models(options: PairOptions) -> tuple[tuple[str | None, str, str], ...]:
    names = [name and resolve_pipeline_name(name) for name in options.pipelines or (None, None)]
    lang_names = options.langs or [
        lang if is_bundled_name(name) else "" for name, lang in zip(names, ("en", "cs"))
    ]
    return tuple(
        (
            name,
            compute_fingerprint(name),
            resolve_language(name, normalize_language_code(lang) or None) or "",
        )
        for name, lang in zip(names, lang_names)
    )


def _read_pairs(options: PairOptions) -> Iterator[Text]:
    sources = [
        Source(
            path, path.name, options.encoding, langs=options.langs or (), columns=options.columns
        )
        for path in options.paths
    ]
    pairs = read_pairs(sources)
    if not options.alignment:
        yield from (a._replace(translation=b) for a, b in pairs)
        return
    lines = read_lines(options.alignment, options.encoding)
    for (a, b), links in zip_aligned(pairs, lines, sources[0], options.alignment):
        yield a._replace(translation=b, alignment=links)


@dataclass(frozen=True)
class PairTaggingTask:
    options: PairOptions
    # Each side's pipeline or None, its fingerprint, and its language.
    models: tuple[tuple[str | None, str, str], ...]
    format: str
    code: Path | None = None
    nouns: bool = False

    @property
    def fingerprint(self) -> str:
        table = load_table_files([lang for *_, lang in self.models], self.options.table).meta
        settings = self.options.pretokenized, self.options.link_unit, self.nouns
        return compute_digest(
            repr([[model[1:] for model in self.models], table, settings]).encode()
        )

    def load_models(self, shard: Shard) -> None:
        for nlp in self._get_pipelines():
            _ = get_frame_component(nlp).runtime
        _get_tagger(
            *self._get_pipelines(), self.options.table, self.options.trust_order, self.fingerprint
        )

    def detect_link_unit(self, sample: Sequence[Text]) -> str:
        """Return what the alignment's indices count: "tokens" for pretokenized input, or else
        inferred.
        """
        if not sample or self.options.pretokenized or has_tokens(sample[0]):
            return "tokens"
        linked = (
            (a.get_doc(), b.get_doc(), parse_links(text.alignment or "", self._locate_links(text)))
            for text in sample
            for a, b in [self._prepare_pair(text)]
        )
        return infer_link_unit(linked, self.options.alignment)

    def tag_shard(self, shard: Shard) -> Iterator[Tagged]:
        options, prepared = self.options, list(map(self._prepare_pair, shard.texts))
        tagger = _get_tagger(
            *self._get_pipelines(), options.table, options.trust_order, self.fingerprint
        )
        files, pairs = " and ".join(map(str, options.paths)), []
        for text, (a, b) in zip(shard.texts, prepared):
            links = None
            if text.alignment is not None:
                where = self._locate_links(text)
                links = parse_token_links(
                    a.get_doc(), b.get_doc(), text.alignment, options.link_unit or "", where
                )
            location = f"{files}, line {text.line}"
            pairs.append(Pair(location, a.input, b.input, links, (a.annotations, b.annotations)))
        return (join_pair(prepared[n], docs) for n, docs in tagger.tag_pairs(pairs))

    def _get_pipelines(self) -> list[Language]:
        return [get_pipeline(*model, self.nouns) for model in self.models]

    def _locate_links(self, text: Text) -> str:
        return f"{self.options.alignment}, for line {text.line}"

    def _prepare_pair(self, text: Text) -> list[PretokenizedText]:
        prepared, paths = [], self.options.paths
        for member, nlp, path in zip(
            (text, text.translation or text), self._get_pipelines(), (paths[0], paths[-1])
        ):
            check_token_lengths(member.text, path, member.line)
            if len(member.text) > nlp.max_length:
                raise ValencyError(
                    f"{path}, line {member.line}: over {nlp.max_length:,} characters, the limit "
                    "for one side of a pair. Put each sentence or paragraph on its own line."
                )
            prepared.append(PretokenizedText(member, nlp, self.options.pretokenized))
        return prepared


@lru_cache(1)
def _get_tagger(
    a: Language, b: Language, table: Path | None, trusts: bool, _: str
) -> ParallelTagger:
    """Return a cached tagger.

    The last argument is a fingerprint, since Dask workers outlive a job.
    """
    return ParallelTagger(a, b, table=table, check_order=not trusts)
