import pytest
from typer.main import get_command

from leakgauge.anonymize.settings import StrategySettings
from leakgauge.anonymize.strategies import SPAN_STRATEGIES, name_of
from leakgauge.cli import app
from leakgauge.flows.evaluate import evaluate
from support.replacing import KEY, OTHER_KEY, anonymized

NAME = ("person", "Nora Vance")
each_strategy = pytest.mark.parametrize("strategy", SPAN_STRATEGIES, ids=name_of)


@each_strategy
def test_a_listed_strategy_is_offered_everywhere(strategy):
    name = name_of(strategy)
    [flag] = [one for one in get_command(app).commands["run"].params if one.name == "strategy"]
    settings = StrategySettings(strategy=name, label_strategies={"city": name})
    assert settings.replace_strategies == (strategy(), strategy())
    assert name in flag.help
    assert name in evaluate.parameters.properties["strategy"]["enum"]


@each_strategy
def test_a_strategy_declares_whether_it_needs_the_key(strategy):
    outputs = {anonymized(strategy(), NAME, key=key) for key in (KEY, OTHER_KEY)}
    assert strategy.needs_key == (len(outputs) == 2)


@each_strategy
def test_a_strategy_declares_whether_it_reveals_values(strategy):
    assert strategy.reveals_values == ("Nora Vance" in anonymized(strategy(), NAME))
