"""The demo's script with the messages that the other drills need, and the same in Chinese."""

from dataclasses import asdict, dataclass
from pathlib import Path

from console.demo.drills import scripts
from console.demo.drills.scripts import EMAIL, ORDER, OTHER_EMAIL


@dataclass(frozen=True)
class FullScript(scripts.Script):
    language: str
    refund: str  # of 40
    large_refund: str  # of 600, which needs approval
    better_amount: str  # 45
    yes: str
    invented_value: str
    unwanted_wording: str


ENGLISH = FullScript(
    **asdict(scripts.ENGLISH),
    language="en",
    refund=f"Please refund $40 on order {ORDER}. My e-mail is {EMAIL}",
    large_refund=f"Please refund $600 on order {ORDER}. My e-mail is {EMAIL}",
    better_amount="Actually, make it $45",
    yes="Yes please",
    invented_value=f"Order {ORDER} comes to $19.00.",
    unwanted_wording="Order {order_id} is of no interest to us.",
)
CHINESE = FullScript(
    playbook=Path(__file__).with_name("zh.yaml").read_text("utf-8"),
    language="zh",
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
