"""Help for people who write rules: the formatter, the comparison of packs, and what each diagnostic means."""
