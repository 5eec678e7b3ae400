"""Postgres: the migrations, the page archive, and a module per aggregate. Functions take the cursor of a transaction."""
