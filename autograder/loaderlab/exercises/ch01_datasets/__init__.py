CHAPTER = "01_datasets"
ORDER = (
    "diabetes_dataset",
    "frame_dataset",
    "load_parts",
    "split_dataset",
    "split_by_group",
    "scaled_dataset",
)
