"""Who can still be picked out. Each part is a figure of its own, with its own file."""

from typing import Annotated

from leakgauge.measure.figures.groups import TABLE_RISK, TableRisk
from leakgauge.measure.figures.linkage import LINKAGE, Linkage
from leakgauge.model.metrics import MetricsModel


class Risk(MetricsModel):
    """An entry is written as in `Figures`: `name: Annotated[Model | None, FIGURE] = None`."""

    linkage: Annotated[Linkage | None, LINKAGE] = None

    table: Annotated[TableRisk | None, TABLE_RISK] = None
