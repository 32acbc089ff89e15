"""The spreadsheets that people take away: award lists, the readers' scores, and files to read."""
