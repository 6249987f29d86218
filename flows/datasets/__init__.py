"""The benchmark graphs: what they are, how they group into suites, and how their files arrive."""
