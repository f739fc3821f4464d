"""How much a task may do without asking."""

from enum import StrEnum


class Mode(StrEnum):
    DISCUSS = "discuss"
    PLAN = "plan"
    INTERACTIVE = "interactive"
    CUSTOM = "custom"
    CRAFT = "craft"
    EXPERT = "expert"
    AUTO = "auto"

    @classmethod
    def _missing_(cls, value: object) -> "Mode | None":
        return cls.DISCUSS if value == "ask" else None

    @property
    def read_only(self) -> bool:
        return self in (Mode.DISCUSS, Mode.PLAN)
