"""A model's files as a spaCy pipeline."""

import re
from collections.abc import Callable

import spacy
from spacy.language import Language

from ..pipeline.architectures import get_saved_architecture
from ..pipeline.component import NAME, get_frame_component
from ..util.licensing import add_license
from ..util.storage import ModelFiles


def assemble_pipeline(files: ModelFiles, start: Callable[[], Language] | None = None) -> Language:
    """Return a new pipeline, whose vocabulary has seen none of the corpus's words."""
    nlp = start() if start else spacy.blank(files.meta["lang"])
    architecture = {"@architectures": get_saved_architecture(files).name}
    nlp.add_pipe(NAME, config={"model": None, "architecture": architecture})
    get_frame_component(nlp).files = files
    add_license(nlp.meta, files.meta.get("license", ""))
    name = files.meta["model"]
    nlp.meta.update(
        name="valency_" + re.sub(r"\W", "_", name).lower(),
        version="0.1.0",
        description=f"Valency frames from the {name} model of spacy-valency",
    )
    return nlp
