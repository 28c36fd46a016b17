"""Whatever is typed into whichever cell, the table's shortcuts agree with the long way round."""

import pytest

from model.formats.project_file import dumps, loads
from model.schema.reuse.resolving import resolved
from model.schema.reuse.settling import settle
from model.schema.reuse.values import set_values
from model.table.cells import cell_at, family_of, options_at
from model.table.editing import Refused, with_edits
from model.table.views import VIEWS
from tests.model.table.sample import squad

SQUAD = squad()


def paths_in(view):
    sheets = [view.sheet(SQUAD, scope, None) for scope in view.scopes(SQUAD)]
    cells = (column.cell(SQUAD, row) for sheet in sheets for row in sheet.rows for column in sheet.columns)
    return {cell.path: cell for cell in cells if cell.path}


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.title)
def test_an_edit_sets_its_number_and_reaches_only_its_family(view):
    cells = paths_in(view)
    made = 0
    numbers = [path for path, cell in cells.items() if cell.is_editable and not options_at(SQUAD, path)]
    for path in numbers:
        number = 1.0 if cells[path].number != 1 else 2.0
        try:
            edited = with_edits(SQUAD, {path: number})
        except Refused:
            continue
        made += 1
        assert cell_at(edited, path).number == number
        assert settle(SQUAD, edited) == edited
        if path[0] != "types":
            assert edited == set_values(SQUAD, {path: number}, tied="untie")
        reached = {family_of(other) for other, cell in cells.items() if cell_at(edited, other) != cell}
        assert family_of(path) is None or reached == {family_of(path)}
    assert made > 0.8 * len(numbers)


def test_every_number_of_every_archetype_can_be_set_at_once_and_saved():
    cells = paths_in(VIEWS[2])
    wanted = {path: (path[1] + 1) / 8 for path, cell in cells.items() if cell.is_editable}
    wanted |= {path: path[1] + 1.0 for path in wanted if path[-1] == "rank"}
    saved = resolved(loads(dumps(with_edits(SQUAD, wanted))))
    assert {path: cell_at(saved, path).number for path in wanted} == wanted
    assert saved.behaviors == SQUAD.behaviors
