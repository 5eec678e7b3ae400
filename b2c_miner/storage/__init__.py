"""Postgres: migrations, the page archive, and a module per aggregate. Functions take a transaction's cursor."""
