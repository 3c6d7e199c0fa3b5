import csv
import io
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2bench import InputError
from l2bench.tables.reading import read_table

CLEAN = "stimulus,f1,response\ns1,300.5,æ\ns2,1200,NA\ns3,0.125,é\n"


def read(tmp_path, content, encoding=None):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["stimulus", "response"], encoding)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1\u202f200"),
        CLEAN.replace("300.5", '"300,5"').replace("0.125", '"0,125"'),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("stimulus,f1", " Stimulus,F1 "),
        CLEAN.replace("s2", "stimulus,f1,response\ns2"),
        CLEAN.rstrip(),
        CLEAN.replace(",æ", ', "æ"'),
        normalize("NFD", CLEAN),
        "Vowel test, May; room 2, left, right, centre\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n".join(f"{i or ''},{line}" for i, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    table = read(tmp_path, content)
    assert list(table.frame) == ["stimulus", "f1", "response"]
    assert list(table.labels("response")) == ["æ", "NA", "é"]
    assert list(table.numbers("f1")) == [300.5, 1200, 0.125]


def test_another_code_page_needs_its_name(tmp_path):
    content = "stimulus,response\ns1,ć\n".encode("cp1250")
    assert list(read(tmp_path, content, "cp1250").labels("response")) == ["ć"]
    assert list(read(tmp_path, content).labels("response")) == ["æ"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\x00\x00\x81\x8d", "not text"),
        ("stimulus,f1,response\ns1,300,5,a\n", "row 2: the row has more cells"),
        ('stimulus,f1,response\ns1,300,"a\n', "never closed"),
        ("stimulus,f1,F1,response\n", "more than one column 'f1'"),
        (
            'stimulus,f1,response\ns1,"1,200",a\n',
            r"row 2, column 'f1': '1,200' may be 1.200 or 1200",
        ),
        ("stimulus,f1,response\ns1,850,a\ns2,1.200,a\n", "row 3, column 'f1': '1.200' may be"),
        (
            "Title\n\nstimulus,f1,response\n\ns1,300 Hz,a\n",
            "row 5, column 'f1': '300 Hz' is not a number",
        ),
        ("stimulus,f1,response\ns1,--undefined--,a\n", "row 2, column 'f1': the number is missing"),
        ("stimulus,f1,response\ns1,inf,a\n", "row 2, column 'f1': 'inf' is not finite"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path, content).numbers("f1")
    assert "table.csv" in str(caught.value)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**9 + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_table(tmp_path / "huge.csv", [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xlsx", "stimulus,response", "not an Excel workbook"),
        ("t.xls", "", "Save it as .xlsx"),
        ("t.json", "[{", "not JSON"),
        ("t.json", "[1]", "not a list of trials"),
        ("t.arff", "@attribute a numeric\n@data\n{0 1}", "row 3: sparse"),
        ("t.arff", "@attribute a numeric\n@data\n1,2", "row 3: 2 values for 1"),
        ("t.txt", '"ooTextFile"\n"Sound 2"', "this is a Sound"),
        ("t.txt", '"ooTextFile"\n"Table"\n1 "a" 2 1 "x"', "line 3: a number should come"),
    ],
)
def test_a_broken_file_of_another_format(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name, [])


def test_a_long_table_keeps_labels_and_reports_a_late_typo(tmp_path):
    values = np.random.default_rng(0).uniform(200, 900, 5000)
    frame = pd.DataFrame(
        {"stimulus": [f"{i:05}" for i in range(5000)], "f1": values, "response": "a"}
    )
    text = frame.to_csv(index=False)
    table = read(tmp_path, text)
    assert (table.numbers("f1") == values).all() and table.labels("stimulus").iloc[7] == "00007"
    with pytest.raises(InputError, match="row 5003, column 'f1': 'x' is not"):
        read(tmp_path, text + "\ns,x,a\n").numbers("f1")


def test_ids_stay_text_in_every_chunk_of_a_very_long_table(tmp_path):
    table = read(tmp_path, "stimulus,response\n" + "007,1\n" * 600_000 + "7,1.0\n")
    assert list(table.frame["stimulus"].cat.categories) == ["007", "7"]
    assert list(table.frame["response"].cat.categories) == ["1", "1.0"]


def test_a_long_table_may_have_gaps_and_empty_rows(tmp_path):
    rows = [f"s,{i / 16 if i % 5 else ''},a,t{i}\n" for i in range(3000)]
    table = read(tmp_path, "stimulus,f1,response,time\n" + "".join(rows) + "\n,,,\n")
    expected = np.where(np.arange(3000) % 5, np.arange(3000) / 16, np.nan)
    np.testing.assert_equal(table.numbers("f1", optional=True), expected)


def test_short_rows_have_empty_cells(tmp_path):
    table = read(tmp_path, "stimulus,response\ns1,a\ns2\n\ns3,b\n")
    assert list(table.labels("response", optional=True)) == ["a", "", "b"]


def test_a_label_with_a_comma_sets_no_decimal_mark(tmp_path):
    assert list(read(tmp_path, 'stimulus,f1,response\n"1,2",3.456,a\n').numbers("f1")) == [3.456]


@given(
    st.lists(
        st.tuples(
            st.text("aAɛæ2@?{}\\:;,'\"=.-", min_size=1, max_size=4),
            st.integers(-(10**6), 10**6).map(lambda n: f"{n / 100:.2f}"),
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_labels_and_numbers_survive(tmp_path, rows, separator, mark, encoding):
    text = io.StringIO()
    body = [("s", value.replace(".", mark), label) for label, value in rows]
    csv.writer(text, delimiter=separator).writerows([("stimulus", "f1", "response"), *body])
    table = read(tmp_path, text.getvalue().encode(encoding))
    assert list(table.labels("response")) == [label for label, _ in rows]
    assert list(table.numbers("f1")) == [float(value) for _, value in rows]
