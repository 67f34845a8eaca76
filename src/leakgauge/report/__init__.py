"""A run's pages: the report that may be shared, and the review and labelling files that hold the records."""
