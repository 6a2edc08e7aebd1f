"""Training a network from nothing, or from a teacher, on a GPU where there is one."""

import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import torch
from tqdm import tqdm

from ...util.errors import ValencyError
from ..network import Network
from .checkpoints import Checkpoint
from .devices import select_device
from .loop import load_weights, train_steps
from .prepare import TrainingData


def load_network(data: TrainingData, checkpoint: Checkpoint) -> Network:
    """Return the finished network in a checkpoint."""
    saved = checkpoint.saved
    if (
        not saved
        or saved["labels"] != data.compute_label_fingerprint(saved["labels"])
        or "optimizer" in saved
    ):
        raise ValencyError(
            f"{checkpoint.path} is not a finished model of the same corpora and lexicon. Train "
            "the teacher first, with the same vars."
        )
    network = data.create_network(saved["config"], words=saved["words"])
    load_weights(network, saved["weights"] | _get_imitation_weights(network), checkpoint)
    return network.eval()


def _get_imitation_weights(network: Network) -> dict[str, torch.Tensor]:
    """Return the weights of the layer that imitates a teacher, which a finished network omits."""
    return network.auxiliary.imitate.state_dict(prefix="auxiliary.imitate.")


def fit_network(
    data: TrainingData,
    config: Mapping[str, Any],
    checkpoint: Checkpoint,
    teacher_checkpoint: Checkpoint | None = None,
    log: Callable[[str], None] = tqdm.write,
) -> Network:
    """Train, going on from the checkpoint if it is of the same data and config."""
    settings, device = config["training"], select_device()
    teacher = load_network(data, teacher_checkpoint).to(device) if teacher_checkpoint else None
    saved = checkpoint.saved
    labels = data.compute_label_fingerprint(saved.get("labels"))
    run = _compute_fingerprint(data, labels, config, teacher)
    checkpoint.check(run)
    if saved.get("run") == run and "optimizer" not in saved:
        log(f"{checkpoint.path} is already trained.")
        return load_network(data, checkpoint)

    torch.manual_seed(settings["seed"])
    network = data.create_network(config, teacher.encoder.width if teacher else 0).to(device)
    batcher, dev = data.create_batcher(data.train), data.create_batcher(data.dev)
    if teacher:
        network.encoder.initialize_from_teacher(teacher.encoder, batcher)
    identity = {"run": run, "labels": labels, "config": json.loads(json.dumps(config))}
    train_steps(network, teacher, batcher, dev, config, checkpoint, identity, log)
    network.encoder.finish_training()
    dropped = _get_imitation_weights(network)
    kept = {k: v for k, v in network.state_dict().items() if k not in dropped}
    # The vocabulary depends on the plain text, which a later student need not have.
    checkpoint.save(identity | {"weights": kept, "words": network.encoder.vocabulary})
    return network.cpu().eval()


def _compute_fingerprint(
    data: TrainingData, labels: int, config: Mapping[str, Any], teacher: Network | None
) -> int:
    described = [config, labels, data.train.forms, teacher and teacher.is_verb.weight.tolist()]
    value = zlib.crc32(json.dumps(described, sort_keys=True).encode())
    links = [relation.rows for relation in data.train.links.values()]
    for array in (*data.train.tokens.values(), *links, data.train.starts):
        value = zlib.crc32(array.tobytes(), value)
    return value
