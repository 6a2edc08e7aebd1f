"""Figures that `spacy-valency evaluate` does not give, for the bundled models.

    python benchmarks/quality.py corpus --rolesets en_ewt-up-dev.conllu.gz --plot docs/coverage.png

`corpus` holds the converted `main` (PCEDT) and, for the figures by domain, `umr` and `ud`.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.language import Language

from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import read_set
from spacy_valency.corpus.sentence import GoldVerb, Sentence, Word
from spacy_valency.doc.tokens import find_token_index
from spacy_valency.evaluation.sentence_scores import (
    SentenceScores,
    collect_frame_scores,
    compute_metrics,
    score_sentence,
)
from spacy_valency.lexicon.frame import get_base
from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.pipeline.component import get_frame_component
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.text.normalization import remove_diacritics
from spacy_valency.util.files import read_lines

EVENTS = ("phrases_right", "implied_f1", "referents_right", "negation_f1", "modal_f1")
# Each takes a sentence's text to what stands for each of its characters.
Retyping = Callable[[str], Sequence[str]]


def map_characters(change: Callable[[str], str]) -> Retyping:
    return lambda text: [change(character) for character in text]


def replace_matches(pattern: str, replacement: Callable[[re.Match[str]], str]) -> Retyping:
    def retype(text: str) -> list[str]:
        characters = list(text)
        for match in re.finditer(pattern, text):
            characters[match.end() - 1] = replacement(match)
        return characters

    return retype


def curl_quote(match: re.Match[str]) -> str:
    opens = match.start() == 0 or match.string[match.start() - 1] in " (["
    return {'"': "”“", "'": "’‘"}[match[0]][opens]


RETYPINGS: dict[str, Retyping] = {
    "as it is": list,
    "capitals": map_characters(str.upper),
    "lower case": map_characters(str.lower),
    "curly quotes": replace_matches("[\"']", curl_quote),
    "decomposed accents": map_characters(lambda character: unicodedata.normalize("NFD", character)),
    "no-break spaces": replace_matches(" ", lambda _: "\u00a0"),
    "soft hyphens": replace_matches(
        r"\b[^\W\d]{3}(?=[^\W\d]{3})", lambda match: match[0][-1] + "\u00ad"
    ),
    "hard wraps": replace_matches(r".{30}\S* ", lambda _: "\n"),
    "hard wraps with CRLF": replace_matches(r".{30}\S* ", lambda _: "\r\n"),
    "no diacritics": map_characters(remove_diacritics),
    "no final full stop": replace_matches(r"\.(?=[\"')]*$)", lambda _: ""),
}


def apply_variant(sentence: Sentence, retyping: Retyping) -> Sentence:
    parts = retyping(sentence.text)
    offsets = np.cumsum([0, *map(len, parts)]).tolist()
    words = [replace(w, start=offsets[w.start], end=offsets[w.end]) for w in sentence.words]
    return replace(sentence, text="".join(parts), words=words)


def join_sentences(sentences: Sequence[Sentence]) -> Sentence:
    """One document, as far as the frames' F1 needs it."""
    document = replace(sentences[0], text="", words=[], verbs=[], unplaced=[])
    for sentence in sentences:
        characters, tokens = len(document.text), len(document.words)
        document.verbs += [GoldVerb(v.token + tokens, v.lemma, v.frame) for v in sentence.verbs]
        document.words += [Word(w.start + characters, w.end + characters) for w in sentence.words]
        document.text += sentence.text + " "
    return document


def score_sentences(nlp: Language, gold: Sequence[Sentence]) -> list[SentenceScores]:
    lexicon = load_lexicon(get_frame_component(nlp).files)
    return [score_sentence(s, doc, lexicon) for s, doc in zip(gold, nlp.pipe(s.text for s in gold))]


def print_metrics(name: str, sentence_scores: Sequence[SentenceScores], *metrics: str) -> None:
    scores = compute_metrics(sentence_scores)
    print(f"{name:32}", *(f"{metric} {scores[metric]:.2f}" for metric in metrics))


