"""A kind of node that a stage forgets is a type error, not a rule that does nothing."""

import shutil
import subprocess
import sys

from support import ROOT

ADDED = [
    ("model/statements.py", "Statement", ["language/check/statements.py"]),
    ("model/expressions.py", "Expression", ["language/check/expressions.py"]),
    ("model/rules.py", "RuleLine", ["language/check/rules.py"]),
    ("model/checked/statements.py", "Statement", ["engine/statements.py", "wording/statements.py"]),
    ("model/checked/expressions.py", "Expression", ["engine/expressions.py", "wording/expressions.py"]),
    ("model/checked/rules.py", "SettledLine", ["model/meaning/behaviour.py"]),
]


def test_a_node_added_to_the_model_alone_fails_in_every_stage_that_must_handle_it(tmp_path):
    package = shutil.copytree(ROOT / "compiler/rulecard", tmp_path / "rulecard")
    for number, (module, union, _) in enumerate(ADDED):
        before, line, after = (package / module).read_text(encoding="utf-8").partition(f"\n{union} = ")
        assert line
        new = f"\nclass New{number}({'Typed' if 'class Typed' in before else 'Node'}): ...\n"
        (package / module).write_text(f"{before}{new}{line}New{number} | {after}", encoding="utf-8")
    stages = [f"rulecard/{stage}" for _, _, stages in ADDED for stage in stages]
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path / "cache", *stages]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    for number, (_, _, stages) in enumerate(ADDED):
        for stage in stages:
            assert any(stage in each and "assert_never" in each and f"New{number}" in each for each in errors), stage
