"""One day's bookings in each business format, for the stored state."""

from typing import NamedTuple


class Entry(NamedTuple):
    key: str
    amount: int  # of the booking, also in its reversal
    reversal: bool = False


def camt(day, entries):
    def written(key, amount, reversal):
        direction = "CRDT" if (amount > 0) != reversal else "DBIT"
        return (
            f'<Ntry><Amt Ccy="EUR">{abs(amount)}</Amt><CdtDbtInd>{direction}</CdtDbtInd>'
            f"<RvslInd>{str(reversal).lower()}</RvslInd><Sts><Cd>BOOK</Cd></Sts>"
            f"<BookgDt><Dt>2026-06-{day}</Dt></BookgDt><AcctSvcrRef>{day}-{key}</AcctSvcrRef>"
            f"<NtryDtls><TxDtls><Refs><EndToEndId>{key}</EndToEndId></Refs></TxDtls></NtryDtls></Ntry>"
        )

    lines = [written(*each) for each in entries]
    return "\n".join(["<Document><BkToCstmrStmt><Stmt>", *lines, "</Stmt></BkToCstmrStmt></Document>\n"])


def mt940(day, entries, opening=0):
    def written(key, amount, reversal):
        return f":61:2606{day}{'R' * reversal}{'C' if amount > 0 else 'D'}{abs(amount)},NTRF{key}"

    def balance(amount):
        return f"{'D' if amount < 0 else 'C'}2606{day}EUR{abs(amount)},"

    closing = opening + sum(-amount if reversal else amount for _, amount, reversal in entries)
    head = [f":20:{day}", ":25:1/2", f":28C:{day}", f":60F:{balance(opening)}"]
    return "\n".join([*head, *(written(*each) for each in entries), f":62F:{balance(closing)}", "-\n"])


def datev(day, entries):
    def written(key, amount, reversal):
        return f"{abs(amount)},00;{'S' if amount > 0 else 'H'};{day}06;{key};{int(reversal)}\r\n"

    head = '"EXTF";700;21;"Buchungsstapel";13;;;;;;1;1;20260101;4\r\n'
    names = "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Belegdatum;Belegfeld 1;Generalumkehr (GU)\r\n"
    return head + names + "".join(written(*each) for each in entries)


def edifact(day, entries):
    def written(number, key, amount, reversal):
        return (
            f"UNH+{number}+INVOIC:D:96A:UN'BGM+380+{key}+{1 if reversal else 9}'DTM+137:202606{day}:102'"
            f"UNS+S'MOA+77:{amount}:EUR'UNT+6+{number}'"
        )

    messages = [written(number, *each) for number, each in enumerate(entries, 1)]
    return "\n".join([f"UNB+UNOC:3+A+B+2606{day}:2000+{day}'", *messages, f"UNZ+{len(messages)}+{day}'\n"])


FORMATS = {"camt": camt, "mt940": mt940, "datev": datev, "edifact": edifact}
