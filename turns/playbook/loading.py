from ruamel.yaml import YAML

from turns.playbook.grammar import Playbook


def parse_playbook(source: str) -> Playbook:
    return Playbook.model_validate(YAML(typ="safe", pure=True).load(source))
