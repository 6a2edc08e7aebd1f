title: spacy-valency
description: >-
  Train, evaluate and package a valency frame tagger. Override a var after the directory, as in
  `spacy project run train . --vars.lang cs --vars.corpus DIR`. docs/training.md has the details.

vars:
  lang: en
  # paper, per-lemma, fast or accurate; for package, also adapted
  model: paper
  # Treex, PML, UMR or CoNLL-U files. The default is a tiny made-up sample.
  corpus: assets/sample
  # The converted corpus goes to corpus/<name>.
  name: main
  # More converted corpora to train on, separated by spaces.
  extra: ""
  # A lexicon file, or a directory of them.
  lexicon: ""
  # PropBank pointer files, to link English frames to rolesets.
  propbank: ""
  # A UDPipe file, a spacy-udpipe language or a spaCy pipeline. With none, UDPipe is trained.
  parser: ""
  # For paper: none, aligned-lemma or lexicon-mapping.
  parallel: none
  # For fast and accurate: a trained pipeline to distil from, and plain text for it to label.
  teacher: ""
  text: ""
  # For adapt: corrected CoNLL-U or JSON Lines, and a pipeline to start from in place of the bundled one.
  gold: assets/corrections.conllu
  start: ""
  # The second language of train-parallel.
  other: cs
  # For bundle and extend: the directory of corpora that docs/training.md lists.
  data: ""
  version: 0.1.0

directories: [assets, configs, corpus, training, metrics, packages]

workflows:
  train: [convert, fit, evaluate]
  adapt: [teach]
  train-parallel: [convert, fit-parallel]
  bundle:
    - bundle-convert
    - bundle-prepare
    - bundle-teacher
    - bundle-label
    - bundle-distil
    - bundle-calibrate
    - bundle-export
  extend: [bundle-convert, bundle-prepare, bundle-extend]
  reproduce: [convert, reproduce-en, reproduce-cs, reproduce-scores]

