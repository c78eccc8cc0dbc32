from review_fixtures import browser, edit, folder, session_on, sheet_rows

__all__ = ["browser", "edit", "folder", "session_on", "sheet_rows"]
