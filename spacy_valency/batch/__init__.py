"""Tagging whole corpora: in shards, on all cores or on a cluster, and resumably."""
