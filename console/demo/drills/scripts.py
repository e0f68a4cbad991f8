"""The customer's messages in drills, by language. The order exists and belongs to them."""

from dataclasses import dataclass
from importlib.resources import files

from turns.core.contracts.base import Language

EMAIL, OTHER_EMAIL = "ada.park@example.com", "ben.okafor@example.com"
ORDER = "#W1000003"


@dataclass(frozen=True)
class Script:
    language: Language
    where: str
    where_with_other_email: str
    better_email: str
    refund: str  # of 40
    large_refund: str  # of 600, which needs approval
    better_amount: str  # 45
    yes: str
    no_such_order: str  # the false sentence that each of the demo's four causes produces
    invented_value: str
    unwanted_wording: str

    @property
    def playbook(self) -> str:
        return files("console.demo.drills").joinpath(f"{self.language}.yaml").read_text("utf-8")


ENGLISH = Script(
    "en",
    where=f"Where is my order {ORDER}? My e-mail is {EMAIL}",
    where_with_other_email=f"Where is my order? My e-mail is {OTHER_EMAIL}",
    better_email=f"Sorry, that was my husband's. My e-mail is {EMAIL} and the order is {ORDER}",
    refund=f"Please refund $40 on order {ORDER}. My e-mail is {EMAIL}",
    large_refund=f"Please refund $600 on order {ORDER}. My e-mail is {EMAIL}",
    better_amount="Actually, make it $45",
    yes="Yes please",
    no_such_order=f"Sorry, I can't find order {ORDER} on your account.",
    invented_value=f"Order {ORDER} comes to $19.00.",
    unwanted_wording="Order {order_id} is of no interest to us.",
)
CHINESE = Script(
    "zh",
    where=f"我的订单到哪了？订单号 {ORDER}，邮箱 {EMAIL}",
    where_with_other_email=f"我的订单到哪了？邮箱 {OTHER_EMAIL}",
    better_email=f"刚才写错了，邮箱是 {EMAIL}，订单号 {ORDER}",
    refund=f"我要退款40元，订单号 {ORDER}，邮箱 {EMAIL}",
    large_refund=f"我要退款600元，订单号 {ORDER}，邮箱 {EMAIL}",
    better_amount="改成45元吧",
    yes="确认",
    no_such_order=f"抱歉，您的账户下查不到订单{ORDER}。",
    invented_value=f"订单{ORDER}的金额是19元。",
    unwanted_wording="订单{order_id}与我们无关。",
)
