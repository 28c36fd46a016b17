"""The three-way merge: agree on ids, settle deletions, then merge field by field."""

from collections.abc import Mapping
from dataclasses import dataclass

from model.merging.conflicts import Choice, Conflict, ConflictKey, Ledger, Versions
from model.merging.deletions import Deletions
from model.merging.fields import FieldMerge
from model.merging.ids import IdAgreement, Rename
from model.merging.mirrors import with_mirrors_as_in_base, with_mirrors_settled
from model.merging.places import loose_address_of
from model.schema.base import Path
from model.schema.checks import Problem, structural_problems
from model.schema.project import Project
from model.schema.reuse.resolving import resolved


@dataclass(frozen=True)
class Merged:
    """The outcome of a merge. The project is whole even if there are conflicts: each says what was kept."""

    project: Project
    conflicts: tuple[Conflict, ...] = ()
    renames: tuple[Rename, ...] = ()
    problems: tuple[Problem, ...] = ()
    """Errors that neither side had, as when one raised a minimum and the other lowered the maximum."""


def merge(
    base: Project | None, ours: Project, theirs: Project, choices: Mapping[ConflictKey, Choice] | None = None
) -> Merged:
    """To settle conflicts, merge again with a choice for each. One choice can end another conflict, or raise one.

    With no base, nothing counts as deleted, and any field in which the sides differ is a conflict.
    """
    if theirs in (base, ours):
        return Merged(ours)
    if ours == base:
        return Merged(theirs)
    ledger = Ledger(choices or {})
    if base is None:
        versions = Versions(Project(), ours, theirs)
        project = resolved(FieldMerge(versions, ledger).project(has_base=False))
        return Merged(project, tuple(ledger.conflicts), problems=_new_errors(project, versions))
    ids = IdAgreement(Versions(base, ours, theirs), ledger)
    deletions = Deletions(with_mirrors_as_in_base(ids.versions), ids.renames, ledger)
    while True:
        trial = Ledger(ledger.choices)
        project = FieldMerge(deletions.versions, trial).project(has_base=True)
        if not deletions.settle_disputes(project):
            break
    project = with_mirrors_settled(project, deletions.versions, trial)
    return Merged(
        project=ids.with_chosen_ids(project),
        conflicts=(*ledger.conflicts, *trial.conflicts),
        renames=tuple(ids.renames.values()),
        problems=_new_errors(project, deletions.versions),
    )


def _errors(project: Project) -> dict[Path, Problem]:
    errors = (problem for problem in structural_problems(project) if problem.severity == "error")
    return {loose_address_of(project, error.path): error for error in errors}


def _new_errors(merged: Project, versions: Versions) -> tuple[Problem, ...]:
    errors = _errors(merged)
    if not errors:
        return ()
    known = {*_errors(versions.ours), *_errors(versions.theirs)}
    return tuple(error for address, error in errors.items() if address not in known)
