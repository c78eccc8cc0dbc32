"""From a policy or contract to a draft rules file."""
