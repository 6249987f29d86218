name: gadmore

# Workers run the installed package, so there is no code to pull.
pull: []

deployments:
  - name: full-benchmark
    description: Train on a suite's source graphs, and evaluate zero-shot on its targets.
    entrypoint: flows.benchmark.flow.full_benchmark
    parameters:
      suite: paper
      methods: all
      seeds: 5
    work_pool:
      name: gadmore
      job_variables:
        env:
          PREFECT_LOGGING_EXTRA_LOGGERS: gadmore
          # The same torch tuning as the command line's, in flows/cli/_main.py.
          THP_MEM_ALLOC_ENABLE: "1"
          GOMP_SPINCOUNT: "2000"
