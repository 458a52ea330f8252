CHAPTER = "11_streaming"
ORDER = ("sharded_lines", "shuffle_buffer", "rank_epochs", "eval_share", "resumable")
