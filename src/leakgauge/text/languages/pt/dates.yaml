# Listing these under `months` would have such dates shifted, and so change the surrogates that users have stored.
other_month_names: janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
