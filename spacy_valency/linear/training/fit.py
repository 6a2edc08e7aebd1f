"""Training `paper` and `per-lemma` on automatic parses of the gold sentences."""

import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from spacy.tokens import Doc

from ...corpus.sentence import Sentence
from ...doc.tokens import find_token_index, get_token_starts
from ...lexicon.czengvallex import read_frame_pairs
from ...lexicon.lexicon import Lexicon
from ...training.frame_statistics import find_aligned_lemmas
from ...training.job import Job, Trained
from ...training.lexicon import build_lexicon
from ...training.predicate_alignment import align_predicates, learn_rules
from ...util.errors import ValencyError
from ..features import extract_verb_features
from ..nodes import Node, build_deep_nodes
from ..runtime import PARALLEL_WEIGHTS, TABLES, WEIGHTS, add_translation_features
from ..schemes import Scheme, detect_scheme
from ..verb_lemmas import learn_frameless, learn_joins
from .parsers import load_parser, parse_cached
from .vowpal import Choice, export_weights, train_workspace

PARALLEL_SETTINGS = ("none", "aligned-lemma", "lexicon-mapping")


class _TrainingVerb(NamedTuple):
    """A gold verb that the parse has as a verbal node."""

    sentence: Sentence
    token: int
    node: Node
    choice: Choice


def train_linear(job: Job, per_lemma: bool = False) -> Trained:
    if job.parallel not in PARALLEL_SETTINGS:
        raise ValencyError(
            f"parallel is one of {', '.join(PARALLEL_SETTINGS)}, not {job.parallel!r}."
        )
    if job.parallel != "none" and not job.pairs:
        raise ValencyError("The corpus has no aligned translations. Set parallel to none.")
    settings, lexicon = job.config["model"], job.lexicon
    links = _collect_linked_lemmas(job) if job.parallel == "lexicon-mapping" else {}
    sentences, cache = align_predicates(job.train, lexicon), job.get_cache_directory("parses")
    print(f"Parses are cached in {cache}. They hold the corpus's text.", file=sys.stderr)
    open_parser = partial(load_parser, job.parser, sentences, job.config["udpipe"], cache)
    nlp = open_parser()
    docs = parse_cached(nlp, [sentence.text for sentence in sentences], cache)
    scheme = detect_scheme({token.dep_ for doc in docs[:500] for token in doc})
    training_verbs, frameless = _find_verbs(sentences, docs, scheme, lexicon)
    choices = [verb.choice for verb in training_verbs if len(verb.choice.frames) > 1]

    if not per_lemma:
        files = {WEIGHTS: export_weights(train_workspace(choices, settings)).to_bytes()}
    else:
        from .per_lemma import train_per_lemma

        dev = align_predicates(job.dev, lexicon)
        dev_docs = parse_cached(nlp, [sentence.text for sentence in dev], cache)
        tuning = [verb.choice for verb in _find_verbs(dev, dev_docs, scheme, lexicon)[0]]
        files = {WEIGHTS: train_per_lemma(choices, tuning, settings).to_bytes()}
    if job.parallel != "none":
        translated = list(_add_translations(training_verbs, job.pairs, links))
        files[PARALLEL_WEIGHTS] = export_weights(train_workspace(translated, settings)).to_bytes()
    tables = {
        "rules": asdict(learn_rules(sentences, lexicon)),
        "joins": learn_joins(((verb.node, verb.choice.lemma) for verb in training_verbs), lexicon),
        "frameless": frameless,
        "trained": sorted({choice.lemma for choice in choices}),
        "links": links,
    }
    files[TABLES] = gzip.compress(json.dumps(tables).encode(), mtime=0)
    return Trained({"scheme": scheme.name}, files, open_parser)


def _find_verbs(
    sentences: Sequence[Sentence], docs: Sequence[Doc], scheme: Scheme, lexicon: Lexicon
) -> tuple[list[_TrainingVerb], list[str]]:
    """Return the gold verbs that the parses have, and the usages that have no frame."""
    training_verbs, nodes = [], []
    for sentence, doc in zip(sentences, docs):
        starts = get_token_starts(doc)
        gold = {find_token_index(starts, sentence.words[v.token].start): v for v in sentence.verbs}
        for node, features in extract_verb_features(build_deep_nodes(doc, scheme), lexicon.lang):
            verb = gold.get(node.token)
            if verb or not sentence.ignored_tokens:
                nodes.append((node, verb is not None))
            if verb and verb.frame in lexicon:
                row = lexicon.rows[verb.frame]
                rows = lexicon.lemma_rows[lexicon.lemmas[row]]
                frames = lexicon.ids[rows.start : rows.stop]
                choice = Choice(lexicon.lemmas[row], features, frames, row - rows.start)
                training_verbs.append(_TrainingVerb(sentence, verb.token, node, choice))
    return training_verbs, learn_frameless(nodes)


def _add_translations(
    training_verbs: Sequence[_TrainingVerb],
    pairs: Sequence[tuple[Sentence, Sentence]],
    links: dict[str, list[str]],
) -> Iterator[Choice]:
    # An ID alone may recur in another corpus.
    lemmas = {
        (source.id, source.text): find_aligned_lemmas(source, other) for source, other in pairs
    }
    for sentence, token, _, choice in training_verbs:
        if len(choice.frames) > 1:
            if lemma := lemmas.get((sentence.id, sentence.text), {}).get(token):
                features, linked = add_translation_features(
                    choice.features, choice.frames, lemma, links
                )
                choice = replace(choice, features=features, linked=linked)
            yield choice


def _collect_linked_lemmas(job: Job) -> dict[str, list[str]]:
    """Return for each frame, the other language's lemmas that have a frame linked to it."""
    if job.lexicon_source is None:
        raise ValencyError(
            "lexicon-mapping needs CzEngVallex. Name its directory in --vars.lexicon."
        )
    translations = [translation for _, translation in job.pairs]
    other = build_lexicon(translations[0].lang, translations, source=job.lexicon_source)
    links = defaultdict(set)
    for pair in read_frame_pairs(job.lexicon_source):
        ids = list(pair.ids.values())
        for frame_id, linked in (ids, ids[::-1]):
            if frame_id in job.lexicon and linked in other:
                links[job.lexicon.get_canonical_id(frame_id)].add(other[linked].lemma)
    return {frame: sorted(lemmas) for frame, lemmas in sorted(links.items())}
