around_a_day: 年 月 日
