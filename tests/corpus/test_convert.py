"""The readers, and `convert`."""

import gzip
import lzma
import shutil
import sys
import tarfile

import pytest
from helpers import (
    CASES,
    CONFIGS,
    FIXTURES,
    ROOT,
    SAMPLE,
    SHARED,
    assert_refused,
    make_conllu,
    needs_shared,
    run_cli,
    run_process,
    write_file,
)
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency import ValencyError
from spacy_valency.cli.publishing import publish_corpus
from spacy_valency.corpus.gold import list_languages, read_gold, read_set
from spacy_valency.corpus.sources import read_corpus
from spacy_valency.training.lexicon import build_lexicon
from spacy_valency.training.predicate_alignment import align_predicates
from spacy_valency.util.output_directory import Destination

TREEX = FIXTURES / "shared_subject.treex"


def convert_and_read(source, tmp_path, lang):
    report = publish_corpus(
        source, Destination(tmp_path / "out", job_name="a"), lang=lang, processes=1
    ).report
    return report[lang], read_set(tmp_path / "out", lang, "train")


def check_shared_subject(sentence):
    assert sentence.text == '"Cats" purr and co-hunt (mice)'
    forms = sentence.forms
    verbs = [(forms[v.token], v.frame, [(forms[i], f) for i, f in v.args]) for v in sentence.verbs]
    assert verbs == [
        ("purr", "purr-1", [("Cats", "ACT")]),
        ("hunt", "hunt-1", [("Cats", "ACT"), ("mice", "PAT")]),
    ]
    assert (sentence.words[-2].deep_lemma, sentence.words[-2].dep) == ("mouse", "Obj")


@pytest.mark.slow
def test_the_sample_is_what_its_script_writes(tmp_path):
    run_process(sys.executable, ROOT / "scripts" / "build_sample.py", tmp_path)
    for name in ("train.treex", "dev.treex", "test.treex"):
        assert (tmp_path / name).read_bytes() == (SAMPLE / name).read_bytes()


def test_treex(tmp_path):
    report, (sentence,) = convert_and_read(TREEX, tmp_path, "en")
    check_shared_subject(sentence)
    assert report["train"]["unplaced: elided verb"] == 1
    assert report["train"]["unplaced: on a noun or adjective"] == 1


def test_a_corpus_stored_in_format_1_opens():
    check_shared_subject(*read_gold(FIXTURES / "format1" / "gold.spacy"))


def test_pairs_keep_their_alignment(corpus):
    english, czech = (read_set(corpus, lang, "train") for lang in ("en", "cs"))
    assert len(english) == 57
    for sentence, other in zip(english, czech):
        assert sentence.id == other.id
        assert (sentence.verbs[0].token, other.verbs[0].token, True) in sentence.alignment


def test_umr_in_an_archive(tmp_path, corpus):
    with tarfile.open(tmp_path / "news.tar.xz", "w:xz") as archive:
        archive.add(FIXTURES / "story.umr", "story.umr")
    report, (sentence,) = convert_and_read(tmp_path / "news.tar.xz", tmp_path, "cs")
    assert sentence.text == "Včera jsem vedl obchod, plavu."
    assert [(verb.frame, verb.within) for verb in sentence.verbs] == [("vést-001", [1, 2])]
    assert report["train"]["unplaced: aligned to no word"] == 1
    sentences = [*read_set(corpus, "cs", "train"), sentence]
    aligned = align_predicates(
        sentences, build_lexicon("cs", sentences, source=FIXTURES / "lexicon")
    )[-1]
    assert [verb.token for verb in aligned.verbs] == [2]


def test_universal_dependencies_teach_verbs_and_leave_copulas_open(tmp_path):
    _, (first, second) = convert_and_read(FIXTURES / "cs_tiny-ud-train.conllu", tmp_path, "cs")
    assert first.text == "Přišel, aby koupil chleba."
    assert [(verb.lemma, verb.frame) for verb in first.verbs] == [("přijít", ""), ("koupit", "")]
    assert (first.annotates, second.verbs, second.ignored_tokens) == (["verbs"], [], [1])


@pytest.mark.slow
@needs_shared
def test_pml(tmp_path):
    report, sentences = convert_and_read(SHARED / "pdt-sample", tmp_path, "cs")
    assert (report["train"]["sentences"], report["train"]["verbs"]) == (511, 660)
    assert not any(" ," in sentence.text for sentence in sentences[:20])


