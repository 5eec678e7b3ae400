"""The Scrapy signals of a crawl. Handlers may be async, and the crawl waits for them."""

page_read = object()
"""An HTML page was fetched, and extracted if it was above the threshold. Argument: `item`."""

pass_spent = object()
"""A pass has run out of pages or of budget. Argument: `site_pass`.

One worker gets it. Queuing more for the site, or raising its budget, keeps the pass open, and it is sent
again when that is spent.
"""

pass_closed = object()
"""Arguments: `site_pass`, `outcome`."""

frontier_lost = object()
"""Redis was emptied, or came back with an older state. The open passes have to be put back."""

frontier_drained = object()
"""Redis has nothing left for this worker's job. The worker exits unless a handler opens a pass."""
