"""`recon init`: proposes readings of two samples, and drafts the pair on which they agree best.

`sample` and `layouts` give each side's rows, `text_logs` those of a text log, and `period` cuts large ones to the same time.
`keys`, `rows`, `values` and `times` each settle their settings, in the order of `agreement`. `writer` writes them down, and
`trial` reads the samples once more by what was written.
"""
