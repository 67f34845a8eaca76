# Listing these under `months` would have such dates shifted, and so change the surrogates that users have stored.
other_month_names: januari februari maart april mei juni juli augustus september oktober november december
