"""Giving a trained network the frames, verb forms and functors that it lacks."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import torch

from ...corpus.sentence import Sentence
from ...doc.predicate import ROLES
from ...lexicon.frame import get_marker
from ...training.lexicon import extend_lexicon
from ...training.predicate_alignment import iter_form_pairs
from ..network import Network
from ..runtime.inventory import Inventory
from ..runtime.senses import Sense, Senses, list_senses, sort_senses
from .examples import collect_functors, collect_implied_functors, index_marker_words

# A new sense starts out this unlikely, so that a network that is not trained on never chooses it.
_UNTRAINED_BIAS = -30.0


def extend_labels(network: Network, gold: Sequence[Sentence]) -> tuple[Inventory, Senses]:
    """Return the inventory and senses with the labels of `gold`, or the same objects if none is
    new.
    """
    old, senses = network.inventory, network.senses
    lexicon = extend_lexicon(senses.lexicon, gold)
    # A lexicon can have frames that the network has no row for.
    new_frames = {lexicon.get_canonical_id(v.frame) for s in gold for v in s.verbs if v.frame}
    new_frames -= senses.rows.keys()
    new = (
        [sense for sense in list_senses(lexicon) if sense.frame in new_frames] if new_frames else []
    )
    if new or lexicon is not senses.lexicon:
        senses = Senses(add_senses(senses, new), lexicon)
    markers = list(dict.fromkeys([*old.markers, *sorted(set(map(get_marker, senses.lemmas)))]))
    inventory = replace(
        old,
        rules=old.rules.add_forms(iter_form_pairs(gold, lexicon), senses.base_rows),
        markers=markers,
        marker_words=index_marker_words(markers, lexicon.lang),
        functors=old.functors + sorted(collect_functors(gold).difference(old.functors)),
        # A few sentences could not teach a head from nothing.
        implied=old.implied
        + sorted(collect_implied_functors(gold if old.implied[1:] else ()) - {*old.implied}),
        senses=old.senses if senses is network.senses else list(senses),
    )
    return old if inventory == old else inventory, senses


def add_senses(senses: Senses, new: Sequence[Sense]) -> list[Sense]:
    """Return `senses` with the `new` ones.

    One with a roleset replaces that roleset's frameless sense.
    """
    taken = {sense._replace(frame="") for sense in new}
    return sort_senses([*(sense for sense in senses if sense not in taken), *new])


def map_to_old_rows(old: Senses, senses: Senses) -> list[int]:
    """Return each sense's row in `old`, or else that of its roleset or its frame, or -1."""
    rows = {sense: row for row, sense in enumerate(old)}
    by_roleset = {name: row for row, name in enumerate(old.rolesets) if name}
    return [
        rows.get(sense, rows.get(sense._replace(frame=""), old.rows.get(sense.frame, default)))
        for sense in senses
        for default in [-1 if sense.frame else by_roleset.get(sense.roleset, -1)]
    ]


@torch.no_grad()
def resize_output_layers(
    network: Network, inventory: Inventory, senses: Senses, new_bias: float = _UNTRAINED_BIAS
) -> Network:
    """Return a copy with these labels.

    Weights are transferred by label, and new heads are untrained.
    """
    resized = Network(copy.deepcopy(network.encoder), inventory, senses, network.sizes)
    weights = network.state_dict()
    for name, parameter in resized.named_parameters():
        if name not in weights or name.startswith("auxiliary") or "_vectors." in name:
            continue
        if (parts := name.split("."))[2:3] == ["label"]:
            labels, old = (getattr(source, parts[1]) for source in (inventory, network.inventory))
            parameter.fill_(0 if name.endswith("weight") else -8)
            parameter[..., list(map(labels.index, old))] = weights[name]
        else:
            # A layer of pointers may have gained or lost one.
            size = min(parameter.shape[-1], weights[name].shape[-1])
            parameter[..., :size] = weights[name][..., :size]
    vectors, prior = network.heads.frames.frame_vectors.compute_all()
    # The row past the end, for a verb that has no sense, stays last.
    rows = torch.tensor([*map_to_old_rows(network.senses, senses), len(prior) - 1])
    resized.heads.frames.frame_vectors.load_vectors(
        vectors[rows] * (rows >= 0)[:, None], torch.where(rows >= 0, prior[rows], new_bias)
    )
    if ROLES in network.inventory.extras:
        roles = network.heads.roles.role_vectors.compute_all()
        resized.heads.roles.role_vectors.load_vectors(roles[rows] * (rows >= 0)[:, None, None])
    return resized.eval()
