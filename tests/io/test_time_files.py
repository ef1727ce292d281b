import gzip

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from pytest import approx
from scipy.special import digamma

RUN = "--zones zones.csv --budget 15min --times"
PAIRS = "a,b,10\na,c,10\nb,a,10\nb,c,20\nc,b,5\n"
IN_SECONDS = "a,b,600\na,c,600\nb,a,600\nb,c,1200\nc,b,300\n"
MATRIX = np.array([[0, 10, 10], [10, 0, 20], [np.inf, 5, 0]])
TOTAL = approx(419 / 60)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("from_id,to_id,travel_time_p50\nc,a,NA\n" + PAIRS, ""),
        ("fromId,toId,travel_time\nc,a,2147483647\n" + PAIRS, ""),
        ("from_id,to_id,travel_time\nc,a,\nb,b,NaN\n" + PAIRS + PAIRS, ""),
        ("origin_id,destination_id,duration_sec\n" + IN_SECONDS, ""),
        ("From ID,To ID,Time (min)\n" + PAIRS, ""),
        ("from_id,to_id,travel_time\n" + IN_SECONDS, "--time-unit s"),
        ("source,destination,car\nc,a,-1\n" + PAIRS, "--time-unit min --unreachable -1"),
        ("o,d,minutes\n" + PAIRS, "--origin-column o --destination-column d"),
        (gzip.compress(b"from,to,minutes\n") + gzip.compress(PAIRS.encode()), ""),
        ("0,10,10\n10,0,20\n,5,0\n", "--time-unit min"),
        ("0;10;10\n10;0;20\ninf;5,0;0\n", "--time-unit min"),
        ("c,a,b\n0,NA,5\n10,0,10\n20,10,0\n", "--time-unit min"),
        (",c,a,b\nb,20,10,0\nc,0,,5\na,10,0,10\n", "--time-unit min"),
        ("Times\nfrom,a,b,c\na,0,10,10\nb,10,0,20\nc,,5,0\n", "--time-unit min"),
        ("a,0,10,10\nb,10,0,20\nc,,5,0\n", "--time-unit min"),
        (",0,1,2\n0,0,10,10\n1,10,0,20\n2,,5,0\n", "--time-unit min"),
        ("0,1,2\n0,10,10\n10,0,20\n,5,0\n", "--time-unit min"),
        ('"","V1","V2","V3"\n"1",0,10,10\n"2",10,0,20\n"3",NA,5,0\n', "--time-unit min"),
    ],
)
def test_text_layouts_give_the_same_ties(cityties, content, options):
    cityties.write("times.csv", content)
    assert cityties.total(RUN, "times.csv", options) == TOTAL


def test_a_first_row_of_times_is_not_taken_for_labels(cityties):
    cityties.write("times.csv", "0,1,2\n1,0,1\n2,1,0\n")
    cityties.summary(
        "matrix --zones zones.csv --times times.csv --time-unit min --write times -o m.npy"
    )
    assert np.load(cityties.folder / "m.npy").tolist() == [[0, 1, 2], [1, 0, 1], [2, 1, 0]]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
)
def test_npy_of_any_usual_type(cityties, dtype, order):
    times = np.nan_to_num(MATRIX, posinf=0).astype(dtype, order=order)
    times[2, 0] = np.nan if dtype[0] == "f" else np.iinfo(dtype).max
    np.save(cityties.folder / "times.npy", times)
    assert cityties.total(RUN, "times.npy --time-unit min") == TOTAL


@pytest.mark.parametrize(
    ("array", "cut", "words"),
    [
        (MATRIX, 0, "Add --time-unit"),
        (MATRIX, 8, "cut short"),
        (MATRIX, 100, "damaged header"),
        (MATRIX[:2], 0, "is 2 by 3, but zones.csv has 3 zones"),
        (MATRIX.ravel(), 0, "1 dimensions"),
        (MATRIX.astype(">f8"), 0, "little-endian"),
    ],
)
def test_npy_faults_are_named(cityties, array, cut, words):
    path = cityties.folder / "times.npy"
    np.save(path, array)
    path.write_bytes(path.read_bytes()[: -cut or None])
    assert words in cityties.refusal("ties", RUN, "times.npy")


