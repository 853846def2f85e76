"""Campaign files: many named games in one SQLite file."""
