"""What every stage shares: the workspace, parameters, bookkeeping and the cache."""
