"""What the warm process should do once, so that no child has to."""

import re

# Slow to import, and safe to fork afterwards.
LIBRARIES = "numpy pandas scipy sklearn sympy matplotlib PIL torch torchvision torchdata"
_IMPORT = re.compile(
    rf"^(?:import|from) (?:{LIBRARIES.replace(' ', '|')})\b[\w., ]*$", flags=re.MULTILINE
)
# The first use of each of these imports or caches a great deal.
_FIRST_USES = {
    r"torch\.utils\.data": "import torch; list(torch.utils.data.DataLoader([0], shuffle=True))",
    r"\boptim": "import torch; w = torch.zeros(1, requires_grad=True); w.sum().backward(); "
    "torch.optim.SGD([w], lr=1).step()",
    r"matplotlib": "import io, matplotlib.pyplot as plt; plt.title('a'); "
    "plt.savefig(io.BytesIO()); plt.close()",
}


def warm_up_for(code: str) -> list[str]:
    """Statements to run ahead of an instructor's code. Those that fail are passed over."""
    statements = _IMPORT.findall(code)
    statements += [use for pattern, use in _FIRST_USES.items() if re.search(pattern, code)]
    statements += [
        f"from loaderlab.exercises import find; find({exercise_id!r})"
        for exercise_id in re.findall(r"""\bcheck\(["'](\w+)["']""", code)
    ]
    if "loaderlab" in code:
        statements.append("from loaderlab import check; import loaderlab.checking.display")
    return list(dict.fromkeys(statements))
