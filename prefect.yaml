name: gadmore

# Workers run the installed package, so there is no code to pull.
pull: []

definitions:
  work_pool: &work_pool
    name: gadmore
    job_variables:
      env:
        PREFECT_LOGGING_EXTRA_LOGGERS: gadmore

deployments:
  - name: full-benchmark
    description: Train on a suite's source graphs, and evaluate zero-shot on its targets.
    entrypoint: flows.benchmark.flow.full_benchmark
    parameters:
      suite: paper
      methods: all
      seeds: 5
    work_pool: *work_pool

  - name: retrain
    description: Train and register a detector, and make it the champion unless it is worse.
    entrypoint: flows.retraining.flow.retrain
    schedules:
      - cron: "0 3 * * 1"
        timezone: UTC
        slug: weekly
    work_pool: *work_pool

  - name: score
    description: Score a graph, or every graph in a folder, with the champion.
    entrypoint: flows.batch.flow.score_graphs
    work_pool: *work_pool
