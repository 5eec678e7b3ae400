"""For analysts: what changed, and how one shop's prices stand against the others'."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from b2c_miner.search import CHANGE_KINDS
from b2c_miner.search.answers import PriceIndex, Store, Table
from b2c_miner.web.context import on_refusal, search, visitor
from b2c_miner.web.downloads import download
from b2c_miner.web.paging import PER_PAGE, page_count, page_number

blueprint = Blueprint("reports", __name__)


@blueprint.get("/changes")
def changes() -> ResponseReturnValue:
    page, table, pages = page_number(), None, 0
    problems: list[str] = []
    with on_refusal(problems.append):
        table = _changes(limit=PER_PAGE, offset=(page - 1) * PER_PAGE)
        pages = page_count(table.total)
    shown = {"table": table, "problems": problems, "page": page, "pages": pages}
    return render_template("changes.html", since=_since(), kinds=CHANGE_KINDS, **shown), 400 if problems else 200


@blueprint.get("/changes.<any(csv, xlsx):form>")
def changes_file(form: str) -> Response:
    return download(_changes(), "changes", form)


@blueprint.get("/index")
def price_index() -> ResponseReturnValue:
    stores, index = search().stores(), None
    problems: list[str] = []
    if own := request.args.get("own") or _own_site(stores):
        with on_refusal(problems.append):
            index = _price_index(own)
    shown = {"stores": stores, "own": own, "index": index, "problems": problems}
    return render_template("price_index.html", **shown), 400 if problems else 200


@blueprint.get("/index.<any(csv, xlsx):form>")
def price_index_file(form: str) -> Response:
    return download(_price_index(request.args.get("own")).table, "price-index", form)


def _since() -> str:
    return request.args.get("since", "").strip() or "7d"


def _changes(*, limit: int | None = None, offset: int = 0) -> Table:
    kinds = [kind for kind in request.args.getlist("kind") if kind in CHANGE_KINDS]
    return search().changes(_since(), request.args.get("q", ""), kinds=kinds, limit=limit, offset=offset)


def _price_index(own: str | None) -> PriceIndex:
    return search().price_index(request.args.get("q", ""), own=own)


def _own_site(stores: list[Store]) -> str | None:
    """The one in the user's profile, or else the one marked for the whole installation."""
    user = visitor()
    mine = [store for store in stores if user and store.id == user.profile.own_site_id]
    marked = [store for store in stores if store.is_own]
    return next((store.key for store in mine + marked), None)
