"""What the outline lists, and under which heading."""

from dataclasses import dataclass

from model.schema.base import Path
from model.schema.project import COLLECTIONS, Project
from model.schema.specs import specs_of
from widgets.design.table.page import TABLE
from widgets.document import OVERVIEW


@dataclass(frozen=True)
class Kind:
    """One of the project's collections."""

    collection: str
    icon: str
    is_basic: bool = False
    """Whether it is listed even while it is empty."""
    starts_open: bool = False
    has_page: bool = False
    """Whether the collection has a page of its own, which a click on its row opens."""

    @property
    def title(self) -> str:
        return specs_of(Project)[self.collection].title

    @property
    def description(self) -> str:
        return specs_of(Project)[self.collection].description

    @property
    def noun(self) -> str:
        element = specs_of(Project)[self.collection].element
        if element and len(element.classes) == 1:
            return element.classes[0].noun
        return {"detectors": "Detector", "properties": "Property"}[self.collection]


@dataclass(frozen=True)
class Page:
    """A page that shows no one item. The workspace knows its editor by the first word of its path."""

    path: Path
    title: str
    icon: str
    description: str


PAGES = (
    Page(OVERVIEW, "Overview", "graph-outline", "How archetypes, sets, behaviors and inputs hang together."),
    Page(TABLE, "Balance table", "table", "Every number in one place, as in a spreadsheet."),
    Page((), "Project settings", "cog-outline", "Settings that hold for the whole project."),
)
_SECTIONS = {
    "Minds": (
        Kind("archetypes", "account-outline", is_basic=True, starts_open=True),
        Kind("behavior_sets", "format-list-checks"),
        Kind("behaviors", "run", is_basic=True, starts_open=True),
        Kind("shared_considerations", "link-variant"),
        Kind("inputs", "eye-outline"),
        Kind("constants", "alpha-c-box-outline"),
        Kind("keys", "key-outline"),
    ),
    "World": (
        Kind("types", "shape-outline"),
        Kind("properties", "tune-variant"),
        Kind("factions", "flag-outline"),
        Kind("terrain_types", "terrain"),
        Kind("movement_classes", "walk"),
        Kind("knowledge_types", "brain"),
    ),
    "Rules": (
        Kind("constraints", "hand-back-right-off-outline"),
        Kind("host_functions", "language-python"),
    ),
    "Emergencies": (
        Kind("emergency_plans", "alarm-light-outline"),
        Kind("detectors", "gauge"),
        Kind("handlers", "state-machine"),
        Kind("requests", "handshake-outline"),
    ),
    "Scenarios and tests": (
        Kind("scenarios", "map-outline", is_basic=True, starts_open=True),
        Kind("situations", "checkbox-marked-circle-outline", is_basic=True, has_page=True),
    ),
}
SECTIONS = {title: [kind for kind in kinds if kind.collection in COLLECTIONS] for title, kinds in _SECTIONS.items()}
RARE_SECTIONS = ("Rules", "Emergencies")
"""New folds these away, or its menu would be taller than a small screen."""
KINDS = {kind.collection: kind for kinds in SECTIONS.values() for kind in kinds}
