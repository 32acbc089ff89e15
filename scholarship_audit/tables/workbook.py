"""A workbook's sheets, whichever program saved it. Its kind is told from its content, not from its name."""

import io
from zipfile import ZipFile

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.tables import limits
from scholarship_audit.tables.sheet import Choice, Sheets, TooLargeError
from scholarship_audit.tables.xlsx_parts import Parts

# How an XLSX or ODS file starts, and an XLS file.
ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"


def workbook_grids(data: bytes, file: str, choose: Choice) -> Sheets:
    try:
        return _sheets(data, file, choose)
    except TooLargeError as error:
        raise refusal("workbook_too_large", file=file) from error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # four parsers, each with many ways to fail on a damaged file
        raise refusal("workbook_damaged", file=file) from error


def _sheets(data: bytes, file: str, choose: Choice) -> Sheets:
    if data.startswith(OLE):
        from scholarship_audit.tables.xls import xls_sheets

        return xls_sheets(data, file, choose)
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise TooLargeError
        if (parts := Parts(archive)).is_workbook:
            from scholarship_audit.tables.xlsx import xlsx_sheets

            return xlsx_sheets(data, parts, file, choose)
        if "content.xml" in archive.namelist():
            from scholarship_audit.tables.ods import ods_sheets

            return ods_sheets(archive, file, choose)
    raise refusal("file_format", file=file)
