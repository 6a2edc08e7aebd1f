"""The `tag` command: its inputs, and how a shard of single texts is tagged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..doc.codec import store_predicates
from ..doc.model import TableModel
from ..doc.references import TextTokens
from ..io.output import open_writer
from ..io.source import Text
from ..io.tagged_text import Tagged
from ..pipeline.component import get_frame_component
from ..pipeline.loading import compute_fingerprint, resolve_language, resolve_pipeline_name
from ..pipeline.stages import Stages
from ..util.batching import split_batches
from ..util.storage import is_bundled_name, list_bundled_languages
from .inputs import InputOptions, find_inputs
from .pretokenized import PretokenizedText, has_tokens
from .shards import Shard
from .tagging import ExecutionOptions, TagJob
from .worker import get_chunker, get_pipeline

# Enough sentences to sort by length, and few enough objects to stay in the processor's cache.
_BATCH_CHARS = 170_000


def tag_inputs(
    arguments: Sequence[str],
    texts: Sequence[str],
    input_options: InputOptions,
    pipeline: str | None,
    execution_options: ExecutionOptions,
) -> None:
    lang = resolve_language(pipeline, input_options.lang)
    input_options = replace(
        input_options, pipeline_lang=None if is_bundled_name(pipeline) else lang
    )
    named = pipeline and resolve_pipeline_name(pipeline)
    task = TextTaggingTask(
        named,
        compute_fingerprint(pipeline),
        execution_options.choose_output_format(),
        execution_options.code,
        execution_options.nouns,
    )
    inputs, paths = find_inputs(arguments, texts, input_options, execution_options.path)
    TagJob(inputs, paths, task, execution_options).run()


@dataclass(frozen=True)
class TextTaggingTask:
    # None or a size, for the bundled model of each text's language.
    pipeline: str | None
    model_fingerprint: str
    format: str
    code: Path | None = None
    nouns: bool = False

    @property
    def fingerprint(self) -> str:
        return self.model_fingerprint + " nouns" * self.nouns

    def load_models(self, shard: Shard) -> None:
        if shard.texts and (
            not is_bundled_name(self.pipeline) or shard.texts[0].lang in list_bundled_languages()
        ):
            _ = get_frame_component(self._get_pipeline(shard.texts[0].lang)).runtime

    def tag_shard(self, shard: Shard) -> Iterator[Tagged]:
        for (lang, is_pretokenized), run in groupby(shard.texts, lambda t: (t.lang, has_tokens(t))):
            nlp = self._get_pipeline(lang)
            if is_pretokenized:
                yield from _tag_pretokenized(nlp, list(run))
            elif open_writer(self.format).needs_docs:
                yield from _tag_with_docs(nlp, list(run))
            else:
                yield from _tag_without_docs(nlp, list(run))

    def _get_pipeline(self, lang: str | None) -> Language:
        return get_pipeline(self.pipeline, self.model_fingerprint, lang, self.nouns)


def _tag_without_docs(nlp: Language, texts: list[Text]) -> Iterator[Tagged]:
    """Yield the tagged texts, without creating Docs unless the pipeline needs them."""
    model = get_frame_component(nlp).runtime
    if (
        len(nlp.pipeline) > 1
        or not isinstance(model, TableModel)
        or not (chunker := get_chunker(nlp))
    ):
        yield from _tag_with_docs(nlp, texts)
        return
    lang, abbreviations = nlp.lang or "", model.abbreviations
    for batch in split_batches(texts, lambda text: len(text.text), _BATCH_CHARS):
        table = chunker.tokenize(strings := [text.text for text in batch])
        results = zip(batch, TextTokens.from_table(table, strings), model.predict_table(table))
        for text, tokens, verbs in results:
            verbs = dict(sorted(verbs.items()))
            yield Tagged(tokens, verbs, lang, text.source, text.line, text.meta, abbreviations)


def _tag_with_docs(nlp: Language, texts: list[Text]) -> Iterator[Tagged]:
    abbreviations = get_frame_component(nlp).runtime.abbreviations
    # Another tokenizer, such as spacy-udpipe's, may change the text.
    is_spacys = isinstance(nlp.tokenizer, Tokenizer)
    for text, doc in zip(texts, nlp.pipe(text.text for text in texts)):
        original_text = text.text if is_spacys else None
        yield Tagged.from_doc(
            doc, text.source, text.line, original_text, meta=text.meta, abbreviations=abbreviations
        )


def _tag_pretokenized(nlp: Language, texts: list[Text]) -> Iterator[Tagged]:
    stages, inputs = Stages(nlp), [PretokenizedText(text, nlp) for text in texts]
    docs = stages.run_preceding([item.input for item in inputs])
    annotations = [inputs[n].annotations for n in docs]
    for doc, verbs in zip(
        docs.values(), stages.component.predict(list(docs.values()), annotations)
    ):
        store_predicates(doc, verbs)
    return (inputs[n].to_tagged(doc) for n, doc in stages.run_following(docs).items())
