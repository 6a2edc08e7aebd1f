"""The stages that a GPU speeds up: training the teacher, labelling with it, and distilling."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch

from spacy_valency.doc.calibration import Calibration
from spacy_valency.neural.encoders.base import Encoder
from spacy_valency.neural.encoders.recurrent import RecurrentEncoder
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.neural.network import Network
from spacy_valency.neural.training.batches import Batcher
from spacy_valency.neural.training.checkpoints import Checkpoint
from spacy_valency.neural.training.devices import select_device, supports_bfloat16
from spacy_valency.neural.training.example_files import (
    concatenate_examples,
    load_examples,
)
from spacy_valency.neural.training.examples import Examples, count_sense_uses
from spacy_valency.neural.training.label_resizing import resize_output_layers
from spacy_valency.neural.training.loop import train_steps
from spacy_valency.neural.training.settings import resolve_encoder
from spacy_valency.neural.training.stored_states import StoredEncoder, write_states
from spacy_valency.pipeline.architectures import RECURRENT
from spacy_valency.util.storage import ModelFiles

from .spelling import list_augmentations
from .workspace import LANGUAGES, Workspace, read_released_model


def log_line(line: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {line}", flush=True)


def fetch_encoder(workspace: Workspace) -> None:
    """Download the teachers' encoder, so that the later stages need no network."""
    from spacy_valency.neural.encoders.compact import write_compact_encoder

    config = workspace.read_config("teacher")["pretrained"]
    paths = [
        p for lang in LANGUAGES for p in sorted(workspace.output.glob(f"{lang}/examples/*.npz"))
    ]

    def write_encoder(_: int) -> None:
        counts: Counter[str] = Counter()
        for examples in map(load_examples, paths):
            counts.update(dict(zip(examples.forms, np.bincount(examples.tokens["form"]).tolist())))
        write_compact_encoder(**config, word_counts=counts, path=workspace.output / "encoder.bin")

    workspace.run("encoder.bin", paths, config, write_encoder)


def _load_sources(workspace: Workspace, repeats: Mapping[str, float], with_text: bool) -> Examples:
    """Return the sources in `repeats`, and if `with_text`, the votes and all the text after them.

    A genre is drawn in proportion to the square root of its size, times `repeats["text"]`.
    """
    names = [*workspace.read_config("teacher")["repeats"]]
    parts = [load_examples(workspace.get_path(f"examples/{name}.npz")) for name in names]
    weights = [repeats[name] for name in names]
    if with_text:
        names = ["swapped", "variants", *workspace.read_config("data")["texts"]]
        texts = [load_examples(workspace.get_path(f"examples/{name}.npz")) for name in names]
        sizes = np.array([text.starts[-1] + 1 for text in texts])
        parts += [load_examples(workspace.get_path("votes.npz")), *texts]
        weights.append(repeats["votes"])
        weights.extend(repeats["text"] * sizes.sum() / np.sqrt(sizes).sum() / np.sqrt(sizes))
    return concatenate_examples(parts, weights)


def _create_network(
    workspace: Workspace, encoder: Encoder, config: Mapping[str, Any], teacher_width: int = 0
) -> Network:
    senses, inventory = workspace.load_labels()
    network = Network(encoder, inventory, senses, config["heads"], 1, teacher_width)
    gold = _load_sources(workspace, workspace.read_config("teacher")["repeats"], with_text=False)
    vectors = network.heads.frames.frame_vectors
    vectors.set_usage(count_sense_uses(gold, senses), senses, has_teacher=teacher_width > 0)
    vectors.add_descriptions(torch.tensor(np.load(workspace.get_path("descriptions.npy"))).float())
    return network.to(select_device())


def _create_teacher(workspace: Workspace, config: Mapping[str, Any]) -> Network:
    from spacy_valency.neural.encoders.compact import read_compact_encoder
    from spacy_valency.neural.encoders.pretrained import PretrainedEncoder

    transformer, words = read_compact_encoder(workspace.output / "encoder.bin")
    encoder = PretrainedEncoder(transformer, words, config["encoder"]["width"])
    encoder.use_bfloat16 = supports_bfloat16()
    return _create_network(workspace, encoder, config)


def _train(
    workspace: Workspace,
    name: str,
    networks: tuple[Network, Network | None],
    batcher: Batcher,
    checksum: int,
) -> None:
    """Train the first of `networks` by the config `name`, from its checkpoint if it has one."""
    checkpoint = Checkpoint(workspace.get_path(f"{name}.checkpoint"))
    dev = Batcher(load_examples(workspace.get_path("examples/dev.npz")), *workspace.load_labels())
    identity, config = {"run": checksum, "labels": 0}, workspace.read_config(name)
    log_line(f"Training {name}")
    train_steps(*networks, batcher, dev, config, checkpoint, identity, log_line)


def _list_inputs(workspace: Workspace, *names: str) -> list[Path]:
    return list(map(workspace.get_path, ("examples", "descriptions.npy", *names)))


