import socket

from console.demo.ports import remembered_port
from console.demo.storefront import serve_storefront


def test_the_shop_page_keeps_its_address_after_a_restart(db, tmp_path):
    def start():
        with serve_storefront("http://127.0.0.1:8000", remembered_port(tmp_path, "storefront")) as url:
            return url

    assert start() == start()


def test_a_port_that_is_taken_gives_way_to_one_that_is_then_kept(tmp_path):
    first = remembered_port(tmp_path, "shop")
    with socket.create_server(("127.0.0.1", first)):
        second = remembered_port(tmp_path, "shop")
    assert first != second == remembered_port(tmp_path, "shop")
