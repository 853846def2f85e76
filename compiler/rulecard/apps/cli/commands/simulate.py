import sys
from pathlib import Path

import click

from rulecard.apps.cli.common import json_option, load_or_exit, needs_extra, pack_argument, say, say_json
from rulecard.apps.cli.outputs import check_outputs, force_option
from rulecard.apps.cli.progress import progress
from rulecard.language.diagnostics import plain
from rulecard.language.writing import write_atomically

MOST_RUNS = 10**9
MOST_WORKERS = 61 if sys.platform == "win32" else 1024
_RUNS_WORTH_A_PROCESS = 250
_file = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("simulate")
@pack_argument
@click.argument("script_name", metavar="[SCRIPT]", required=False)
@click.option("--against", "other_name", metavar="OTHER", help="Compare with this pack, on the same dice.")
@click.option(
    "--runs", "-n", type=click.IntRange(1, MOST_RUNS), default=10_000, metavar="N", help="10,000 unless given."
)
@click.option("--seed", type=int, default=1, metavar="N", help="1 unless given. The same seed gives the same result.")
@click.option(
    "--workers", type=click.IntRange(1, MOST_WORKERS), metavar="N", help="Processes; one a core unless given."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
@click.option("--html", "html_path", type=_file, metavar="FILE", help="Also write a report with plots.")
@click.option("--csv", "csv_path", type=_file, metavar="FILE", help="Also write every figure for a spreadsheet.")
@force_option
@json_option
def command(
    pack_name: str,
    script_name: str | None,
    other_name: str | None,
    runs: int,
    seed: int,
    workers: int | None,
    scheduler: str | None,
    html_path: Path | None,
    csv_path: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Play a pack's script many times, and count what its rules do.

    SCRIPT is the pack's first, unless you name another.

    \b
    Examples:
      rulecard simulate tft
      rulecard simulate house.rules --against tft --html balance.html
      rulecard simulate tft --runs 1000000 --csv figures.csv
    """
    from rulecard.analysis import executors
    from rulecard.analysis.findings import findings
    from rulecard.analysis.simulation import SimulationError, script_named, simulate
    from rulecard.analysis.summary import summary

    if scheduler is not None:
        if workers or not scheduler.strip():
            raise click.UsageError("--scheduler takes an address, and goes without --workers.")
        needs_extra("dask", "distributed")
    _check_names([path for path in (html_path, csv_path) if path])
    packs, loaded = zip(*(load_or_exit(name) for name in (pack_name, other_name) if name is not None), strict=True)
    check_outputs([html_path, csv_path], force, loaded)
    workers = workers or max(1, min(executors.cores(), runs // _RUNS_WORTH_A_PROCESS))
    try:
        script = script_named(packs, script_name)
        with (
            executors.cluster(scheduler) if scheduler else executors.processes(workers) as pool,
            progress("Playing", lambda done: f"{done:,.0f} of {runs:,} runs", runs) as tell,
        ):
            found = findings(packs, script, seed, simulate(packs, script, runs, seed, pool, tell))
    except SimulationError as error:
        raise click.ClickException(plain(str(error))) from None
    say_json(found.to_json()) if as_json else say(summary(found))
    if html_path:
        from rulecard.publish.simulation import simulation_html

        write_atomically(html_path, simulation_html(found))
    if csv_path:
        write_atomically(csv_path, found.to_csv().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _check_names(paths: list[Path]) -> None:
    """Refuse files that can't be written, before the runs, which may take hours."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise click.UsageError("--html and --csv name the same file.")
    for path in paths:
        if path.suffix.lower() in (".rules", ".json", ".db"):
            raise click.UsageError(plain(f"{path} is not a name for a report. End it in .html or .csv."))
        if not path.resolve().parent.is_dir():
            raise click.ClickException(plain(f"{path} can't be written: there is no folder {path.parent}."))
