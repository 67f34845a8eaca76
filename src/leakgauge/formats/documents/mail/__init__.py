"""Mail: one message in a file, or many in an mbox."""
