"""Makes the parser's tables when the package is built, which saves a second of each user's first run."""

import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ParserTables(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, str(Path(self.root, "compiler")))
        from rulecard.language.grammar import PARSER_TABLES, new_parser_tables
        from rulecard.language.writing import write_atomically

        # Beside the grammar, where an editable install finds them too. Git ignores them.
        write_atomically(Path(self.root, "grammar", PARSER_TABLES), new_parser_tables())
        build_data["artifacts"].append(f"/grammar/{PARSER_TABLES}")
