"""Raw text never reaches an id or a kept cell through a second header or a stray quote."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from support.tables import workbook

MAIL = "Mail Nora Vance at nora@example.org"
FIRST = [["id", "text", "dept"], ["1", "Call me", "ops"]]


@pytest.fixture(params=["csv", "xlsx"])
def table(request, read):
    """The id, text and kept cell of each row, or None for one that fails."""

    def rows(grid, **options):
        content = workbook(grid) if request.param == "xlsx" else "".join(",".join(row) + "\n" for row in grid)
        records = read(f"a.{request.param}", content, **options)
        assert not any("Nora" in f"{one.id} {one.extra} {one.error}" for one in records)
        return [None if one.error else (one.id, one.text, *one.extra.values()) for one in records]

    return rows


@pytest.mark.parametrize(
    "header",
    [
        ["id", "text", "dept"],
        ["text", "dept", "id"],
        [" TEXT", "Id", "DEPT"],
        ["text", "id"],
        ["text"],
        ["text", "Nora"],
        ["Nora", "text"],
        ["Nora", "Ort", "dept", "id", "text"],
        ["body", "id"],
        ["body", "ref"],
        ["text;id"],
    ],
)
def test_a_second_header_is_refused_by_its_line(table, header):
    with pytest.raises(InputError, match=r"(line|row) 3 .*is a second header") as raised:
        table([*FIRST, header, [MAIL, "7"]], keep="dept")
    assert "Nora" not in str(raised.value)


@pytest.mark.parametrize("header", [["dept", "text"], ["text", "dept"], ["body", "dept"]])
def test_a_second_header_is_refused_without_an_id_column_too(table, header):
    with pytest.raises(InputError, match="is a second header"):
        table([["dept", "text"], ["ops", "Call me"], header, [MAIL, "hr"]], keep="dept")


@pytest.mark.parametrize(
    "lines",
    [
        ["1,Call me", "Inhalt,Nr", "Nora,2"],
        ["1,Call me", "Nora Vance,2"],
        ["AB,Call me", "Inhalt,Nr", "Nora Vance,CD"],
    ],
)
def test_a_row_whose_id_and_text_have_changed_places_fails(table, lines):
    assert table([line.split(",") for line in ["id,text", *lines]])[-1] is None


@pytest.mark.parametrize(
    "lines",
    [
        ["id,channel,text", "101,email,Hello Ola Hansen", "TEST,text,ping", f"103,email,{MAIL}"],
        ["id,channel,text", "k3Jx9a,email,Hello", "QwErTz,text,Call me back", f"m8Lp2q,email,{MAIL}"],
        ["id,type,text", "1,image,Look", ",text,type", f"3,image,{MAIL}"],
        ["channel,text", "email,Hello", "text,Status", f"email,{MAIL}"],
        ["id,score,text", "1,5,hi", "ann@example.org,4,hello"],
        ["id,text", "1,Call me", "Total,57"],
    ],
)
def test_an_unusual_row_is_read_like_the_others(table, lines):
    grid = [line.split(",") for line in lines]
    assert [row[1] for row in table(grid)] == [row[-1] for row in grid[1:]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["7", "k3Jx9a", "QwErTz", "TEST", ""]),
            st.sampled_from(["text", "email", "phone"]),
            st.sampled_from(["Status", "ping", "Call me", "Please call me back", MAIL]),
        ),
        max_size=8,
    )
)
def test_a_channel_called_text_never_costs_a_row(read, rows):
    rows = [("1", "email", "Hello"), *rows]
    content = "id,channel,text\n" + "".join(",".join(row) + "\n" for row in rows)
    assert [(one.id, one.text) for one in read("a.csv", content)] == [(name, text) for name, _, text in rows]


def test_data_that_resembles_column_names_is_no_header(table):
    assert table([["id", "type", "text"], ["1", "text", "id"], ["2", "text", "text"]]) == [("1", "id"), ("2", "text")]
    assert table([["type", "text"], ["text", "Hi"], ["text", "Question"]]) == [("1", "Hi"), ("2", "Question")]
    assert table([["1", "2"], ["3", "4"]], header_row=0, text_column="2") == [("1", "2"), ("2", "4")]


def test_each_file_of_a_folder_is_read_by_its_own_header(save, tmp_path):
    save("a.csv", "id,text\n1,a\n")
    save("b.csv", f"Text,ID\nb,2\n{MAIL},3\n")
    records = open_source(tmp_path, InputSettings()).records()
    assert [(one.id, one.text) for one in records] == [("1", "a"), ("2", "b"), ("3", MAIL)]


@pytest.mark.parametrize("keep", ["dept", ()], ids=["kept", "left out"])
@pytest.mark.parametrize(
    "content",
    [
        f'id,text,dept\n1,hi,"ops\n2,{MAIL},ops\n3,third,ops 5"\n4,last,x\n',
        f'id,text,dept\n"1,hi,ops\n2,{MAIL},ops\n3",third,ops\n4,last,x\n',
        f'id,dept,text\n1,"ops,{MAIL}\n2,ops 5",third\n4,x,last\n',
        f'text,dept\nhi,"ops\n{MAIL},ops\nthird,5"\nlast,x\n',
        f'id,text,dept\na,hi,"ops\nb,{MAIL},ops 5"\nc,last,x\n',
        f'id\ttext\tdept\n1\thi\t"ops\n2\t{MAIL}\t5"\n4\tlast\tx\n',
        f'user,text,dept\nann,hi,"ops\nbob,{MAIL},ops\ncat,third,ops 5"\ndan,last,x\n',
        f'id,text,dept\n1,hello,"ops\n2,{MAIL}"\n',
    ],
)
def test_stray_quotes_that_take_whole_rows_into_a_cell_are_refused_by_their_line(read, content, keep):
    with pytest.raises(InputError, match="the row at line 2 has a stray quote") as raised:
        read("a.csv", content, keep=keep)
    assert "Nora" not in str(raised.value)


@pytest.mark.parametrize(
    "content",
    [
        'text,more\nhello,"Paid\nTotal 1,200 dollars"\n',
        'id,text,more\n1,hello,"12 Main St\nApt 4,Springfield,IL"\n',
        'id,text,more\n1,hello,"12 Main St\n4, Springfield, IL"\n',
        'id,text,more\n1,hello,"{\n""a"":1,""b"":2,""c"":3\n}"\n',
    ],
)
def test_a_cell_whose_lines_only_resemble_rows_is_read(read, content):
    assert [(one.text, one.error) for one in read("a.csv", content, keep="more")] == [("hello", None)]


def test_cells_may_have_several_lines(read):
    content = 'id,text,address,copy\n1,"a\n2,b,c,d","Unit 4\n12 Main St, Leeds, West Yorkshire, UK","a\n2,b,c,d"\n'
    (record,) = read("a.csv", content, keep="address")
    assert (record.text, record.extra["address"][:9]) == ("a\n2,b,c,d", "Unit 4\n12")


@pytest.mark.parametrize(
    "lines",
    [
        ["id,text,dept", "1,Call me,ops", "Nummer,Abteilung,Nachricht", "2,hr,Thanks", f"3,hr,{MAIL}"],
        ["id,text,dept", "1,Call me,ops", "Lfd. Nr.,Ort,Freier Inhalt", "2,Leeds,Nora Vance"],
        ["id,text,dept", "1,Call me,ops", "Nachricht,Nummer", f"{MAIL},7"],
        ["id,text,dept", "1,Call me,ops", "Inhalt,Nr", "Nora Vance,2"],
        ["id,text,dept", "AB,Call me,ops", "Inhalt,ticket", f"{MAIL},CD"],
        ["text,dept", "Please call me back,ops", "Abteilung,Nachricht", f"hr,{MAIL}"],
    ],
)
def test_a_header_of_unknown_words_is_refused_once_it_moves_text_into_an_id_or_a_kept_column(table, lines):
    with pytest.raises(InputError, match=r"(line|row) 3 .*is a second header"):
        table([line.split(",") for line in lines], keep="dept")


@pytest.mark.parametrize(
    "lines",
    [
        ["id,text,dept", "1,Call me,ops", "TEST,ping,ops", "3,Please call me back,Human Resources"],
        ["id,text,dept", "1,Call me,ops", "2,ok,ops", "3,ok,Office of the Chief Clerk"],
        ["text,dept", "Call me,ops", "ok,hr", "Thanks,Research and Development"],
    ],
)
def test_short_rows_and_longer_kept_cells_are_no_header(table, lines):
    assert None not in table([line.split(",") for line in lines], keep="dept")
