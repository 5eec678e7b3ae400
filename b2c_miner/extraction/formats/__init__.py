"""Records in what is not a plain HTML page: application state, feeds, price lists, documents and archives."""
