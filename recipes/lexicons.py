"""The stage that builds both lexicons, and lists the senses that the networks choose among."""

import json
from dataclasses import replace

from spacy_valency.corpus.gold import read_pairs, read_set
from spacy_valency.lexicon.links import add_links
from spacy_valency.neural.runtime.senses import list_senses
from spacy_valency.training.glosses import add_glosses
from spacy_valency.training.lexicon import build_lexicon
from spacy_valency.util.storage import LEXICON, ModelFiles

from .english_senses import link_rolesets
from .workspace import LANGUAGES, Workspace

SENSES = "senses.json"


def build_lexicons(workspace: Workspace) -> None:
    data, corpus, source = workspace.data, workspace.corpus, workspace.data / "lexicon"

    def write_lexicons(_: int) -> None:
        gold = {lang: read_set(corpus / "main", lang, "train") for lang in LANGUAGES}
        pairs = read_pairs(corpus / "main", gold["en"], gold["cs"])
        gold["cs"] += read_set(corpus / "umr", "cs", "train")
        english = build_lexicon("en", gold["en"], pairs, source)
        czech = build_lexicon("cs", gold["cs"], [(b, a) for a, b in pairs], source)
        english, english_senses = link_rolesets(english, gold["en"], data)
        for lexicon, senses in ((english, english_senses), (czech, list_senses(czech))):
            # The examples are not ours to distribute.
            lexicon = lexicon.replace_frames(replace(frame, examples=None) for frame in lexicon)
            lexicon = add_links(lexicon, source, [english, czech])
            lexicon = add_glosses(lexicon, gold[lexicon.lang], [source])
            files = {LEXICON: lexicon.data, SENSES: json.dumps(senses).encode()}
            ModelFiles.pack({}, files).write(workspace.output / "lexicons" / lexicon.lang)

    inputs = [corpus / "main", corpus / "umr", source, data / "propbank"]
    workspace.run("lexicons", inputs, {}, write_lexicons)
