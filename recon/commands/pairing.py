"""Groups that people make and undo. The caller commits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from recon.alerts.watch import follow_decision
from recon.commands.trace import pruned_before
from recon.config.settings import Interface
from recon.errors import UsageError
from recon.ledger import days, decisions, findings, interfaces, search
from recon.match.lookups import GroupSums, events_of, subjects_of, sums_of
from recon.match.matcher import Matcher
from recon.model.clock import FOREVER
from recon.model.decision import DecisionKind, Signature
from recon.model.keys import NO_KEY, group_subject, logged_key, members_of, shown_key
from recon.model.message import Message
from recon.model.run import Filter
from recon.model.vocabulary import Match
from recon.report.listings import Listings
from recon.sources.cells.keys import spellings
from recon.support.text import counted
from recon.workspace import Workspace

# What a name can mean in one interface. Each meaning is a subject: a key, one use of it, or a group.
Meanings = Callable[[Interface, str], list[str]]
MOST_PAIRED = 100
_TOO_MANY = Message("A pair holds at most {count} records. Make several, or close the findings.", count=MOST_PAIRED)
_ONE_SIDED = Message("A pair needs a sent and a booked record. If there is no other side, close the findings.")
_NEXT_RUN = "The next `recon run` updates the findings and the days."


@dataclass(frozen=True)
class Paired:
    interface: Interface
    subject: str
    differing_sums: GroupSums | None


def pair(workspace: Workspace, signature: Signature, names: Sequence[str], where: Filter) -> list[str]:
    made = make_pair(workspace, signature, names, where)
    sentences = [f"Paired {shown_key(made.subject)} in {made.interface.label}.", _NEXT_RUN]
    if made.differing_sums:
        sent, booked = made.differing_sums.shown()
        sentences.append(
            f"The two sides do not agree: {sent} sent, {booked} booked. Unless more arrives, the group is a"
            " value_mismatch. Pair it with what is absent, or undo this with `recon unpair`."
        )
    return [" ".join(sentences)]


def make_pair(workspace: Workspace, signature: Signature, names: Sequence[str], where: Filter) -> Paired:
    """A name is a key, the `A + B` of a group, or a finding's id."""
    if not names:
        raise UsageError("name two or more keys, or accept every twin with --twins")
    require_few(len(names))
    interface, members = _resolved(workspace, names, where, partial(_archived, workspace), _unknown)
    if obstacle := _obstacle(workspace, interface):
        raise UsageError(obstacle)
    if len(members) < 2:
        raise UsageError("a pair needs two or more different keys. Name the sent one and the booked one")
    require_few(len(members))
    _require_events(workspace, interface, members)
    subject = group_subject(members)
    if any(members.issubset(each.members) for each in findings.pairs_of(workspace.ledger, interface.id)):
        raise UsageError(f"{shown_key(subject)} is paired already. `recon unpair` undoes that")
    with workspace.ledger.begin_nested():  # only a group that exists can be added up
        _make(workspace, signature, interface, [subject])
        sums = sums_of(_matcher(workspace, interface), members)
        if not (sums and sums.messages and sums.bookings):
            raise UsageError(_ONE_SIDED)
    return Paired(interface, subject, sums if sums.differs else None)


def require_few(count: int) -> None:
    if count > MOST_PAIRED:
        raise UsageError(_TOO_MANY)


def pair_twins(workspace: Workspace, signature: Signature, where: Filter) -> list[str]:
    """Those of the last run, less any that were closed or paired since."""
    lines = []
    for interface in _chosen(workspace, where):
        paired = _paired_keys(workspace, interface)
        twins = findings.open_twins(workspace.ledger, interface.id, where.incident)
        found = [keys for keys in twins if paired.isdisjoint(keys)]
        if found and (obstacle := _obstacle(workspace, interface)):
            raise UsageError(obstacle)
        made = sorted(map(group_subject, found))
        _make(workspace, signature, interface, made)
        lines += [f"{interface.label}: {shown_key(subject)}" for subject in made]
    if not lines:
        return ["No open finding has a twin, so nothing was paired."]
    return [*lines, f"Made {counted(len(lines), 'pair')}. {_NEXT_RUN}"]