def test_a_negative_time_in_a_matrix_is_named_by_its_zones(cityties):
    np.save(cityties.folder / "times.npy", np.asfortranarray(np.nan_to_num(MATRIX, posinf=-1)))
    message = cityties.refusal("ties", RUN, "times.npy --time-unit min")
    assert "times.npy: the pair from 'c' to 'a' has the negative time -1" in message
    assert cityties.total(RUN, "times.npy --time-unit min --unreachable=-1") == TOTAL


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("from,to,time\n" + PAIRS, "does not give its unit"),
        ("from,to,travel_time_p25,travel_time_p50\na,b,1,2\n", "several columns of times"),
        ("from,to,minutes\n" + PAIRS + "c,a,-1\n", "row 7, column 'minutes': the time -1"),
        ("from,to,minutes\n" + PAIRS + "a,b,11\n", "from 'a' to 'b' is given twice"),
        ("from,to,minutes\n" + PAIRS + "a,z,11\n", "row 7, column 'to': the id 'z' is not among"),
        ("from,to,minutes\n" + PAIRS + ",a,11\n", "row 7, column 'from': the id is blank"),
        ("from,to,minutes\na,b,0\nb,c,0\nc,a,0\n", "Every time is 0"),
        ("from,to,minutes\na,b,20\nb,c,10\n", "no row that starts from 'c'"),
        ("from,to,minutes\n", "no rows"),
        ("x,y\n1,2\n", "neither a long table nor a square one"),
        ("0,1,5\n1,0,5\n", "2 rows of numbers, but 3 columns"),
        (",a,b,z\na,0,1,1\nb,1,0,1\nz,1,1,0\n", "header: the id 'z' is not among"),
        ("0,1,5\n1,0,5\n5,5,0\n", "Add --time-unit"),
    ],
)
def test_faults_are_named(cityties, content, words):
    cityties.write("times.csv", content)
    message = cityties.refusal("ties", RUN, "times.csv -o out")
    assert message.startswith("cityties: times.csv")
    assert words in message


@pytest.mark.parametrize(
    ("zone_id", "table_id", "words"),
    [
        ("007", "7", "leading zeros"),
        ("617700169958293503", "6.177E+17", "scientific notation"),
        ("7", "7.0", "as decimals"),
    ],
)
def test_mangled_ids_are_explained(cityties, zone_id, table_id, words):
    cityties.write("zones.csv", f"id,population\n{zone_id},5\n")
    cityties.write("times.csv", f"from,to,minutes\n{table_id},{table_id},1\n")
    message = cityties.refusal("ties", RUN, "times.csv")
    assert all(part in message for part in (f"'{zone_id}'", f"'{table_id}'", words))


def test_buffer_zones_are_reached_but_have_no_results(cityties):
    cityties.write("times.csv", "from,to,minutes\na,b,10\na,c,10\nb,a,10\nb,c,20\n")
    summary = cityties.summary("ties", RUN, "times.csv --buffer -o out")
    assert (summary["zones"], summary["population"]) == (2, 3)
    assert cityties.column("out/zones.csv", "outgoing") == approx([2.9, 5 / 6])