commands:
  - name: convert
    help: Convert the corpus to DocBins
    script:
      - >-
        python -m spacy_valency convert "${vars.corpus}" "corpus/${vars.name}" --lang ${vars.lang}
        --job project
    deps: ["${vars.corpus}"]
    outputs: ["corpus/${vars.name}"]

  - name: fit
    help: Train the model, or go on with a run that was stopped
    script:
      - >-
        python -m spacy_valency train configs/${vars.model}.cfg "corpus/${vars.name}" --extra "${vars.extra}"
        --lang ${vars.lang} --output training/${vars.lang}/${vars.model} --job project
        --lexicon "${vars.lexicon}" --propbank "${vars.propbank}" --parser "${vars.parser}"
        --parallel ${vars.parallel} --teacher "${vars.teacher}" --text "${vars.text}"
    deps: ["corpus/${vars.name}", "configs/${vars.model}.cfg"]
    outputs: ["training/${vars.lang}/${vars.model}"]
    # The optional inputs cannot be listed as deps. Parses and finished networks are cached anyway.
    no_skip: true

  - name: evaluate
    help: Score the trained pipeline on the corpus's test set
    script:
      - >-
        python -m spacy_valency evaluate "corpus/${vars.name}" --lang ${vars.lang}
        --pipeline training/${vars.lang}/${vars.model}
        --output metrics/${vars.lang}-${vars.model}.json --overwrite
    deps: ["corpus/${vars.name}", "training/${vars.lang}/${vars.model}"]
    outputs: ["metrics/${vars.lang}-${vars.model}.json"]
    no_skip: true

  - name: teach
    help: Teach the bundled model your corrections
    script:
      - >-
        python -m spacy_valency adapt "${vars.gold}" --lang ${vars.lang} --pipeline "${vars.start}"
        --output training/${vars.lang}/adapted --job project
    deps: ["${vars.gold}"]
    outputs: ["training/${vars.lang}/adapted"]
    no_skip: true

  - name: package
    help: Build a wheel of the trained pipeline
    script:
      - >-
        python -m spacy package training/${vars.lang}/${vars.model} packages
        --version ${vars.version} --build wheel --force
    deps: ["training/${vars.lang}/${vars.model}"]
    outputs: [packages]

  - name: fit-parallel
    help: Train the alignment table and the frame mapping for two languages
    script:
      - >-
        python -m spacy_valency train-parallel configs/parallel.cfg "corpus/${vars.name}"
        --langs ${vars.lang} ${vars.other} --lexicon "${vars.lexicon}"
        --output training/${vars.lang}-${vars.other} --job project
    deps: ["corpus/${vars.name}", configs/parallel.cfg]
    outputs: ["training/${vars.lang}-${vars.other}"]
    no_skip: true

  - name: bundle-convert
    help: Convert the corpora of the bundled models
    script:
      - python -m spacy_valency convert "${vars.data}/pcedt" corpus/main --job project
      - python -m spacy_valency convert "${vars.data}/umr" corpus/umr --lang cs --job project
    deps: ["${vars.data}/pcedt", "${vars.data}/umr"]
    outputs: [corpus/main, corpus/umr]

  # Each of these stages skips itself if its code, config and inputs are unchanged.
  - name: bundle-prepare
    help: Build the lexicons, and turn the corpora and the text into arrays
    script:
      - python -m recipes lexicons --data "${vars.data}"
      - python -m recipes prepare --lang en --data "${vars.data}"
      - python -m recipes prepare --lang cs --data "${vars.data}"
      - python -m recipes lemmas --lang en --data "${vars.data}"
      - python -m recipes lemmas --lang cs --data "${vars.data}"
    no_skip: true

  - name: bundle-teacher
    help: Fine-tune the pretrained encoder on the gold
    script:
      - python -m recipes describe --lang en
      - python -m recipes describe --lang cs
      - python -m recipes encoder
      - python -m recipes teacher --lang en
      - python -m recipes teacher --lang cs
    no_skip: true

  - name: bundle-label
    help: Let the released model vote on a sample, and the teacher label all the text
    script:
      - python -m recipes vote --lang en
      - python -m recipes vote --lang cs
      - python -m recipes label --lang en
      - python -m recipes label --lang cs
    no_skip: true

  - name: bundle-distil
    help: Train the students
    script:
      - python -m recipes distil --lang en --size large
      - python -m recipes distil --lang cs --size large
      - python -m recipes distil --lang en --size fast
      - python -m recipes distil --lang cs --size fast
      - python -m recipes distil --lang en --size fold
      - python -m recipes distil --lang cs --size fold
    no_skip: true

  - name: bundle-calibrate
    help: Calibrate the students' scores on the dev sets
    script:
      - python -m recipes calibrate --lang en --size large
      - python -m recipes calibrate --lang cs --size large
      - python -m recipes calibrate --lang en --size fast
      - python -m recipes calibrate --lang cs --size fast
      - python -m recipes calibrate --lang en --size fold
      - python -m recipes calibrate --lang cs --size fold
    no_skip: true

  - name: bundle-export
    help: Put the models into the package, and learn their English-Czech table
    script:
      - python -m recipes export --lang en --size fast
      - python -m recipes export --lang cs --size fast
      - python -m recipes export --lang en --size large
      - python -m recipes export --lang cs --size large
      - python -m recipes pairs --data "${vars.data}"
    no_skip: true

  - name: bundle-extend
    help: Continue a released model on a CPU, and put it into the package
    script:
      - python -m recipes vote --lang en
      - python -m recipes vote --lang cs
      - python -m recipes extend --lang en --size extended
      - python -m recipes extend --lang cs --size extended
      - python -m recipes calibrate --lang en --size extended
      - python -m recipes calibrate --lang cs --size extended
      - python -m recipes export --lang en --size extended
      - python -m recipes export --lang cs --size extended
    no_skip: true

  - name: reproduce-en
    help: Train the papers' four English systems
    script:
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang en
        --lexicon "${vars.lexicon}" --output training/en/paper --job project
      - >-
        python -m spacy_valency train configs/per-lemma.cfg "corpus/${vars.name}" --lang en
        --lexicon "${vars.lexicon}" --output training/en/per-lemma --job project
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang en
        --lexicon "${vars.lexicon}" --output training/en/paper-aligned-lemma --job project
        --parallel aligned-lemma
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang en
        --lexicon "${vars.lexicon}" --output training/en/paper-lexicon-mapping --job project
        --parallel lexicon-mapping
    deps: ["corpus/${vars.name}", configs/paper.cfg, configs/per-lemma.cfg]
    outputs:
      - training/en/paper
      - training/en/per-lemma
      - training/en/paper-aligned-lemma
      - training/en/paper-lexicon-mapping

  - name: reproduce-cs
    help: Train the papers' four Czech systems
    script:
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang cs
        --lexicon "${vars.lexicon}" --output training/cs/paper --job project
      - >-
        python -m spacy_valency train configs/per-lemma.cfg "corpus/${vars.name}" --lang cs
        --lexicon "${vars.lexicon}" --output training/cs/per-lemma --job project
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang cs
        --lexicon "${vars.lexicon}" --output training/cs/paper-aligned-lemma --job project
        --parallel aligned-lemma
      - >-
        python -m spacy_valency train configs/paper.cfg "corpus/${vars.name}" --lang cs
        --lexicon "${vars.lexicon}" --output training/cs/paper-lexicon-mapping --job project
        --parallel lexicon-mapping
    deps: ["corpus/${vars.name}", configs/paper.cfg, configs/per-lemma.cfg]
    outputs:
      - training/cs/paper
      - training/cs/per-lemma
      - training/cs/paper-aligned-lemma
      - training/cs/paper-lexicon-mapping

  - name: reproduce-scores
    help: Score them on section 23, with significance
    script:
      - >-
        python -m spacy_valency evaluate "corpus/${vars.name}/en/test" --no-joint
        -p training/en/paper -p training/en/per-lemma
        -p training/en/paper-aligned-lemma -p training/en/paper-lexicon-mapping
        --translations "corpus/${vars.name}/cs/test" --translation-pipeline training/cs/paper
        --output metrics/en-reproduce.json --overwrite
      - >-
        python -m spacy_valency evaluate "corpus/${vars.name}/cs/test" --no-joint
        -p training/cs/paper -p training/cs/per-lemma
        -p training/cs/paper-aligned-lemma -p training/cs/paper-lexicon-mapping
        --translations "corpus/${vars.name}/en/test" --translation-pipeline training/en/paper
        --output metrics/cs-reproduce.json --overwrite
    deps: ["corpus/${vars.name}", training/en, training/cs]
    outputs: [metrics/en-reproduce.json, metrics/cs-reproduce.json]
