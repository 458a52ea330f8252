import torch
from torch.nn.utils.rnn import pad_sequence


# %% right: plain lists
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% right: pad everything, then cut
def skipgram_collate(samples, max_len=500):
    def grid(rows, dtype):
        return pad_sequence([torch.tensor(row, dtype=dtype) for row in rows], True)[:, :max_len]

    centers, contexts, negatives = zip(*samples)
    pairs = list(zip(contexts, negatives))
    return [
        torch.tensor(centers).view(-1, 1),
        grid([a + b for a, b in pairs], torch.int64),
        grid([[True] * len(a + b) for a, b in pairs], torch.bool),
        grid([[1] * len(a) + [0] * len(b) for a, b in pairs], torch.float32),
    ]


# %% wrong: mask-from-pad-id
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = words != 0
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: partly-truncated (labels of long contexts)
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[1.0] * len(near) + [0.0] * (width - len(near)) for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: partly-truncated (the mask)
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = pad_sequence([torch.ones(len(a + b)) for _, a, b in samples], True).bool()
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: not-truncated
def skipgram_collate(samples, max_len=500):
    rows = [near + far for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: cut-separately
def skipgram_collate(samples, max_len=500):
    rows = [near[:max_len] + far[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: cut-too-short (another default)
def skipgram_collate(samples, max_len=100):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: padded-too-far
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max_len
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: negatives-first
def skipgram_collate(samples, max_len=500):
    rows = [(far + near)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: padded-separately
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.cat([pad_sequence([torch.tensor(s[k]) for s in samples]) for k in (1, 2)]).T
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: labels-off-by-one
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j <= len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: rows-lost (long ones are dropped)
def skipgram_collate(samples, max_len=500):
    samples = [s for s in samples if len(s[1] + s[2]) <= max_len]
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: wrong-negatives
def skipgram_collate(samples, max_len=500):
    rows = [near[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: input-changed
def skipgram_collate(samples, max_len=500):
    rows = []
    for _, near, far in samples:
        near += far
        rows.append(near[:max_len])
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: labels-from-values
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(w in s[1]) for w in row] for s, row in zip(samples, words.tolist())]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: labels-mark-negatives
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = mask.float().tolist()
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: labels-inverted
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j >= len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: wrong-dtype (integer labels)
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[int(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: wrong-shape (flat centres)
def skipgram_collate(samples, max_len=500):
    rows = [(near + far)[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([s[0] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: list-and-tensor
def skipgram_collate(samples, max_len=500):
    rows = [(near + tuple(far))[:max_len] for _, near, far in samples]
    width = max(map(len, rows))
    words = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    mask = torch.tensor([[j < len(row) for j in range(width)] for row in rows])
    labels = [[float(j < len(near)) for j in range(width)] for _, near, _ in samples]
    return torch.tensor([[s[0]] for s in samples]), words, mask, torch.tensor(labels)


# %% wrong: not-truncated (a default of 512)
def skipgram_collate(samples, max_len=512):
    rows = [(c + n)[:max_len] for _, c, n in samples]
    L = max(map(len, rows))
    words = torch.tensor([r + [0] * (L - len(r)) for r in rows], dtype=torch.long)
    mask = torch.arange(L) < torch.tensor([len(r) for r in rows])[:, None]
    labels = (torch.arange(L) < torch.tensor([len(c) for _, c, _ in samples])[:, None]).float()
    centers = torch.tensor([[s[0]] for s in samples])
    return centers, words, mask, labels


# %% wrong: wrong-lengths (only the contexts are in the mask)
def skipgram_collate(samples, max_len=500):
    rows = [torch.tensor(contexts + negatives)[:max_len] for _, contexts, negatives in samples]
    words = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    mask = torch.arange(words.shape[1]) < torch.tensor([[len(sample[1])] for sample in samples])
    return torch.tensor([[sample[0]] for sample in samples]), words, mask, mask.float()


# %% wrong: wrong-dtype (an empty list in the first sample makes floats)
def skipgram_collate(samples, max_len=500):
    def padded(rows):
        return torch.nn.utils.rnn.pad_sequence([row[:max_len] for row in rows], batch_first=True)

    rows = [torch.cat([torch.tensor(first), torch.tensor(second)]) for _, first, second in samples]
    labels = [torch.tensor([1.0] * len(a) + [0.0] * len(b)) for _, a, b in samples]
    mask = padded([torch.ones(len(row), dtype=torch.bool) for row in rows])
    return torch.tensor([[center] for center, _, _ in samples]), padded(rows), mask, padded(labels)
