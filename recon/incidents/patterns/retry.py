"""`retry`: the duplicates followed an attempt that timed out or failed."""

from collections.abc import Iterator

import numpy as np

from recon.incidents.conditions import Weights
from recon.incidents.evidence import Evidence, Explanation
from recon.incidents.records import Records
from recon.incidents.search import request_shares
from recon.incidents.significance import fisher, stands
from recon.model.incident import Cause, Pattern, Picture, Share
from recon.model.message import Message
from recon.model.vocabulary import Kind
from recon.sources.cells.columns import Integers

_FEWEST = 3


def retry(evidence: Evidence) -> Iterator[Explanation]:
    if len(evidence.findings(Kind.DUPLICATE)) < _FEWEST:
        return
    records = evidence.records(Kind.DUPLICATE)
    members, shares = records.is_hit & records.retried, request_shares(records)
    table = Weights(shares * records.is_hit, shares).table(records.retried, shares > 0)
    if members.sum() < _FEWEST or not stands(fisher(table), log_tried=0):
        return
    hit, others = int(members.sum()), int((records.is_hit & ~members).sum())
    ((retried, not_retried),) = evidence.summed(Kind.DUPLICATE, [_healthy_counts])
    inside = Share(Message("sent again after a failure"), hit, hit + int(retried))
    outside = Share(Message("all others"), others, others + int(not_retried))
    summary = Message(
        "Likely repeats that the receiver does not reject: {hit:,} of the {total:,} records that were sent again after"
        " a timeout or a failure were booked twice, and {others:,} of the other {rest:,}.",
        hit=inside.hit,
        total=inside.total,
        others=outside.hit,
        rest=outside.total,
    )
    cause = Cause(
        pattern=Pattern.RETRY, kind=Kind.DUPLICATE, summary=summary, picture=Picture(shares=(inside, outside))
    )
    yield Explanation(cause, evidence.ids(Kind.DUPLICATE, records.finding[members]))


def _healthy_counts(records: Records) -> Integers:
    return np.array([np.count_nonzero(records.is_healthy & each) for each in (records.retried, ~records.retried)])
