import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from console.demo import backends
from console.demo.backends import Crm, DataError, Shop, serve
from tests.console.demo.backends.calls import post

COMMAND = [sys.executable, "-m", "console.demo.backends"]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(backends.__file__).with_name("sample"), tmp_path / "data")


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_sample_orders_add_up_and_belong_to_their_users():
    shop = Shop.sample()
    assert sorted(shop.orders) == sorted(order for user in shop.users.values() for order in user["orders"])
    for order in shop.orders.values():
        assert sum(item["price"] for item in order["items"]) == order["payment_history"][0]["amount"]
        for item in order["items"]:
            assert shop.products[item["product_id"]]["variants"][item["item_id"]]["price"] == item["price"]


def test_a_file_saved_on_windows_reads_the_same(folder):
    orders = folder / "orders.json"
    orders.write_text(orders.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Shop.from_folder(folder).orders == Shop.sample().orders


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("users.json", "{", "{,", "users.json is not valid JSON.*line 1"),
        ("users.json", '"balance"', '"credit"', "in ada_park_1001.*needs a balance"),
        ("orders.json", '"status"', '"state"', "orders.json, in #W1000001: status"),
        ("orders.json", "640.0", '"640"', "items.0.price: must be a number"),
        ("orders.json", "ada_park_1001", "nobody", "#W1000001 names the unknown user nobody"),
    ],
)
def test_a_mistake_in_the_data_is_named(folder, name, old, new, cause):
    rewrite(folder / name, old, new)
    with pytest.raises(DataError, match=cause):
        Shop.from_folder(folder)


def test_the_shop_runs_alone_on_the_given_data(folder):
    rewrite(folder / "users.json", "ada.park@", "ada@")
    with subprocess.Popen([*COMMAND, "shop", "--data", folder], stdout=subprocess.PIPE, text=True) as process:
        try:
            server = SimpleNamespace(url=process.stdout.readline().split()[-1])
            found = post(server, "find_user_id_by_email", {"email": "ada@example.com"})
        finally:
            process.terminate()
    assert found.json() == {"user_id": "ada_park_1001"}


def test_the_command_says_why_it_cannot_start(tmp_path):
    with serve(Crm()) as busy:
        for arguments, cause in [
            (["shop", "--data", tmp_path], "orders.json: No such file"),
            (["crm", "--port", str(urlsplit(busy.url).port)], "Cannot listen on port"),
        ]:
            result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=60)
            assert result.returncode == 2
            assert cause in result.stderr
