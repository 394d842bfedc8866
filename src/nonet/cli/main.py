"""The `nonet` command. Commands import the library only when they run, so `--help` is quick."""

import atexit
import gc
import logging
import pkgutil
from typing import Any

import click

from nonet.errors import InputError

_COMMANDS = (
    "init",
    "run",
    "psn",
    "graphlets",
    "generate",
    "annotate",
    "predict",
    "explain",
    "similarity",
    "align",
)


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return pkgutil.resolve_name(f"nonet.cli.{name}:{name}") if name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects.
        except (InputError, OSError) as error:
            raise _BadInput(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nonet")
@click.pass_context
def main(context: click.Context) -> None:
    """Build networks of networks, predict protein function from them, and align networks."""
    if context.invoked_subcommand != "run":  # Snakemake has handlers of its own.
        logging.basicConfig(format="nonet: %(message)s")
        # Collecting garbage during the imports, and at the end, is a fifth of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