def unpair(workspace: Workspace, signature: Signature, name: str, where: Filter) -> list[str]:
    """Undoes each pair that holds the key, or any key of the group."""
    interface, members = _resolved(workspace, [name], where, partial(_paired, workspace), _unpaired)
    return [*_undo(workspace, signature, interface, members), _NEXT_RUN]


def unpair_incident(workspace: Workspace, signature: Signature, where: Filter) -> list[str]:
    lines = []
    for interface in _chosen(workspace, where):
        found = search.oldest_first(workspace.ledger, interface.id, Filter(incident=where.incident))
        lines += _undo(workspace, signature, interface, {key for each in found for key in members_of(each.key or "")})
    if not lines:
        raise UsageError("no record of this incident is in a pair. Nothing was changed")
    return [*lines, _NEXT_RUN]


def _undo(workspace: Workspace, signature: Signature, interface: Interface, members: set[str]) -> list[str]:
    pairs = findings.pairs_of(workspace.ledger, interface.id)
    undone = [each.members for each in pairs if members.intersection(each.members)]
    keys = {member for each in undone for member in each}
    _require_events(workspace, interface, keys)
    if keys:  # their messages return to the queue with the next run, even if no run has seen the pair
        events = events_of(_matcher(workspace, interface), set(map(logged_key, keys)), None)
        days.mark_stale(workspace.ledger, interface.id, {event.day for event in events})
    made = [signature.decision(DecisionKind.UNPAIR, interface.id, group_subject(each)) for each in undone]
    decisions.add(workspace.ledger, made)
    return [f"Unpaired {shown_key(each.subject)} in {interface.label}." for each in made]


def _make(workspace: Workspace, signature: Signature, interface: Interface, made: Sequence[str]) -> None:
    ledger = workspace.ledger
    decisions.add(ledger, (signature.decision(DecisionKind.PAIR, interface.id, subject) for subject in made))
    # At once, so that nobody resends them.
    findings.take_out_of_queue(ledger, interface.id, [key for subject in made for key in members_of(subject)])
    if made:
        follow_decision(ledger, workspace.config, interface, signature.at, reopened=False)


def _chosen(workspace: Workspace, where: Filter) -> list[Interface]:
    ids = Listings(workspace.config, workspace.ledger).chosen(where)
    if chosen := [interface for interface in workspace.config.interface if interface.id in ids]:
        return chosen
    raise UsageError("no configured interface has this name and direction")


def _resolved(
    workspace: Workspace,
    names: Sequence[str],
    where: Filter,
    meanings: Meanings,
    unknown: Callable[[Workspace, Sequence[Interface], str], str],
) -> tuple[Interface, set[str]]:
    """The one interface that knows every name, and the stored keys that they stand for."""
    chosen = _chosen(workspace, where)
    found = {name: {each.id: meanings(each, name) for each in chosen} for name in names}
    homes = {name: [each.label for each in chosen if found[name][each.id]] for name in names}
    for name in names:
        if not homes[name]:
            raise UsageError(unknown(workspace, chosen, name))
    fitting = [each for each in chosen if all(found[name][each.id] for name in names)]
    if not fitting:
        places = "; ".join(f"{name} is in {', '.join(labels)}" for name, labels in homes.items())
        raise UsageError(f"only keys of one interface can be paired, but {places}. Close their findings instead")
    if len(fitting) > 1:
        labels = ", ".join(each.label for each in fitting)
        raise UsageError(f"several interfaces fit: {labels}. Choose one with --interface and --direction")
    (interface,) = fitting
    for name in names:
        if len(own := found[name][interface.id]) > 1:
            raise UsageError(_ambiguous(workspace, interface, name, own))
    return interface, {member for name in names for member in members_of(found[name][interface.id][0])}


