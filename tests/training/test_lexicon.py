"""What training adds to a lexicon."""

from helpers import FIXTURES

from spacy_valency import Slot
from spacy_valency.corpus.gold import read_set
from spacy_valency.lexicon.frame import SynSemClass
from spacy_valency.training.lexicon import build_lexicon

FILES = FIXTURES / "lexicon"


def test_links_come_from_the_training_sentences(corpus, tmp_path):
    english, czech = (read_set(corpus, lang, "train") for lang in ("en", "cs"))
    sentence = next(s for s in english if s.verbs[0].lemma == "give_up")
    sentence.verbs[0].classes = ["a"]
    number = int(sentence.id.partition("-s")[2]) - 1
    (tmp_path / "train.prop").write_text(f"x {number} 9 gold give give_up.07 ----- 9:0-rel\n")
    lexicon = build_lexicon("en", english, list(zip(english, czech)), FILES, tmp_path)
    (frame,) = lexicon.frames("give_up")
    assert frame.slots == (Slot("ACT", inferred=True), Slot("PAT", inferred=True))
    assert (frame.translations, frame.propbank) == (("vzdát_se",), "give_up.07")
    assert frame.synsemclass == SynSemClass("c", "A Mover moves.")
