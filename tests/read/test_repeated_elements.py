"""Paths that pick one of a repeated element, or join them all."""

import pytest
from harness import T

RECORD = f"<Tx><time>{T}</time><value>1</value><U>a</U><U/><U>b</U><S><R>c</R></S><S><R>d</R></S><One>e</One></Tx>"
FILES = {
    "xml": f"<D><Note>f</Note><Note>g</Note>{RECORD}</D>",
    "json": f"""{{"D": {{"Note": ["f", "g"], "Tx": [
        {{"time": "{T}", "value": 1, "U": ["a", null, "b"], "S": [{{"R": "c"}}, {{"R": "d"}}], "One": "e"}}]}}}}""",
}
CELLS = {"U.2": "b", "U.*": "a b", "S.1.R": "d", "S.*.R": "c d", "One.*": "e", "One.0": "e", "D.Note.*": "f g"}


@pytest.mark.parametrize(("ending", "records"), [("xml", "Tx"), ("json", "D.Tx")])
def test_a_number_picks_an_element_and_a_star_joins_them(job, ending, records):
    job.configure(sent={"path": f"sent.{ending}", "records": records, "key": list(CELLS)})
    job.write(f"sent.{ending}", FILES[ending])
    job.booked()
    job.run()
    assert job.findings() == [("|".join(CELLS.values()), "missing")]
