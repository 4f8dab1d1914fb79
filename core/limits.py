"""The limits on what is read, whatever the syntax. All are far above real use."""

MAX_FILE_BYTES = 512 * 2**20
MAX_PROJECT_FILE_BYTES = 2**20
MAX_DEPTH = 100
MAX_DIGITS = 100
MAX_PATTERN_SECONDS = 2

TOO_DEEP = f"Lists and maps are nested more than {MAX_DEPTH} deep"
