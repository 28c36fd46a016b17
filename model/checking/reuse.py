"""Offers to share considerations that are identical."""

from collections.abc import Iterator
from functools import partial

from model.checking.preview import is_yes_or_no
from model.schema.checks import Fix, Problem
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.reuse.sharing import identical_groups, likeness, link, share
from model.wording.sources import quoted_list


def sharing_offers(project: Project) -> Iterator[Problem]:
    """Nothing is wrong with them, so they are not among the problems. A yes-or-no one has nothing to keep in step."""
    definitions = {likeness(each): each for each in project.shared_considerations}
    for alike, paths in identical_groups(project).items():
        behaviors = list(dict.fromkeys(int(path[1]) for path in paths))
        definition = definitions.get(alike)
        if len(behaviors) < 2 and definition is None:
            continue
        first = get(project, paths[0])
        read = find(project.inputs, first.input)
        if read is None or (definition is None and is_yes_or_no(project, read)):
            continue
        names = quoted_list([project.behaviors[index].label() for index in behaviors])
        if definition:
            message = f"In {names}, this is the same as the shared “{definition.label()}”."
            fix = Fix("Use the shared one", partial(link, paths=paths, shared_id=definition.id))
        else:
            message = f"“{first.label()}” is the same in {names}. Shared, one edit would change them all."
            fix = Fix("Share it", partial(share, paths=paths))
        yield Problem("offer", paths[0], message, (fix,))