def print_link_coverage(nlp: Language, name: str, sentences: Sequence[Sentence]) -> None:
    """Print how many of the frames predicted in `sentences` have each kind of fact."""
    docs = nlp.pipe(sentence.text for sentence in sentences)
    frames = [verb._.frame_info for doc in docs for verb in doc._.frame_verbs if verb._.frame]
    facts = {
        "official slots": [
            f.slots is not None and not any(s.inferred for s in f.slots) for f in frames
        ],
        "official gloss": [frame.gloss_source == "the lexicon" for frame in frames],
    }
    for field in ("synsemclass", "framenet", "verbnet", "counterparts", "propbank"):
        facts[field] = [bool(getattr(frame, field)) for frame in frames]
    shares = (f"{fact} {np.mean(values):.1%};" for fact, values in facts.items())
    print(f"{nlp.lang} {name}, {len(frames)} predicted frames with", *shares)


def format_accuracy(correct: Sequence[bool]) -> str:
    return f"{np.mean(correct):.2%} of {len(correct)}"


def print_roleset_accuracy(nlp: Language, path: Path) -> None:
    lexicon = load_lexicon(get_frame_component(nlp).files)
    sentence_scores = score_sentences(
        nlp, [parallel_sentences[0] for parallel_sentences in read_conllu(path, "en")]
    )
    outcomes = [
        o for j in sentence_scores for o in j.outcomes if o.gold and o.gold.frame[-1].isdigit()
    ]
    framed = [o for o in outcomes if o.verb and o.verb.frame]
    print("right rolesets:", format_accuracy([o.is_correct for o in outcomes]))
    print(
        "  where the frame scores 0.9:",
        format_accuracy([o.is_correct for o in framed if o.verb.score >= 0.9]),
    )
    is_most_frequent = [o.verb.roleset == lexicon[o.verb.frame].propbank for o in framed]
    print_metrics("  numbered roles", sentence_scores, "role_f1")
    print("  the roleset is the frame's most frequent:", format_accuracy(is_most_frequent))


def print_lemma_accuracy(nlp: Language, gold: Sequence[Sentence]) -> None:
    correct, commands, glossed, explained = [], [], [], []
    for sentence, doc in zip(gold, nlp.pipe(s.text for s in gold)):
        for verb in sentence.verbs:
            correct.append(get_base(doc[verb.token]._.frame_lemma or "") == verb.lemma)
            commands += correct[-1:] * ("Mood=Imp" in sentence.words[verb.token].morph)
        for verb in (token._ for token in doc if token._.frame_lemma):
            glossed.append(bool(verb.frame_gloss))
            is_pattern = verb.frame_info and verb.frame_info.gloss_source == "the slots"
            explained.append(glossed[-1] and not is_pattern)
    print_metrics(f"{nlp.lang} UD dev", score_sentences(nlp, gold), "lemma_f1")
    print(f"  right lemma: {format_accuracy(correct)}; of imperatives: {format_accuracy(commands)}")
    print(
        f"  with a gloss: {format_accuracy(glossed)}; that is more than its slots: "
        f"{format_accuracy(explained)}"
    )


def print_category_accuracy(nlp: Language) -> None:
    """A lemma is right if its base is."""
    correct = defaultdict(list)
    for line in read_lines(Path(__file__).with_name("kinds.tsv")):
        if not line.startswith("#") and (row := line.split("\t"))[1] == nlp.lang:
            category, _, bracketed, expected = row
            doc = nlp(re.sub(r"[][]", "", bracketed))
            verb = doc[find_token_index(doc, bracketed.index("["))]._
            predicted = verb.frame_roleset if "." in expected else get_base(verb.frame_lemma or "-")
            correct[category].append(
                predicted == (expected if "." in expected else get_base(expected))
            )
    for category, results in correct.items():
        print(f"{nlp.lang} {category}: {format_accuracy(results)}")
    print(
        f"{nlp.lang} mean of the kinds: "
        f"{np.mean([np.mean(results) for results in correct.values()]):.1%}"
    )


