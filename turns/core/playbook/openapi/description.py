"""Read an OpenAPI description and follow its references. Nothing is fetched."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from turns.core.playbook.errors import quoted

MAX_BYTES = 30_000_000  # of all its files together
_MAX_HOPS = 50
_REMOTE = re.compile(r"[A-Za-z][\w+.-]*:|//")

Json = dict[str, Any]


class DescriptionError(ValueError):
    """The message names the cause, for the command line."""


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def is_set(flag: object) -> bool:
    """Every YAML scalar is read as text, so that `no`, `1.10` and dates stay as they were typed."""
    return str(flag).lower() == "true"


class Description:
    """`read` gives the bytes of a file, by its path from the folder of the first."""

    def __init__(self, file: str, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._size = 0
        self._files: dict[str, Any] = {}
        self.root = mapping(self._file(file))
        if "swagger" in self.root:
            raise DescriptionError(f"{file} is Swagger 2. Convert it to OpenAPI 3 first.")
        if not re.match(r"3(\.|$)", str(self.root.get("openapi"))):
            raise DescriptionError(f"{file} is not OpenAPI 3: it has no `openapi: 3.x` at its top.")

    def resolve(self, value: object) -> Json:
        """What a `$ref` leads to, or the value itself. A circle of references says nothing."""
        node = mapping(value)
        for _ in range(_MAX_HOPS):
            if not isinstance(reference := node.get("$ref"), _Reference):
                return node
            node = mapping(self._target(reference))
        return {}

    def _target(self, reference: "_Reference") -> Any:
        file, _, pointer = reference.partition("#")
        subject = f"{reference.file}: the $ref {quoted(reference)}"
        if _REMOTE.match(file):
            raise DescriptionError(
                f"{subject} is remote. Save that file beside this one, and refer to it there."
            )
        path = posixpath.join(posixpath.dirname(reference.file), unquote(file)) if file else reference.file
        node = self._file(posixpath.normpath(path))
        if pointer and not pointer.startswith("/"):
            return {}  # a JSON Schema anchor
        for part in unquote(pointer).split("/")[1:]:
            key = part.replace("~1", "/").replace("~0", "~")
            children = (
                {str(n): each for n, each in enumerate(node)} if isinstance(node, list) else mapping(node)
            )
            if key not in children:
                raise DescriptionError(f"{subject} leads nowhere.")
            node = children[key]
        return node

    def _file(self, file: str) -> Any:
        if file not in self._files:
            content = self._read(file)
            self._size += len(content)
            if self._size > MAX_BYTES:
                raise DescriptionError(f"The description is over {MAX_BYTES // 10**6} MB.")
            self._files[file] = _prepared(_parse(content, file), file)
        return self._files[file]


class _Reference(str):
    __slots__ = ("file",)
    file: str  # where it stands, which a relative path starts from


def _parse(content: bytes, file: str) -> Any:
    try:
        return json.loads(content) if file.lower().endswith(".json") else YAML(typ="base").load(content)
    except json.JSONDecodeError as error:
        raise DescriptionError(f"{file}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DescriptionError(f"{file}:{line}: this is not valid YAML: {quoted(error.problem)}.") from None
    except RecursionError:
        raise DescriptionError(f"{file} is nested too deeply.") from None
    except (YAMLError, ValueError, OverflowError, AssertionError, TypeError) as error:
        raise DescriptionError(f"{file} cannot be read: {quoted(error)}. Save it as UTF-8.") from None


def _prepared(document: Any, file: str) -> Any:
    """Apply YAML's merge keys, and note on each reference which file it is in."""
    waiting, seen, mappings = [document], set(), []
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict | list) and id(node) not in seen:
            seen.add(id(node))
            waiting += reversed(node.values() if isinstance(node, dict) else node)
            mappings += [node] if isinstance(node, dict) else []
    for node in mappings:  # in the file's order, so that an anchor is merged before its aliases
        merged = node.pop("<<", None)
        for inherited in map(mapping, listed(merged) or [merged]):
            node |= {key: value for key, value in inherited.items() if key not in node}
        if isinstance(node.get("$ref"), str):
            node["$ref"] = _Reference(node["$ref"])
            node["$ref"].file = file
    return document
