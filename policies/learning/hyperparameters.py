"""`qlearn`'s hyperparameters. This imports no numpy, so that commands start quickly."""

from typing import Literal

from pydantic import BaseModel, Field


class Hyperparameters(BaseModel):
    features: Literal["wedges19", "wedges27"] = Field("wedges27", description="qlearn's features")
    alpha: float = Field(0.05, gt=0, le=1, description="qlearn's learning rate")
    gamma: float = Field(0.95, ge=0, lt=1, description="qlearn's discount")
    shaping: bool = Field(True, description="reward qlearn for nearing a novel cell")
    count_bonus: float = Field(0, ge=0, le=10, description="qlearn's β, for rarely entered bins")
