"""What the warm process should do once, so that no child has to."""

import re
import sys
from collections.abc import Iterable

# Slow to import, and safe to fork afterwards.
LIBRARIES = (
    "numpy pandas scipy sklearn sympy matplotlib seaborn statsmodels networkx nltk PIL skimage "
    "torch torchvision torchdata tensorboard tqdm ipywidgets pytest datasets tokenizers pyarrow "
    "loaderlab"
)
_IMPORT = re.compile(
    rf"^[ \t]*((?:import|from) ({LIBRARIES.replace(' ', '|')})\b[\w., ]*?) *(?:\(|#.*)?$", re.M
)
_CHECK = re.compile(r"""\bcheck\(["'](\w+)["']""")
# The first use of each of these imports or caches a great deal.
_FIRST_USES = {
    r"torch\.utils\.data": "import torch; list(torch.utils.data.DataLoader([0], shuffle=True))",
    r"\boptim": "import torch; w = torch.zeros(1, requires_grad=True); w.sum().backward(); "
    "torch.optim.SGD([w], lr=1).step()",
    r"\bplt\.": "import io, matplotlib.pyplot as plt; plt.title('a'); "
    "plt.savefig(io.BytesIO()); plt.close()",
}
_FIRST_CHECK = """
import loaderlab.checking.display as display, loaderlab.exercises as exercises
verdict = exercises.find("first_batch").judge(lambda loader: loader.missing)
display.show("", "verdict", verdict=verdict)
import loaderlab.checking.slips.signs as signs
for sign in signs.SIGNS:  # `re` keeps each pattern that this compiles.
    list(signs.matches(sign, ""))
"""


class WarmUp:
    """The warm process is not confined, so it runs only what the instructor's code would."""

    def __init__(self, instructors_code: str) -> None:
        self._allowed = set(_statements_for(instructors_code))

    def needed_by(self, code: str) -> list[str]:
        return [statement for statement in _statements_for(code) if statement in self._allowed]


def imports_of(modules: Iterable[str]) -> list[str]:
    safe = {*LIBRARIES.split(), *sys.stdlib_module_names} - {"antigravity", "this", "turtle"}
    return [f"import {module}" for module in modules if module.partition(".")[0] in safe]


def _statements_for(code: str) -> list[str]:
    statements = []
    for line, library in _IMPORT.findall(code):
        # A list of names in parentheses goes on below.
        statements += [f"import {library}", re.sub(r"^from (\S+) import$", r"import \1", line)]
    statements += [use for pattern, use in _FIRST_USES.items() if re.search(pattern, code)]
    statements += [f"import loaderlab.exercises as e; e.find({i!r})" for i in _CHECK.findall(code)]
    statements += [_FIRST_CHECK] if _CHECK.search(code) else []
    return list(dict.fromkeys(statements))
