"""The customer's messages in drills. The order exists and belongs to them."""

from dataclasses import dataclass
from importlib.resources import files

EMAIL, OTHER_EMAIL = "ada.park@example.com", "ben.okafor@example.com"
ORDER = "#W1000003"


@dataclass(frozen=True)
class Script:
    playbook: str
    where: str
    where_with_other_email: str
    better_email: str
    no_such_order: str  # the false sentence that each of the demo's four causes produces


ENGLISH = Script(
    playbook=files("console.demo.drills").joinpath("playbook.yaml").read_text("utf-8"),
    where=f"Where is my order {ORDER}? My e-mail is {EMAIL}",
    where_with_other_email=f"Where is my order? My e-mail is {OTHER_EMAIL}",
    better_email=f"Sorry, that was my husband's. My e-mail is {EMAIL} and the order is {ORDER}",
    no_such_order=f"Sorry, I can't find order {ORDER} on your account.",
)