def print_name_accuracy(nlp: Language, path: Path) -> None:
    texts = [line.split("\t")[1] for line in read_lines(path) if line.startswith("Tom ")]
    docs = nlp.pipe(text for text in texts if text.startswith("Tom "))
    argument_lists = (
        [(a.functor, a.token.i) for token in doc for a in token._.frame_args] for doc in docs
    )
    print(
        "Tom is the ACT:",
        format_accuracy([("ACT", 0) in arguments for arguments in argument_lists]),
    )


def plot_coverage(curves: dict[str, Sequence[SentenceScores]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for (name, sentence_scores), offset in zip(curves.items(), [(5, 5), (-20, -12)]):
        scores, correct = collect_frame_scores(sentence_scores)
        order = np.argsort(-scores)
        kept = np.arange(1, len(order) + 1)
        coverage, precision = 100 * kept / len(kept), 100 * correct[order].cumsum() / kept
        (line,) = axes.plot(coverage[len(kept) // 5 :], precision[len(kept) // 5 :], label=name)
        for threshold in (0.5, 0.7, 0.9):
            point = (
                coverage[(scores >= threshold).sum() - 1],
                precision[(scores >= threshold).sum() - 1],
            )
            axes.plot(*point, "o", color=line.get_color())
            axes.annotate(
                str(threshold), point, offset, textcoords="offset points", color=line.get_color()
            )
    axes.set(xlabel="Predicted frames kept (%)", ylabel="Precision (%)")
    axes.set_title("Filtering on frame_score, section 23 (dots mark thresholds)")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rolesets", type=Path, help="a Universal Propositions file")
    parser.add_argument("--plot", type=Path, help="where to draw precision against coverage")
    parser.add_argument("--names", type=Path, help="Tatoeba's pairs, to see if Tom is the ACT")
    parser.add_argument("--langs", nargs="+", default=["en", "cs"])
    parser.add_argument("--pipeline", help="for one language, in place of the bundled model")
    options = parser.parse_args()
    nlps = {lang: open_pipeline(options.pipeline, lang) for lang in options.langs}
    for lang, nlp in nlps.items():
        dev = read_set(options.corpus / "main", lang, "dev")
        for name, retyping in RETYPINGS.items():
            print_metrics(
                f"{lang} {name}",
                score_sentences(nlp, [apply_variant(s, retyping) for s in dev]),
                "labelled_f1",
            )
        print_metrics(
            f"{lang} section 24",
            score_sentences(nlp, dev),
            "labelled_f1",
            "argument_f1",
            "calibration_error",
        )
        print_metrics(f"{lang} events", score_sentences(nlp, dev), *EVENTS)
        print_metrics(
            f"{lang} as one document", score_sentences(nlp, [join_sentences(dev)]), "labelled_f1"
        )
        print_link_coverage(nlp, "section 24", dev)
        if (options.corpus / "ud").exists():
            everyday = read_set(options.corpus / "ud", lang, "dev")
            print_link_coverage(nlp, "UD dev", everyday)
            print_lemma_accuracy(nlp, everyday)
        print_category_accuracy(nlp)
    if options.names:
        print_name_accuracy(nlps["cs"], options.names)
    if (options.corpus / "umr").exists() and "cs" in nlps:
        held_out = read_set(options.corpus / "umr", "cs", "dev")
        for name in ("news", "speech"):
            subset = [s for s in held_out if ("pdtsc" in s.id) == (name == "speech")]
            print_metrics(
                f"cs UMR {name}",
                score_sentences(nlps["cs"], subset),
                "frames_right",
                "calibration_error",
            )
    if options.rolesets:
        print_roleset_accuracy(nlps["en"], options.rolesets)
    if options.plot:
        tests = {lang: read_set(options.corpus / "main", lang, "test") for lang in nlps}
        plot_coverage(
            {lang: score_sentences(nlps[lang], tests[lang]) for lang in nlps}, options.plot
        )


if __name__ == "__main__":
    main()
