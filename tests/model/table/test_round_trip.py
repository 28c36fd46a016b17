"""The CSV file, written, put through what spreadsheets and people do to it, and applied."""

import csv
import io

import pytest

from model.errors import MindbenchError
from model.formats.project_file import dumps, loads
from model.formats.table_file import TableFaults, apply_table, table_text
from model.schema import edits
from model.schema.paths import put
from model.schema.reuse.resolving import resolved
from projects import EXAMPLES, open_project
from tests.model.table.sample import cell, squad

SQUAD = squad()
WEIGHT = "behaviors.shoot.weight"
SPEED = "archetypes.rifleman.speed"
VETERANS_SPEED = "archetypes.veteran.speed"
TIED = "behaviors.rest.cooldown.duration"


def rows_of(project, values=None):
    rows = list(csv.reader(io.StringIO(table_text(project).lstrip("\ufeff"))))
    values = dict(values or {})
    for row in rows:
        row[4] = values.pop(row[0], row[4])
    assert not values
    return rows


def text_of(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def apply(tmp_path):
    def run(table, project=SQUAD, **options):
        table = text_of(table) if isinstance(table, list) else table
        (tmp_path / "table.csv").write_bytes(table.encode() if isinstance(table, str) else table)
        return apply_table(project, tmp_path / "table.csv", **options)

    return run


def changes(applied):
    return {each["path"]: (each["old"], each["new"]) for each in applied.changes}


def faults(apply, table, project=SQUAD):
    with pytest.raises(TableFaults) as raised:
        apply(table, project)
    return raised.value.faults


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_unedited_table_changes_nothing(apply, name):
    project = open_project(f"example:{name}")[0]
    applied = apply(table_text(project, semicolons=len(name) % 2), project)
    assert (applied.project, applied.changes, applied.kept) == (project, [], [])


@pytest.mark.parametrize("shown", [".15g", ".9f"])
@pytest.mark.parametrize("columns", [8, 5])
def test_a_spreadsheets_rounding_is_no_edit(apply, shown, columns):
    rows = rows_of(SQUAD)
    for row in rows[1:]:
        row[4] = row[7] = format(float(row[4]), shown)
    applied = apply([row[:columns] for row in rows])
    assert (applied.project, applied.kept) == (SQUAD, [])


def with_commas(rows):
    return [[text.replace(".", ",") if place in (4, 7) else text for place, text in enumerate(row)] for row in rows]


SAVED_AS = {
    "semicolons": lambda rows: text_of(with_commas(rows), delimiter=";"),
    "semicolons and points": lambda rows: text_of(rows, delimiter=";"),
    "tabs and decimal commas": lambda rows: text_of(with_commas(rows), delimiter="\t"),
    "decimal commas in quotes": lambda rows: text_of(with_commas(rows)),
    "sep line": lambda rows: "\ufeffsep=;\r\n" + text_of(rows, delimiter=";"),
    "utf-16": lambda rows: text_of(rows, delimiter="\t").encode("utf-16"),
    "title and empty rows": lambda rows: [["squad.mindbench.json", "v2"], [], *rows[:9], [""] * 8, *rows[9:], ["Ends"]],
    "capitals": lambda rows: text_of(rows).upper(),
    "columns moved and added": lambda rows: [["a note", *row[::-1], "", ""] for row in rows],
    "header sorted in": lambda rows: sorted(rows),
    "units and a total": lambda rows: [rows[0], ["", "", "", "", "-"], *rows[1:], ["Total", "", "", "", "99"]],
    "header twice": lambda rows: [*rows, *rows],
    "only two columns": lambda rows: [[row[0], row[4]] for row in rows],
    "odd spaces and guards": lambda rows: [[f"\u00a0'{text}\u202f" for text in row] for row in rows],
    "all in one column": lambda rows: text_of([[line] for line in text_of(rows).splitlines()], delimiter=";"),
    "a tab file with empty cells": lambda rows: text_of([["", "", *row] for row in rows], delimiter="\t"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_it_reads_what_spreadsheets_save(apply, way):
    rows = rows_of(SQUAD, {WEIGHT: "2.125", "behaviors.shoot.effects.0.amount": "-25.5"})
    applied = apply(SAVED_AS[way](rows))
    assert changes(applied) == {WEIGHT: (1.5, 2.125), "behaviors.shoot.effects.0.amount": (-20, -25.5)}
    assert applied.project.behaviors[0].effects[0].amount == "-25.5"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1E+06", 1e6),
        ("2,5E-03", 0.0025),
        ("1,234,567", 1234567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f500", 1500),
        ("1’500.5", 1500.5),
        ("50%", 0.5),
        ("−2", -2),
        ("'-2", -2),
        ("+5", 5),
        ("(2.5)", -2.5),
        ("2,5-", -2.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("1.500", 1.5),
    ],
)
def test_a_number_that_can_be_read_in_one_way_is(apply, text, number):
    assert cell(apply([["path", "value"], [WEIGHT, text]]).project, WEIGHT).number == number


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,500", "two numbers. Write 1500 or 1,5"),
        ("1,125", "two numbers. Write 1125 or 1,1250"),
        *((date, "is a date") for date in ("1-May", "May-01", "01. Mai", "01.05.2026", "5/1/2026", "2026-05-01")),
        ("46143", "looks like a date"),
        ("TRUE", "a yes or a no"),
        ("#REF!", "spreadsheet's error"),
        ("####", "too narrow"),
        ("=B2*2", "is a formula"),
        ("", "no value"),
        ("nan", "not a number"),
        ("1_0", "not a number"),
        ("1,2,3", "not a number"),
        ("1e999", "too large"),
        ("1e12", "at most 1000000000"),
    ],
)
def test_any_other_value_is_named_with_its_row_and_the_cause(apply, text, cause):
    rows = rows_of(SQUAD, {WEIGHT: text})
    number = [row[0] for row in rows].index(WEIGHT) + 1
    (fault,) = faults(apply, rows)
    assert fault.startswith(f"Row {number}, {WEIGHT}: ") and cause in fault


@pytest.mark.parametrize("text", ["1.250", "2,500"])
def test_thousands_are_not_guessed_among_decimal_commas(apply, text):
    assert "two numbers" in faults(apply, f"path;value\n{SPEED};0,5\n{WEIGHT};{text}")[0]


def test_thousands_are_read_where_another_cell_shows_how_they_are_written(apply):
    for table in (f'path,value\n{SPEED},"1,234.5"\n{WEIGHT},"1,500"', f"path;value\n{SPEED};1.234,5\n{WEIGHT};1.500"):
        assert changes(apply(table)) == {SPEED: (2, 1234.5), WEIGHT: (1.5, 1500)}


def test_all_faults_are_listed_at_once(apply):
    table = f"""path,value
{SPEED},3
behaviors.shot.weight,2
{SPEED},4
behaviors.flee.cooldown.duration,-1
behaviors.flee.rank,1.5
{WEIGHT},2,5
,7
types.sniper.values.ammo,31
types.sniper.values.health,50%
properties.ammo.minimum,40
constants.pause.value,-1
shared_considerations.is_close.high,5
behaviors.flee.considerations.is_close.high,6
"""
    causes = [
        "Did you mean 'behaviors.shoot.weight'",
        "row 2 gives it 3",
        "at least 0",
        "a whole number",
        "into two cells",
        "no path",
        "runs from 40 to 30",
        "not a share",
        "below the minimum",
        "is tied to 'pause'",
        "both 5 and 6",
        "both 5 and 6",
    ]
    found = faults(apply, table)
    assert len(found) == len(causes)
    for row, (fault, cause) in enumerate(zip(found, causes, strict=True), 3):
        assert fault.startswith(f"Row {row}") and cause in fault


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\x00\xff", "a workbook"),
        ("path,value\nCafé".encode("cp1252"), "CSV UTF-8"),
        (f"{WEIGHT},2", "No row names the columns"),
        ("path,value\n", "no rows"),
        (f"path,value,Value\n{WEIGHT},1,2", "two columns 'value'"),
        (f'path,value,note\n{WEIGHT},2,"open\n{SPEED},3,', "Row 2 has a quotation mark"),
    ],
)
def test_a_file_that_is_no_table_says_why(apply, data, cause):
    with pytest.raises(MindbenchError, match=cause):
        apply(data)


