"""Control figures are kept with their file, and each run derives a source's gaps from those of its counted files.

So such a gap stays when its file is rotated away or pruned, and heals when the file is mended, replaced or withdrawn,
or when what lacked arrives.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from recon.archive.catalog import GONE, FileState, LogFile, day_span, instant_span
from recon.model.chains import Hole, breaks, has_more, holes, joined, taken_back, unfinished
from recon.model.clock import day_of
from recon.model.control import Check, Controls, Days, Fault, Link, Numbers, Proof
from recon.model.finding import Gap, GapCause
from recon.model.message import Message
from recon.model.values import decimal_text
from recon.read.file_changes import FileChange
from recon.read.scan import Scan
from recon.read.source import OpenSource
from recon.support.text import redacted_message

_HOLES_NAMED = 20


def with_controls(source: OpenSource, file: LogFile, done: Scan, change: FileChange | None, size: int = 0) -> LogFile:
    """`file` is as it was before the scan. What an export said of records that it no longer has still holds."""
    old, sequence, today = file.controls, source.settings.sequence or "", source.task.today
    span, days = instant_span(done.events), day_span(done.events) or (today, today)
    checks = [each for each in done.controls if isinstance(each, Check)]
    links = [each for each in done.controls if isinstance(each, Link)]
    faults = [Fault(check, check.days or days, span) for check in checks if check.fault]
    numbers = [each for each in old.numbers if old.sequence == sequence]
    if change is FileChange.GROWN:
        faults, links = [*old.faults, *faults], [*old.links, *links]
        numbers = [each for each in numbers if not each.unfinished]
    elif done.error:
        faults, links = [*old.faults, *faults], [*old.links, *links]
    else:
        stands_for_all = bool(source.settings.snapshot)
        is_same_reading = change is FileChange.READ_AGAIN and not source.catalog.of_file(file, *GONE)
        faults += [
            each
            for each in old.faults
            if not (stands_for_all or (is_same_reading and each.span) or _is_covered(each, span, days, today))
        ]
        links += [each for each in old.links if not (is_same_reading or _is_restated(each, links, stands_for_all))]
        numbers = [] if is_same_reading else list(_not_corrected(numbers, done.numbers, span))
    offered = {each.by for each in done.controls} | ({Proof.SEQUENCE} if numbers or done.numbers else set())
    controls = Controls(
        proved_by=tuple(sorted(offered)),
        faults=tuple(dict.fromkeys(faults)),
        links=tuple(dict.fromkeys(links)),
        sequence=sequence,
        numbers=joined([*numbers, *done.numbers]),
        has_grown=bool(faults) and change is FileChange.READ_AGAIN and size > file.size,
    )
    return replace(file, controls=controls)


def _is_covered(fault: Fault, span: tuple[int, int] | None, days: Days, today: date) -> bool:
    """Whether other content is about the same time. A fault without records has the day on which it was found."""
    if not fault.span:
        return fault.days[0] == today or days[0] < fault.days[0]
    # What a file that broke off lacks comes after its last record. Other faults may lie anywhere in it.
    needed = fault.span[1] if fault.check.broken_off else fault.span[0]
    return bool(span and span[0] <= needed <= span[1])


def _is_restated(old: Link, links: Sequence[Link], stands_for_all: bool) -> bool:
    if not stands_for_all and any(has_more(old, link) for link in links):
        return False  # the entries that the new version lacks still count
    days = [link.last_day for link in links if link.chain == old.chain]
    return bool(days) and min(days) <= old.last_day <= max(days)


def _not_corrected(old: Iterable[Numbers], new: Sequence[Numbers], span: tuple[int, int] | None) -> Iterator[Numbers]:
    """A wrong number lies outside all that a new reading of its time has."""
    low, high = min((each.first for each in new), default=0), max((each.last for each in new), default=0)
    for each in old:
        is_stray = each.first > high or (each.last < low and span is not None and span[0] < each.since)
        if not (new and span and is_stray and span[0] <= each.since and each.until <= span[1]):
            yield each


@dataclass(frozen=True)
class _Lack:
    subject: str  # for the gap's id
    reason: Message
    days: Days
    file_id: int | None = None
    lines: int | None = None
    may_wait: bool = False  # it is no gap yet


def settle_proofs(source: OpenSource, has_failed: bool) -> None:
    """While a source fails, what lacks may just be unread."""
    catalog, task, files = source.catalog, source.task, _counted_files(source)
    gaps: dict[str, Gap] = {}
    for lack in (*_faults(source, files), *_breaks(source, files), *_holes(source, files)):
        reason = redacted_message(lack.reason, task.interface.redact)
        gap = source.new_gap(GapCause.CONTROL_FIGURES, lack.subject, reason, lack.days)
        is_judged = (task.interface.start or date.min) <= lack.days[1] and lack.days[0] <= task.today
        if gap.id in catalog.gaps or (is_judged and not has_failed and not lack.may_wait):
            gaps[gap.id] = replace(gap, file_id=lack.file_id, lines=lack.lines)
    for gap in _own_gaps(source):
        if gap.id not in gaps:
            catalog.fill_gap(gap)
    for gap in gaps.values():
        catalog.open_gap(gap)


def proofs_of(source: OpenSource) -> tuple[Proof, ...]:
    """Of the files now present. A gap that a person has closed has proved nothing."""
    files = [file for file in _counted_files(source) if file.places or file.is_query]
    present = {file.id for file in files}
    days = day_span(each for each in source.event_sets() if each.file_id in present)
    closed = source.task.closed_findings
    has_gap = any(gap.id not in closed or not days or gap.last_day >= days[0] for gap in _own_gaps(source))
    return () if has_gap else proved_by(files)


def proved_by(files: Iterable[LogFile]) -> tuple[Proof, ...]:
    """Nothing, unless each of them that has lines has a proof that holds."""
    own = [file.controls for file in files if file.counts.total or file.controls.faults]
    if any(each.faults or not each.proved_by for each in own):
        return ()
    return tuple(sorted({proof for each in own for proof in each.proved_by}))


def _counted_files(source: OpenSource) -> list[LogFile]:
    return [file for file in source.known_files() if file.state is FileState.COUNTED and file.source == source.name]


def _own_gaps(source: OpenSource) -> list[Gap]:
    gaps = source.catalog.gaps_of(GapCause.CONTROL_FIGURES)
    return [gap for gap in gaps if (gap.side, gap.source) == (source.side, source.name)]


def _faults(source: OpenSource, files: Sequence[LogFile]) -> Iterator[_Lack]:
    """One for each part of a file."""
    for file in files:
        parts = defaultdict(list)
        for fault in file.controls.faults:
            if not _is_replaced(source, file, fault, files):
                began = fault.span[0] if fault.span else fault.days[0]
                parts[f"{file.id} {began} {fault.check.broken_off} {fault.check.part}"].append(fault)
        for subject, faults in parts.items():
            check = faults[0].check
            name = f"{file.name}, {check.part}" if check.part else file.name
            reason = Message(
                "{name}: {why:; }. Deliver the whole file again, or `recon withdraw` it",
                name=name,
                why=tuple(filter(None, (each.check.fault for each in faults))),
            )
            days = min(each.days[0] for each in faults), max(each.days[1] for each in faults)
            may_wait = check.broken_off and check.by is Proof.TRAILER and _is_growing(source, file, faults[0])
            figures = sorted({each.check.figures for each in faults} - {""})
            yield _Lack(" ".join([subject, *figures]), reason, days, file.id, may_wait=may_wait)


def _is_replaced(source: OpenSource, file: LogFile, fault: Fault, files: Iterable[LogFile]) -> bool:
    """By a sound file of its name and times, which shares no record with it."""
    if file.places:
        return False
    sound = [each for each in files if each.name == file.name and proved_by([each])]
    if not fault.span:
        return any(_fills_the_empty(source, each, file, fault.days[0]) for each in sound)
    later = (each for each in sound if each.id > file.id)
    spans = filter(None, (instant_span(source.catalog.counted_of(each)) for each in later))
    # Dates alone do not tell two exports of one day apart.
    has_times = not any(each.dated_rows for each in source.catalog.counted_of(file))
    return has_times and any(first <= fault.span[0] and fault.span[1] <= last for first, last in spans)


def _fills_the_empty(source: OpenSource, sound: LogFile, empty: LogFile, found_on: date) -> bool:
    """It came afterwards: on the same day, or with records from before that day."""
    if not (sound.places or sound.id > empty.id or sound.last_read > empty.last_read):
        return False
    days = day_span(each for each in source.event_sets() if each.file_id == sound.id)
    return day_of(sound.first_read, source.task.config.zone) == found_on or bool(days and days[0] < found_on)


def _is_growing(source: OpenSource, file: LogFile, fault: Fault) -> bool:
    """The source's newest log gets its trailer when it is closed: one that began today, or that has grown today."""
    task = source.task
    if not (file.places and fault.span):
        return False
    if any(each.file_id != file.id and (each.first_instant or 0) > fault.span[1] for each in source.event_sets()):
        return False
    has_grown = file.controls.has_grown and day_of(file.last_read, task.config.zone) == task.today
    return has_grown or fault.days[0] >= task.today