@pytest.mark.parametrize("id_type", [pa.int64(), pa.uint64(), pa.string(), pa.large_string()])
def test_parquet_keeps_64_bit_ids(cityties, id_type):
    a, b, c = (617700169958293503 + step for step in range(3))
    cityties.write("zones.csv", f"id,population\n{a},2\n{b},1\n{c},3\n")

    def ids(values):
        return pa.array([str(v) if "string" in str(id_type) else v for v in values], id_type)

    times = pa.array([10, 10, 10, 20, 5.8, None], pa.float32())
    table = pa.table(
        {"t_min": times, "to": ids([b, c, a, c, b, a]), "from": ids([a, a, b, b, c, c])}
    )
    pyarrow.parquet.write_table(table, cityties.folder / "times.parquet")
    assert cityties.total(RUN, "times.parquet") == TOTAL
    assert cityties.total("--zones zones.csv --times times.parquet --budget 5.8min") == approx(4.25)

    whole = (cityties.folder / "times.parquet").read_bytes()
    cityties.write("times.parquet", whole[:-20])
    assert "cannot be read" in cityties.refusal("ties", RUN, "times.parquet")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_shuffled_table_in_every_container(cityties, threads):
    random = np.random.default_rng(1)
    count = 400
    people = random.integers(1, 100, count)
    minutes = random.integers(0, 900, (count, count)) / 10
    cityties.write("zones.csv", "id,pop\n" + "".join(f"z{i},{n}\n" for i, n in enumerate(people)))
    others = (minutes <= 15) @ people - (minutes.diagonal() <= 15)
    expected = approx(people @ (digamma(others + 2) - digamma(2)), rel=1e-12)

    pairs = random.permutation(count * count)
    origins, destinations = ([f"z{zone}" for zone in zones] for zones in divmod(pairs, count))
    table = pa.table({"from": origins, "to": destinations, "minutes": minutes.ravel()[pairs]})
    pyarrow.csv.write_csv(table, cityties.folder / "one.csv")
    pyarrow.parquet.write_table(table, cityties.folder / "one.parquet", row_group_size=50_000)
    delta = {"use_dictionary": False, "column_encoding": {"to": "DELTA_BYTE_ARRAY"}}
    pyarrow.parquet.write_table(table, cityties.folder / "delta.parquet", **delta)
    cityties.write("parts/_SUCCESS", "")
    cityties.write("parts/.hidden.csv", "not a table")
    for part in range(8):
        path = cityties.write(f"parts/batch={part}/part.{'csv' if part % 2 else 'parquet'}", "")
        write = pyarrow.csv.write_csv if part % 2 else pyarrow.parquet.write_table
        write(table.slice(20_000 * part, 20_000), path)
    for name in ("one.csv", "one.parquet", "delta.parquet", "parts"):
        assert cityties.total(RUN, name, f"--threads {threads}") == expected

    with (cityties.folder / "one.csv").open("a") as file:
        file.write("z1,z2,soon\n")
    assert "row 160002" in cityties.refusal("ties", RUN, f"one.csv --threads {threads}")
    assert "would change the input" in cityties.refusal("ties", RUN, "parts -o parts/out")


def test_partitioned_parquet_from_r5r(cityties, cities):
    folder = cities / "nyc-r5r-parquet"
    table = pa.concat_tables(
        pyarrow.parquet.ParquetFile(path).read() for path in folder.rglob("*.parquet")
    )
    origins, destinations = table["fromId"].to_pylist(), table["toId"].to_pylist()
    cityties.write("zones.csv", "id,pop\n" + "".join(f"{i},1\n" for i in {*origins, *destinations}))
    near = (table["travel_time"].to_numpy() <= 15) & (np.array(origins) != np.array(destinations))
    others = np.unique(np.array(origins)[near], return_counts=True)[1]
    assert cityties.total(RUN, folder, "--buffer") == approx(
        (digamma(others + 2) - digamma(2)).sum()
    )


@pytest.mark.parametrize(
    "times",
    [
        ",a,b,c,\na,0,10,10,\nb,10,0,20,\nc,,5,0,\n",
        '"a" "b" "c"\n"a" 0 10 10\n"b" 10 0 20\n"c" NA 5 0\n',
    ],
    ids=["last comma", "write.table"],
)
def test_squares_whose_header_has_a_cell_more_or_less(cityties, times):
    cityties.write("times.csv", times)
    run = "--zones zones.csv --times times.csv --time-unit min --budget 15min"
    assert cityties.total(run) == approx(419 / 60)


@pytest.mark.parametrize(
    ("times", "words"),
    [
        (",X1,X2\n1,0,5\n2,5,0\n", "check.names"),
        ("from,to,time\n1,2,5\nfrom,to,time\n2,1,5\n", "header is there again"),
    ],
)
def test_the_cause_of_a_strange_id_is_given(cityties, times, words):
    cityties.write("zones.csv", "id,population\n1,1\n2,1\n")
    cityties.write("times.csv", times)
    run = "ties --zones zones.csv --times times.csv --time-unit min --budget 5min"
    assert words in cityties.refusal(run)
