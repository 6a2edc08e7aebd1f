"""Tagging whole corpora: inputs, shards, resuming and clusters."""

import json
import os
import shutil
import signal
import subprocess
import threading

import pytest
from helpers import (
    FORMAT_1,
    assert_refused,
    list_record_lemmas,
    make_command,
    make_sharding_command,
    read_directory,
    run_cli,
    tag_to_records,
    use_small_shards,
    wait_for_a_shard,
    write_file,
)

from spacy_valency import ValencyError
from spacy_valency.batch import shards, tagging


def get_mtimes(directory):
    return {file.name: file.stat().st_mtime_ns for file in directory.rglob("[!.]*.jsonl")}


def list_verbs(output):
    return [json.loads(line)["verbs"] for line in output.splitlines()]


@pytest.fixture
def texts(tmp_path, monkeypatch):
    for module in (shards, tagging):
        monkeypatch.setattr(module, "SHARD_CHARS", 2000)
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "deep/a.txt"):
        (tmp_path / "in" / name).write_text("".join(f"She sold {n} cars.\n\n" for n in range(300)))
    return tmp_path / "in"


@pytest.fixture
def large(large_files):
    with use_small_shards():
        yield large_files


@pytest.fixture(scope="module")
def large_files(tmp_path_factory):
    """Enough text for a dozen small shards, with the output of an unbroken run."""
    directory = tmp_path_factory.mktemp("large")
    (directory / "in.txt").write_text(
        "".join(f"The old firm sold {n} big red cars.\n\n" for n in range(5000))
    )
    with use_small_shards():
        run_cli("tag", directory / "in.txt", "-o", directory / "out", "-j", 2)
    return directory / "in.txt", read_directory(directory / "out")


@pytest.mark.slow
def test_text_longer_than_spacys_limit(tmp_path):
    (tmp_path / "a.txt").write_text("the firm sells cars and " * 45_000)
    assert sum(map(len, list_verbs(run_cli("tag", tmp_path / "a.txt", "-j", 1)))) > 40_000


@pytest.mark.slow
def test_one_bad_file_does_not_stop_the_rest(texts, tmp_path):
    (texts / "a.txt").write_bytes(b"\xff\xfe\xfa")
    done = subprocess.run(
        make_command("tag", texts, "-o", tmp_path / "out"), capture_output=True, text=True
    )
    assert (
        done.returncode == 1 and "1 of 3 files" in done.stderr and "a.txt: not utf-8" in done.stderr
    )
    assert (tmp_path / "out" / "deep" / "a.txt.000000.jsonl").exists()
    (tmp_path / "out.jsonl").write_text("earlier")
    (tmp_path / "partial.out.jsonl").write_text("mine")
    with pytest.raises(ValencyError):
        run_cli("tag", texts, "-o", tmp_path / "out.jsonl", "--overwrite")
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert len(list_verbs((tmp_path / "partial2.out.jsonl").read_text())) == 600
    assert (tmp_path / "partial.out.jsonl").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_resumes_to_the_same_bytes(large, tmp_path, how, without_torch):
    source, expected = large
    process = subprocess.Popen(
        make_sharding_command("tag", source, "-o", tmp_path, "-j", 2),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    wait_for_a_shard(tmp_path)
    process.send_signal(how)
    # The pipe closes only when the workers have ended too.
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert read_directory(tmp_path) != expected
    assert how == signal.SIGKILL or [f.name for f in tmp_path.glob(".*")] == [
        ".spacy-valency.jsonl"
    ]
    run_cli("tag", source, "-o", tmp_path, "-j", 2)
    assert read_directory(tmp_path) == expected


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(large, without_torch):
    with subprocess.Popen(
        make_sharding_command("tag", large[0]), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(large, tmp_path, without_torch):
    from distributed import LocalCluster

    source, expected = large
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        shards_at_kill = []

        def kill_worker():
            wait_for_a_shard(tmp_path)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            shards_at_kill.append(len(get_mtimes(tmp_path)))

        killer = threading.Thread(target=kill_worker)
        killer.start()
        run_cli("tag", source, "-o", tmp_path, "--scheduler", cluster.scheduler_address)
        killer.join()
    assert shards_at_kill[0] < len(get_mtimes(tmp_path))
    assert read_directory(tmp_path) == expected


@pytest.mark.parametrize("path", ["my storey.txt", "my corpus/", "corpus/old news"])
def test_a_mistyped_path_is_not_tagged_as_text(here, path):
    assert_refused("No such file", "tag", path)


def test_output_is_in_order_whatever_the_process_count(texts):
    output = run_cli("tag", texts, "-j", 1)
    positions = [
        (record["source"], record["line"]) for record in map(json.loads, output.splitlines())
    ]
    assert len(positions) == 900 and positions == sorted(positions)
    assert run_cli("tag", texts, "-j", 3) == output


def test_a_rerun_redoes_only_what_changed(texts, tmp_path):
    out = tmp_path / "out"
    run_cli("tag", texts, "-o", out, "-j", 1)
    before = get_mtimes(out / "deep")
    (texts / "a.txt").write_text("He left.")
    (out / "b.txt.000001.jsonl").unlink()
    run_cli("tag", texts, "-o", out, "-j", 1)
    run_cli("tag", texts, "-o", tmp_path / "fresh", "-j", 1)
    assert len(before) > 2 and get_mtimes(out / "deep") == before
    assert read_directory(out) == read_directory(tmp_path / "fresh")
    run_cli("tag", texts, "-o", out, "-j", 1, "-p", FORMAT_1 / "fast")
    assert not get_mtimes(out / "deep").items() & before.items()
    run_cli("tag", texts, "-o", out, "-j", 1, "-f", "tsv")
    assert get_mtimes(out) and list(out.glob("*.tsv"))


@pytest.mark.parametrize("output", ["in", "in/a.txt", "."])
def test_input_is_never_overwritten(texts, output):
    before = read_directory(texts)
    with pytest.raises(ValencyError, match="Choose another output"):
        run_cli("tag", texts, "-o", texts.parent / output, "-f", "jsonl", "--overwrite")
    assert read_directory(texts) == before


def test_a_corrected_shard_stays(here):
    write_file(here / "a.txt", "She left.")
    run_cli("tag", "a.txt", "-o", "x.v2/")
    shard = write_file(here / "x.v2" / "a.txt.000000.jsonl", "corrected")
    run_cli("tag", "a.txt", "-o", "x.v2/")
    assert shard.read_text() == "corrected"


def test_another_input_of_the_same_name_is_refused(here):
    run_cli("tag", write_file(here / "2023" / "news.txt", "She left."), "-o", "out")
    before = read_directory(here / "out")
    assert_refused(
        "from other inputs", "tag", write_file(here / "2024" / "news.txt", "He ran."), "-o", "out"
    )
    assert read_directory(here / "out") == before


def test_a_linked_subdirectory_is_read(here):
    write_file(here / "elsewhere" / "a.txt", "She left.")
    write_file(here / "in" / "b.txt", "He ran.")
    (here / "in" / "linked").symlink_to(here / "elsewhere")
    assert list_record_lemmas(tag_to_records("in")) == [["run"], ["leave"]]


def test_a_worker_does_not_keep_a_pipeline_that_changed(stored):
    def read_score():
        return tag_to_records("Ben plays violin", "-p", "fast")[0]["verbs"][0]["score"]

    first = read_score()
    shutil.rmtree("fast")
    shutil.copytree("paper", "fast")
    assert read_score() != first
