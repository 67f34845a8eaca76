import pytest

from leakgauge.measure.figures.estimate import Estimate
from support.reports import NORA, clean, estimate_of, failed, leaky, ranked, repaired, with_estimate
from support.runs import run_of
from support.scoring import measured, outcome

TEXT = "Nora wrote to us about a late parcel"


def output(outcomes, hidden=None):
    estimate = Estimate(reason="none") if hidden is None else estimate_of(hidden, low=0)
    return with_estimate(run_of(outcomes), estimate).metrics


def order(**outputs):
    return [row.output for row in ranked(outputs).ranking]


def masking(*masked):
    return outcome(TEXT, None, [(value, "other") for value in masked], NORA)


def test_the_masked_share_counts_letters_with_repairs_and_without_failed_or_rewritten_records():
    rewritten = outcome("Nora wrote", seen=NORA, key=3, rewritten=True, anonymized_text="Someone wrote")
    assert measured([clean(), repaired(leaky(1)), failed(2), rewritten])[0].masking.share == (4 + 5) / (9 + 5)
    assert measured([failed(), rewritten])[0].masking.share is None


@pytest.mark.parametrize("hidden", [(None, None, None), (1, 0.9, 0)], ids=["coverage", "estimate"])
def test_an_output_that_masks_everything_comes_last(hidden):
    all_, good, lazy = map(output, ([masking(TEXT)], [masking("Nora")], [masking()]), hidden)
    assert order(all=all_, good=good, lazy=lazy) == ["good", "lazy", "all"]


def test_masking_a_text_that_is_all_personal_is_not_too_much():
    assert order(all=output([repaired(leaky())], 1), lazy=output([leaky()], 0)) == ["all", "lazy"]


@pytest.mark.parametrize(("high", "low"), [(None, None), (0.95, 0)], ids=["coverage", "estimate"])
def test_a_failed_record_costs_an_output_only_its_own_share(high, low):
    outputs = {
        "blank": output([clean(), clean(1), failed(2)], high),
        "lazy": output(list(map(leaky, range(3))), low),
        "broken": output(list(map(failed, range(3)))),
        "whole": output(list(map(clean, range(3))), high),
    }
    assert order(**outputs) == ["whole", "blank", "lazy", "broken"]


def test_the_estimate_decides_unless_an_output_has_only_coverage():
    flattered, better = output([clean()], 0.7), output([clean(), leaky(1)], 0.9)
    assert order(flattered=flattered, better=better) == ["better", "flattered"]
    assert order(flattered=flattered, better=better, lazy=output([leaky()])) == ["flattered", "better", "lazy"]


def test_precisions_near_zero_do_not_outweigh_what_is_hidden():
    def with_precision(hidden, precision):
        metrics = output([masking("Nora")], hidden)
        return metrics.model_copy(update={"masking": metrics.masking.model_copy(update={"precision": precision})})

    assert order(leaky=with_precision(0.5, 0.002), tight=with_precision(0.95, 0)) == ["tight", "leaky"]
