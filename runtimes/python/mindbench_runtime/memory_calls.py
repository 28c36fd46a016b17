"""The calls by which a game tells who has seen, found out or been told what."""

from collections.abc import Collection, Mapping
from typing import Any

from . import memory, reports, save_text
from .calls import Calls, finite
from .frame import EYES, Frame, is_missing, seen_at
from .names import FOREVER, GONE, MISSING, POSITION, RADIUS, SEEN, SENSES, TYPE, choice
from .reports import Report
from .state import Fact, Row

_EXPERIENCE = SENSES.index("experience")


class MemoryCalls(Calls):
    """Each raises ValueError for an id or a name that does not exist, or a value of the wrong kind."""

    def observe(
        self,
        knower: str,
        subject: str,
        confidence: float = 1.0,
        sense: str = "sight",
        perceived: Mapping[str, Any] | None = None,
        holds_for: float = 0.0,
    ) -> None:
        """Merges in a look at a subject's visible fields, as last `set` or else as wrongly `perceived`.

        What is seen counts as in view, and is not forgotten, for `holds_for` seconds, or until the next look or `miss`.
        """
        state = self.state
        fields = self.config.names.fields
        by = choice(sense, SENSES)
        observer = state.subject(knower)
        seen = state.subject(subject)
        confidence = finite("The confidence", confidence)
        if finite("holds_for", holds_for) < 0:
            raise ValueError(f"holds_for must be zero or more seconds, not {holds_for}.")
        errors = state.encode_fields(perceived or {})
        owner = state.owner_kind(seen)
        # A noise or a flare shows only where and what it is.
        on_show = range(len(fields)) if seen.expires == FOREVER else (SEEN, POSITION, RADIUS, TYPE)
        offered: Row = [None] * len(fields)
        for field in on_show:
            declared = fields[field]
            is_visible = field == SEEN or (declared.owner == owner and declared.visible and not declared.public)
            if is_visible and confidence >= declared.confidence_needed:
                value = errors.get(field, seen.values[field])
                offered[field] = Fact(value, state.tick, confidence, observer.index, by, field in errors)
        memory.merge(state, observer, seen, offered)
        if by in EYES and seen.index in observer.memory:
            observer.in_view_until.pop(seen.index, None)
            if holds_for:
                observer.in_view_until[seen.index] = state.tick + state.ticks(holds_for)

    def learn(
        self, knower: str, subject: str, field: str, value: Any, age: float = 0.0, confidence: float = 1.0
    ) -> None:
        """Replaces a fact: for what is found out by trying, for starting knowledge, and for `gone`."""
        state = self.state
        holder = state.subject(knower)
        about = state.subject(subject).index
        [(index, cell)] = state.encode_fields({field: value}).items()
        fact = Fact(
            cell, state.tick - state.ticks(age), finite("The confidence", confidence), holder.index, _EXPERIENCE
        )
        memory.row_of(state, holder, about)[index] = fact
        if index in (MISSING, GONE):
            holder.in_view_until.pop(about, None)

    def miss(self, knower: str, subject: str) -> None:
        """The subject is not where it was believed to be."""
        holder = self.state.subject(knower)
        about = self.state.subject(subject).index
        holder.in_view_until.pop(about, None)
        row = holder.memory.get(about)
        if row and not is_missing(row):
            row[MISSING] = Fact(float(seen_at(row)), self.state.tick, 1.0, holder.index, _EXPERIENCE)

    def forget(self, knower: str, subject: str | None = None) -> None:
        """One subject, or everything."""
        holder = self.state.subject(knower)
        for index in list(holder.memory) if subject is None else [self.state.subject(subject).index]:
            holder.forget(index)

    def report(self, sender: str, about: Collection[str] | None = None, kinds: Collection[str] | None = None) -> Report:
        """A copy of what the sender knows, for a radio message, a briefing or a debriefing, by knowledge types."""
        teller = self.state.subject(sender)
        wanted = None if kinds is None else {self.config.code("knowledge", kind) for kind in kinds}
        return reports.compose(self.state, teller, about, wanted)

    def receive(self, listener: str, report: Report) -> None:
        """Merges a report in, now or after a delay. What has expired or been discarded on the way is dropped.

        Raises ValueError for a report from a later tick, as after loading an earlier save.
        """
        reports.receive(self.state, self.state.subject(listener), report)

    def save_report(self, report: Report) -> str:
        """A report that is on its way, as JSON text that either language restores."""
        return save_text.dump("report", {"subjects": report})

    def restore_report(self, saved: str | bytes) -> Report:
        """Raises SaveError for one that is damaged or newer."""
        subjects = save_text.parse(saved, save_text.SavedReport)["subjects"]
        for told in subjects.members().values():
            told["added"].serial()
            told["facts"].check_facts()
        return dict(subjects.data)

    def believed(self, knower: str, subject: str, field: str) -> Any:
        state = self.state
        index = self.config.code("field", field)
        cell = Frame(state, state.subject(knower)).read(index, state.subject(subject).index)
        return state.decode(self.config.names.fields[index].type, cell)
