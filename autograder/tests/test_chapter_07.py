"""Chapter 07's cells that send a notebook's own code to a spawned worker."""

import nbformat
from nbclient import NotebookClient

from loaderlab.authoring.chapters import read_solution

# It sends its dataset by value, but itself by name, so the worker dies while it is being started.
FAULTY_WRAPPER = """
class ByValue(Dataset):
    def __init__(self, dataset): self.dataset = dataset
    def __len__(self): return len(self.dataset)
    def __reduce__(self): return ByValue, (cloudpickle.dumps(self.dataset),)
"""
TABLE = "table = torch.from_numpy(np.loadtxt(DATA / 'diabetes.csv.gz', delimiter=','))"


def test_a_lambda_and_a_faulty_wrapper_raise_and_never_hang(tmp_path):
    notebook = read_solution("07_workers")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    (by_name,) = (cell for cell in code if "collate_fn=lambda" in cell.source)
    (try_yours,) = (cell for cell in code if "ByValue(Ages())" in cell.source)
    faulty = nbformat.v4.new_code_cell(TABLE + FAULTY_WRAPPER)
    notebook.cells = [*code[:2], by_name, faulty, try_yours]

    resources = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(notebook, timeout=120, allow_errors=True, resources=resources).execute()

    printed = "".join(output.text for output in by_name.outputs)
    assert "a lambda under spawn: PicklingError" in printed
    (error,) = (output for output in try_yours.outputs if output.output_type == "error")
    assert "exited unexpectedly" in error.evalue
