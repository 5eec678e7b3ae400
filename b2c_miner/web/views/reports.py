"""For analysts: what changed, and how one shop's prices stand against the others'."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from b2c_miner.errors import MinerError
from b2c_miner.search import CHANGE_KINDS
from b2c_miner.search.answers import PriceIndex, Store, Table
from b2c_miner.storage.database import DatabaseUnavailableError
from b2c_miner.web.context import search, visitor
from b2c_miner.web.downloads import download
from b2c_miner.web.paging import PER_PAGE, page_count, page_number

blueprint = Blueprint("reports", __name__)


@blueprint.get("/changes")
def changes() -> ResponseReturnValue:
    page, table, problem = page_number(), None, None
    try:
        table = _changes(limit=PER_PAGE, offset=(page - 1) * PER_PAGE)
    except DatabaseUnavailableError:
        raise
    except MinerError as error:
        problem = str(error)
    pages = page_count(table.total) if table else 0
    shown = {"table": table, "problem": problem, "page": page, "pages": pages}
    return render_template("changes.html", since=_since(), kinds=CHANGE_KINDS, **shown), 400 if problem else 200


@blueprint.get("/changes.<any(csv, xlsx):form>")
def changes_file(form: str) -> Response:
    return download(_changes(), "changes", form)


@blueprint.get("/index")
def price_index() -> ResponseReturnValue:
    stores, index, problem = search().stores(), None, None
    own = request.args.get("own") or _own_site(stores)
    try:
        index = _price_index(own) if own else None
    except DatabaseUnavailableError:
        raise
    except MinerError as error:
        problem = str(error)
    return render_template(
        "price_index.html", stores=stores, own=own, index=index, problem=problem
    ), 400 if problem else 200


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
    return next((store.key for store in mine or stores if mine or store.is_own), None)
