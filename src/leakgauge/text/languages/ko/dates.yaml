around_a_day: 년 월 일
