"""`recon init`: proposes readings of two samples, and drafts the pair on which they agree best.

`layouts`, `text_logs` and `tables` give each side's rows, and `period` cuts large ones to the same time. `agreement`
lets `keys`, `rows`, `values` and `times` settle their settings. `writer` writes them down, and `trial` reads the
samples once more by what was written.
"""
