"""The readers' workbook: the one file that names them."""

READERS = "readers.xlsx"
