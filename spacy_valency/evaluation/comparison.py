"""Running pipelines over gold sentences' raw text, and comparing them."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.gold import REPORT, find_evaluation_set, read_gold
from ..corpus.sentence import Sentence, match_translations
from ..corpus.sources import SUFFIXES, read_corpus, resolve_file_languages
from ..corpus.tokenizing import project_onto_spacy_tokens
from ..doc.codec import load_predicates, store_predicates
from ..doc.lexicons import replace_probabilities
from ..lexicon.frame import VERB
from ..lexicon.lexicon import Lexicon, load_lexicon
from ..parallel.tagger import ParallelTagger
from ..pipeline.component import get_frame_component
from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from .bootstrap import compute_p_value
from .sentence_scores import SentenceScores, compute_metrics, score_sentence

BASELINE = "most frequent frame"
_MAX_LISTED = 10


@dataclass
class Translations:
    sentences: list[Sentence]
    nlp: Language
    table: Path | None = None
    joint: bool = True
    # Pair each sentence with a random one, to measure the cost of a wrong translation.
    shuffle: bool = False


def read_reference(
    paths: Sequence[Path], lang: str | None, encoding: str = "utf-8"
) -> list[Sentence]:
    """Return the gold sentences of converted sets, or of unconverted corpus files."""
    sentences: list[Sentence] = []
    files = [path for path in paths if get_format_suffix(path) in SUFFIXES]
    lang_of = dict(zip(files, resolve_file_languages(files, lang, encoding))) if files else {}
    for path in paths:
        if path in lang_of:
            translations = read_corpus(path, lang_of[path], encoding)
            sentences += (
                sentence for group in translations for sentence in project_onto_spacy_tokens(group)
            )
        else:
            sentences += read_gold(
                find_evaluation_set(path, lang) if (path / REPORT).exists() else path
            )
    langs = sorted({sentence.lang for sentence in sentences})
    chosen = [sentence for sentence in sentences if sentence.lang == (lang or langs[0])]
    if not any(sentence.verbs for sentence in chosen) or (len(langs) > 1 and not lang):
        raise ValencyError(
            f"The gold must have verbs in one language, and it has sentences in {langs or 'none'}. "
            "Name one language's set, such as corpus/main/en/test, or pass --lang."
        )
    return chosen


def compare_pipelines(
    gold: Sequence[Sentence],
    pipelines: dict[str, Language],
    translations: Translations | None = None,
) -> dict[str, Any]:
    """Return the scores of each pipeline, and of a baseline on the first one's verbs."""
    texts = [sentence.text for sentence in gold]
    scores_by_system: dict[str, list[SentenceScores]] = {}
    extras: dict[str, dict[str, Any]] = {}
    lexicons: dict[str, Lexicon] = {}
    for name, nlp in pipelines.items():
        component = get_frame_component(nlp)
        lexicon, docs = load_lexicon(component.files), list(nlp.pipe(texts))
        system_scores = [
            score_sentence(sentence, doc, lexicon) for sentence, doc in zip(gold, docs)
        ]
        if not scores_by_system:
            scores_by_system[BASELINE] = [
                score_sentence(s, _assign_most_frequent(doc, lexicon), lexicon)
                for s, doc in zip(gold, docs)
            ]
        scores_by_system[name] = system_scores
        if translations and (translations.joint or component.runtime.reads_translation):
            row = f"{name} + translation"
            docs = _tag_with_translations(nlp, gold, translations)
            scores_by_system[row] = [
                score_sentence(sentence, doc, lexicon) for sentence, doc in zip(gold, docs)
            ]
            extras[row] = {} if translations.shuffle else _score_alignment(gold, docs)
        lexicons = dict.fromkeys(scores_by_system, lexicon) | lexicons

    first, systems = next(iter(pipelines)), {}
    for name, system_scores in scores_by_system.items():
        scores: dict[str, Any] = compute_metrics(system_scores)
        metric = next(
            m for m in ("labelled_f1", "frames_right", "lemma_f1") if scores[m] is not None
        )
        if name == BASELINE:
            scores["calibration_error"] = None
        competitors = dict.fromkeys([BASELINE, first, name.removesuffix(" + translation")])
        scores["p_no_gain_over"] = {
            baseline: compute_p_value(system_scores, scores_by_system[baseline], metric)
            for baseline in competitors
            if BASELINE != name != baseline
        }
        systems[name] = scores | extras.get(name, {}) | _count_errors(system_scores, lexicons[name])
    counts = {"sentences": len(gold), "verbs": sum(len(sentence.verbs) for sentence in gold)}
    return {"lang": gold[0].lang, **counts, "systems": systems}