@needs_shared
def test_pml_without_a_layer(tmp_path):
    for layer in "ta":
        shutil.copy(SHARED / "pdt-sample" / f"sample0.{layer}.gz", tmp_path)
    with pytest.raises(ValencyError, match="sample0.m is missing"):
        list(read_corpus(tmp_path / "sample0.t.gz", None))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.treex.gz", gzip.compress(TREEX.read_bytes())[:200], "truncated"),
        ("a.treex", TREEX.read_bytes()[:900], "truncated"),
        ("a.treex", b"<html/>", "another format"),
        ("a.treex", b"<a>" * 5000, "nested"),
        (
            "a.treex",
            b'<!DOCTYPE t [<!ENTITY e "x">]><treex_document>&e;</treex_document>',
            "entities",
        ),
        ("a.conllu", b"1 only spaces here", "line 1"),
        ("a.umr", b"hello", "not UMR"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_earlier_output_stays(tmp_path, name, content, message):
    _, before = convert_and_read(TREEX, tmp_path, "en")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValencyError, match=f"{name}.*{message}"):
        convert_and_read(tmp_path / name, tmp_path, "en")
    assert read_set(tmp_path / "out", "en", "train") == before


def test_convert_refuses_a_missing_corpus_and_a_foreign_directory(tmp_path):
    with pytest.raises(ValencyError, match="no such file"):
        publish_corpus(tmp_path / "nothing", Destination(tmp_path / "out"))
    (tmp_path / "conversion.json").write_text("mine")
    with pytest.raises(ValencyError, match="conversion.json exists but is not listed"):
        publish_corpus(SAMPLE, Destination(tmp_path))


@pytest.mark.parametrize("name", ["shared_subject.treex", "cs_tiny-ud-train.conllu", "story.umr"])
@given(data=st.data())
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path, name, data):
    content = (FIXTURES / name).read_bytes()
    start = data.draw(st.integers(0, len(content)))
    patch, gap = data.draw(st.binary(max_size=3)), data.draw(st.integers(0, 60))
    (tmp_path / name).write_bytes(content[:start] + patch + content[start + gap :])
    try:
        sentences = [s for translations in read_corpus(tmp_path / name, "cs") for s in translations]
    except ValencyError as error:
        assert name in str(error)
    else:
        assert all(verb.token < len(s.words) for s in sentences for verb in s.verbs)


def test_the_other_language_and_an_input_inside_stay(here):
    english = write_file(
        here / "out" / "sources" / "a.conllu", make_conllu("She sold/Frame=a the car")
    )
    run_cli("convert", english, "out")
    run_cli("convert", CASES / "vallex45" / "cs_old-test.conllu", "out")
    write_file(english, make_conllu("We left/Frame=b", "They came/Frame=c"))
    run_cli("convert", english, "out")
    assert list_languages(here / "out") == ["cs", "en"]
    assert [s.text for s in read_set(here / "out", "en", "train")] == ["We left", "They came"]
    assert_refused("from other inputs", "convert", CASES / "it_news-train.conllu", "out")


def test_ids_that_corpora_share_by_chance_make_no_pairs(here):
    for lang, word, sizes in [
        ("en", "go/Frame=a ", [1, 9, 2, 8]),
        ("cs", "jdi/Frame=b ", [7, 2, 9, 1]),
    ]:
        text = "".join(
            f"# sent_id = {n}\n{make_conllu(word * size)}" for n, size in enumerate(sizes)
        )
        run_cli("convert", write_file(here / f"{lang}.conllu", text), "out", "-l", lang)
    assert_refused(
        "no training sentence is in both",
        "train-parallel",
        CONFIGS / "parallel.cfg",
        "out",
        "-o",
        "t",
    )


def test_conllu_as_people_write_it(here):
    assert len(list(read_corpus(CASES / "no-blank-lines.conllu", None))) == 2
    assert_refused(
        "penn-upos.conllu.*'PRP' is no universal", "convert", CASES / "penn-upos.conllu", "out"
    )
    assert not (here / "out").exists()
    file = write_file(here / "a.conllu", make_conllu("We saw/Frame=a a play/Frame=-"))
    assert [verb.token for verb in next(read_corpus(file, "en"))[0].verbs] == [1]


@pytest.mark.slow
@needs_shared
def test_pml_packed_with_xz(tmp_path):
    for file in (SHARED / "pdt-sample").glob("sample0.*.gz"):
        packed = lzma.compress(gzip.decompress(file.read_bytes()), preset=0)
        (tmp_path / file.with_suffix(".xz").name).write_bytes(packed)
    assert any(
        translations[0].verbs for translations in read_corpus(tmp_path / "sample0.t.xz", None)
    )
