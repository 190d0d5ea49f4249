"""Business files that release 0.2.0 has read in another way. Each format meets each fate in an interface of its own.

June 2 and 4 have one plain entry each. June 3 has those whose `id`, state, amount or key have changed since.
"""

from itertools import product
from pathlib import Path

STATE = Path(__file__).parent / "0.2.0-business" / "sqlite.tar.xz"
FINDINGS = STATE.with_name("findings.json")

BEFORE = ("02", "03")
# The file's name and days after the upgrade.
FATES = {
    "same": ("a", BEFORE),
    "grown": ("a", (*BEFORE, "04")),
    "pruned": ("a", (*BEFORE, "04")),
    "rolling": ("a", ("03", "04")),
    "gone": ("b", ("03", "04")),
}
OTHER_SIDE = {"02": {"OLD": 1}, "03": {"KEPT": 50, "UNDONE": 20}, "04": {"NEW": 2}}
# Amount, key, and whether it undoes. The first 7 is closed, and the 9 is paired.
ON_A_STATEMENT = {
    "02": [(1, "OLD", False)],
    "03": [
        (50, "KEPT", False),
        (20, "UNDONE", False),
        (-20, "UNDONE", True),
        *((each, "", False) for each in (7, 7, 9)),
    ],
    "04": [(2, "NEW", False)],
}


def balances(day):
    opening = sum(amount for each, entries in ON_A_STATEMENT.items() if each < day for amount, _, _ in entries)
    return opening, opening + sum(amount for amount, _, _ in ON_A_STATEMENT[day])


def mt940(days):
    lines = []
    for day in days:
        opening, closing = balances(day)
        lines += [f":20:{day}", ":25:1/2", f":28C:{day}", f":60F:C2606{day}EUR{opening},"]
        for place, (amount, key, undoes) in enumerate(ON_A_STATEMENT[day]):
            sign, code = "C" if amount > 0 else "D", "NRTI" if undoes else "NTRF"
            lines.append(f":61:2606{day}{sign}{abs(amount)},{code}{key or 'NONREF'}//B{day}{9 - place}")
        lines += [f":62F:C2606{day}EUR{closing},", "-"]
    return "\n".join([f"{{1:F01BANK}}{{2:O940{''.join(days)}}}{{4:", *lines[:-1], "-}\n"])


def camt(days):
    lines = []
    for day in days:
        lines.append(f"<Stmt><Id>{day}</Id><Acct><Id><IBAN>DE02</IBAN></Id></Acct>")
        for place, (amount, key, undoes) in enumerate(ON_A_STATEMENT[day]):
            code = f"<Cd>PMNT</Cd><Fmly><Cd>IDDT</Cd><SubFmlyCd>{'UPDD' if undoes else 'ESDD'}</SubFmlyCd></Fmly>"
            lines.append(
                f'<Ntry><Amt Ccy="EUR">{abs(amount)}</Amt><CdtDbtInd>{"CRDT" if amount > 0 else "DBIT"}</CdtDbtInd>'
                f"<Sts>BOOK</Sts><BookgDt><Dt>2026-06-{day}</Dt></BookgDt><BkTxCd><Domn>{code}</Domn></BkTxCd>"
                f"<NtryDtls><TxDtls><Refs><AcctSvcrRef>B{day}{9 - place}</AcctSvcrRef>"
                f"<EndToEndId>{key or 'NOTPROVIDED'}</EndToEndId></Refs></TxDtls></NtryDtls></Ntry>"
            )
        lines.append("</Stmt>")
    return "\n".join(["<Document><BkToCstmrStmt>", *lines, "</BkToCstmrStmt></Document>\n"])


def datev(days):
    rows = [
        f'"EXTF";700;21;"Buchungsstapel";13;202606{days[-1]}200000000;;;;;1;1;20260101;4',
        "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Belegdatum;Belegfeld 1;BU-Schlüssel",
    ]
    for day in days:
        rows += [f"{amount},00;S;{day}06;{key};40" for key, amount in OTHER_SIDE[day].items()]
        rows += [f"20,00;S;{day}06;UNDONE;80"] * (day == "03")
    return "\r\n".join([*rows, ""])


def edifact(days):
    messages = []
    for day in days:
        own = [(key, 9, f"MOA+77:{amount}:EUR'") for key, amount in OTHER_SIDE[day].items()]
        if day == "03":
            own += [("UNDONE", 17, "MOA+77:20:EUR'"), ("TAXED", 9, "MOA+79:100:EUR'MOA+388:119:EUR'")]
            own += [("TEST", 53, "MOA+77:3:EUR'")]
        for place, (key, function, total) in enumerate(own):
            messages.append(
                f"UNH+{day}{place}+INVOIC:D:96A:UN'BGM+380+{key}+{function}'DTM+137:202606{day}:102'"
                f"UNS+S'{total}UNT+{5 + total.count('MOA')}+{day}{place}'"
            )
    return "\n".join(["UNB+UNOC:3+A+B+260601:2000+1'", *messages, f"UNZ+{len(messages)}+1'\n"])


def pain(days):
    lines = []
    for day in days:
        lines.append(f"<PmtInf><ReqdColltnDt>2026-06-{day}</ReqdColltnDt>")
        lines += [
            f'<DrctDbtTxInf><PmtId><EndToEndId>{key}</EndToEndId></PmtId><InstdAmt Ccy="EUR">{amount}</InstdAmt>'
            "</DrctDbtTxInf>"
            for key, amount in OTHER_SIDE[day].items()
        ]
        lines.append("</PmtInf>")
    head = "<Document><CstmrDrctDbtInitn><GrpHdr><CreDtTm>2026-06-03T08:00:00</CreDtTm></GrpHdr>"
    return "\n".join([head, *lines, "</CstmrDrctDbtInitn></Document>\n"])


WRITERS = {"mt940": mt940, "camt": camt, "datev": datev, "edifact": edifact, "pain": pain}
SIDES = [*(("booked", name) for name in ("mt940", "camt", "datev", "edifact")), ("sent", "datev"), ("sent", "pain")]
CASES = {f"{side}-{name}-{fate}": (side, name, fate) for (side, name), fate in product(SIDES, FATES)}


def write(job, case, file, days):
    """In place of the case's other files."""
    _, name, _ = CASES[case]
    job.remove(f"{case}/partner-*")
    job.write(f"{case}/partner-{file}", WRITERS[name](days))
    more = {"mt940": {"PAID": 9}, "camt": {"PAID": 9}, "edifact": {"TAXED": 119}}.get(name, {})
    for day in days:
        own = OTHER_SIDE[day] | (more if day == "03" else {})
        job.sent(*(f"{key},2026-06-{day} 10:00,{value}" for key, value in own.items()), file=f"{case}/own-{day}.csv")


def interface(case, side, name):
    other = "sent" if side == "booked" else "booked"
    return {
        "name": case,
        "direction": "a->b",
        "expect_traffic": False,
        side: {"path": f"{case}/partner-*", "format": name},
        other: {"path": f"{case}/own-*", "key": "key", "time": "time", "value": "value"},
    }
