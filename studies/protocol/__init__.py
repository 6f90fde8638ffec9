"""What a study is. Needs no Django."""

from studies.protocol.conditions import Condition, Group
from studies.protocol.designs import DESIGNS, from_design
from studies.protocol.factors import Factor, Level
from studies.protocol.files import dump_protocol, load_protocol
from studies.protocol.study import Protocol
from studies.protocol.validation import ProtocolError, validate

__all__ = [
    "DESIGNS",
    "Condition",
    "Factor",
    "Group",
    "Level",
    "Protocol",
    "ProtocolError",
    "dump_protocol",
    "from_design",
    "load_protocol",
    "validate",
]
