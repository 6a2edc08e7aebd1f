"""Run one stage of the recipe: `python -m recipes STAGE`. project.yml has them in order."""

import argparse
import gc
from pathlib import Path
from pkgutil import resolve_name

from .workspace import STAGES, Workspace

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stage", choices=STAGES)
parser.add_argument("--lang", default="")
parser.add_argument("--size", default="", help="a student's config, such as fast")
parser.add_argument("--data", type=Path, default=Path("data"))
parser.add_argument("--corpus", type=Path, default=Path("corpus"))
parser.add_argument("--output", type=Path, default=Path("training/bundle"))
parser.add_argument("--configs", type=Path, default=Path(__file__).with_name("configs"))
parser.add_argument("--package", type=Path, default=Path("spacy_valency/data"))
options = vars(parser.parse_args())
stage = resolve_name(f"{__package__}.{STAGES[options.pop('stage')]}")
# A collection would scan millions of words that stay alive.
gc.set_threshold(1_000_000, 50, 100)
stage(Workspace(**options))
