from review_fixtures import edit, folder, session_on, sheet_rows

__all__ = ["edit", "folder", "session_on", "sheet_rows"]
