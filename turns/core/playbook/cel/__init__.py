"""The part of the Common Expression Language that playbooks use. `playbook.expressions` is the way in.

It is written here because no Python library both follows the specification on mixed numbers and checks the
fields of a JSON record. What is left out (bytes, unsigned numbers, arithmetic on numbers) is refused at load.
"""
