name: gadmore

# Workers run the installed package, so there is no code to pull.
pull: []

definitions:
  work_pool: &work_pool
    name: gadmore
    job_variables:
      env:
        PREFECT_LOGGING_EXTRA_LOGGERS: gadmore
        # The command `gadmore` sets the rest for itself. gadmore_app/own_process.py explains them.
        DO_NOT_TRACK: "1"
        PREFECT_SERVER_ANALYTICS_ENABLED: "false"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
        MLFLOW_DISABLE_TELEMETRY: "true"
        MLFLOW_MODEL_CATALOG_URI: ""
        MLFLOW_HTTP_REQUEST_MAX_RETRIES: "4"
        MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR: "1"
        MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR: "false"
        MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT: "true"
        MLFLOW_LOGGING_LEVEL: "WARNING"
        THP_MEM_ALLOC_ENABLE: "1"
        GOMP_SPINCOUNT: "2000"

deployments:
  - name: full-benchmark
    description: >-
      Train on a suite's source graphs, and evaluate zero-shot on its targets. The defaults
      download the paper's graphs and can take hours. For a first try, choose the suite demo.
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

  - name: monitor
    description: Take in the new files in a folder, and log the alerts that are new.
    entrypoint: flows.monitoring.flow.monitor_folder
    # Without the parameters folder and name, it watches the folder inbox in the home.
    schedules:
      - cron: "0 6 * * *"
        timezone: UTC
        slug: daily
    work_pool: *work_pool
