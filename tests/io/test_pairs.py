"""The inputs of `tag-parallel`."""

import json

import conllu
import pytest
from helpers import (
    CASES,
    assert_refused,
    make_conllu,
    parse_tsv,
    run_cli,
    tag_to_records,
    write_file,
)
from spacy.tokens import DocBin

from spacy_valency import ValencyError
from spacy_valency.util.storage import BUNDLED

ENGLISH, CZECH = "The bank considered the plan carefully.", "Banka ten plán pečlivě zvážila."


def test_every_input_format_gives_the_same(en, cs, tmp_path):
    texts = {
        "a.txt": ENGLISH + "\r\n\r\n",
        "b.txt": "\ufeff" + CZECH,
        "both.tsv": f"{ENGLISH}\t{CZECH}\t\n",
        "quoted.tsv": f'"{ENGLISH}"\t "{CZECH}" \n',
        "both.tmx": f"""<tmx><body><tu><tuv xml:lang="cs-CZ"><seg>{CZECH}</seg></tuv>
            <tuv xml:lang="EN"><seg><bpt>&lt;b&gt;</bpt>{ENGLISH}</seg></tuv></tu></body></tmx>""",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    for name, doc in (("a.spacy", en.make_doc(ENGLISH)), ("b.spacy", cs.make_doc(CZECH))):
        DocBin(docs=[doc]).to_disk(tmp_path / name)
    inputs = [
        ["a.txt", "b.txt"],
        ["both.tsv"],
        ["quoted.tsv"],
        ["both.tmx"],
        ["a.spacy", "b.spacy"],
    ]
    records = [
        json.loads(run_cli("tag-parallel", *(tmp_path / n for n in names))) for names in inputs
    ]
    for record in records:
        assert (record["text"], record["translation"]["text"]) == (ENGLISH, CZECH)
        assert record["verbs"] == records[0]["verbs"] and record["verbs"][0]["aligned"] == 4


def test_files_of_unequal_length(tmp_path):
    (tmp_path / "a.txt").write_text("One.\nTwo.\n")
    (tmp_path / "b.txt").write_text("Jedna.\n")
    with pytest.raises(ValencyError, match="a.txt, line 2: .*b.txt has ended"):
        run_cli(
            "tag-parallel", tmp_path / "a.txt", tmp_path / "b.txt", "-o", tmp_path / "out.jsonl"
        )
    assert not (tmp_path / "out.jsonl").exists()


def read_pairs(*arguments):
    return tag_to_records(*arguments, command="tag-parallel")


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("line-break", ("Prices rose sharply.", "Ceny vzrostly.")),
        ("entities", ("She sold the café.", "Prodala kavárnu.")),
        ("two-regions", ("She left.", "Odešla.")),
    ],
)
def test_tmx(name, texts):
    (record,) = read_pairs(CASES / f"{name}.tmx", "--langs", "en-US", "ces")
    assert (record["text"], record["translation"]["text"]) == texts


def test_pharaoh_links_count_words(here):
    (record,) = read_pairs(
        CASES / "pharaoh.en", CASES / "pharaoh.cs", "--alignment", CASES / "pharaoh.al"
    )
    assert [verb["aligned"] for verb in record["verbs"]] == [0, 5]
    unclear = (
        CASES / "pharaoh.en",
        CASES / "pharaoh.cs",
        "--alignment",
        write_file(here / "al", "2-0"),
    )
    assert_refused("unclear.*--pretokenized", "tag-parallel", *unclear)
    assert read_pairs(*unclear, "--links", "words")[0]["verbs"][0]["aligned"] == 0


def test_two_conllu_files_keep_their_words_and_show_their_links(here):
    rows = [
        "1-2 Koupils _",
        "1 Koupil koupit",
        "2 jsi být",
        "3 a a",
        "4 prodal prodat",
        "5 dům dům",
    ]
    czech = "".join(row.replace(" ", "\t") + "\t_" * 7 + "\n" for row in rows)
    english = make_conllu("You bought and sold a house")
    files = write_file(here / "en.conllu", english), write_file(here / "cs.conllu", czech)
    (record,) = read_pairs(*files)
    links = [(verb["aligned"], verb["aligned_text"]) for verb in record["verbs"]]
    assert links == [(0, "Koupils"), (2, "prodal")]
    first, second = conllu.parse(run_cli("tag-parallel", *files, "-f", "conllu"))
    assert first.metadata["pair"] == second.metadata["pair"]
    assert first[3]["misc"]["FrameAligned"] == "1:4:prodal" and len(second) == 6
    assert_refused(
        "en.conllu, line 8: .*cs.conllu has ended",
        "tag-parallel",
        write_file(files[0], english * 2),
        files[1],
    )


def test_links_in_tsv(here):
    table = parse_tsv(run_cli("tag-parallel", CASES / "czeng.tsv", "--columns", 6, 5, "-f", "tsv"))
    assert (
        list(table.aligned_lemma) == ["prodat", "sell"] and list(table.aligned_text)[0] == "Prodala"
    )
    assert list(table.aligned_frame) == list(table.frame)[::-1]
    assert list(table["meta.column1"]) == ["news-s1"] * 2


def test_files_that_are_out_of_step(here):
    english, czech = ((BUNDLED / "rehearsal" / f"{lang}.txt") for lang in ("en", "cs"))
    english, czech = (file.read_text("utf-8").splitlines()[:20] for file in (english, czech))
    files = write_file(here / "en", "\n".join(english)), write_file(here / "cs", "\n".join(czech))
    assert len(read_pairs(*files)) == 20
    write_file(here / "cs", "\n".join([*czech[:8], *czech[9:], "Konec."]))
    assert_refused("line (9|10): .*out of step by 1", "tag-parallel", *files)
    assert len(read_pairs(*files, "--trust-order")) == 20


def test_conllu_tells_the_languages_apart():
    sentences = conllu.parse(run_cli("tag-parallel", CASES / "line-break.tmx", "-f", "conllu"))
    assert [sentence.metadata["lang"] for sentence in sentences] == ["en", "cs"]
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == 2
