"""The formats of the official lexicon files, and their facts in the bundled lexicons."""

import json
import re
from collections import Counter

import pytest
from helpers import write_file

from spacy_valency import Frame, Lexicon, Slot
from spacy_valency.lexicon.frame import Counterpart, Role, SynSemClass
from spacy_valency.lexicon.labels import split_label
from spacy_valency.lexicon.links import add_links
from spacy_valency.training.lexicon import build_lexicon

ENGVALLEX = """<valency_lexicon><body><word lemma="paddle" POS="V"><valency_frames>
<frame id="a" status="reviewed" roleset_name="paddle: to move_slowly">
  <frame_elements>
    <element functor="ACT" type="oblig"><form value="sub"/></element>
    <note>check this</note>
    <element functor="PAT" type="non-oblig">
      <form value="{with"/><form value="by}[objpp"/><form value="ving]"/><form value="that+v"/>
    </element>
    <element functor="???" type="oblig"/>
  </frame_elements>
  <examples><example>Ducks paddle.</example><example>We paddled.</example></examples>
  <note>ask the editor</note>
</frame>
<frame id="b" status="active"><note>zkontrolovat</note></frame>
<frame id="c" status="obsolete"/>
<frame id="d" status="deleted"/>
</valency_frames></word></body></valency_lexicon>"""
PDT_VALLEX = """<valency_lexicon><body><word lemma="brodit se" POS="V"><valency_frames>
<frame id="old" status="active"><example>b. se řekou;b. se sněhem</example><note>jít vodou</note>
  <frame_elements><element functor="ACT" type="oblig"/></frame_elements></frame>
</valency_frames></word></body></valency_lexicon>"""
CLASSES = """<SynSemClass_main><veclass id="vec1"><class_definition>A Mover moves.
</class_definition></veclass><veclass id="vec2"/></SynSemClass_main>"""
MEMBER = """<veclass id="{0}" lemma="{1} (x)"><classmembers>
<classmember idref="X-ID-{2}" status="{3}"><maparg>
  <argpair><argfrom idref="vecarg{4}ACT"/><argto idref="vecroleSlow_mover"/></argpair>
  <argpair><argfrom idref="#sth"/><argto idref="vecrolePath"/></argpair></maparg>
  <extlex idref="fn"><links><link framename="Motion"/></links></extlex>
  <extlex idref="vn"><links><link class="run-51.3.2"/></links></extlex>
</classmember></classmembers></veclass>"""
PAIRS = """<frames_pairs><en_frame en_id="a">
<frame_pair cs_id="x"><slots><slot en_functor="PAT" cs_functor="---"/>
  <slot en_functor="ACT" cs_functor="ACT"/></slots></frame_pair>
<frame_pair cs_id="y" status="deleted"/></en_frame></frames_pairs>"""


def test_engvallex(tmp_path):
    write_file(tmp_path / "vallex_en.xml", ENGVALLEX)
    first, second = build_lexicon("en", [], source=tmp_path)
    assert first.slots == (
        Slot("ACT", True, ("sub",)),
        Slot("PAT", False, ("{with,by}[objpp,ving]", "that+v")),
    )
    assert (first.gloss, first.examples) == ("move slowly", ("Ducks paddle.", "We paddled."))
    assert "services/EngVallex20/EngVallex20.html?verb=paddle#a" in first.url
    assert (second.id, second.gloss) == ("b", None)


def test_pdt_vallex_merges_with_the_later_tables(tmp_path):
    write_file(tmp_path / "vallex_cz.xml", PDT_VALLEX)
    names = "brodit se\told\tbrodit-se-001\nbrodit se\tnew\tbrodit-se-002\n"
    write_file(tmp_path / "pdtvallex_umr_mapping.txt", names)
    slots = {"brodit-se-001": {"ACT": "1", "ALT-MANN": "*", "ALT-MEANS": "7"}}
    write_file(tmp_path / "frames_czech_chars.json", json.dumps(slots))
    old, new = build_lexicon("cs", [], source=tmp_path)
    assert list(map(str, old.slots)) == ["ACT(1)", "MANN|MEANS(*; 7)"]
    assert (old.gloss, old.examples, new.id) == (
        "jít vodou",
        ("b. se řekou", "b. se sněhem"),
        "new",
    )


def test_links_reach_a_czech_frame_through_its_class(tmp_path):
    write_file(tmp_path / "synsemclass_main.xml", CLASSES)
    members = MEMBER.format("vec2", "go", "a", "no", "eng") + MEMBER.format(
        "vec1", "move", "a", "yes", "eng"
    )
    write_file(
        tmp_path / "synsemclass_eng_cms.xml", f"<SynSemClass_ENG>{members}</SynSemClass_ENG>"
    )
    member = re.sub("<extlex.*", "", MEMBER.format("vec1", "hnout", "x", "yes", "pdt"))
    write_file(tmp_path / "synsemclass_ces_cms.xml", f"<SynSemClass_CES>{member}</SynSemClass_CES>")
    write_file(tmp_path / "frames_pairs.xml", PAIRS)
    english = Lexicon.from_frames("en", [Frame("a", "paddle")])
    czech = Lexicon.from_frames("cs", [Frame("x", "pádlovat"), Frame("y", "pádlovat")])
    (paddle,), (linked, unlinked) = (
        add_links(english, tmp_path, [czech]),
        add_links(czech, tmp_path, [english]),
    )
    expected = SynSemClass("vec1", "A Mover moves.", "move", (Role("ACT", "slow mover"),))
    for frame in (paddle, linked):
        assert frame.synsemclass == expected
        assert (frame.framenet, frame.verbnet) == (("Motion",), ("run-51.3.2",))
    assert paddle.counterparts == (Counterpart("x", "pádlovat", (("ACT", "ACT"), ("PAT", None))),)
    assert linked.counterparts == (Counterpart("a", "paddle", (("ACT", "ACT"), (None, "PAT"))),)
    assert unlinked == Frame("y", "pádlovat")


def test_the_bundled_lexicons_have_the_official_facts(en):
    buy = en("She bought a boat.")[1]._.frame_info
    assert "Commerce_buy" in buy.framenet and buy.verbnet and buy.slots[0].obligatory
    assert Lexicon.load("cs").frames("koupit")[0].framenet == ("Commerce_buy",)
    assert not any(slot.inferred for frame in Lexicon.load("en") for slot in frame.slots or ())
    baked = en("We baked a cake")[1]._
    assert (baked.frame_info.lemma, baked.frame_roleset) == ("bake", "bake.01")


def test_bundled_glosses():
    english, czech = Lexicon.load("en"), Lexicon.load("cs")
    assert "open (something opens)" in [frame.gloss for frame in english.frames("open")]
    assert czech["v-w1324f1"].gloss == "týkat se, jít, běžet = be"
    assert english["ev-w3310f37_u_nobody"].gloss == "take [place]"
    assert not [frame.gloss for frame in english if re.search("[ěščřžůý]", frame.gloss or "")]


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_no_two_frames_of_a_lemma_read_alike(lang):
    lexicon = Lexicon.load(lang)
    readings = Counter((frame.lemma, split_label(frame.gloss or "")) for frame in lexicon)
    assert max(readings.values()) == 1
    # Only a frame that nothing is known of may need a number.
    numbered = [frame for frame in lexicon if re.search(r"sense \d", frame.gloss or "")]
    assert len(numbered) < 0.003 * len(lexicon)