def _breaks(source: OpenSource, files: Sequence[LogFile]) -> Iterator[_Lack]:
    chains = defaultdict(list)
    for link in (link for file in files for link in file.controls.links):
        chains[link.chain].append(link)
    unbalanced = _days_without_balances(source, files) if chains else []
    for chain, links in chains.items():
        for before, after in breaks(links):
            if any(_lies_between(days, before, after) for days in unbalanced):
                continue
            closing, opening = str(decimal_text(before.closing)), str(decimal_text(after.opening))
            reason = Message(
                "{name}: {chain} closes with {closing} on {day}, and next opens with {opening} on {other_day}. What"
                " lies between did not arrive. Deliver it",
                name=source.location,
                chain=chain,
                closing=closing,
                day=before.last_day,
                opening=opening,
                other_day=after.first_day,
            )
            subject = f"{source.side} {files[0].source_in_ids} {chain} {after.last_day} {after.opening.normalize():f}"
            yield _Lack(subject, reason, (before.last_day, max(before.last_day, after.first_day)))
        yield from _loose_ends(source, f"{source.side} {files[0].source_in_ids} {chain}", links)


def _loose_ends(source: OpenSource, subject: str, links: Sequence[Link]) -> Iterator[_Lack]:
    for page in unfinished(links):
        reason = Message(
            "{name}: the statement of {chain} on {day} goes on in a page that did not arrive. Deliver it",
            name=source.location,
            chain=page.chain,
            day=page.last_day,
        )
        yield _Lack(f"{subject} {page.last_day} last page", reason, (page.last_day, page.last_day))
    for old, new in taken_back(links):
        reason = Message(
            "{name}: {chain} closes with {closing} on {day}, but goes on from a version with fewer entries that closes"
            " with {other}. The entries of both count. `recon withdraw` the file that is out of date",
            name=source.location,
            chain=old.chain,
            closing=str(decimal_text(old.closing)),
            day=old.last_day,
            other=str(decimal_text(new.closing)),
        )
        days = old.first_day, old.last_day
        yield _Lack(f"{subject} {old.last_day} restated {old.closing.normalize():f}", reason, days)