def test_another_projects_table_is_not_read_to_its_end(apply):
    found = faults(apply, [["path", "value"], *([f"behaviors.b{number}.weight", "1"] for number in range(5000))])
    assert len(found) == 201 and "another project's" in found[-1]


def test_names_stay_text():
    texts = [text for row in rows_of(SQUAD) for text in (*row[:4], *row[5:7])]
    assert "'=Rest()" in texts and not any(text.startswith(("=", "+", "-", "@")) for text in texts)
    assert "".join(texts).isascii()


@pytest.mark.parametrize("columns", [8, 5])
def test_rows_that_were_left_go_on_following_what_was_edited(apply, columns):
    edited = {SPEED: "3", "constants.pause.value": "4", WEIGHT: "2", "types.soldier.values.ammo": "20"}
    rows = [row[:columns] for row in rows_of(SQUAD, edited | {"shared_considerations.is_close.high": "7"})]
    project = resolved(loads(dumps(apply(rows).project)))
    followers = (VETERANS_SPEED, "archetypes.veteran.behaviors.shoot.weight", "types.sniper.values.ammo")
    assert [cell(project, path).number for path in followers] == [3, 2, 20]
    assert {cell(project, path).origin for path in followers} == {"inherited"}
    assert (cell(project, TIED).number, cell(project, TIED).link) == (4, "constant")
    assert [each.considerations[0].high for each in project.behaviors[:2]] == [7, 7]


