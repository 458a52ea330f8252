"""Exceptions whose type and text show their cause, whatever the exercise."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class KnownError:
    """An exception of this type, whose text matches the pattern, shows the named mistake."""

    type: type[BaseException]
    pattern: str
    name: str
    advice: str
    section: str | None = None

    def fits(self, error: BaseException) -> bool:
        return isinstance(error, self.type) and bool(re.search(self.pattern, str(error)))


# fmt: off
COMMON_ERRORS = (
    KnownError(NotImplementedError, "but not __getitems__", "loader-differs",
               "A `Subset` has a second way to fetch, so a loader would skip your `__getitem__`. "
               "Could your class hold a dataset, instead of being a `Subset`?"),
    KnownError(NotImplementedError, "__getitem__", "getitem-missing",
               "`Dataset`'s own `__getitem__` ran, so yours was not found. Look at its spelling "
               "(two underscores on each side) and its indentation."),
    KnownError(NotImplementedError, "forward", "forward-missing",
               "A module needs a `forward` method. Look at its spelling and its indentation."),
    KnownError(UnboundLocalError, "", "undefined-name",
               "On this input, no line of your function gave that variable a value before it was "
               "used."),
    KnownError(NameError, "", "undefined-name", "No line has set or imported that name."),
    KnownError(ImportError, "", "bad-import", "Look at the spelling of that import."),
    KnownError(AttributeError, r"before Module.__init__", "super-init-missing",
               "A module's `__init__` has to call its parent's before it stores any layer."),
    KnownError(AttributeError, "has no attribute 'next'", "next-method",
               "Iterators have no `.next()` method. Python has a built-in function for that."),
    KnownError(TypeError, "Loader' object is not an iterator", "next-on-loader",
               "You can loop over a loader, but it is not an iterator. Which function makes an "
               "iterator from it?"),
    KnownError(TypeError, "Loader' object is not subscriptable", "indexed-loader", "You can only "
               "loop over a loader. Do you index it, or give it to another loader as a dataset?"),
    KnownError(AttributeError, "^'(Subset|Items)' object has no", "assumes-dataset-kind",
               "A dataset may have only a length and items. Can you use just those?"),
    KnownError(TypeError, "'(slice|list|range)' object cannot be interp", "wrong-type",
               "One number is needed. A dataset takes one index at a time, and `range` a length."),
    KnownError(AttributeError, "'NoneType' .* '(id|num_workers)'", "no-worker-info",
               "`get_worker_info()` is `None` in the main process. `__init__` runs there, and so "
               "does `__iter__` if there are no workers."),
    KnownError(TypeError, "(Stream|'Rotating)' (object is not (subscriptable|an iter)|has no len)",
               "indexed-loader", "You can only loop over this object, or call `iter` on it. It has "
               "no positions, and it may have no length."),
    KnownError(TypeError, "'(Items|Subset|Gallery|tuple)' object does not support item assign",
               "input-changed", "You cannot replace an item of a dataset or a tuple. Make a new "
               "one. (To set an attribute, use a dot, and not `[ ]`.)"),
    KnownError(TypeError, r"iter\(\) returned non-iterator", "not-an-iterator",
               "`__iter__` has to `yield`, or to return an iterator: an object with `__next__`. A "
               "list is not one."),
    KnownError(RuntimeError, "generator raised StopIteration", "stop-iteration-escapes",
               "`next` went past the end, or you raise `StopIteration`. When nothing is left, a "
               "generator should `return`."),
    KnownError(TypeError, r"float\d*' object cannot be interp|slice indices|not float|got \(float",
               "float-for-int", "A whole number is needed here. `/` always gives a float, and so "
               "does `np.ceil`, or any calculation with a float in it."),
    KnownError(StopIteration, "", "single-use",
               "An iterator that has ended never starts again. Do you start a new pass then?"),
    KnownError(TypeError, "'set' object|Population must be a sequence", "set-has-no-order",
               "A set has no order, so you cannot index or shuffle it. A list has one. Braces "
               "with no `:` inside make a set too."),
    KnownError(ValueError, "closed file", "file-closed",
               "A file closes when its `with` block ends. When do you read it?"),
    KnownError(ValueError, "step must be greater|strides? .*is negative", "negative-stride",
               "PyTorch cannot use a backward slice. A tensor has a method that reverses it."),
    KnownError(Exception, "[Cc]annot (sample n_sample|take a larger)|larger than population",
               "no-replacement", "This many draws are possible only if a row can repeat."),
    KnownError(RuntimeError, "sum of probabilities <= 0", "invalid-weights", "All your weights are "
               "0. Does `//` or an array of integers round them? Or do you mix up ids and counts?"),
    KnownError(RuntimeError, "invalid multinomial|probability tensor", "invalid-weights",
               "A weight is negative, infinite or `nan`. Do you divide by a 0?"),
    KnownError(ValueError, "got num_samples=0", "rows-lost",
               "The dataset is empty, or the number of draws is 0. Which step leaves nothing?"),
    KnownError(ValueError, "Sum of input lengths", "sizes-miss-total", "The sizes must add up to "
               "the length of the dataset that you split. Do you calculate them from that length?"),
    KnownError(ValueError, "num_samples should be a positive integer", "wrong-num-samples",
               "`num_samples` is an `int`: the number of draws in one epoch."),
    KnownError(TypeError, r"object.__init__\(\) takes exactly one", "sampler-init-arguments",
               "The parent class takes no arguments. Older tutorials give `Sampler` the data."),
    KnownError(ValueError, "^batch_sampler option is mutually", "batch-sampler-and-options",
               "A batch sampler decides the size and the order. Which arguments must go?"),
    KnownError(ValueError, "drop_last should be a boolean", "flag-not-bool",
               "`drop_last` takes only Python's `True` or `False`. `bool(...)` gives one."),
    KnownError(FileNotFoundError, "No such file|cannot find", "wrong-path",
               "Compare that path with the files. Does it have the right folder and name?"),
    KnownError(TypeError, "but got (builtin_function_or_)?method", "missing-call",
               "You collected methods, and not their results. Which call has no parentheses?"),
    KnownError(Exception, "too many dimensions 'str'|invalid data type 'str'", "not-an-array",
               "A tensor holds only numbers, and this is text. Can it stay in a list?"),
    KnownError(Exception, "cannot be converted to Scalar", "item-of-many",
               "`.item()` needs a tensor with one number, and this one has several."),
    KnownError(TypeError, "expected Tensor as element|must be tuple of Tensors", "not-an-array",
               "That function takes a list of tensors. What did it get?"),
    KnownError(Exception, "NoneType", "unexpected-none",
               "Something is `None` here. Where does it come from? A function with no `return` "
               "gives `None`, and so does a call that works in place."),
    KnownError(Exception, "'(builtin_function_or_method|method|function|type)' object|"
               "unsupported operand.*(method|function)'|not (method|function)$", "missing-call",
               "A function or method is used here as a value. To call it, use parentheses."),
    KnownError(Exception, r"'str' object has no attribute '(r?glob|iterdir|joinpath|open|suffix|"
               r"read_text|read_bytes|stat|exists|is_dir|mkdir|stem|parent|resolve)'|"
               r"for /: 'str' and|Path' object has no attribute '(\w+swith|split|lower)'|"
               r'for \+: .\w*Path|not "\w*Path"|type .\w*Path. is not iterable', "path-type",
               "A path can be a `str` or a `Path`, and `Path(...)` accepts both. Only a `Path` has "
               "methods for files, and takes `/` to add a name."),
    KnownError(Exception, r"[Gg]enerator.*(not|but got|found) int|generator=int",
               "seed-for-generator",
               "`generator=` takes a `torch.Generator`. The seed is a number that you give to it."),
    KnownError(TypeError, "Tokenizer' object is not callable", "wrong-function",
               "This kind of tokenizer is not called. Use its method `encode`."),
    KnownError(TypeError, r"<lambda>\(\) missing 1", "wrong-arguments", "This `lambda` gets fewer "
               "arguments than it takes. A sort's `key` gets one item, and not two to compare."),
    KnownError(AssertionError, "group argument must be None", "wrong-arguments",
               "`Thread` takes its function by name, as `target=`."),
    KnownError(TypeError, "pic should be PIL Image or ndarray", "wrong-type",
               "`ToTensor` takes a PIL image or an array. This is not one. Do you need that step?"),
    KnownError(TypeError, r"transpose\(\).*(not tuple|takes 2|invalid comb)", "wrong-function",
               "A tensor's `transpose` swaps two axes. `permute` takes a new order for all."),
    KnownError(TypeError, "(?<!'module') object is not callable", "wrong-brackets",
               "Something that is not a function is called like one. What is it, and where does "
               "it come from? To index, use `[ ]`. An attribute needs no parentheses."),
    KnownError(TypeError, "'(int|float)' object is not (iterable|subscr)|'(int|float)' has no len|"
               "non-iterable|(iteration over|of) a 0-d", "wrong-type",
               "One number stands where several items are needed."),
    KnownError(TypeError, "'(zip|map|filter|enumerate|generator|dict_[a-z]+)' (has no len|"
               "object is not subscriptable)", "wrong-type",
               "You can loop over this object, but it is not a list. `list(...)` makes one."),
    KnownError(TypeError, "can only concatenate|can't multiply sequence", "list-and-tensor",
               "`+` joins two lists or two strings, and `*` repeats one. What is on each side?"),
    KnownError(TypeError, "list indices must be|only integer scalar arrays", "wrong-type", "A list "
               "takes one `int` or a slice. Keys work on a dict, and masks or lists on a tensor."),
    KnownError(TypeError, r"isinstance\(\) arg 2", "wrong-type", "`isinstance` needs a class, "
               "such as `torch.Tensor` or `list`. It cannot take a function or a string."),
    KnownError(IndexError, "list assignment index", "index-out-of-range", "Assigning to an index "
               "does not make a list longer. Use `append`, or use a dict."),
    KnownError(AttributeError, "is read-only|is not writable", "missing-call",
               "You cannot assign to this. If it is a method, call it with the value."),
    KnownError(AttributeError, "^'dict' object has no attribute 'add'", "wrong-brackets",
               "`{}` makes an empty dict. `set()` makes an empty set."),
    KnownError(AttributeError, "^'dict' object has no attribute '(?!append|extend|shape)",
               "wrong-brackets", "To get a value from a dict, write its key in `[ ]`, in quotes."),
    KnownError(AttributeError, "^'(list|tuple|numpy.ndarray|memmap|Series|DataFrame)' object has "
               "no attribute '(shape|float|long|to|permute|unsqueeze|view|clone|mean|sum)'",
               "missing-attribute", "A tensor has that attribute, but this is not a tensor yet."),
    KnownError(AttributeError, "^'list' object has no attribute '(add|push|size|length)'",
               "missing-attribute", "A list grows with `append`, and `len(...)` gives its length."),
    KnownError(AttributeError, "^'(int|float)' object has no attribute", "missing-attribute",
               "This is a plain number. A method belongs only to what stands just before its dot. "
               "To use it on a whole calculation, put that in parentheses."),
    KnownError(TypeError, r"Cannot interpret '\d+' as a data type", "wrong-arguments",
               "NumPy takes a whole shape as one tuple. The next argument is the dtype."),
    KnownError(AttributeError, "^'tuple' object has no attribute", "wrong-unpacking",
               "This is a whole tuple, such as a pair. Do you need one of its parts?"),
    KnownError(AttributeError, "has no attribute", "missing-attribute",
               "That type has no such attribute. Is the object what you expect? If it is, "
               "`dir(...)` lists the names that it has."),
    KnownError(TypeError, r"^[A-Z]\w*\(\) takes no arguments$", "wrong-arguments",
               "Python found no `__init__` that takes them. It has two underscores on each side."),
    KnownError(TypeError, r"combination of arguments - got \(\)", "wrong-arguments",
               "This call has no arguments, but it needs one, such as a size."),
    KnownError(TypeError, "(positional|keyword) argument|takes (no|exactly|at)|combination of "
               "arguments|multiple values", "wrong-arguments",
               "These arguments do not fit the function. Compare them with its definition."),
    KnownError(Exception, "stack expects each|expected sequence of length|inhomogeneous shape|"
               "must have the same shape", "cannot-batch",
               "Only pieces of one shape can be stacked along a new axis."),
    KnownError(RuntimeError, r"same dtype|expected scalar type|Found dtype|floating point",
               "wrong-dtype", "A tensor here has a dtype that the operation cannot take."),
    KnownError(Exception, r"must match the (existing )?size|Sizes of tensors must match|"
               r"cannot be multiplied|is invalid for input of size|[Tt]arget size|be broadcast",
               "shape-mismatch", "Two shapes do not fit. Print each `.shape` before this line."),
    KnownError(Exception, "Boolean value of Tensor|truth value of a", "tensor-as-condition",
               "This needs one true or false, and gets several. `if`, `and`, `or`, `not`, `in` and "
               "`.index` all need one. For each element, use `&`, `|` and `~`. To test for `None`, "
               "use `is`."),
    KnownError(TypeError, "'(tuple|torch.Size)' object cannot be interpreted", "wrong-length",
               "A shape has one size per axis. A length, as from `__len__`, is one of them."),
    KnownError(TypeError, r"super\(\) argument|'super' object", "super-init-missing",
               "To run the parent's `__init__`, write `super().__init__(...)`, with both `()`."),
    KnownError(AssertionError, "Size mismatch between tensors", "shape-mismatch", "These tensors "
               "need the same number of rows. Did you remove rows from only one of them?"),
    KnownError(KeyError, r"^tensor\(", "wrong-keys",
               "Two equal tensors are different keys in a dict. Use Python numbers."),
    KnownError(KeyError, "", "wrong-keys", "That key is not there. Print the keys, and compare."),
    KnownError(ValueError, "^sampler option is mutually exclusive", "sampler-and-shuffle",
               "A sampler decides the order by itself, so a loader takes it or `shuffle`, not "
               "both."),
    KnownError(ValueError, r"unpack \(expected [3-9], got 2", "wrong-unpacking", "Each value is a "
               "pair. If it comes from `enumerate`, the names for its item need their own `( )`."),
    KnownError(UnicodeDecodeError, "byte 0x89", "text-mode", "An image file holds bytes, not text. "
               "Which mode opens it?"),
    KnownError(ValueError, "values to unpack", "wrong-unpacking",
               "The names on the left do not fit the value on the right. Print that value: is it "
               "what you expect?"),
    KnownError(IndexError, "out of range|out of bounds|too many indices", "index-out-of-range",
               "An index goes past the end, or names an axis that is not there. Is it a position "
               "in this object, or in another one?"),
    KnownError(ZeroDivisionError, "", "division-by-zero", "Which count is 0 on this input?"),
    KnownError(Exception, "recursion (depth|required)", "endless",
               "Your code calls itself without end. What does each call get?"),
    KnownError(SystemExit, "", "exits", "An answer should return, not end the program."),
)
# fmt: on
