after_names: 님 씨 께서 에게 입니다 는 가 를 을 와 과 께
