"""The routes of Presidio's analyzer and anonymizer, for the clients that already speak to those."""
