"""The command line hands a saved game the function that says what changed."""

import json
import textwrap

from click.testing import CliRunner

from rulecard.apps.cli import main
from sample_games import EDITED, VOYAGE
from support import signal


def test_run_tells_a_saved_game_what_changed(tmp_path):
    def set_out(text):
        (rules := tmp_path / "voyage.rules").write_text(textwrap.dedent(text))
        arguments = ["run", str(rules), "--campaign", str(tmp_path / "games.db")]
        return json.loads(CliRunner().invoke(main, arguments, input=json.dumps(signal("set_out"))).stdout)

    assert "rules_changed" not in set_out(VOYAGE)
    [change] = set_out(EDITED)["rules_changed"]
    assert "Fair Wind" in change and "gain 5 knots" in change
