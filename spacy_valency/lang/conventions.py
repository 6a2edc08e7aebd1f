"""What a language module may say about its corpora and its lexicon."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Conventions:
    # Its other language codes, and its lower-case letters.
    language_codes: tuple[str, ...] = ()
    alphabet: str = ""
    # Abbreviations that stand before a name. One with a capital counts only when typed so.
    titles: frozenset[str] = frozenset()
    # Words that end no headline, so a line that ends in one was wrapped.
    continuing_words: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    # Prepositions of several words, and a pattern for a quantity that only seems to start with a
    # preposition, as `about 500`.
    compound_prepositions: tuple[str, ...] = ()
    approximate_quantity: str = ""
    # Words that join the members of a list, beside the coordinators of verbs below.
    list_conjunctions: frozenset[str] = frozenset()
    # A pattern for the start of a participant that negates its event, as `nobody`, and the words
    # that such a participant can start with.
    negative_quantifiers: frozenset[str] = frozenset()
    negative_participant: str = ""
    # The lemma of each modal whose whole lower-case form matches a pattern.
    modal_lemmas: Mapping[str, str] = field(default_factory=dict)
    # A pattern for a verb and the words after it, where it is a modal of the verb that follows.
    periphrastic_modals: Mapping[str, str] = field(default_factory=dict)
    # Treebank spellings and what people type instead.
    surface_forms: Mapping[str, str] = field(default_factory=dict)
    # Lemmas that Universal Dependencies may tag VERB but that often bear no frame.
    modals: frozenset[str] = frozenset()
    # Predicates that are modals where they are auxiliaries, some only with the word that follows.
    semi_modals: frozenset[str] = frozenset()
    # Words that negate the verb that they depend on, the phrases among them that a treebank does
    # not mark as negations, and words after them that undo them.
    negations: frozenset[str] = frozenset()
    negative_adverbs: frozenset[str] = frozenset()
    negation_blockers: frozenset[str] = frozenset()
    # Coordinators of verbs. A negation extends over a disjunction, and never over a contrast.
    disjunctions: frozenset[str] = frozenset()
    additive_conjunctions: frozenset[str] = frozenset()
    contrastive_conjunctions: frozenset[str] = frozenset()
    # Predicates whose past tense is spelt as their base, and auxiliaries whose subject takes the
    # base as its present tense. With either, a coordinated base form may be finite.
    invariant_verbs: frozenset[str] = frozenset()
    plural_auxiliaries: frozenset[str] = frozenset()
    # What follows the apostrophe of a contraction other than `n't`.
    contraction_endings: tuple[str, ...] = ()
    # What a verb's form starts with if it is negated.
    negative_prefix: str = ""
    # The only lemmas that are ever auxiliaries, and the tags of words that are always modals.
    auxiliaries: frozenset[str] = frozenset()
    modal_tags: tuple[str, ...] = ()
    # Predicates that fold into an infinitive that they govern, with the word that introduces it.
    governs_infinitive: frozenset[str] = frozenset()
    # The tags of the participles that an auxiliary folds into, even where it heads them.
    governs_participle: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # A participle with such a tag is passive, unless it has the perfect's auxiliary.
    passive_tags: tuple[str, ...] = ()
    perfect_auxiliary: str = ""
    future_auxiliaries: frozenset[str] = frozenset()
    conditional_auxiliaries: frozenset[str] = frozenset()
    # In a language that drops subjects, the pronoun for a key such as `1Sing` or `3SingFem`.
    subject_pronouns: Mapping[str, str] = field(default_factory=dict)
    # The universal features of a verb's treebank tag that show its subject and its voice.
    read_agreement: Callable[[str], dict[str, str]] | None = None
    # The endings of the nouns that the treebank gives a frame wherever they are predicates.
    annotated_noun_endings: tuple[str, ...] = ()
    # The tags of prepositions and subordinators, and of possessives and their markers.
    function_word_tags: tuple[str, ...] = ()
    possessive_tags: tuple[str, ...] = ()
    # Whether nouns show their case, so that formemes should.
    has_cases: bool = False
    # Tags of words that Universal Dependencies calls adjectives but that often bear a frame.
    participle_tags: tuple[str, ...] = ()
    # Words that hang on a verb with a hyphen, and make no compound of it.
    clitics: frozenset[str] = frozenset()
    # Markers that a lemma spells in another way than the text does.
    marker_forms: Mapping[str, str] = field(default_factory=dict)
    # Name patterns of the language's lexicon files, in the order in which they are read.
    lexicon_files: tuple[str, ...] = ()
    # An argument's form in the lexicon's notation, from its words' forms and tags and its head's
    # index. Only a lexicon that lacks many forms needs it.
    find_form: Callable[[Sequence[tuple[str, str]], int], str] | None = None
    # A slot in words, from its functor and its first form in the lexicon, which can be empty.
    describe_slot: Callable[[str, str], str] | None = None
    # The pattern of a frame whose only slot is its subject, from its lemma.
    describe_intransitive: Callable[[str], str] = "{}, with no object".format
    # The online lexicon's page, with {lemma} and {id}, and how it joins the words of a lemma.
    frame_url: str | None = None
    url_lemma_separator: str = "_"
    # The treebank's lemma without its technical tail.
    normalize_lemma: Callable[[str], str] = str
    # The universal part of speech and features that a treebank tag stands for.
    read_tag: Callable[[str], tuple[str, str]] | None = None
    # The part of a treebank tag that is worth learning.
    simplify_tag: Callable[[str], str] = str
