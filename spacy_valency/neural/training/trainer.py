"""The networks' trainer and updater, as the registry finds them.

Each imports torch when it runs.
"""

from ...doc.model import Architecture, Updater
from ...training.job import Job, Trained, Trainer, require_train_extra
from ...util.errors import ValencyError
from ...util.files import list_files
from ...util.storage import ModelFiles
from .settings import NetworkConfig, resolve_encoder


def _train_network(job: Job) -> Trained:
    from ..export.model_files import export_network
    from .checkpoints import Checkpoint
    from .fit import fit_network
    from .prepare import prepare_data

    if job.unlabeled_text and not job.teacher:
        raise ValencyError("--text is of use only with a --teacher to label it. Name one.")
    resolve_encoder(job.config, job.config_file)
    checkpoint = Checkpoint(Checkpoint.get_path(job.output_directory), job.keys, job.overwrite)
    checkpoint.check()
    unlabeled_text = list_files(job.unlabeled_text) if job.unlabeled_text else []
    data = prepare_data(job.train, job.dev, job.lexicon, unlabeled_text, job.held_out)
    teacher = Checkpoint(Checkpoint.get_path(job.teacher)) if job.teacher else None
    return Trained(*export_network(fit_network(data, job.config, checkpoint, teacher)))


def start_updater(architecture: Architecture, lang: str, files: ModelFiles | None) -> Updater:
    with require_train_extra("Updating valency_frame"):
        from .updater import NetworkUpdater

        return NetworkUpdater(architecture, lang, files)


NETWORK_TRAINER = Trainer(NetworkConfig, _train_network)
