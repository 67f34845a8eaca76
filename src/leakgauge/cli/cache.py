"""`leakgauge cache`."""

import typer

from leakgauge.cli import options as o
from leakgauge.settings import load_settings

app = typer.Typer(no_args_is_help=True, help="The cache, which holds personal data.")


@app.command()
@o.with_setting_flags
def clear(config: o.Config = None, **given: object) -> None:
    """Delete every cached batch and LLM reply. The history and the key stay."""
    from leakgauge.storage.cache import Cache
    from leakgauge.storage.scratch import remove_abandoned_scratch

    remove_abandoned_scratch()
    cache = Cache.at(load_settings(config, given).cache_dir)
    typer.echo(f"Deleted {cache.clear():,} files from {cache.folder}.")
