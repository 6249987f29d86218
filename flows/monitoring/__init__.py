"""Running a monitor on a schedule, and recording each run in MLflow."""
