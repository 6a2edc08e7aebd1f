"""What the tests share."""

import io
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pandas
import pytest
import spacy
from typer.testing import CliRunner

from spacy_valency import ValencyError
from spacy_valency.batch import shards, tagging
from spacy_valency.cli import app
from spacy_valency.corpus.gold import read_set

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
CONFIGS = ROOT / "configs"
FIXTURES = Path(__file__).parent / "fixtures"
SHARED = ROOT.parent / "shared" / "data"

FORMAT_1, FORMAT_2 = FIXTURES / "format1", FIXTURES / "format2"
CASES = FIXTURES / "cases"
# The settings of a network that trains in a second.
TINY = FORMAT_1 / "tiny.cfg"

needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="needs the corpora in ../shared")
SMALL_SHARD_CHARS = 20_000


def create_pipeline(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("valency_frame")
    return nlp


def list_lemmas(doc):
    return [token._.frame_lemma for token in doc if token._.frame_lemma]


def summarize_doc(doc):
    return [
        (t.text, t._.frame_lemma, t._.frame, [(a.functor, a.token.text) for a in t._.frame_args])
        for t in doc
        if t._.frame_lemma
    ]


def list_frames(doc):
    return [token._.frame for token in doc if token._.frame_lemma]


def run_cli(*arguments, input=None):
    """Run a command in this process, and return what it prints. Its errors are raised."""
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def make_command(*arguments):
    return [sys.executable, "-m", "spacy_valency", *map(str, arguments)]


def make_sharding_command(*arguments):
    """Return a command whose shards have `SMALL_SHARD_CHARS`."""
    script = (
        "from spacy_valency.batch import shards, tagging; from spacy_valency.cli import main; "
        f"shards.SHARD_CHARS = tagging.SHARD_CHARS = {SMALL_SHARD_CHARS}; main()"
    )
    return [sys.executable, "-c", script, *map(str, arguments)]


@contextmanager
def use_small_shards():
    with (
        patch.object(shards, "SHARD_CHARS", SMALL_SHARD_CHARS),
        patch.object(tagging, "SHARD_CHARS", SMALL_SHARD_CHARS),
    ):
        yield


def run_process(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def tag_to_records(*arguments, command="tag", **options):
    return [json.loads(line) for line in run_cli(command, *arguments, **options).splitlines()]


def list_record_lemmas(records):
    return [[verb["lemma"] for verb in record["verbs"]] for record in records]


def assert_refused(message, *arguments, **options):
    with pytest.raises(ValencyError, match=message) as caught:
        run_cli(*arguments, **options)
    assert "\n" not in str(caught.value)


def read_directory(directory):
    return {f.relative_to(directory): f.read_bytes() for f in directory.rglob("*") if f.is_file()}


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def make_conllu(*sentences):
    """Words separated by spaces, each with its MISC after a slash."""
    rows = (
        f"{n}\t{form}" + "\t_" * 7 + f"\t{misc or '_'}\n" + "\n" * (n == len(words))
        for words in map(str.split, sentences)
        for n, (form, _, misc) in enumerate((word.partition("/") for word in words), 1)
    )
    return "".join(rows)


def find_verb(doc, form):
    return next(token._ for token in doc if token.text == form)


def parse_tsv(text):
    return pandas.read_csv(io.StringIO(text), sep="\t")


def wait_for_a_shard(directory):
    deadline = time.monotonic() + 120
    while not any(directory.rglob("[!.]*.jsonl")) and time.monotonic() < deadline:
        time.sleep(0.01)


def save_tiny_encoder(corpus, directory):
    """Save a tiny transformer as a pretrained one would be, and return its directory."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE(unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.BpeTrainer(vocab_size=120, special_tokens=["?", "<", ">"])
    tokenizer.train_from_iterator([s.text for s in read_set(corpus, "en", "train")], trainer)
    tokenizer.post_processor = processors.BertProcessing((">", 2), ("<", 1))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="?").save_pretrained(directory)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=120, num_hidden_layers=1, **sizes)).save_pretrained(directory)
    return directory
