"""Schemathesis, led by the server's own OpenAPI document."""

import subprocess
import sys

from apps.server.running import ENVIRONMENT, TOKEN

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_schemathesis_finds_no_server_error(hiding, tmp_path):
    # With names of its own making, it would get no further than "there is no such game".
    game = hiding.new_game(dice="ask")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.name" = "{game[7:]}"\n"path.table" = "weather"\n')
    options = ["--checks", CHECKS, "--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{hiding.url}/openapi.json", *options]
    done = subprocess.run(
        [*command, "--header", f"Authorization: Bearer {TOKEN}"],
        capture_output=True,
        encoding="utf-8",
        cwd=tmp_path,
        env=ENVIRONMENT | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1", "PYTHONUTF8": "1"},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert hiding.http.get(game).json()["revision"] > 0, "no request reached the game"
