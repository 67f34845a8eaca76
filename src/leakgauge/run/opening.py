"""From a request to a plan: fetch what is not on local disk, and leave out what the series has done before."""

import glob
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from leakgauge.errors import InputError, NoRecordsError, SettingsError
from leakgauge.formats.addresses import check_addresses, is_remote, is_sql, table_of
from leakgauge.formats.remote.transfer import download
from leakgauge.formats.series.increment import Increment, remember_leaks
from leakgauge.formats.series.state import open_state
from leakgauge.formats.settings import GroupSettings
from leakgauge.formats.source import Source
from leakgauge.formats.table import DOCUMENTS, FOLDER_OF_TEXTS
from leakgauge.llm.settings import ReadSecret
from leakgauge.measure.history.digests import digest_input
from leakgauge.measure.history.earlier import check_nothing_private_is_lost
from leakgauge.measure.settings import EvaluateConfig
from leakgauge.review.corrections import load_corrections
from leakgauge.run.delivery import Delivery, Destination, recover
from leakgauge.run.job import Audited, Plan, check_plan_settings, plan_run
from leakgauge.settings import AnonymizerConfig, RunSettings
from leakgauge.storage.key import key_from_secret, load_key
from leakgauge.storage.scratch import scratch_folder

if TYPE_CHECKING:
    from leakgauge.run.database import DatabaseInput, TableOutput

# Corrections bring only the rows that they apply to.
_NOT_SHAPING_OUTPUT = {
    *EvaluateConfig.model_fields,
    *GroupSettings.model_fields,
    "batch_size",
    "cache_dir",
    "cache_days",
    "corrections",
}


def check_request(given: str, destination: Destination, settings: RunSettings, audited: Audited | None = None) -> None:
    """Raise for what is wrong, as far as that shows without a server."""
    _check_source_settings(given, settings, audited)
    if is_sql(given) or is_remote(given):
        check_plan_settings(settings, auditing=bool(audited))
    else:
        _plan(given, destination, settings, audited, may_be_empty=settings.incremental).source.close()


@contextmanager
def open_plan(
    given: str,
    destination: Destination,
    settings: RunSettings,
    read_secret: ReadSecret,
    audited: Audited | None = None,
    run_id: str | None = None,
) -> Iterator[Plan]:
    """The local copy of the input and the lock on the series last as long as the block."""
    _check_source_settings(given, settings, audited)
    if is_sql(given) or is_remote(given) or destination.remote:
        check_request(given, destination, settings, audited)
        destination.check(given)
    series = _series(given, settings) if settings.incremental else None
    with ExitStack() as stack:
        database = _database(given, settings, series, read_secret)
        increment = None
        if series:
            key = key_from_secret(read_secret(settings.key_secret)) if settings.key_secret else load_key()
            recover(state := stack.enter_context(open_state(series, key)))
        restarted = database.check_out_table(state.count_published() if series else 0) if database else None
        if series:
            increment = Increment(
                state, _setup(settings), restarted, run_id, remember_leaks(state, load_corrections(settings))
            )
        may_be_empty = bool(increment and _may_be_empty(increment, given, settings))
        local, table = _fetch(stack, given, database, increment, may_be_empty=may_be_empty)
        try:
            plan = _plan(local, destination, settings, audited, may_be_empty=may_be_empty)
        except InputError:
            if not (database and database.copied_a_part):
                raise
            table = database.copy_to(Path(local), None)  # the few rows that moved may all lack a path that is asked for
            plan = _plan(local, destination, settings, audited, may_be_empty=may_be_empty)
        stack.callback(plan.source.close)
        check_nothing_private_is_lost(destination.remote_private or str(destination.folder))
        if local != given:
            name = plan.source.anonymous_name or _name(given, settings)
            plan = replace(plan, input_path=_identity(given, settings), input_name=name)
        if increment:
            increment.compare(plan.source.records_to_compare(), has_ids=plan.source.has_ids)
            plan = replace(plan, source=plan.source.limited_to(increment.is_due))
            if plan.source.layout.numbered and plan.source.layout.format in (DOCUMENTS, FOLDER_OF_TEXTS):
                increment.number_on()
            if database:
                database.check_not_truncated(increment.counts.processed + increment.counts.unchanged)
        table = table and table.with_layout(plan.source.layout, increment)
        yield replace(plan, delivery=Delivery(destination, increment, table))


@contextmanager
def open_input(given: str, settings: RunSettings) -> Iterator[str]:
    """A local path for any input, for a command that publishes nothing."""
    settings = settings.model_copy(update={"out_table": None})
    _check_source_settings(given, settings, None)
    with ExitStack() as stack:
        yield _fetch(stack, given, _database(given, settings, None, _no_secrets), None, may_be_empty=False)[0]