def _archived(workspace: Workspace, interface: Interface, name: str) -> list[str]:
    if subject := findings.subject_with_id(workspace.ledger, interface.id, name):
        return [subject]
    if " + " in name and (groups := _groups_shown_as(workspace, interface, name)):
        return groups
    matcher = _matcher(workspace, interface)
    return _meant(name, interface, partial(subjects_of, matcher))


def _groups_shown_as(workspace: Workspace, interface: Interface, name: str) -> list[str]:
    return [each for each in findings.known_groups(workspace.ledger, interface.id) if shown_key(each) == name]


def _paired(workspace: Workspace, interface: Interface, name: str) -> list[str]:
    paired = _paired_keys(workspace, interface)
    if subject := findings.subject_with_id(workspace.ledger, interface.id, name):
        meant = [subject]
    else:
        meant = _groups_shown_as(workspace, interface, name) or _meant(
            name, interface, lambda keys: {member for member in paired if logged_key(member) in keys}
        )
    return [subject for subject in meant if paired.intersection(members_of(subject))]


def _meant(name: str, interface: Interface, known: Callable[[set[str]], set[str]]) -> list[str]:
    """A key that is written exactly so comes before other spellings, and before `A + B` as two keys."""
    found = known(spellings(name, interface))
    if exact := [subject for subject in found if shown_key(subject) == name]:
        return sorted(exact)
    if " + " not in name:
        return sorted(found)
    parts = [_meant(part.strip(), interface, known) for part in name.split(" + ")]
    if not all(parts):
        return []
    return next((part for part in parts if len(part) > 1), [group_subject({part[0] for part in parts})])


def _matcher(workspace: Workspace, interface: Interface) -> Matcher:
    archive = workspace.archive(interface.id)
    archive.require_whole()
    state = interfaces.state_of(workspace.ledger, interface.id)
    return workspace.matcher(interface, archive, state.clock if state else FOREVER)


def _paired_keys(workspace: Workspace, interface: Interface) -> set[str]:
    return {member for each in findings.pairs_of(workspace.ledger, interface.id) for member in each.members}


def _obstacle(workspace: Workspace, interface: Interface) -> str | None:
    if interface.match is Match.LATEST:
        return f'{interface.label} has `match = "latest"`, which has no groups. Correct the key at the receiver'
    return None


def _require_events(workspace: Workspace, interface: Interface, members: Collection[str]) -> None:
    if pruned := [each for each in findings.findings_about(workspace.ledger, interface.id, members) if each.pruned]:
        key = pruned[0].shown_key or NO_KEY
        raise UsageError(f"the events of {key} are pruned, so no run can judge it again. Close what is open instead")


def _unknown(workspace: Workspace, chosen: Sequence[Interface], name: str) -> str:
    before = pruned_before(workspace, [each.id for each in chosen])
    pruned = f". Events before {before} are pruned, and cannot be paired" if before else ""
    return f"no run has read the key {name}, and no record's finding has that id. `recon findings` lists both{pruned}"


def _unpaired(workspace: Workspace, chosen: Sequence[Interface], name: str) -> str:
    for interface in chosen:
        members = [member for subject in _archived(workspace, interface, name) for member in members_of(subject)]
        if members and sums_of(_matcher(workspace, interface), members):
            return f"a logged row names {name} with other keys; nobody paired it. Correct that row, or `key_pattern`"
    return f"{name} is in no pair. Name one of the paired keys, or the id of its finding"


def _ambiguous(workspace: Workspace, interface: Interface, name: str, meant: Sequence[str]) -> str:
    found = findings.findings_about(workspace.ledger, interface.id, meant)
    choices = ", ".join(f"{each.id} ({each.kind} on {each.day})" for each in found)
    advice = f"Name the id of its finding instead: {choices}" if found else "Wait for its finding, and name that id"
    return f"{name} stands for {len(meant)} records. {advice}"
