"""Correcting the catalogue: doubtful matches, wrong merges, synonyms and bad observations."""

from datetime import datetime

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from b2c_miner.catalog.vocabulary import Kind
from b2c_miner.storage import history
from b2c_miner.storage.catalog import decisions, synonyms
from b2c_miner.web.context import attempt, transaction
from b2c_miner.web.paging import PER_PAGE, page_number, paged
from b2c_miner.web.security import back

blueprint = Blueprint("catalogue", __name__)


@blueprint.get("/matches")
def matches() -> str:
    page = page_number()
    with transaction() as cursor:
        pairs = decisions.review_queue(cursor, limit=PER_PAGE + 1, offset=(page - 1) * PER_PAGE)
    return render_template(
        "admin/matches.html", pairs=pairs[:PER_PAGE], page=page, pages=page + (len(pairs) > PER_PAGE)
    )


@blueprint.post("/products/<id:product_id>/merge")
def merge(product_id: int) -> ResponseReturnValue:
    with attempt("Merged them into one product.") as cursor:
        decisions.merge_products(cursor, product_id, _other_id())
    return back(".matches")


@blueprint.post("/products/<id:product_id>/keep-apart")
def keep_apart(product_id: int) -> ResponseReturnValue:
    with attempt("They stay two products.") as cursor:
        decisions.keep_apart(cursor, product_id, _other_id())
    return back(".matches")


@blueprint.get("/products/<id:product_id>")
def members(product_id: int) -> str:
    with transaction() as cursor:
        offers = decisions.explain_product(cursor, product_id)
    return render_template("admin/members.html", product_id=product_id, offers=offers)


@blueprint.post("/offers/<id:offer_id>/split")
def split(offer_id: int) -> ResponseReturnValue:
    with attempt("The offer is now a product of its own.") as cursor:
        decisions.split_offers(cursor, [offer_id])
    return back(".matches")


@blueprint.post("/offers/<id:offer_id>/strike")
def strike(offer_id: int) -> ResponseReturnValue:
    first_seen = request.form.get("first_seen", type=datetime.fromisoformat) or abort(400, "Name the observation.")
    with attempt("Struck the observation.") as cursor:
        history.strike(cursor, offer_id, first_seen)
    return back("home.index")


@blueprint.get("/synonyms")
def synonym_list() -> str:
    with transaction() as cursor:
        found = synonyms.list_synonyms(cursor, containing=request.args.get("q", ""))
    return render_template("admin/synonyms.html", synonyms=paged(found), kinds=Kind)


@blueprint.post("/synonyms")
def add_synonym() -> ResponseReturnValue:
    with attempt("Added the synonym.") as cursor:
        synonyms.add_synonym(cursor, request.form["kind"], request.form["term"], request.form["canonical"])
    return redirect(url_for(".synonym_list"))


@blueprint.post("/synonyms/remove")
def remove_synonym() -> ResponseReturnValue:
    with attempt("Switched the synonym off.") as cursor:
        synonyms.remove_synonym(cursor, request.form["kind"], request.form["term"])
    return back(".synonym_list")


def _other_id() -> int:
    return request.form.get("other", type=int) or abort(400, "Name the other product by its number.")
