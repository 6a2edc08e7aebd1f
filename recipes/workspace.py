"""Where the stages find their inputs and configs, and write their outputs."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from confection import Config
from spacy.language import Language

from spacy_valency.lexicon.lexicon import load_lexicon
from spacy_valency.neural.runtime.inventory import Inventory
from spacy_valency.neural.runtime.senses import Senses
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.training.config import Settings, read_config
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.training.stages import run_stage
from spacy_valency.util.storage import META, ModelFiles

LANGUAGES = ("en", "cs")
# The function of each stage. It is imported only when it runs, since each has its own libraries.
STAGES = {
    "lexicons": "lexicons:build_lexicons",
    "prepare": "prepare:prepare_examples",
    "describe": "prepare:describe_senses",
    "vote": "prepare:collect_votes",
    "lemmas": "release:learn_lemmas",
    "encoder": "networks:fetch_encoder",
    "teacher": "networks:train_teacher",
    "label": "networks:label_text",
    "distil": "networks:distil_student",
    "extend": "networks:extend_model",
    "calibrate": "release:calibrate_student",
    "export": "release:export_models",
    "pairs": "pair_table:build_pair_table",
}


def read_released_model(name: str) -> ModelFiles:
    """Return the model that git has at `name`, which is `COMMIT:DIRECTORY`."""

    def read_file(file: str) -> bytes:
        return subprocess.check_output(["git", "show", f"{name}/{file}"])

    files = [META, *json.loads(read_file(META))["checksums"]]
    return ModelFiles({file: read_file(file) for file in files})


@dataclass
class Workspace:
    lang: str
    size: str
    data: Path
    corpus: Path
    output: Path
    configs: Path
    package: Path

    def get_path(self, name: str) -> Path:
        return self.output / self.lang / name

    def read_config(self, name: str) -> Settings:
        """Return the config `name`, over the one that its [base] names."""
        config = read_config(self.configs / f"{name}.cfg", self.lang)
        if base := config.pop("base", None):
            return dict(Config(self.read_config(base["name"])).merge(config))
        return config

    def load_labels(self) -> tuple[Senses, Inventory]:
        inventory = Inventory.read(files := ModelFiles.read(self.get_path("examples/labels")))
        return Senses(inventory.senses, load_lexicon(files)), inventory

    def load_voters(self) -> list[Language]:
        """Return the pipelines that vote. A released one is named as `COMMIT:DIRECTORY`."""
        return [
            assemble_pipeline(read_released_model(f"{name}/{self.lang}"))
            if ":spacy_valency/" in name
            else open_pipeline(name, self.lang)
            for name in self.read_config("data")["votes"]["pipelines"]
        ]

    def run(
        self, name: str, inputs: Sequence[Path], config: Settings, action: Callable[[int], None]
    ) -> None:
        """Call `action` to write the output `name`, unless that is up to date."""
        code = sorted(Path(__file__).parent.glob("*.py"))
        run_stage(self.get_path(name), [*code, *inputs], config, action)
