"""Versioned files: Parquet tables, safetensors arrays and JSON manifests. Nothing is pickled."""
