"""A pair's table: its association, and each language's frames counted by their translations."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...corpus.sentence import ARGUMENTS
from ...lexicon.lexicon import Lexicon
from ...util.arrays import to_npz
from ...util.storage import ModelFiles
from ..aligner import Aligner
from ..alignment_model import ARRAYS, COUNTS
from ..mapping import CUES, GUESSED, GUESSED_CUES, Counterpart
from .association import Association, index_verbs

# The ID of a sentence whose frames a model gave.
MODEL_LABELLED = "model-labelled"


def train_table(
    association: Association,
    lexicons: Sequence[Lexicon],
    weights: Sequence[Mapping[str, float]],
    link_weights: Sequence[Mapping[str, float]],
) -> ModelFiles:
    links = Aligner(association.arrays, link_weights).align(*association.inputs)
    cue_counts = [
        _count_cues(association, language_index, dict(directed_links), lexicons)
        for language_index, directed_links in enumerate([links, [(j, i) for i, j in links]])
    ]
    tables = json.dumps({"units": association.names, "sides": cue_counts}).encode()
    meta = {
        "langs": [lexicon.lang for lexicon in lexicons],
        "weights": weights,
        "links": link_weights,
    }
    files = {ARRAYS: to_npz(**association.arrays), COUNTS: gzip.compress(tables, mtime=0)}
    return ModelFiles.pack(meta, files)


def _count_cues(
    association: Association,
    language_index: int,
    links: Mapping[int, int],
    lexicons: Sequence[Lexicon],
) -> dict[str, Any]:
    lexicon, other_corpus = lexicons[language_index], association.corpora[1 - language_index]
    others, stems = index_verbs(other_corpus), association.list_stems(other_corpus)
    totals: dict[str, Counter[str]] = {"": Counter(), GUESSED: Counter()}
    cue_names = [*CUES, *(GUESSED + cue for cue in GUESSED_CUES)]
    counts: dict[str, dict[str, Counter[str]]] = {cue: defaultdict(Counter) for cue in cue_names}
    for i, (verb, sentence) in index_verbs(association.corpora[language_index]).items():
        if i not in links or verb.frame not in lexicon:
            continue
        frame, j = lexicon[verb.frame], links[i]
        if len(lexicon.lemma_rows[frame.lemma]) == 1:
            continue
        counterpart = Counterpart(stems[j], "".join(stems[j + 1 : j + 2]), stems[j - 1])
        if j in others:
            other, translation = others[j]
            arguments = {f: stems[j - other.token + k] for k, f in other.args}
            counterpart = counterpart._replace(
                word=other.lemma,
                frames=[(lexicons[1 - language_index].get_canonical_id(other.frame), 1.0)]
                if other.frame
                else (),
                arguments=arguments if ARGUMENTS in translation.annotates else None,
            )
        prefix = GUESSED * (sentence.id == MODEL_LABELLED)
        totals[prefix][frame.id] += 1
        for cue, ((value, _),) in counterpart.extract_cues().items():
            if prefix + cue in counts:
                counts[prefix + cue][value][frame.id] += 1
    return {"totals": totals[""], "guessed_totals": totals[GUESSED], "counts": counts}
