"""The demo's users. Their password is generated once, saved in its folder and printed at each start."""

import secrets
from pathlib import Path

from pydantic import BaseModel

from console.models import Key, Role, User

USERS = {
    "support": Role.SUPPORT,
    "support2": Role.SUPPORT,
    "supervisor": Role.SUPERVISOR,
    "engineer": Role.ENGINEER,
    "admin": Role.ADMIN,
}


class SignIns(BaseModel):
    password: str
    key: str  # the supervisor's
    channel_key: str = ""


def prepare_sign_ins(home: Path) -> SignIns:
    file = home / "sign-ins.json"
    is_prepared = file.exists() and User.objects.exists()
    sign_ins = SignIns.model_validate_json(file.read_bytes()) if is_prepared else _add_users()
    sign_ins.channel_key = sign_ins.channel_key or Key.objects.issue("demo channel")[1]
    file.touch(mode=0o600)
    file.write_text(sign_ins.model_dump_json())
    return sign_ins


def _add_users() -> SignIns:
    password = secrets.token_hex(6)
    for name, role in USERS.items():
        user, _ = User.objects.get_or_create(username=name, defaults={"role": role})
        user.set_password(password)
        user.save()
    _, key = Key.objects.issue("demo", User.objects.get(username="supervisor"))
    return SignIns(password=password, key=key)
