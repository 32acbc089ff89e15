"""From a CSV, XLSX, XLS or ODS file to a grid of cells, each with its place in the file.

`table.read_table` is the way in. Nothing here knows what a column means.
"""