def _assign_most_frequent(doc: Doc, lexicon: Lexicon) -> Doc:
    verbs = {offset: v for offset, v in load_predicates(doc).items() if v.pos == VERB}
    for offset, verb in verbs.items():
        counts = [lexicon[frame].frequency + 1 for frame in verb.frames]
        updated = replace_probabilities(
            verb._replace(is_frameless=False), [n / sum(counts) for n in counts], lexicon
        )
        roleset = lexicon[updated.frame].propbank if updated.frame else None
        verbs[offset] = updated._replace(
            roleset=roleset, arguments=(), features={}, modal=None, capabilities=frozenset()
        )
    store_predicates(doc, verbs)
    return doc


def _tag_with_translations(
    nlp: Language, gold: Sequence[Sentence], translations: Translations
) -> list[Doc]:
    counterparts = match_translations(gold, translations.sentences)
    if not any(counterparts):
        raise ValencyError(
            "The translations are of other sentences. Name the same set of the other language."
        )
    others = [other.text if other else "" for other in counterparts]
    tagger = ParallelTagger(
        nlp, translations.nlp, table=translations.table, joint=translations.joint
    )
    if (
        tagger.compute_match_fraction((s.text, other) for s, other in zip(gold, others) if other)
        < 0.5
    ):
        raise ValencyError(
            "The translations have the gold's sentence IDs, but are of another text. Name the same "
            "set of the same corpus."
        )
    if translations.shuffle:
        random.Random(0).shuffle(others)
    return [doc for doc, _ in tagger.pipe((s.text, other) for s, other in zip(gold, others))]


def _score_alignment(gold: Sequence[Sentence], docs: Sequence[Doc]) -> dict[str, float]:
    """Return the precision of gold verbs' links against all gold links, and the recall of sure
    links.
    """
    counts: Counter[str] = Counter()
    for sentence, doc in zip(gold, docs):
        predicates = load_predicates(doc)
        for verb in sentence.verbs:
            predicate = predicates.get(sentence.words[verb.token].start)
            aligned = predicate.alignment.token if predicate and predicate.alignment else None
            links = [
                (j, is_symmetric) for i, j, is_symmetric in sentence.alignment if i == verb.token
            ]
            counts.update(made=aligned is not None, right=any(j == aligned for j, _ in links))
            counts.update(
                sure=any(is_symmetric for _, is_symmetric in links), found=(aligned, True) in links
            )
    if not counts["sure"]:
        return {}
    return {
        "alignment_precision": 100 * counts["right"] / max(counts["made"], 1),
        "alignment_recall": 100 * counts["found"] / counts["sure"],
    }


def _count_errors(sentence_scores: Iterable[SentenceScores], lexicon: Lexicon) -> dict[str, Any]:
    lemmas: Counter[str] = Counter()
    pairs: Counter[tuple[str, str, str | None]] = Counter()
    for gold, verb, is_correct in (
        outcome for scores in sentence_scores for outcome in scores.outcomes
    ):
        if not is_correct and (either := gold or verb):
            lemmas[either.lemma] += 1
            if gold and verb:
                pairs[gold.lemma, gold.frame, verb.frame] += 1
    listed = pairs.most_common(_MAX_LISTED)
    frames = {name: lexicon.get(name or "") for (_, *names), _ in listed for name in names}
    return {
        "glosses": {name: frame.gloss for name, frame in frames.items() if frame and frame.gloss},
        "errors_by_lemma": lemmas.most_common(_MAX_LISTED),
        "errors_by_frames": [[*pair, count] for pair, count in listed],
    }
