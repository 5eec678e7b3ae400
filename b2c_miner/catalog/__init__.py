"""From many shops' wording to one catalogue: fields, units, synonyms, categories and matching. No I/O but data files."""