def _days_without_balances(source: OpenSource, files: Sequence[LogFile]) -> list[Days]:
    """Of the statements that release 0.2.0 archived, and that were gone before they could be read again."""
    unread = {file.id for file in files if file.rules_hash != source.rules_hash and not file.controls.proved_by}
    own = (each for each in list(source.catalog.event_sets.values()) if each.file_id in unread)
    return [(each.first_day, each.last_day) for each in own if each.first_day and each.last_day]


def _lies_between(days: Days, before: Link, after: Link) -> bool:
    """One of the earlier link's own day may be another account's, and must not excuse the days that follow."""
    return days[0] <= after.last_day and (days[1] > before.last_day or days[1] == after.last_day)


def _holes(source: OpenSource, files: Sequence[LogFile]) -> Iterator[_Lack]:
    """One for each day, however many numbers lack."""
    column = source.settings.sequence
    by_day: dict[date, list[Hole]] = defaultdict(list)
    for hole in holes([each for file in files if file.controls.sequence == column for each in file.controls.numbers]):
        by_day[hole.days[0]].append(hole)
    for day, own in by_day.items():
        named = [str(each.first) if each.first == each.last else f"{each.first}–{each.last}" for each in own]
        count = sum(each.last - each.first + 1 for each in own)
        reason = Message.plural(
            "{name} has no line with the running number {numbers}. It was lost, or its file did not arrive. Deliver it",
            "{name} has no lines with the running numbers {numbers} ({count:,} in all). They were lost, or their file"
            " did not arrive. Deliver them",
            name=source.location,
            numbers=", ".join(named[:_HOLES_NAMED]) + (", …" if named[_HOLES_NAMED:] else ""),
            count=count,
        )
        days = day, max(each.days[1] for each in own)
        yield _Lack(f"{source.side} {files[0].source_in_ids} numbers {day}", reason, days, lines=min(count, 2**62))
