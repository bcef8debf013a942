"""CSV and Parquet files of any size, scored a chunk at a time."""
