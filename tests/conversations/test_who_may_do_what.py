from django.test import Client

from console.conversations.urls import urlpatterns
from tests.conversations.pages import url, words

READERS = {"support", "engineer", "supervisor"}
DRIVERS = {"support", "supervisor"}
ROUTES = {
    "list": ("get", READERS),
    "detail": ("get", READERS),
    "news": ("get", READERS),
    "version": ("get", READERS),
    "chat_start": ("get", READERS),
    "chat": ("get", READERS),
    "chat_news": ("get", READERS),
    "take_over": ("post", DRIVERS),
    "reply": ("post", DRIVERS),
    "hand_back": ("post", DRIVERS),
    "correct": ("get", {"supervisor"}),
}


def test_each_route_admits_its_roles_and_nobody_signed_out(
    world, signed_in, support, engineer, supervisor, admin
):
    chat = world.chat()
    clients = {user.role: signed_in(user) for user in (support, engineer, supervisor, admin)}
    for pattern in urlpatterns:
        method, roles = ROUTES[pattern.name]
        address = url(pattern.name, *(chat.id, 0)[: len(pattern.pattern.converters)])
        admitted = {
            role for role, client in clients.items() if getattr(client, method)(address).status_code != 403
        }
        assert admitted == roles, pattern.name
        assert getattr(Client(), method)(address).url.startswith("/sign-in/")


def test_a_page_offers_only_what_the_role_may_do(world, signed_in, support, engineer, supervisor):
    def offered(user):
        page = words(signed_in(user).get(url("detail", chat.id)))
        return [action for action in ("Take over", "Correct the state") if action in page]

    chat = world.chat()
    assert offered(engineer) == []
    assert offered(support) == ["Take over"]
    assert offered(supervisor) == ["Take over", "Correct the state"]
