"""`recon sign`: keeps a month's figures as a person has seen them."""

from collections.abc import Iterator
from dataclasses import replace

from recon.commands import run as nightly
from recon.commands.audit.evidence import evidence, month_named
from recon.commands.audit.page import LIMITS, NOT_SEEN
from recon.config.settings import Config
from recon.errors import ReconError, UsageError
from recon.ledger import runs
from recon.model.clock import days_text, now
from recon.model.decision import Signature, SignedMonth
from recon.model.listed import Listed
from recon.model.vocabulary import Exit
from recon.workspace import writing


def sign(config: Config, month_text: str, signature: Signature) -> list[str]:
    month = month_named(month_text, config)
    if month.end >= now():
        raise UsageError(f"{month_text} is not over, so it cannot be signed")
    options = nightly.Options(first_day=month.first_day, last_day=month.last_day)
    nightly.check(config, options)
    with writing(config) as workspace:
        ledger = workspace.ledger
        # The other months stay judged as they are, so the clock moves on only if it has not yet left this one.
        last = runs.last_reconciliation(ledger)
        result = nightly.reconcile(
            workspace, replace(options, as_of=last.clock if last and last.clock > month.end else None)
        )
        if result.status is Exit.INCOMPLETE:
            advice = "Mend its sources, or close each gap and unreadable line with a reason. Then sign again"
            raise ReconError(
                "\n".join([f"{month_text} was not seen whole, so it is not signed.", *result.lines, advice])
            )
        found = evidence(workspace, month_text, most_in_transit=0)
        signed = SignedMonth(
            month=month.name,
            user=signature.user,
            reason=signature.reason,
            at=signature.at,
            run=runs.newest_ids(ledger)[0],
            figures=found.figures,
        )
        runs.add_signature(ledger, signed)
        ledger.commit()
    return [
        *_told(found.listed),
        f"Signed {month.name} as {signature.user}. `recon audit --month {month.name}` lists later changes.",
    ]


def _told(found: Listed) -> Iterator[str]:
    def line(row: Listed, text: str) -> str:
        return f"{row['interface']} {row['direction']}: {text}"

    def figure(row: Listed, name: str, value: str) -> str:
        money = " ".join(filter(None, (row[value], row["currency"])))
        return f"{row[name]:,} ({money})" if row[value] else f"{row[name]:,}"

    for row in found["balances"]:
        names = ["open_at_start", "sent", "booked", "closed", *(["replaced"] if row["replaced"] else []), "open_at_end"]
        yield line(row, ", ".join(f"{name.replace('_', ' ')} {figure(row, name, f'{name}_value')}" for name in names))
    for row in found["findings"]:
        yield line(row, f"{row['state']} findings: {row['kind']} {figure(row, 'count', 'value')}")
    for row in found["not_seen"]:
        yield line(row, f"NOT SEEN: {NOT_SEEN[row['what']]}: {row['count']:,}")
    for row in found["limits"]:
        yield line(row, f"NOT COVERED: {days_text(row['first_day'], row['last_day'])}. {LIMITS[row['limit']]}")
