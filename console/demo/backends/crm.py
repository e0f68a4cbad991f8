"""The example CRM, which takes sales requests and voids them."""

from console.demo.backends.backend import Backend, RefusalError, Text, find
from console.demo.backends.wire import Record


class Crm(Backend):
    def __init__(self) -> None:
        self.requests: dict[str, Record] = {}
        super().__init__(writes=[self.submit_request, self.void_request])

    def submit_request(
        self,
        need: Text,
        organization_region: Text,
        phone: Text | None = None,
        wechat: Text | None = None,
        may_call: bool | None = None,
        summary: Text | None = None,
    ) -> Record:
        if (phone is None) == (wechat is None):
            raise RefusalError("Give exactly one contact: phone or wechat.")
        request_id = f"REQ{len(self.requests) + 1:06}"
        self.requests[request_id] = {
            "request_id": request_id,
            "status": "submitted",
            "need": need,
            "organization_region": organization_region,
            "phone": phone,
            "wechat": wechat,
            "may_call": may_call,
            "summary": summary,
        }
        return {"request_id": request_id}

    def void_request(self, request_id: Text) -> Record:
        request = find(self.requests, "request", request_id)
        if request["status"] == "void":
            raise RefusalError(f"{request_id} is already void.")
        request["status"] = "void"
        return {"request_id": request_id}
