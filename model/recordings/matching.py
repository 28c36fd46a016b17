"""Whether a game's config came from a project."""

from model.schema.project import Project


def is_made_from(config: Project, project: Project) -> bool:
    """Either may have been edited since, so it is enough that they share an archetype and a behavior, by id."""
    return all(
        {item.id for item in config.items(name)} & {item.id for item in project.items(name)}
        for name in ("archetypes", "behaviors")
    )
