"""The stages that calibrate the students, and put them into the package."""

import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from operator import attrgetter

import torch

from spacy_valency.corpus.conllu import read_conllu
from spacy_valency.corpus.gold import read_set
from spacy_valency.lexicon.frame import NOUN, get_base, normalize_lemma
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.neural.network import Network
from spacy_valency.neural.runtime.inventory import Inventory
from spacy_valency.neural.runtime.senses import Senses
from spacy_valency.neural.training.examples import count_word_uses
from spacy_valency.text.segments import learn_abbreviations
from spacy_valency.text.word_lemmas import learn_word_lemmas
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.training.train import calibrate_scores
from spacy_valency.util.storage import DEFAULT_SIZE, ModelFiles

from .workspace import Workspace

# A word with a person's lemma counts as this many of the treebank's, whose lemmas are automatic.
_MANUAL_WEIGHT = 3


def learn_lemmas(workspace: Workspace) -> None:
    """Learn what no network needs: arguments' lemmas, nouns' verbs, and abbreviations."""
    lang, config = workspace.lang, workspace.read_config("data")["data"]
    paths = [workspace.data / name for name in config["treebanks"]]

    def write_lemmas(_: int) -> None:
        universal = [sentence for path in paths for (sentence,) in read_conllu(path, lang)]
        treebank, umr = (
            read_set(workspace.corpus / name, lang, "train") for name in ("main", "umr")
        )
        uses, labels = count_word_uses(treebank), workspace.load_labels()
        # The English treebank's lemmas are in lower case, even for names.
        uses = Counter(
            {use: n for use, n in uses.items() if use[0].islower() or not use[2].islower()}
        )
        uses.update({use: _MANUAL_WEIGHT * n for use, n in count_word_uses(universal).items()})
        fields = {
            "word_lemmas": learn_word_lemmas(uses),
            "noun_verbs": _link_nouns(*labels),
            "noun_forms": _select_event_nouns(*labels),
            "abbreviations": learn_abbreviations(s.forms for s in (*treebank, *umr)),
        }
        workspace.get_path("lemmas.json").write_text(json.dumps(fields))

    inputs = [*paths, workspace.corpus, workspace.get_path("examples/labels")]
    workspace.run("lemmas.json", inputs, {}, write_lemmas)


def _select_event_nouns(senses: Senses, inventory: Inventory) -> dict[str, str]:
    """Return `noun_forms` without nouns such as `ředitel`, which are their frame's own actor."""
    events = {
        lemma
        for lemma, frame, _, _ in list(senses)[senses.verb_count :]
        if not frame
        or lemma.endswith(("ní", "tí"))
        or "ACT" in map(attrgetter("functor"), senses.lexicon[frame].slots or ())
    }
    kept = {
        form: [x for x in lemmas.split() if x in events]
        for form, lemmas in inventory.noun_forms.items()
    }
    return {form: " ".join(lemmas) for form, lemmas in kept.items() if lemmas}


def _link_nouns(senses: Senses, inventory: Inventory) -> dict[str, str]:
    """Return the verb that shares a noun's roleset, or that its label names, or else its form."""
    verbs = {s.roleset: s.lemma for s in reversed(list(senses)) if s.roleset and s.pos != NOUN}
    verbs |= {
        name: lemma for name in verbs if (lemma := name.rpartition(".")[0]) in senses.lemma_rows
    }
    links = {}
    for lemma, frame, roleset, _ in list(senses)[senses.verb_count :]:
        label = senses.lexicon.get_meaning(frame, None).gloss or ""
        clauses = [normalize_lemma(clause) for clause in re.split(r"[-=(,;]", label)]
        named = [
            name
            for clause in clauses
            for name in (clause, get_base(clause))
            if name[:1] == lemma[:1]
        ]
        if frame and lemma.endswith(("ní", "tí")):
            # The noun is its verb's passive participle with an ending.
            named += dict(inventory.rules.find_bases(lemma[:-1], senses.base_rows))
        known = (name for name in named if name in senses.lemma_rows)
        if verb := verbs.get(roleset) or next(known, None):
            links[frame or roleset] = verb
    return links


@torch.no_grad()
def _shift_biases(
    network: Network, verb: float, noun: float, frameless: float, argument: float, implied: float
) -> None:
    """Add each of these to the logit of its decision."""
    senses, prior = network.senses, network.heads.frames.frame_vectors.prior
    network.is_verb.bias.add_(verb)
    network.heads.functors.label.bias[0] += argument
    if implied:
        network.heads.implied.label.bias[0] += implied
    if network.is_noun:
        network.is_noun.decide.bias.add_(noun)
    for row, sense in enumerate(list(senses)[: senses.verb_count]):
        if not sense.frame and sense.lemma in senses.lexicon.lemma_rows:
            prior[row] += frameless


def calibrate_student(workspace: Workspace) -> None:
    lang, size, config = workspace.lang, workspace.size, workspace.read_config("data")["biases"]

    def write_model(_: int) -> None:
        files = ModelFiles.read(workspace.get_path(size))
        network, lemmas = restore_network(files), workspace.get_path("lemmas.json").read_text()
        network.inventory = replace(network.inventory, **json.loads(lemmas))
        _shift_biases(network, **config)
        files = ModelFiles.pack(files.meta, export_network(network)[1])
        dev = (
            read_set(workspace.corpus / "main", lang, "dev")
            + read_set(workspace.corpus / "umr", lang, "dev")[::7]
        )
        calibration = calibrate_scores(assemble_pipeline(files), dev)
        ModelFiles.pack(files.meta | {"calibration": calibration}, files.files).write(
            workspace.get_path(f"calibrated/{size}")
        )

    inputs = [workspace.get_path(size), workspace.get_path("lemmas.json")]
    workspace.run(f"calibrated/{size}", inputs, config, write_model)


def export_models(workspace: Workspace) -> None:
    """Make a student the package's default model, or add it beside that if it is `large`."""
    files = ModelFiles.read(workspace.get_path(f"calibrated/{workspace.size}"))
    directory = workspace.package / workspace.lang
    if workspace.size != "large":
        shutil.rmtree(directory, ignore_errors=True)
        ModelFiles.pack(files.meta | {"model": DEFAULT_SIZE}, files.files).write(directory)
        return
    default = ModelFiles.read(directory)
    files.write(directory / workspace.size)
    for name in (name for name, data in files.files.items() if default.files.get(name) == data):
        (directory / workspace.size / name).unlink()
