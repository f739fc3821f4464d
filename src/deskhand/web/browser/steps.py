"""What a model can do on a page."""

import json
from typing import Literal

from pydantic import BaseModel


class Step(BaseModel, extra="forbid", frozen=True):
    action: Literal["click", "type", "select", "press"]
    ref: str
    text: str = ""

    def in_words(self, label: str) -> str:
        text = json.dumps(self.text, ensure_ascii=False)
        return {
            "click": f"Click {label}",
            "type": f"Type {text} into {label}",
            "select": f"Choose {text} in {label}",
            "press": f"Press {text} in {label}",
        }[self.action]
