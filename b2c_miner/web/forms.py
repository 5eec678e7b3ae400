"""The forms that users fill in. They check shape and length; what is allowed is for the storage layer to say."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from flask import abort
from flask_wtf import FlaskForm
from wtforms import BooleanField, DecimalField, PasswordField, RadioField, SelectField, StringField, TextAreaField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length, NumberRange, Optional

from b2c_miner.errors import MinerError
from b2c_miner.storage.accounts import NotFoundError
from b2c_miner.storage.accounts.users import LONGEST_PASSWORD, SHORTEST_PASSWORD
from b2c_miner.storage.accounts.watches import Kind
from b2c_miner.storage.database import DatabaseUnavailableError
from b2c_miner.web.listing import VIEWS

WATCH_KINDS = {
    Kind.DROP: "The price drops",
    Kind.TARGET: "It reaches my price",
    Kind.RISE: "The price rises",
    Kind.RESTOCK: "It is back in stock",
}
TARGET_HELP = "An e-mail address or a webhook's URL. Alerts always show on your watches page too."

Line = partial(StringField, filters=[lambda text: (text or "").strip()])
View = partial(SelectField, choices=list(VIEWS.items()))
NewPassword = partial(
    PasswordField,
    validators=[InputRequired(), Length(SHORTEST_PASSWORD, LONGEST_PASSWORD)],
    description=f"At least {SHORTEST_PASSWORD} characters.",
    render_kw={"autocomplete": "new-password"},
)
Repeated = partial(
    PasswordField,
    "Repeat it",
    [InputRequired(), EqualTo("password", "The two passwords differ.")],
    render_kw={"autocomplete": "new-password"},
)
UserName = partial(Line, "User name", [DataRequired(), Length(max=64)], render_kw={"autocomplete": "username"})


def site_id(text: str | int | None) -> int | None:
    return int(text) if text else None


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # The application checks the token of every request, whether or not it has a form.

    @property
    def status(self) -> int:
        """Of the page that shows the form."""
        return 400 if self.errors else 200

    @contextmanager
    def showing_refusal(self, field: Any = None) -> Iterator[None]:
        """A refusal ends the block, and shows beside this field or above the form."""
        try:
            yield
        except (NotFoundError, DatabaseUnavailableError):
            raise
        except MinerError as error:
            (field.errors if field is not None else self.form_errors).append(str(error))

    def require_valid(self) -> None:
        """For a form of a field or two, whose limits the browser has already checked."""
        if not self.validate():
            abort(400, " ".join(f"{self[name].label.text}: {errors[0]}" for name, errors in self.errors.items()))


class SignInForm(Form):
    name = UserName()
    password = PasswordField("Password", [InputRequired()], render_kw={"autocomplete": "current-password"})


class SignUpForm(Form):
    name = UserName()
    password = NewPassword("Password")
    repeated = Repeated()


class PasswordForm(Form):
    current = PasswordField("Current password", [InputRequired()], render_kw={"autocomplete": "current-password"})
    password = NewPassword("New password")
    repeated = Repeated()


class ProfileForm(Form):
    display_name = Line("Name", [Length(max=80)], description="Shown on the pages that you publish.")
    preferred_view = View("Show results as")
    alert_target = Line("Send new watches' alerts to", description=TARGET_HELP)
    own_site_id = SelectField("My own shop", coerce=site_id, description="The price index starts from it.")


class SaveForm(Form):
    name = Line("Name", [DataRequired(), Length(max=80)])
    q = Line("Query")
    view = View("View", default="list")


class WatchForm(Form):
    kind = RadioField("Tell me when", choices=list(WATCH_KINDS.items()), default=Kind.DROP, coerce=Kind)
    target_price = DecimalField("My price", [Optional(), NumberRange(min=0)], places=None)
    site_id = SelectField("Shop", coerce=site_id)
    currency = SelectField("Currency", validate_choice=False)
    target = Line("Send alerts to", description=TARGET_HELP)


class VerticalForm(Form):
    title = Line("Title", [DataRequired(), Length(max=80)])
    slug = Line("Address", [DataRequired(), Length(max=60)], description="The page will be at /pages/ADDRESS.")
    description = TextAreaField("Introduction", [Length(max=500)], default="")
    query = Line("Query", [DataRequired()], description="What the page lists, such as a category and some filters.")
    view = View("Show results as", default="table")
    is_published = BooleanField("Publish it for everybody")