def train_teacher(workspace: Workspace) -> None:
    config = workspace.read_config("teacher")

    def write_teacher(checksum: int) -> None:
        torch.manual_seed(config["training"]["seed"])
        teacher = _create_teacher(workspace, config)
        examples = _load_sources(workspace, config["repeats"], with_text=False)
        _train(
            workspace,
            "teacher",
            (teacher, None),
            Batcher(examples, teacher.senses, teacher.inventory),
            checksum,
        )
        torch.save(teacher.state_dict(), workspace.get_path("teacher.pt"))

    workspace.run("teacher.pt", _list_inputs(workspace, "../encoder.bin"), config, write_teacher)


def label_text(workspace: Workspace) -> None:
    config = workspace.read_config("teacher")

    def write_labels(_: int) -> None:
        teacher = _create_teacher(workspace, config)
        teacher.load_state_dict(torch.load(workspace.get_path("teacher.pt"), teacher.device))
        examples = _load_sources(workspace, Counter(), with_text=True)
        if teacher.encoder.use_bfloat16:
            teacher.encoder.bfloat16()
        log_line(f"Labelling {examples.starts[-1]} tokens")
        batcher = Batcher(examples, teacher.senses, teacher.inventory)
        write_states(
            teacher, batcher, workspace.get_path("states.npy"), config["labelling"]["batch_words"]
        )

    workspace.run(
        "states.npy", _list_inputs(workspace, "teacher.pt", "votes.npz"), config, write_labels
    )


def _create_batcher(workspace: Workspace, examples: Examples, student: Network) -> Batcher:
    words, verb_forms = set(student.encoder.vocabulary), student.inventory.rules.known
    augmentations = list_augmentations(workspace.lang, words, verb_forms)
    return Batcher(examples, student.senses, student.inventory, augmentations)


def _write_student(workspace: Workspace, student: Network) -> None:
    student.encoder.finish_training()
    settings, files = export_network(student.cpu())
    meta = {"model": workspace.size, "architecture": RECURRENT, "lang": workspace.lang}
    model = ModelFiles.pack(meta | {"calibration": Calibration()} | settings, files)
    model.write(workspace.get_path(workspace.size))


def distil_student(workspace: Workspace) -> None:
    size, config = workspace.size, workspace.read_config(workspace.size)

    def write_student(checksum: int) -> None:
        torch.manual_seed(config["training"]["seed"])
        stored = cast(Encoder, StoredEncoder(workspace.get_path("states.npy")))
        teacher = _create_network(workspace, stored, workspace.read_config("teacher")).eval()
        weights = torch.load(workspace.get_path("teacher.pt"), "cpu", mmap=True)
        teacher.load_state_dict({name: weights[name] for name in teacher.state_dict()})
        examples = _load_sources(workspace, config["repeats"], with_text=True)
        spec = resolve_encoder(config)
        encoder = spec.load_module_class().create(spec.settings, examples, stored.width)
        student = _create_network(workspace, encoder, config, stored.width)
        batcher = _create_batcher(workspace, examples, student)
        student.encoder.initialize_from_teacher(stored, batcher)
        _train(workspace, size, (student, teacher), batcher, checksum)
        _write_student(workspace, student)

    inputs = _list_inputs(workspace, "teacher.pt", "votes.npz", "states.npy")
    workspace.run(size, inputs, config, write_student)


def extend_model(workspace: Workspace) -> None:
    """Continue to train a released model on the recipe's data, with another one as the teacher.

    It stands in for the stages `teacher`, `label` and `distil` where there is no GPU.
    """
    config = workspace.read_config(workspace.size)
    settings = config["start"]

    def write_student(checksum: int) -> None:
        torch.manual_seed(config["training"]["seed"])
        senses, inventory = workspace.load_labels()
        student, teacher = (
            restore_network(read_released_model(f"{settings[key]}/{workspace.lang}"))
            for key in ("model", "teacher")
        )
        # The teacher may lack these heads.
        old_heads = replace(inventory, features={}, formemes=[], noun_forms={})
        teacher = resize_output_layers(teacher, old_heads, senses)
        student = resize_output_layers(student, inventory, senses)
        student.set_dropout(settings["dropout"])
        encoder = cast(RecurrentEncoder, student.encoder)
        encoder.word_dropout, encoder.table_step = settings["word_dropout"], None
        examples = _load_sources(workspace, config["repeats"], with_text=True)
        networks = student.to(select_device()), teacher.to(select_device())
        initial = [parameter.detach().clone() for parameter in student.parameters()]
        batcher = _create_batcher(workspace, examples, student)
        _train(workspace, workspace.size, networks, batcher, checksum)
        for parameter, start in zip(student.parameters(), initial):
            parameter.detach().lerp_(start, 1 - settings["step_size"])
        _write_student(workspace, student)

    inputs = list(map(workspace.get_path, ("examples", "votes.npz")))
    workspace.run(workspace.size, inputs, config, write_student)
