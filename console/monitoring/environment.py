from django.core.exceptions import ImproperlyConfigured

from console.site.environment import setting


def exports_traces() -> bool:
    """Whether OpenTelemetry's standard settings ask for traces. Its SDK reads the rest of them."""
    exporters = {name.strip() for name in setting("OTEL_TRACES_EXPORTER").lower().split(",")} - {""}
    has_endpoint = setting("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or setting("OTEL_EXPORTER_OTLP_ENDPOINT")
    if (
        setting("OTEL_SDK_DISABLED").lower() == "true"
        or exporters == {"none"}
        or not (exporters or has_endpoint)
    ):
        return False
    if exporters - {"otlp"}:
        raise ImproperlyConfigured("OTEL_TRACES_EXPORTER must be otlp or none.")
    protocol = setting("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or setting("OTEL_EXPORTER_OTLP_PROTOCOL")
    if protocol.lower() not in ("", "http/protobuf"):
        raise ImproperlyConfigured(
            "Warrant exports traces as http/protobuf. Set OTEL_EXPORTER_OTLP_PROTOCOL to that, "
            "with the receiver's HTTP port, usually 4318."
        )
    return True
