import pytest

from support.nights import night
from support.revealing_ids import TO_TABLE, check_a_series_mirrors_its_source, check_a_table_gets_the_files_ids


def test_a_table_gets_the_same_stand_ins_as_the_file(sql, out):
    check_a_table_gets_the_files_ids(sql, out)


@pytest.mark.parametrize("settings", [{}, {"whole_record": True}], ids=str)
@pytest.mark.parametrize("first_night_has_one", [False, True])
def test_a_series_mirrors_its_source_without_the_ids_that_the_text_hides(sql, out, first_night_has_one, settings):
    check_a_series_mirrors_its_source(sql, out, first_night_has_one, **settings)


def test_a_failed_whole_record_does_not_shift_the_keys_of_the_others(sql, out):
    sql("UPDATE tickets SET text = x'ff' WHERE id = 1")
    night("sql:tickets", out, whole_record=True, **TO_TABLE)
    sql("DELETE FROM tickets WHERE id = 2")
    night("sql:tickets", out, whole_record=True, **TO_TABLE)
    assert sql("SELECT id FROM clean WHERE id IS NOT NULL") == [("3",)]
