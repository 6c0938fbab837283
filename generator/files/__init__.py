"""Users' tables, in and out. No other package knows files' habits (docs/reference/files.md).

Reading goes from `disk` through `tables` (or `workbooks`), `header` and `body` to `columns`,
`all_columns`, `matrix` or `long_tables`. `labelling` writes a user's table back, and `writing`
writes our own.
"""
