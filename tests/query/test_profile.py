import lxml.html
import pandas
import pytest
from helpers import assert_refused, parse_tsv, run_cli, write_file

from spacy_valency import Slot, build_profile
from spacy_valency.lexicon.forms import is_form_listed

TEXTS = [
    ("news", "Vláda věří, že ceny klesnou."),
    ("news", "Ministr věří, že zákon projde."),
    ("news", "Analytici nevěřili, že firma uspěje."),
    ("story", "Děti věří rodičům."),
    ("story", "Věřím rodičům <b>i</b> učitelům."),
]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    directory = tmp_path_factory.mktemp("profile")
    source = write_file(directory / "a.tsv", "\n".join(map("\t".join, [("genre", "text"), *TEXTS])))
    run_cli("tag", source, "-l", "cs", "-o", directory / "tagged.jsonl")
    return directory / "tagged.jsonl"


def sum_section(table, section, functor=None):
    rows = table[(table.section == section) & ((table.functor == functor) | (functor is None))]
    return rows.groupby("value")["count"].sum().to_dict()


def test_a_profile_counts_patterns_forms_fillers_and_grammar(tagged):
    table = parse_tsv(run_cli("profile", tagged, "--lemma", "věřit"))
    assert sum_section(table, "sense") == {"věřit": 5}
    assert sum_section(table, "pattern")["ACT(n:1) PAT(v:že+fin)"] == 3
    assert sum_section(table, "form", "ACT") == {"n:1": 4, "drop": 1}
    assert sum_section(table, "expressed", "ACT") == {"ACT": 4}
    assert sum_section(table, "filler")["rodič"] == 2
    assert sum_section(table, "tense") == {"Pres": 4, "Past": 1}
    assert sum_section(table, "negated") == {"No": 4, "Yes": 1}
    assert set(table[table.section == "example"].example) <= {text for _, text in TEXTS}


def test_python_gives_the_same_from_docs_and_from_files(cs, tagged):
    from_docs = build_profile(cs.pipe(text for _, text in TEXTS), "věřit")
    assert list(from_docs.iter_rows()) == list(build_profile(tagged, "věřit").iter_rows())
    assert str(from_docs) == run_cli("profile", tagged, "--lemma", "věřit", "-f", "table")


def test_a_filler_that_every_verb_takes_ranks_lower(en):
    texts = ["She drank it."] * 3 + ["She drank tea."] * 2 + ["He sold it."] * 20
    table = pandas.DataFrame(build_profile(en.pipe(texts), "drink").iter_rows())
    fillers = table[(table.section == "filler") & (table.functor == "PAT")]
    assert list(fillers.value) == ["tea", "it"]
    assert fillers.log_dice.iloc[0] == pytest.approx(13.19, abs=0.01)


def test_groups_are_compared(tagged):
    table = parse_tsv(run_cli("profile", tagged, "--lemma", "věřit", "--by", "genre"))
    senses = table[table.section == "sense"]
    assert senses.groupby("group")["count"].sum().to_dict() == {"news": 3, "story": 2}
    assert_refused("no text has such", "profile", tagged, "--lemma", "věřit", "--by", "year")


def test_the_page_is_offline_and_text_stays_text(tagged, tmp_path):
    run_cli("profile", tagged, "--lemma", "věřit", "-o", tmp_path / "p.html")
    page = lxml.html.parse(tmp_path / "p.html").getroot()
    assert not page.xpath("//script | //link | //*[@src] | //li/b")
    assert "<b>i</b>" in page.text_content() and page.xpath("//td/span[contains(@style, 'width')]")
    assert_refused("exists", "profile", tagged, "--lemma", "věřit", "-o", tmp_path / "p.html")
    assert_refused("Name its verb", "profile", tagged, "-o", tmp_path / "q.html")


def test_the_work_list_ranks_gaps_and_allows_for_grammar(here):
    texts = [
        "Vláda vygooglila adresu.", "Sousedé vygooglili cestu.", "Zákon byl schválen vládou.",
        "Přišlo pět hostů.", "Vláda schválila zákon.",
    ]  # fmt: skip
    run_cli("tag", *texts, "-l", "cs", "-o", "a.jsonl")
    table = parse_tsv(run_cli("profile", "a.jsonl"))
    assert [tuple(row) for row in table[["type", "count"]].values] == [("lemma with no frame", 2)]


@pytest.mark.parametrize(
    ("forms", "listed", "unlisted"),
    [
        (
            ("4", "↓že", ".f"),
            ["n:4", "n:X", "v:že+fin", "v:inf"],
            ["n:3", "n:na+4", "v:aby+fin", "v:fin"],
        ),
        (
            ("na+6", "za-1[.a4]", "↓c"),
            ["n:na+6", "n:na+X", "n:za+4", "v:fin"],
            ["n:na+4", "n:6", "adv"],
        ),
        (("4[{jako,jakožto}:/AuxY]",), ["n:jako+4"], ["n:4"]),
        (("{by,with}[objpp,ving]", "that+v"), ["n:with+X", "v:that+fin"], ["n:from+X", "v:to+inf"]),
        (("*",), ["n:do+2", "adv"], []),
    ],
)
def test_a_formeme_is_matched_with_the_forms_of_the_lexicons(forms, listed, unlisted):
    assert [f for f in listed + unlisted if is_form_listed(Slot("PAT", forms=forms), f)] == listed


def test_translations_by_group_and_by_lemma_and_in_a_profile(here):
    rows = [
        "genre\ten\tcs",
        "news\tThe firm bought a mill.\tFirma koupila mlýn.",
        "story\tAnna bought a hat.\tAnna koupila klobouk.",
        "story\tShe buys bread every day.\tKupuje chleba každý den.",
    ]
    run_cli("tag-parallel", write_file(here / "a.tsv", "\n".join(rows)), "-o", "a.jsonl")
    query = "a.jsonl", "--lemma", "buy"
    (summary,) = parse_tsv(run_cli("translations", *query, "--summary")).itertuples()
    assert (summary.translations, summary.untranslated) == ("koupit 2, kupovat 1", 0)
    table = parse_tsv(run_cli("translations", *query, "--summary", "--by", "genre"))
    assert list(zip(table.group, table["count"])) == [("news", 1), ("story", 2)]
    assert sum_section(parse_tsv(run_cli("profile", *query)), "translation") == {
        "koupit": 2,
        "kupovat": 1,
    }
