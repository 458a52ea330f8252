CHAPTER = "00_start"
ORDER = ("make_batches",)
