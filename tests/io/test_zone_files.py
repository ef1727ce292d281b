import gzip

import pyarrow as pa
import pyarrow.parquet
import pytest
from pytest import approx

RUN = "--zones zones.csv --times times.csv --budget 15min"
CLEAN = "id,population\na,2\nb,1\nc,3\n"


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffid,population\r\na,2\r\nb,1\r\nc,3",
        "id,population\ra,2\rb,1\rc,3\r",
        " ID ; Population \n a ; 2,0 \nb;1,00\nc;3\n",
        "id\tpopulation\na\t2.0\nb\t1e0\nc\t+3\n",
        'Population, 2011\n\n,\n"id","population"\n"a","2"\n\n,\n  \n"b",1\n"c",3\n,\n,\n',
        "sep=;\nZones of the city;;\nid;population;note\na;2;\nb;1;x, y\nc;3;\n",
        ",id,population\n0,a,2\n1,b,1\n2,c,3\n",
        '"id","population"\n"1","a",2\n"2","b",1\n"3","c",3\n',
        'id, population\n"a", "2"\nb, 1\nc, 3\n',
        'id,note,population\na,"two\nlines",2\nb,São João,1\nc,,3\n',
        "id,population\na,2,\nb,1,\nc,3,\n",
        "LSOA11CD,POP\na,2\nb,1\nc,3\n",
        gzip.compress(CLEAN.encode()),
    ],
)
def test_saved_forms_read_as_the_clean_one(cityties, content):
    cityties.write("zones.csv", content)
    assert cityties.total(RUN) == approx(419 / 60)


def test_parquet_and_named_columns(cityties):
    table = pa.table({"name": ["a", "b", "c"], "id": [7, 8, 9], "adults": [2.0, 1.0, 3.0]})
    pyarrow.parquet.write_table(table, cityties.folder / "zones.csv")
    assert cityties.total(RUN, "--id-column name --population-column Adults") == approx(419 / 60)


@pytest.mark.parametrize(
    ("content", "option", "people"),
    [
        ('id,population,area\na,"1,234",0.5\nb,1,1\nc,3,1\n', "", 1238),
        ("id;population;area\na;1.234;0,5\nb;1;1\nc;3;1\n", "", 1238),
        ("id;population\na;1,234\nb;1,5\nc;3\n", "", 5.734),
        ("id;population\na;1\u00a0234\nb;1'000\nc;1.000.000\n", "", 1002234),
        ("id,population\na,1.234\nb,1\nc,3\n", "", 5.234),
        ("id;population\na;1.234\nb;1\nc;3\n", "--decimal comma", 1238),
        ("id;population\na;1.234\nb;1\nc;3\n", "--decimal point", 5.234),
    ],
)
def test_decimal_marks(cityties, content, option, people):
    cityties.write("zones.csv", content)
    assert cityties.summary("ties", RUN, option)["population"] == approx(people)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("id,population\n", "no rows"),
        ("id,jobs\na,1\n", "--population-column"),
        ("id,population,population\na,1,2\n", "columns 2 and 3"),
        (
            "id,population\na,2\n\nb,1\na,3\n",
            "row 5, column 'id': the id 'a' is also that of row 2",
        ),
        ("id,population\na,2\n \nb,-1\n", "row 4, column 'population' is -1"),
        ("id,population\na,2\nb,\n", "row 3, column 'population' is blank"),
        ("id,population\na,2\nb,inf\n", "finite"),
        ("id,population\na,2\n,1\n", "row 3, column 'id': the id is blank"),
        ("id,population\na,2\nb,many\n", "'many' is not a number"),
        ("id,population\na,2\nb,1,5\nc,3\n", "row 3 has 3 cells where the header has 2"),
        ("id,population\na,2,5\nb,1,5\nc,3,5\n", "row 2 has 3 cells"),
        ("id,population\na,0\nb,0\nc,0\n", "0 throughout"),
        ("id;population\na;1.234\nb;1\n", "could be 1.234 or 1234"),
        ('id,population\na,"1,234"\nb,1\n', "could be 1234 or 1.234"),
        ("id,population\na,2\nSão,1\n".encode("latin-1"), "row 3: the text is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "cannot be read"),
        (b"PK\x03\x04 a spreadsheet", "cannot be read as GeoJSON"),
    ],
)
def test_faults_are_named(cityties, content, words):
    cityties.write("zones.csv", content)
    message = cityties.refusal("ties", RUN, "-o out")
    assert message.startswith("cityties: zones.csv")
    assert words in message


def test_a_missing_file_is_named(cityties):
    (cityties.folder / "zones.csv").unlink()
    assert "zones.csv cannot be opened" in cityties.refusal("ties", RUN)


def test_quoted_line_breaks_across_blocks(cityties):
    note = '"' + "line\n" * 40_000 + '"'
    cityties.write("zones.csv", f"id,note,population\na,x,2\nb,{note},1\nc,{note},3\n")
    assert cityties.total(RUN) == approx(419 / 60)


JOINED, APART = "S\u00e3o", "Sa\u0303o"


@pytest.mark.parametrize(("in_zones", "in_times"), [(JOINED, APART), (APART, JOINED)])
def test_accents_match_however_they_are_saved(cityties, in_zones, in_times):
    cityties.write("zones.csv", f"id,population\n{in_zones},1\nb,1\n")
    cityties.write("times.csv", f"from_id,to_id,travel_time\n{in_times},b,5\nb,{in_times},15\n")
    assert cityties.total(RUN) == approx(1)


def test_a_city_spelt_two_ways(cityties):
    run = "--zones zones.csv --speed 10km/h --budget 1h --city-column city"
    zones = "population,x,y,city\n1,500,500,{}\n1,1500,500,{}\n"
    cityties.write("zones.csv", zones.format(JOINED, APART))
    assert cityties.total(run) == approx(1)
    for other in ["LEEDS", "Leeds.", "\uff2ceeds"]:
        cityties.write("zones.csv", zones.format("Leeds", other))
        assert "may be one group" in cityties.refusal("ties", run)


def test_square_table_with_a_delimiter_after_each_row(cityties):
    cityties.write("zones.csv", "id,population\na,1\nb,1\n")
    cityties.write("times.csv", "id,a,b,\na,0,5,\nb,20,0,\n")
    assert cityties.total(RUN, "--time-unit min") == approx(0.5)


@pytest.mark.parametrize("label", ["All zones", "Gesamt", "Leeds"])
def test_a_total_that_is_a_little_off_is_no_zone(cityties, label):
    rows = "".join(f"{i},1000,{1000 * i},0\n" for i in range(8))
    cityties.write("zones.csv", f"id,pop,x,y\n{rows}{label},8002,4000,0\n")
    run = "ties --zones zones.csv --speed 5km/h --budget 1h"
    if label == "Leeds":
        assert "about the total" in cityties.refusal(run)
    else:
        assert cityties.summary(run)["zones"] == 8


@pytest.mark.parametrize("word", ["NaN", "n/a"])
def test_a_word_for_a_missing_number_is_quoted(cityties, word):
    cityties.write("zones.csv", f"id,population\na,2\nb,{word}\nc,3\n")
    assert f"row 3, column 'population' is '{word}'" in cityties.refusal("ties", RUN)


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [("a.dbf", b"\3\x7c\1\1", "table of a Shapefile"), ("a.shp", b"\0\0\x27\x0a", "a.dbf")],
)
def test_a_part_of_a_shapefile_is_named(cityties, name, start, words):
    cityties.write(name, start + bytes(96))
    assert words in cityties.refusal(f"ties --zones {name} --speed 5km/h --budget 1h")
