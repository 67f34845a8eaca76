"""Ids that the text hides, against a real PostgreSQL."""

import pytest

from support.revealing_ids import check_a_series_mirrors_its_source, check_a_table_gets_the_files_ids
from support.servers import Postgres, running

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def server():
    with running(Postgres) as server:
        yield server


@pytest.fixture
def sql(server, own_home):
    server("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return server


def test_a_table_gets_the_same_stand_ins_as_the_file(sql, out):
    check_a_table_gets_the_files_ids(sql, out)


@pytest.mark.parametrize("first_night_has_one", [False, True])
def test_a_series_mirrors_its_source_without_the_ids_that_the_text_hides(sql, out, first_night_has_one):
    check_a_series_mirrors_its_source(sql, out, first_night_has_one)
