import pytest

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult
from support.jobs import metrics_of, read_lines, records_of
from support.llm_server import DROP, completion, knowing

TEXT = "Nora, a bassoonist, wrote from nora@example.org"
JUDGE = knowing({"Nora": "first_name", "nora@example.org": "email"})


def rewriting(rewrite):
    return lambda request: rewrite(request) if request.asks_for("rewritten_text") else JUDGE(request)


def careful(request):
    return completion({"rewritten_text": request.data.replace("Nora", "Someone")})


def careless(request):
    return completion({"rewritten_text": request.data})


def rewrite(llm, texts, *roles, strategy="rewrite", **settings):
    return Anonymizer(AnonymizerConfig(detector="rules", strategy=strategy, **llm.settings(*roles), **settings)).run(
        texts
    )


def rewrite_requests(llm):
    return [request for request in llm.requests if request.asks_for("rewritten_text")]


def test_the_rewriter_gets_its_goals_and_never_a_detected_value(llm):
    llm.respond = rewriting(careful)
    goals = {"kind": "rewrite", "protect": "the writer's trade", "preserve": "the complaint"}
    (outcome,) = rewrite(llm, [TEXT], strategy=goals).outcomes
    (request,) = rewrite_requests(llm)
    assert request.data == "Nora, a bassoonist, wrote from [EMAIL_1]"
    assert "the writer's trade" in request.instructions
    assert "the complaint" in request.instructions
    assert (outcome.coverage.verified_coverage, outcome.needs_human_review) == (1, False)


def test_a_leak_is_sent_back_for_repair(llm):
    llm.respond = rewriting(lambda request: careful(request) if "leaks" in request.message else careless(request))
    (outcome,) = rewrite(llm, [TEXT]).outcomes
    assert (outcome.repairs, outcome.shareable_text) == (1, "Someone, a bassoonist, wrote from [EMAIL_1]")


def test_what_still_leaks_is_withheld_from_the_shareable_file(llm, run_job, out):
    llm.respond = rewriting(careless)
    run_job([TEXT, "Nothing personal."], "--strategy", "rewrite")
    leaky = records_of(out)[0]
    assert (leaky["needs_human_review"], leaky["repairs"], leaky["leaked_entities"][0]["value"]) == (True, 2, "Nora")
    assert [line["text"] for line in read_lines(out / "anonymized.jsonl")] == [None, "Nothing personal."]
    assert metrics_of(out)["records"]["needs_human_review"] == 1


@pytest.mark.parametrize(
    "fault", [DROP, completion('{"rewritten_text": "Some', "length"), completion({"rewritten_text": " "})]
)
def test_one_failed_rewrite_of_five_keeps_the_other_four_and_shows_no_draft(llm, run_job, out, fault):
    llm.respond = rewriting(lambda request: fault if request.data.endswith("2") else careful(request))
    assert run_job([f"{TEXT} {number}" for number in range(5)], "--strategy", "rewrite").status == 3
    assert [line["entity_coverage"] for line in records_of(out)] == [1, 1, None, 1, 1]
    assert records_of(out)[2]["anonymized_text"] is None
    assert read_lines(out / "anonymized.jsonl")[2]["text"] is None


def test_half_a_name_is_not_fit_to_share(llm):
    judge = knowing({"Dr Nora Vance": "person"})
    llm.respond = lambda request: careful(request) if request.asks_for("rewritten_text") else judge(request)
    (outcome,) = rewrite(llm, ["Dr Nora Vance rang."], allow=["Nora Vance"]).outcomes
    assert (outcome.anonymized_text, outcome.needs_human_review) == ("Dr Someone Vance rang.", True)


def test_the_number_of_a_placeholder_is_no_leak(llm):
    kept = completion({"rewritten_text": "A toddler's parent wrote from [EMAIL_1]."})
    llm.respond = lambda request: kept if request.asks_for("rewritten_text") else knowing({"1": "age"})(request)
    assert not rewrite(llm, ["My son is 1, write to nora@example.org"]).outcomes[0].needs_human_review


def test_a_rewrite_that_no_judge_checked_is_withheld(llm):
    llm.respond = lambda request: careless(request) if request.asks_for("rewritten_text") else completion({})
    (row,) = rewrite(llm, [TEXT]).dataframe.to_dict("records")
    assert (row["anonymized_text"], row["needs_human_review"]) == (None, True)
    assert "Nora" in row["withheld_text"]


@pytest.mark.parametrize(("strategy", "prompts"), [("rewrite", 2), ("redact", 1)])
def test_strict_mode_changes_what_the_judge_is_asked_in_rewrite_mode_only(llm, strategy, prompts):
    llm.respond = rewriting(careful)
    for strict in (False, True):
        result = rewrite(llm, [TEXT], strategy=strategy, strict_entity_protection=strict)
        Anonymizer(AnonymizerConfig(**llm.settings())).evaluate(result)
    assert len({request.instructions for request in llm.requests if request.asks_for("entities")}) == prompts


def test_a_loaded_result_is_still_judged_strictly(llm, tmp_path):
    llm.respond = rewriting(careful)
    rewrite(llm, [TEXT], strict_entity_protection=True).save(tmp_path / "result.json")
    strict_prompt = llm.requests[0].instructions
    llm.respond = knowing({"bassoonist": "occupation"})
    other_judge = Anonymizer(AnonymizerConfig(**llm.settings(seed=2)))
    (outcome,) = other_judge.evaluate(AnonymizerResult.load(tmp_path / "result.json")).outcomes
    assert llm.requests[-1].instructions == strict_prompt
    assert outcome.needs_human_review


def test_a_long_record_is_rewritten_piece_by_piece_with_nothing_lost(llm):
    llm.respond = rewriting(careful)
    text = "\n\n".join(f"Nora wrote paragraph {number} about the weather." for number in range(400))
    assert rewrite(llm, [text]).outcomes[0].anonymized_text == text.replace("Nora", "Someone")
    assert len(rewrite_requests(llm)) > 1


def test_a_rewrite_judge_rates_each_rewrite(llm, run_job, out):
    marks = {"privacy": 5, "meaning": 4, "style": 3}
    llm.respond = lambda request: completion(marks) if request.asks_for("privacy") else rewriting(careful)(request)
    assert run_job([TEXT], "--strategy", "rewrite", **llm.settings("rewrite_judge")).status == 0
    assert records_of(out)[0]["ratings"] == marks
    assert metrics_of(out)["ratings"]["meaning"]["mean"] == 4


def test_repair_masks_the_leaks_and_reports_the_coverage_from_before(llm, run_job, out):
    llm.respond = knowing({"Nora": "first_name", "nora@example.org": "email", "bassoonist": "plays for Nora"})
    assert run_job([TEXT], "--repair").status == 0
    (line,) = records_of(out)
    assert line["anonymized_text"] == "[REDACTED_FIRST_NAME], a [REDACTED_OTHER], wrote from [REDACTED_EMAIL]"
    assert (line["verified_coverage"], line["repairs"]) == (pytest.approx(1 / 3), 2)
    assert metrics_of(out)["coverage"]["repairs"] == {"records": 1, "total": 2}