def test_a_follower_is_set_apart_only_if_it_is_given_another_value(apply):
    along = apply(rows_of(SQUAD, {SPEED: "4", VETERANS_SPEED: "4", "constants.pause.value": "6", TIED: "6"})).project
    assert (cell(along, VETERANS_SPEED).origin, cell(along, TIED).link) == ("inherited", "constant")
    apart = apply(rows_of(SQUAD, {VETERANS_SPEED: "4", TIED: "6"})).project
    assert (cell(apart, VETERANS_SPEED).origin, cell(apart, TIED).link) == ("override", "")
    assert (cell(apart, SPEED).number, apart.constants[0].value) == (2, 3)


def test_a_value_can_revert_or_tie(apply):
    project = apply(rows_of(SQUAD, {"archetypes.veteran.reach": "Inherit", WEIGHT: "pause"})).project
    assert cell(project, "archetypes.veteran.reach").number == 0.3
    assert project.behaviors[0].ties == {"weight": "pause"}


def test_the_same_file_can_be_edited_and_applied_again(apply):
    first = apply(rows_of(SQUAD, {SPEED: "3"})).project
    assert apply(rows_of(SQUAD, {SPEED: "3"}), first).project == first
    second = apply(rows_of(SQUAD, {SPEED: "4"}), first, overwrite=True)
    assert changes(second) == {SPEED: (3, 4)}
    assert cell(second.project, VETERANS_SPEED).origin == "inherited"
    assert len(second.replaced) == 1 and second.kept == []


def test_an_old_table_does_not_undo_later_work_unless_asked(apply):
    later = put(SQUAD, ("behaviors", 0, "weight"), 9)
    rows = rows_of(SQUAD, {SPEED: "3"})
    applied = apply(rows, later)
    assert changes(applied) == {SPEED: (2, 3)}
    assert [text.partition(" when")[0] for text in applied.kept] == [f"{WEIGHT} was 1.5"]
    assert changes(apply(rows, later, overwrite=True)) == {SPEED: (2, 3), WEIGHT: (9, 1.5)}


def test_an_edit_does_not_land_on_an_effect_that_has_taken_anothers_place(apply):
    later = edits.move(SQUAD, ("behaviors", 0, "effects"), 0, 1)
    (fault,) = faults(apply, rows_of(SQUAD, {"behaviors.shoot.effects.0.amount": "-30"}), later)
    assert "(Health)" in fault and "now leads to" in fault


def test_numbers_that_bound_each_other_are_judged_together(apply):
    points = "behaviors.flee.considerations.bent.curve.points"
    edited = {f"{points}.0.0": "0.6", f"{points}.1.0": "0.8", "types.soldier.values.ammo": "50"}
    project = apply(rows_of(SQUAD, edited | {"properties.ammo.maximum": "50"})).project
    assert project.behaviors[1].considerations[1].curve.points == ((0.6, 0), (0.8, 0.25), (1, 1))
    assert project.types[0].values == {"ammo": 50}
