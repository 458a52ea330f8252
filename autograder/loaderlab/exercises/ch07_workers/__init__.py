CHAPTER = "07_workers"
ORDER = ("worker_loader", "by_value", "record_file", "noisy_dataset", "seed_worker")
