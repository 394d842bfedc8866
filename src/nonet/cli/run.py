"""`nonet run`: the workflow, from wherever nonet is installed."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

import click

from nonet.errors import InputError
from nonet.jobs.interpreter import restart_from_plain_path
from nonet.jobs.logs import RELAYED
from nonet.parallel import thread_count

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; an editable install leaves it in the checkout.
WORKFLOW = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
_ABOUT_CORES = ("--cores", "-c", "--jobs", "-j", "--profile")
_RAW = "--raw-log"
# With these, Snakemake's own log is what is asked for.
_ABOUT_LOGS = (_RAW, "--logger", "--verbose", "--printshellcmds", "--quiet", "-q", "--touch")


class _PassThrough(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click would drop the `--` that parts Snakemake's config files from its targets.
        return super().parse_args(ctx, ["-h"] if {"-h", "--help"} & set(args) else ["--", *args])


@click.command(cls=_PassThrough, options_metavar="")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[OPTIONS] [-- TARGET]")
def run(arguments: tuple[str, ...]) -> None:
    """Run a study, or go on with it, in the current folder.

    Results go to results/<name>/. Only what is missing or out of date is made.

    \b
      nonet run                          the example: simulated data, offline
      nonet run --configfile study.yaml  your own study; see `nonet init`
      nonet run --configfile config/human.yaml -- predictions

    \b
    Targets:
      all              Everything, and report.html. This is the default.
      predictions      The model that annotate, predict and explain use.
      data             The networks and their labels.
      graphlet_scores  The paper's test of its graphlet approaches.
      paper_scores     The same with its deep approaches.

    \b
    Any option of Snakemake's works too. The usual ones:
      --configfile FILE   The study. config/... also finds nonet's own files.
      --config KEY=VALUE  Change one key.
      --cores N           Use N cores. The default is all.
      --dry-run           List what would run.
      --profile profiles/slurm
                          Submit the steps to a cluster.
      --raw-log           Show Snakemake's own log in place of the progress.
    """
    restart_from_plain_path()
    from snakemake.cli import main

    options = ["--snakefile", str(WORKFLOW / "Snakefile")]
    if not any(argument.startswith(_ABOUT_CORES) for argument in arguments):
        options += ["--cores", str(thread_count())]
    if not any(argument.startswith(_ABOUT_LOGS) for argument in arguments):
        options = ["--logger", _register_progress(), *options]
    options += [_resolved(argument) for argument in arguments if argument != _RAW]
    _check_config_files(options)
    sys.exit(main(options))


def _check_config_files(options: list[str]) -> None:
    """Snakemake would answer with a traceback, or without the line."""
    import yaml

    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    for number, file in enumerate(parser.parse_known_args(options)[0].configfile):
        if not file.exists():
            hint = " A target comes after `--`." if number else " `nonet init` writes one."
            raise InputError(f"There is no config file {file}.{hint}")
        try:
            text = file.read_text(encoding="utf-8")
            if not text.lstrip().startswith("{"):  # JSON may be indented with tabs.
                yaml.compose(text)
        except UnicodeError:
            raise InputError(f"{file} is not UTF-8 text. Save it with that encoding.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{file}, line {line}: {error.problem}.") from None


def _register_progress() -> str:
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from nonet.cli import progress

    registry = LoggerPluginRegistry()
    registry.register_plugin(f"{registry.module_prefix}nonet", progress)
    os.environ[RELAYED] = "1"
    return "nonet"


def _resolved(argument: str) -> str:
    option, equals, path = argument.rpartition("=")
    bundled = path.startswith(("config/", "profiles/")) and (WORKFLOW / path).exists()
    return f"{option}{equals}{WORKFLOW / path}" if bundled and not Path(path).exists() else argument
