"""The mission in the manual is played again. After a change of wording, `--snapshot-update` rewrites it."""

import re
import shlex

from support import ROOT, rulecard

MANUAL = ROOT / "site" / "docs" / "play.md"
PROMPT = re.compile(r"^(?:Mission [^>]*|  \S[^>]* )>(?: (.*))?$", re.MULTILINE)
LINE_NUMBER = re.compile(r"(?<=\.rules:)[0-9]+")  # so that a comment added to the rules does not fail this


def test_the_mission_in_the_manual(tmp_path, pytestconfig):
    page = MANUAL.read_text(encoding="utf-8")
    command, transcript = re.search(r"```console\n\$ rulecard (play .*?)\n(.*?)```", page, re.DOTALL).groups()
    typed = PROMPT.findall(transcript)
    done = rulecard(*shlex.split(command), input="\n".join(typed) + "\n", cwd=tmp_path)
    if pytestconfig.getoption("--snapshot-update"):
        MANUAL.write_text(page.replace(transcript, transcript := done.stdout), encoding="utf-8")
    assert (done.returncode, LINE_NUMBER.sub("", done.stdout)) == (0, LINE_NUMBER.sub("", transcript))
    assert len(typed) > 15 and "\n! " not in transcript