def _may_be_empty(increment: Increment, given: str, settings: RunSettings) -> bool:
    """An empty input is more likely mistyped if the series is new, or if it is another pattern than last night's."""
    increment.notes["input"] = digest_input(_identity(given, settings), ())
    is_another = increment.state.note("input") not in (None, increment.notes["input"])
    return not (increment.is_first or (is_another and glob.has_magic(given)))


def _no_secrets(name: str) -> str:
    raise SettingsError(f"The Prefect secret {name!r} can be read in a flow only: use --database-env here.")


def _check_source_settings(given: str, settings: RunSettings, audited: Audited | None) -> None:
    check_addresses(given, *(audited[1] if audited else ()))
    if audited and (settings.incremental or settings.out_table):
        raise SettingsError("An audit takes the whole input and writes no table: leave out incremental and out_table.")
    if not is_sql(given):
        if settings.query_file or settings.out_table:
            raise SettingsError("--query-file and --out-table need a database as the input, as in sql:tickets.")
        return
    if not (settings.database_env or settings.database_secret):
        raise SettingsError("Say where the database's address is, with --database-env or --database-secret.")
    if not (table_of(given) or settings.query_file):
        raise InputError("Name a table, as in sql:tickets, or give --query-file.")
    if settings.out_table and settings.reveals_values:
        raise SettingsError("annotate keeps the values, so its output stays in private/ and cannot go to --out-table.")
    if settings.format not in (None, "jsonl") or settings.encoding:
        raise SettingsError("--format and --encoding are for files, not for a database.")


def _database(given: str, settings: RunSettings, series: str | None, read_secret: ReadSecret) -> "DatabaseInput | None":
    if not is_sql(given):
        return None
    from leakgauge.run.database import DatabaseInput

    return DatabaseInput(given, settings, series, read_secret)


def _fetch(
    stack: ExitStack, given: str, database: "DatabaseInput | None", increment: Increment | None, *, may_be_empty: bool
) -> tuple[str, "TableOutput | None"]:
    if not (database or is_remote(given)):
        return given, None
    folder, table = stack.enter_context(scratch_folder()), None
    if database:
        local = folder / "rows.jsonl"
        table = database.copy_to(local, increment)
    else:
        local = folder
        with suppress(NoRecordsError):
            local = download(given, folder, missing_ok=may_be_empty)
    stack.enter_context(_renaming_in_errors(str(local), given))
    return str(local), table


@contextmanager
def _renaming_in_errors(old: str, new: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(str(error).replace(old, new)) from None


def _plan(
    path: str, destination: Destination, settings: RunSettings, audited: Audited | None, *, may_be_empty: bool
) -> Plan:
    if audited:
        return plan_run(path, destination.folder, settings, audited)
    try:
        plan = plan_run(path, destination.folder, settings)
    except NoRecordsError:
        if not may_be_empty:
            raise
        destination.check(path)
        check_plan_settings(settings, auditing=False)
        return Plan(settings, Source.empty(), Path(path), Path(path).name, Delivery(destination), [])
    if settings.cursor_column:  # a file is compared by its content, but a wrong name must not pass
        with _renaming_in_errors("--anonymized-column", "--cursor-column"):
            plan.source.check_column(settings.cursor_column, settings)
    return plan


def _name(given: str, settings: RunSettings) -> str:
    if is_sql(given):
        return table_of(given) or Path(str(settings.query_file)).name
    return given.rstrip("/").rpartition("/")[2]


def _identity(given: str, settings: RunSettings) -> Path:
    """What tells this input from a series' others, as a local one's path does."""
    if is_sql(given):
        return Path(os.sep, "sql", str(settings.database_env or settings.database_secret), _name(given, settings))
    return Path(os.sep, given) if is_remote(given) else Path(given)


def _series(given: str, settings: RunSettings) -> str:
    """A series that is not named goes by its input's whole path, since many inputs share a file name."""
    return settings.series or digest_input(_identity(given, settings), settings.text_column)


def _setup(settings: RunSettings) -> object:
    """Defaults are left out, so that a setting which a later release adds changes nothing."""
    shaping = {*AnonymizerConfig.model_fields, "out_table"} - _NOT_SHAPING_OUTPUT
    if settings.repair or settings.rewrites:
        shaping |= {"judge", "embedded_judge_model", "matching"}
    roles = [settings.model_for("entity_detector") if settings.roles.entity_detector else None]
    roles += [settings.model_for("rewriter") if settings.rewrites else None]
    chosen = settings.model_dump(mode="json", include=shaping, exclude_defaults=True)
    return [chosen, [one.kind for one in settings.replace_strategies], [one and one.model for one in roles]]
