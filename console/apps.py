from django.apps import AppConfig


class ConsoleConfig(AppConfig):
    name = "console"

    def ready(self) -> None:
        from console.site import wiring  # it imports models, which are loaded only now

        wiring.install()
