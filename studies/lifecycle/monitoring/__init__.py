"""How a running cohort is doing. Nothing here splits an outcome by condition: that is the results' logged step."""
