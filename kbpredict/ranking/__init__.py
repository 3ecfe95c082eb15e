"""From candidates to suggestions: the mixing of sources and the cost of typos."""
