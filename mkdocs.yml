site_name: tdref
site_description: Course notes, an oracle and a homework checker for temporal-difference learning.
copyright: After Sutton & Barto's chapter 6 and Bernhard Firner's CS 530 lecture.

extra:
  generator: false
  # Lets Python import the extensions in docs/tdref_site/, which are not installed with tdref.
  import_path: !!python/object/apply:site.addsitedir [!relative $config_dir/docs]

exclude_docs: |
  /tdref_site/
  /examples/
  /notes/*.txt
  __pycache__/

watch: [tests/theorems]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - navigation.top
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light}

extra_css: [assets/site.css]
extra_javascript:
  - {path: assets/examples.js, type: module}
  - {path: assets/playground.js, type: module}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            line_length: 1000  # the style sheet wraps a signature to fit the screen
            separate_signature: true
            inherited_members: [learn, probabilities, "on"]
            show_bases: false
            show_labels: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            filters: ["!^_"]

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.arithmatex: {generic: true, inline_syntax: [dollar], block_syntax: [dollar]}
  - pymdownx.details
  - pymdownx.highlight: {line_spans: __span}
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.superfences
  - tdref_site.assets:AssetsExtension
  - tdref_site.computed:ComputedExtension
  - tdref_site.maths:MathsExtension

nav:
  - Home: index.md
  - Notes:
      - Review:
          - notes/returns.md
          - notes/values.md
          - notes/monte-carlo.md
          - notes/policies.md
          - notes/importance-sampling.md
          - notes/off-policy-monte-carlo.md
      - Prediction:
          - notes/td0.md
          - notes/td-error.md
          - notes/td-or-monte-carlo.md
          - notes/batch.md
          - notes/off-policy-td.md
      - Control:
          - notes/sarsa.md
          - notes/q-learning.md
          - notes/cliff.md
          - notes/expected-sarsa.md
          - notes/maximization-bias.md
          - notes/double-learning.md
          - notes/afterstates.md
          - notes/racing.md
      - Outlook:
          - notes/continuing-tasks.md
          - notes/n-step.md
      - Look it up:
          - targets.md
          - notation.md
          - glossary.md
          - errata.md
          - theorems.md
  - Exercises: exercises.md
  - Playground: playground.md
  - Manual:
      - For students:
          - manual/check-homework.md
          - manual/mistakes.md
      - For teachers:
          - manual/teaching.md
          - manual/how-checking-works.md
      - For oracle users:
          - manual/oracle.md
          - manual/environments.md
          - manual/verification.md
          - manual/speed.md
      - Command line:
          - manual/commands.md
          - manual/racetrack.md
          - manual/figures.md
      - For contributors:
          - manual/architecture.md
          - writing.md
          - credits.md
  - API:
      - api/learners.md
      - api/experience.md
      - api/training.md
      - api/environments.md
      - api/solvers.md
      - api/homework.md
      - api/experiments.md
