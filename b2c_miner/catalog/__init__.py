"""From many shops' wording to one catalogue: fields, units, synonyms, categories and matching."""
