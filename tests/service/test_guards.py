from support.service import running_service


def test_health_answers():
    with running_service() as client:
        assert client.get("/health").status_code == 200
