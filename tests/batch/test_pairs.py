"""`tag-parallel` as a job of shards."""

import signal
import subprocess

import pytest
from helpers import (
    assert_refused,
    make_sharding_command,
    read_directory,
    run_cli,
    use_small_shards,
    wait_for_a_shard,
    write_file,
)

from spacy_valency.batch import shards, tagging


def pairs(count):
    return "".join(f"The firm sold {n} cars.\tFirma prodala {n} aut.\n" for n in range(count))


@pytest.fixture
def small_shards(monkeypatch):
    for module in (shards, tagging):
        monkeypatch.setattr(module, "SHARD_CHARS", 2000)


@pytest.mark.slow
def test_any_number_of_processes_gives_the_same(here, small_shards):
    write_file(here / "a.tsv", pairs(120))
    output = run_cli("tag-parallel", "a.tsv", "-j", 1)
    assert output.count("\n") == 120 and run_cli("tag-parallel", "a.tsv", "-j", 2) == output


def test_a_rerun_redoes_the_shard_whose_translation_or_links_changed(here, small_shards):
    def tag_pairs(text, links):
        columns = zip(*(line.split("\t") for line in text.splitlines()))
        files = [
            write_file(here / name, "\n".join(column))
            for name, column in zip(("en", "cs"), columns)
        ]
        alignment = "--alignment", write_file(here / "links", links), "--links", "words"
        run_cli("tag-parallel", *files, *alignment, "-o", "out", "-j", 1)
        return {file.name: file.stat().st_mtime_ns for file in (here / "out").glob("en.*")}

    first = tag_pairs(pairs(120), "2-1\n" * 120)
    second = tag_pairs(pairs(120).replace(" 119 aut", " 119 kol"), "2-0\n" + "2-1\n" * 119)
    changed = [first[name] != second[name] for name in sorted(first)]
    assert changed == [True, *[False] * (len(first) - 2), True] and len(first) > 2


def test_an_error_in_a_later_shard_names_its_line(here, small_shards):
    english = "The government said that it would raise the taxes."
    write_file(here / "a.tsv", f"{pairs(100)}Vláda uvedla, že příští rok zvýší daně.\t{english}")
    assert_refused(
        "a.tsv, line 101: the languages are swapped", "tag-parallel", "a.tsv", "-o", "a.jsonl"
    )
    assert not (here / "a.jsonl").exists()


@pytest.mark.slow
@use_small_shards()
def test_a_killed_run_resumes_to_the_same_bytes(here, without_torch):
    source = write_file(here / "a.tsv", pairs(2500))
    run_cli("tag-parallel", source, "-o", "unbroken", "-j", 2)
    expected, output = read_directory(here / "unbroken"), here / "resumed"
    command = make_sharding_command("tag-parallel", source, "-o", output, "-j", 1)
    with subprocess.Popen(command) as process:
        wait_for_a_shard(output)
        process.send_signal(signal.SIGKILL)
    assert read_directory(output) != expected
    run_cli("tag-parallel", source, "-o", output, "-j", 2)
    assert read_directory(output) == expected


@pytest.mark.slow
def test_on_a_cluster(here, without_torch):
    from distributed import LocalCluster

    write_file(here / "a.tsv", pairs(20))
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, **options) as cluster:
        output = run_cli("tag-parallel", "a.tsv", "--scheduler", cluster.scheduler_address)
    assert output == run_cli("tag-parallel", "a.tsv")


def test_another_translation_of_the_same_file_is_another_job(here):
    english = write_file(here / "en.txt", "She sold the car.")
    run_cli("tag-parallel", english, write_file(here / "a.txt", "Prodala auto."), "-o", "out")
    before = read_directory(here / "out")
    other = write_file(here / "b.txt", "Prodala vůz.")
    assert_refused("from other inputs", "tag-parallel", english, other, "-o", "out")
    assert_refused("from other inputs", "tag", english, "-o", "out")
    assert read_directory(here / "out") == before
