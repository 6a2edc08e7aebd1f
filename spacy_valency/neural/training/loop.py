"""The training loop: seeded, resumable, and with averaged weights at its end."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn
from tqdm import tqdm

from ...util.errors import ValencyError
from ..export.tensors import get_current_name
from ..network import Network
from .batches import Batcher
from .checkpoints import Checkpoint
from .predicate_batch import PredicateBatch
from .step import Loss, OptimizerState, compute_rate_factor

_CHECKPOINT_SECONDS = 300


def train_steps(
    network: Network,
    teacher: Network | None,
    batcher: Batcher,
    dev: Batcher,
    config: Mapping[str, Any],
    checkpoint: Checkpoint,
    identity: dict[str, Any],
    log: Callable[[str], None],
) -> None:
    """Train `network` in place, resuming from `checkpoint` if it has the `run` of `identity`."""
    settings, saved, run = config["training"], checkpoint.saved, identity["run"]
    loss = Loss(network, teacher, batcher, config["loss"])
    # Without a teacher, nothing could label plain text or a sentence with swapped words.
    vary = {**config["variation"], **({} if teacher else {"swap": 0, "plain_text": 0})}
    plans: list[list[np.ndarray]] = []
    while len(plans) < settings["epochs"] or sum(map(len, plans)) < settings["least_steps"]:
        rng = np.random.default_rng([settings["seed"], len(plans)])
        plans.append(batcher.plan_epoch(settings["batch_words"], rng, vary))
    steps = [(epoch, rows) for epoch, plan in enumerate(plans, 1) for rows in plan]
    optimizer = OptimizerState(network, settings)
    weights = [parameter.detach() for parameter in optimizer.parameters.values()]
    average, done = [weight.clone() for weight in weights], 0
    if saved.get("run") == run:
        load_weights(network, saved["weights"], checkpoint)
        average, done = _restore_optimizer(optimizer, saved), saved["step"]
        log(f"Resuming at step {done} of {len(steps)}.")

    saved_at = time.monotonic()
    progress = tqdm(steps[done:], "Training", len(steps), initial=done, unit="step", disable=None)
    for step, (epoch, rows) in enumerate(progress, done + 1):
        # Seeding each step makes a resumed run the same as an unbroken one.
        rng = np.random.default_rng([settings["seed"], epoch, step])
        torch.manual_seed(int(rng.integers(1 << 31)))
        network.train()
        optimizer.step(loss(rows, rng, vary), compute_rate_factor(step, len(steps)))
        get_ema_multi_avg_fn(max(0.0, 1 - 20 / step))(average, weights, None)
        ends_epoch = step == len(steps) or steps[step][0] != epoch
        if ends_epoch and epoch % max(1, len(plans) // 10) == 0:
            log(f"Epoch {epoch} of {len(plans)}: {_score_dev_set(network, dev)}")
        if step == len(steps) or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {
                "optimizer": optimizer.optimizer.state_dict(),
                "average": average,
                "step": step,
            }
            state |= {"weights": network.state_dict(), "names": list(optimizer.parameters)}
            checkpoint.save(identity | state)
            saved_at = time.monotonic()

    for weight, averaged in zip(weights, average):
        weight.copy_(averaged)
    log(f"With averaged weights: {_score_dev_set(network, dev)}")


def load_weights(network: Network, weights: Mapping[str, Any], checkpoint: Checkpoint) -> None:
    try:
        network.load_state_dict(
            {get_current_name(name): tensor for name, tensor in weights.items()}
        )
    except RuntimeError as error:
        raise ValencyError(
            f"{checkpoint.path}: its weights do not fit the network. Remove it, and train again."
        ) from error


def _restore_optimizer(optimizer: OptimizerState, saved: Mapping[str, Any]) -> list[Tensor]:
    """Restore the optimizer, by the parameters' names, and return the averaged weights."""
    names = list(map(get_current_name, saved.get("names", saved["weights"])))
    positions, moments = list(map(names.index, optimizer.parameters)), saved["optimizer"]["state"]
    state = {n: moments[position] for n, position in enumerate(positions) if position in moments}
    optimizer.optimizer.load_state_dict(optimizer.optimizer.state_dict() | {"state": state})
    return [saved["average"][position].to(optimizer.network.device) for position in positions]


@torch.no_grad()
def _score_dev_set(network: Network, dev: Batcher) -> str:
    """Return F1 on the corpus's tokens, to monitor training.

    `evaluate` gives the published figures.
    """
    network.eval()
    word_rows = network.encoder.compute_rows(dev.examples.forms)
    frames, arguments = np.zeros(2), np.zeros(2)
    for rows in dev.plan_epoch(4000) if dev.examples.annotated else []:
        batch = dev.make_batch(rows, network.sizes["shortlist"])
        words = network.encode_words(word_rows[batch.forms], batch)
        chosen = (words.verb_logits > 0).cpu().numpy() & (batch.markers >= 0)
        frames[1] += chosen.sum() + (batch.gold["is_verb"] == 1).sum()
        if verbs := PredicateBatch(chosen, np.zeros_like(chosen), batch, dev):
            outputs = network.heads.export_outputs(network.run_heads(words, verbs))
            best, shortlist, predicted = (
                outputs[name].cpu().numpy() for name in ("best", "shortlist", "functors")
            )
            frames[0] += (verbs.is_correct | (verbs.rolesets[0] > 0.5))[best].sum()
            gold = np.take_along_axis(verbs.get_link_labels("arguments")[0], shortlist, 1)
            arguments += ((predicted == gold) & (predicted > 0)).sum(), (predicted > 0).sum()
    arguments[1] += (
        dev.examples.tokens["is_verb"][dev.examples.links["arguments"].sources] == 1
    ).sum()
    f1 = [200 * correct / max(total, 1) for correct, total in (frames, arguments)]
    return f"dev F1 of frames {f1[0]:.2f}, of arguments {f1[1]:.2f}"
