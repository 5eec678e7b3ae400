"""The wrappers that were learned for each site, and corrections to their fields."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from b2c_miner.extraction.wrappers.editing import Correction
from b2c_miner.storage import sites, wrapper_upkeep, wrappers
from b2c_miner.web.context import attempt, transaction
from b2c_miner.web.forms import CorrectionForm
from b2c_miner.web.paging import paged

blueprint = Blueprint("wrappers", __name__, url_prefix="/wrappers")

SAVED = "Saved. Crawls use it from now on; “b2c-miner reextract” applies it to what is stored."


@blueprint.get("")
def index() -> str:
    with transaction() as cursor:
        stored, coverage = wrappers.list_wrappers(cursor), wrappers.coverage(cursor)
    return render_template("admin/wrappers.html", wrappers=paged(stored), coverage=coverage)


@blueprint.route("/<id:wrapper_id>", methods=["GET", "POST"])
def show(wrapper_id: int) -> ResponseReturnValue:
    """After a correction, it shows what the field now reads on a few archived pages."""
    form, previews = CorrectionForm(), []
    if form.validate_on_submit():
        place: dict[str, Any] = {form.by.data: form.locator.data or None}
        correction = Correction(**place, rename=form.rename.data or None)
        with form.showing_refusal(), transaction() as cursor:
            previews = wrapper_upkeep.correct_field(cursor, wrapper_id, form.field.data, correction)
            flash(SAVED, "success")
    with transaction() as cursor:
        stored = wrappers.get_wrapper(cursor, wrapper_id, request.args.get("version", type=int))
        newest = wrappers.get_wrapper(cursor, wrapper_id).wrapper.version
    return render_template(
        "admin/wrapper.html", stored=stored, newest=newest, form=form, previews=previews
    ), form.status


@blueprint.post("/<id:wrapper_id>/<any(pin, unpin, off):change>")
def change_field(wrapper_id: int, change: str) -> ResponseReturnValue:
    with attempt(SAVED) as cursor:
        if change == "unpin":
            wrapper_upkeep.unpin_field(cursor, wrapper_id, request.form["field"])
        else:
            wrapper_upkeep.correct_field(cursor, wrapper_id, request.form["field"], Correction(enabled=change == "pin"))
    return redirect(url_for(".show", wrapper_id=wrapper_id))


@blueprint.post("/<id:wrapper_id>/restore/<id:version>")
def restore(wrapper_id: int, version: int) -> ResponseReturnValue:
    with attempt(SAVED) as cursor:
        wrapper_upkeep.restore(cursor, wrapper_id, version)
    return redirect(url_for(".show", wrapper_id=wrapper_id))


@blueprint.post("/<id:wrapper_id>/retire")
def retire(wrapper_id: int) -> ResponseReturnValue:
    with attempt("Retired. The general extractor reads its pages now.") as cursor:
        wrapper_upkeep.retire(cursor, wrapper_id)
    return redirect(url_for(".show", wrapper_id=wrapper_id))


@blueprint.post("/relearn")
def relearn() -> ResponseReturnValue:
    with attempt("Learned the site again from its archived pages.") as cursor:
        wrapper_upkeep.relearn(cursor, sites.find_site(cursor, request.form["site"]))
    return redirect(url_for(".index"))
