import gc
import os
import shutil

import pytest
from helpers import CONFIGS, FORMAT_1, SAMPLE, create_pipeline, run_cli
from hypothesis import HealthCheck, settings

from spacy_valency.cli.publishing import publish_corpus
from spacy_valency.util.output_directory import Destination

os.environ["OMP_NUM_THREADS"] = "1"
# As on the command line. Frequent collections would scan the lexicons again and again.
gc.set_threshold(200_000)
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("needs --slow")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def without_torch(tmp_path_factory, monkeypatch):
    """New processes run as in a plain install. They start in a third of the time, too."""
    directory = tmp_path_factory.mktemp("plain")
    (directory / "torch.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(directory), prepend=os.pathsep)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A working directory with what the release of format 1 wrote."""
    shutil.copytree(FORMAT_1, tmp_path / "stored")
    monkeypatch.chdir(tmp_path / "stored")
    return tmp_path / "stored"


@pytest.fixture(scope="session")
def en():
    return create_pipeline("en")


@pytest.fixture(scope="session")
def cs():
    return create_pipeline("cs")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    directory = tmp_path_factory.mktemp("corpus") / "main"
    publish_corpus(SAMPLE, Destination(directory), processes=1)
    return directory


@pytest.fixture(scope="session")
def train(corpus, tmp_path_factory):
    """Train on the sample, once for each set of arguments, and return the pipeline's directory."""
    done = {}

    def train(model, *arguments, lang="en", source=corpus):
        key = model, arguments, lang, source
        if key not in done:
            done[key] = tmp_path_factory.mktemp("training") / model
            if model in ("fast", "accurate"):
                arguments += ("--set", "training.least_steps=100")
            if model == "fast":
                arguments += ("--set", "encoder.buckets=200", "--set", "encoder.widths=[30]")
            if model == "accurate":
                sizes = (
                    "encoder.width=96",
                    "heads.key=32",
                    "heads.pair=64",
                    "heads.verb=64",
                    "heads.frame=32",
                )
                arguments += (*(f"--set={size}" for size in sizes), "--set=training.rate=0.004")
            if model == "paper":
                arguments += ("--set", "model.bits=16")
            run_cli(
                "train", CONFIGS / f"{model}.cfg", source, "-l", lang, "-o", done[key], *arguments
            )
        return done[key]

    return train
