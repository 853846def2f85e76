# Build it with `make docs`. hooks.py adds the commands' page and the bundled packs.
site_name: Rulecard
site_dir: ../out/manual
use_directory_urls: false
hooks: [hooks.py, ../compiler/rulecard/publish/site/search.py]
theme:
  name: null
  custom_dir: ../templates/site/theme
  include_search_page: true
  search_index_only: true
markdown_extensions: [attr_list, "rulecard.publish.site.highlighting:Fences"]
exclude_docs: "*.py"
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Rulecard: index.md
  - Your first house rule: tutorial.md
  - Guides:
      - House rules: homebrew.md
      - Cookbook: cookbook.md
      - Your own words: words.md
      - A new game: games.md
      - Charts: charts.md
      - Dice, tracks and ranges: dice.md
      - Decks: decks.md
      - A sequence of play: sequence.md
      - Print: print.md
      - Play: play.md
      - Publish a site: publish.md
      - Import and export: import.md
      - Odds and balance: balance.md
      - Embed: embed.md
  - Reference:
      - The language: language.md
      - Commands: commands.md
      - Python API: api.md
      - The protocol: protocol.md
      - Errors and warnings: diagnostics.md
      - Limits: limits.md
      - Benchmarks: benchmarks.md
  - Project:
      - Architecture: architecture.md
      - Contributing: contributing.md
