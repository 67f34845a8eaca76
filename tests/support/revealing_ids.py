"""What SQLite and PostgreSQL both have to do with ids that the text hides. `sql` runs a statement."""

from support.nights import night, published_ids, run

TO_TABLE = {"database_env": "DB", "out_table": "clean"}


def add(sql, name, text):
    sql(f"INSERT INTO notes VALUES ({name}, '{text}')")


def contents(sql):
    return {text: name for name, text in sql("SELECT id, text FROM clean")}


def check_a_table_gets_the_files_ids(sql, out):
    sql("CREATE TABLE notes (id BIGINT PRIMARY KEY, text TEXT)")
    add(sql, 7, "a")
    add(sql, 28034063, "b MRN 28034063")
    run("sql:notes", out, **TO_TABLE)
    assert sorted(contents(sql).values()) == ["7", "row-2"]


def check_a_series_mirrors_its_source(sql, out, first_night_has_one, **settings):
    sql("CREATE TABLE notes (id BIGINT PRIMARY KEY, text TEXT)")
    stand_ins = []

    def check(*starts):
        night("sql:notes", out, **TO_TABLE, **settings)
        stand_ins.extend(name for name in published_ids(out) if isinstance(name, str))
        assert sorted(text[0] for (text,) in sql("SELECT text FROM clean")) == list(starts)
        assert "2803406" not in str(sql("SELECT * FROM clean"))

    for name, text in ((7, "a"), (8, "b"), (9, "c")):
        add(sql, name, text)
    if not first_night_has_one:
        check("a", "b", "c")
    add(sql, 28034063, "d MRN 28034063")
    check("a", "b", "c", "d")
    sql("UPDATE notes SET text = 'e' WHERE id = 8")
    sql("DELETE FROM notes WHERE id = 9")
    check("a", "d", "e")
    assert (int(contents(sql)["a"]), int(contents(sql)["e"])) == (7, 8)
    sql("UPDATE notes SET text = 'f MRN 28034063' WHERE id = 28034063")
    add(sql, 28034064, "g MRN 28034064")
    check("a", "e", "f", "g")
    sql("DELETE FROM notes WHERE id = 28034063")
    check("a", "e", "g")
    assert len(set(stand_ins)) == len(stand_ins) == 3
