"""The slips that a pattern can describe. `patterns.py` says what the capitals match."""

from loaderlab.checking.slips.expressions import NOT_CALLED
from loaderlab.checking.slips.patterns import Rule
from loaderlab.checking.slips.retrial import Effect

# fmt: off
# Right code seldom looks like these, so they are tried on every answer that fails.
SUSPICIOUS = (
    Rule("wrong-operator", "VAR == A -> VAR = A", "`==` only compares, so `{VAR}` stays as it "
         "was. To assign, use `=`.", Effect.CHANGES),
    Rule("wrong-operator", "VAR = +A -> VAR += A", "`=+` sets `{VAR}` to `{A}`. To add, use "
         "`+=`.", Effect.CHANGES),
    Rule("wrong-operator", "++VAR -> VAR += 1; --VAR -> VAR -= 1", "Python has no `++` or `--`, "
         "so this line does nothing. Use `+= 1` or `-= 1`.", Effect.CHANGES),
    Rule("wrong-operator", "VAR < -A -> VAR = A", "`<-` does not assign in Python. It compares. "
         "Use `=`.", Effect.CHANGES),
    Rule("wrong-operator", "return A and B -> return A, B; yield A and B -> yield A, B",
         "`and` gives only one of its two sides. To give both, put a comma between them.",
         Effect.HELPS),
    Rule("wrong-condition", "A and B or C -> B if A else C", "`and` with `or` is not a safe way "
         "to choose between two values. Use `if` and `else`."),
    # Unlike `list`, a comprehension takes steps, so it is stopped if the iterator is endless.
    Rule("single-use", "ITERATOR -> [each for each in ITERATOR]", "This line makes an iterator. It "
         "does nothing until a loop reads it, and then it is empty. `list(...)` keeps its items.",
         Effect.HELPS),
    Rule("arguments-swapped", "filter(A, B) -> filter(B, A); map(A, B) -> map(B, A)", "In `{it}`, "
         "the function has to come first, and the items second.", Effect.HELPS),
    Rule("wrong-arguments", "A(B, *C) -> A(B, **C)", "One `*` gives only the keys of `{C}`. To "
         "give each entry as an argument, write `**`.", Effect.HELPS),
    Rule("wrong-operator", "VAR: A -> VAR = A", "A `:` assigns nothing. Use `=`.", Effect.CHANGES),
    Rule("wrong-operator", "A.ceil(B // C) -> A.ceil(B / C)", "`//` has already rounded down, so "
         "`ceil` has nothing left to round up.", Effect.HELPS),
    Rule("wrong-brackets", "A.iloc(B) -> A.iloc[B]; A.loc(B) -> A.loc[B]", "`.iloc` and `.loc` "
         "take square brackets.", Effect.CHANGES),
    Rule("result-discarded", "A.shuffle(list(B)) -> A.shuffle(B)", "`list` makes a copy, and only "
         "that copy is shuffled.", Effect.CHANGES),
    Rule("wrong-operator", "A ^ B -> A ** B", "`^` is not a power in Python. That is `**`."),
    Rule("wrong-arguments", "np.append(A, B) -> np.append(A, B, axis=0)", "Without `axis`, "
         "`np.append` flattens both arrays into one row.", Effect.HELPS),
    Rule("wrong-operator", "~A -> not A", "`~` is for a tensor of bools. For one `True` or "
         "`False`, use `not`."),
    Rule("stray-comma", "VAR = A, -> VAR = A; return A, -> return A", "The comma at the end of "
         "this line puts `{A}` inside a tuple.", Effect.CHANGES),
    Rule("missing-raise", "ERROR -> raise ERROR; return ERROR -> raise ERROR", "This line makes "
         "an error, but only `raise` raises it.", Effect.HELPS),
    Rule("returns-none", "OBJECT -> return OBJECT", "This line makes an object, and then your "
         "function goes on without it. Is a `return` missing?"),
    Rule("return-in-generator", "return YIELDED -> yield YIELDED; "
         "return YIELDED -> return (yield from YIELDED)", "In a function that has a `yield`, "
         "`return` only ends it. Nobody gets `{YIELDED}`."),
    Rule("wrong-condition", "A == B or WORD -> A in (B, WORD); "
         "A in (B or WORD) -> A in (B, WORD); A == (B or WORD) -> A in (B, WORD); "
         "A != B and WORD -> A not in (B, WORD)", "`{WORD}` is not compared with `{A}` here. Each "
         "value needs its own comparison."),
    Rule("wrong-condition", "isinstance(A, B or C) -> isinstance(A, (B, C)); "
         "A.endswith(B or C) -> A.endswith((B, C))", "`{B} or {C}` is only `{B}`. Use a tuple."),
    Rule("wrong-condition", "A == B.nan -> A != A; A != B.nan -> A == A", "`nan` is not equal to "
         "anything, not even to `nan`. Use `isnan`.", Effect.CHANGES),
    Rule("wrong-condition", "type(A) == B -> isinstance(A, B); type(A) is B -> isinstance(A, B); "
         "type(A) != B -> not isinstance(A, B); A.__class__ == B -> isinstance(A, B)",
         "This tests for exactly `{B}`, so it misses a subclass. `isinstance` does not."),
    Rule("wrong-quotes", "'True' -> True; 'False' -> False; 'None' -> None", "In quotes, {it} is "
         "only text. Remove the quotes.", Effect.CHANGES),
    Rule("arguments-swapped", "range(A, WORD, B) -> range(A, B, WORD)", "The arguments are in the "
         "wrong order. `range` takes start, stop and step."),
    Rule("wrong-arguments", "zip(A) -> zip(*A)", "`{it}` has one argument, so it pairs nothing. "
         "A `*` before `{A}` gives each of its items as an argument."),
    Rule("wrong-dtype", "torch.Tensor(A) -> torch.tensor(A)", "`torch.Tensor` always makes "
         "floats. `torch.tensor`, with a small `t`, keeps the values' dtype.", Effect.CHANGES),
    Rule("wrong-loop", "if A: pass -> if A: continue", "`pass` does nothing, so the lines below "
         "it still run. `continue` goes to the loop's next item."),
)

# Right code is full of these, so they are tried only in a search. The likeliest go first.
UNUSED = (
    Rule("returns-none", "UNUSED = A -> return A", "Your code never uses what is in `{UNUSED}`. Is "
         "a `return` missing?"),
    Rule("wrong-unpacking", "A, UNUSED -> A; UNUSED, A -> A", "This value is not a pair here, so "
         "there is no `{UNUSED}` to unpack."),
    Rule("wrong-variable", "VALUE -> SPARE; TENSOR -> torch.cat(SPARE)", "Your code never uses "
         "what is in `{SPARE}`. Should it take the place of `{it}`?"),
    Rule("wrong-variable", "SEVERAL -> SEVERAL[SPARE]", "Your code never uses what is in "
         "`{SPARE}`. Do you need all of `{it}`, or one item?"),
)
SLIPS = (
    Rule("returns-none", "print(A) -> return A; A(B) -> return A(B); VAR -> return VAR",
         "This line does not give its value to the caller. Is a `return` missing?"),
    Rule("no-index-error", "raise A -> raise IndexError", "This line raises another error."),
    Rule("off-by-one", "range(1, A + 1) -> range(A)", "`{it}` starts at 1, but an index at 0."),
    Rule("wrong-yield", "return A <-> yield A; return A -> yield from A", "`return` ends a "
         "function. `yield` gives one item, and then goes on. Which does this line need?"),
    Rule("wrong-yield", "yield A <-> yield from A; A() -> yield from A()", "`yield` gives its "
         "value as one item. `yield from` gives each item inside it. Which does this line need?"),
    Rule("missing-call", "UNCALLED -> UNCALLED(); UNCALLED -> UNCALLED(0); "
         "UNCALLED -> UNCALLED(OWN)", NOT_CALLED),
    Rule("wrong-brackets", "FUNCTION() -> FUNCTION; FUNCTION(A) -> FUNCTION", "`{it}` calls the "
         "function at once. Here you need the function itself, with no parentheses."),
    Rule("wrong-loop", "LOOPED -> range(LOOPED); LOOPED -> range(len(LOOPED)); "
         "LOOPED -> enumerate(LOOPED); LOOPED -> zip(*LOOPED); LOOPED -> LOOPED.items(); "
         "LOOPED -> LOOPED.values(); range(A) -> A; range(len(A)) -> A; enumerate(A) -> A",
         "A loop over `{it}` does not give what you use. Do you need items, positions or pairs? "
         "Look at `range`, `enumerate`, `zip` and `.items()`."),
    Rule("wrong-loop", "break <-> continue; pass -> continue; pass -> break; return -> continue; "
         "break -> return; return A -> continue", "`return` ends a function, `break` ends one "
         "loop, `continue` goes to its next item, and `pass` does nothing. Which do you need?"),
    Rule("wrong-unpacking", "A, B = C -> A, B = zip(*C)", "`{C}` holds many pairs, and is not one "
         "pair. `zip(*...)` gives all the first parts, and all the second parts."),
    Rule("wrong-operator", "VAR = A <-> VAR += A", "`=` replaces `{VAR}`, and `+=` adds to it. "
         "Which does this line need?"),
    Rule("wrong-operator", "A = VAR -> VAR = A", "`=` changes the name on its left. Which of the "
         "two should change here?"),
    Rule("wrong-operator", "A = B = C -> A = B == C", "The second `=` assigns. `==` compares."),
    Rule("wrong-condition", "A == LIST -> A in LIST; A != LIST -> A not in LIST; A in B -> A == B",
         "`==` and `!=` compare with the whole of something. `in` and "
         "`not in` look among its items. Which does `{it}` need?"),
    Rule("wrong-brackets", "[A * B] -> [A] * B", "`{it}` is a list of one product. To repeat "
         "`{A}`, multiply the list: the `*` goes outside the brackets."),
    Rule("list-reused", "A.clear() -> A = []", "`clear` empties the same list that you have just "
         "stored or given away. Start a new list."),
    Rule("shared-state", "A = VAR -> A = VAR.clone(); A = VAR -> A = VAR.copy()",
         "`=` does not copy. After `{it}`, both names change the same object."),
    Rule("wrong-axis", "AXIS -> 0; AXIS -> 1; AXIS -> -1; AXIS -> 2", "The `{it}` in this line "
         "names the wrong axis. Print the shape. Which axis do you need?"),
    Rule("wrong-function", "A.extend -> A.append", "`extend` adds each item inside its argument. "
         "`append` adds the whole argument as one item. Which do you need?"),
    Rule("wrong-function", "A.cat <-> A.stack", "`stack` adds a new axis, and `cat` joins along "
         "one that is there. Which does this line need?"),
    Rule("wrong-function", "min <-> max; any <-> all; round <-> int; A.any <-> A.all; "
         "A.min <-> A.max <-> A.argmin <-> A.argmax; max(min(A, B), C) <-> min(max(A, B), C); "
         "A.sum <-> A.mean; A.std <-> A.var; A.tensor <-> A.stack; A.tensor <-> A.Tensor; "
         "A.randn -> A.rand; A.zeros <-> A.ones; A.floor <-> A.ceil <-> A.round; "
         "A.ceil(B) -> round(B); A.loc <-> A.iloc; A.random -> A.Random; A.choices -> A.sample; "
         "A.reshape -> A.permute; A.squeeze <-> A.unsqueeze; A.chunk -> A.split; "
         "A.numel() -> len(A); A.size() -> len(A); A.size -> len(A); A.detach -> A.clone; "
         "A.name <-> A.stem <-> A.suffix; "
         "len(max(A)) -> max(map(len, A)); sum(A, B) -> A.sum(B, keepdim=True); "
         "A.keys -> A.values; A.remove <-> A.pop; A.sort <-> A.argsort; A.sort -> A.array",
         "`{it}` is not what you need here. Look up what it gives, and what similar ones give."),
    Rule("wrong-function", "A.append(SEQUENCE) -> A.extend(SEQUENCE); VAR += A -> VAR.append(A)",
         "`append` adds its argument as one item. `extend` and `+=` add each item inside it. Which "
         "do you need?"),
    Rule("wrong-function", "len(LOADER) -> len(LOADER.dataset); len(A.dataset) -> len(A)",
         "A loader's length counts batches. Its dataset's length counts samples. Which do you "
         "need here?"),
    Rule("wrong-function", "len(MASK) -> MASK.sum().item()", "`len` counts every value, also the "
         "false ones. What counts only the true ones?"),
    Rule("index-by-label", "SERIES[A] -> SERIES.iloc[A]", "In pandas, `{it}` looks for a row's "
         "name. `.iloc` takes its position."),
    Rule("wrong-type", "list(ARRAY) -> ARRAY.tolist()", "`list` keeps each item as a tensor. "
         "`.tolist()` gives plain Python numbers."),
    Rule("wrong-operator", "A - B -> B - A; A / B -> B / A; A // B -> B // A; A % B -> B % A; "
         "LIST + A -> A + LIST", "The two sides of `{it}` are in the wrong order."),
    Rule("off-by-one", "A < B <-> A <= B; A > B <-> A >= B; A == B -> A >= B",
         "Look at `{it}`. What should happen when the two sides are equal, or nearly equal?"),
    Rule("wrong-condition", "A >= B -> A == B; A <= B -> A == B; A > 0 -> A == 1; A != 0 -> A == 1",
         "`{it}` is true in more cases than you need. For exactly which values should it be true?"),
    Rule("wrong-condition", "A == B <-> A != B; A < B <-> A > B; A <= B <-> A >= B; "
         "A < B <-> A >= B; A > B <-> A <= B; A in B <-> A not in B; A is B <-> A is not B; "
         "not A -> A; ~A -> A; True <-> False; TEST -> not TEST; MASK -> ~MASK",
         "`{it}` says the opposite of what you need."),
    Rule("operator-precedence", "not A or B -> not (A or B); not A and B -> not (A and B)",
         "`not` applies only to `{A}` here. To apply it to both sides, add parentheses."),
    Rule("wrong-condition", "A and B <-> A or B; A & B <-> A | B", "In `{it}`, must both sides "
         "be true, or is one enough?"),
    Rule("wrong-condition", "A is B -> A == B; A is not B -> A != B", "`is` asks whether two "
         "things are one object. `==` and `!=` compare their values."),
    Rule("wrong-slice", "A[B, C] -> A[B:C]; A[B] -> A[:B]; A[B] -> A[B:]; A[B, C] -> A[B, C:]; "
         "A[B, C] -> A[B, :C]", "`{it}` has no slice where it needs one. A slice has a `:`."),
    Rule("wrong-slice", "A[:B] -> A[OWN, :B]; A[B:] -> A[OWN, B:]; A[..., :B] -> A[..., :B, :]; "
         "A[..., B:] -> A[..., B:, :]", "`{it}` slices another axis than you need. Is the index "
         "for one of the axes missing?"),
    Rule("wrong-slice", "A[B:] -> A[-B:]; A[:B] -> A[:-B]", "`{it}` counts from the start. With a "
         "minus, a slice counts from the end."),
    Rule("wrong-slice", "A[:B] <-> A[B:]; A[B:C] -> A[B:B + C]; A[:B] -> A[B]; A[B:] -> A[B]; "
         "A[B] <-> A[:, B]; A[:B] <-> A[-B:]; A[B, C:] -> A[B, C]; "
         "A[B, :C] <-> A[B, C:]; A[B, :C] -> A[B, C]; A[:-B] -> A[B:]; A[B:B + 1] -> A[B]",
         "`{it}` is not the part that you need. Where does it start and stop, and on which axis?"),
    Rule("off-by-one", "A + 1 -> A; A - 1 -> A; range(A) -> range(A + 1); range(1, A) -> range(A); "
         "range(A, B) -> range(A, B + 1); A[B:C] -> A[B:C + 1]; A[B:C] -> A[B + 1:C]; "
         "A[:B] -> A[:B + 1]; A[B:] -> A[B + 1:]; range(A) -> range(A - 1); "
         "A.arange(B, C) -> A.arange(B, C + 1)", "`{it}` is off by one, here or where its numbers "
         "are calculated. Python counts from 0, and a range or a slice stops before its end."),
    Rule("arguments-swapped", "A[B:C:D] -> A[B:D:C]; A[B:C] -> A[B::C]",
         "In `{it}`, `{C}` is the stop. A step comes after a second `:`."),
    Rule("wrong-condition", "A if B else C -> C if B else A", "In `{it}`, the two values are the "
         "wrong way around."),
    Rule("wrong-brackets", "[A] -> A; [A] -> list(A)", "`{it}` is a list with one item, which is "
         "all of `{A}`. Do you need these brackets?"),
    Rule("wrong-operator", "[A, B] -> A + B; (A, B) -> A + B", "`{it}` keeps its two parts apart. "
         "`+` joins two lists."),
    Rule("wrong-brackets", "tuple(A) -> (A,); list(A) -> [A]", "`{it}` takes `{A}` apart. To keep "
         "it whole, put it in brackets, and add a comma for a tuple."),
    Rule("wrong-brackets", "A(DICT) -> A(**DICT); A(B, DICT) -> A(B, **DICT)", "`{DICT}` arrives "
         "as one argument. With `**` before it, each entry is an argument."),
    Rule("wrong-arguments", "A(B, GENERATOR) -> A(B, generator=GENERATOR)", "This function takes "
         "a generator only by name, as `generator=`."),
    Rule("wrong-arguments", "range(A, B) -> range(A, B, OWN)", "`{it}` goes in steps of 1. Its "
         "third argument is the step."),
    Rule("arguments-swapped", "{A: B for C in D} -> {B: A for C in D}", "The keys and the values "
         "of this dict have changed places. The key stands before the `:`."),
    Rule("operator-precedence", "A(B) * C <-> A(B * C); A(B) / C <-> A(B / C); A(B) + C <-> "
         "A(B + C); A(B) - C <-> A(B - C)", "In `{it}`, a `)` is in the wrong place. What should "
         "`{A}` get?"),
    Rule("operator-precedence", "A - (B - C) <-> A - B - C", "In `{it}`, is `{C}` added in the "
         "end, or subtracted? A minus before parentheses reverses each sign inside them."),
    Rule("wrong-brackets", "{A, B} -> {A: B}", "`{it}` is a set. A dict has a `:` after each key."),
    Rule("wrong-arguments", "islice(A, B) -> islice(A, B, None); islice(A, B, C) -> "
         "islice(A, B, None, C)", "`islice` takes a stop, or a start, a stop and a step. For no "
         "stop, write `None` in that place."),
    Rule("off-by-one", "A.randint(0, B) -> A.randrange(B)", "`{it}` can also give `{B}` itself."),
    Rule("wrong-condition", "LIST is None -> not LIST; LIST == None -> not LIST",
         "An empty list is not `None`."),
    Rule("wrong-condition", "TEST -> TEST is not None; not A -> A is None", "`{it}` does not tell "
         "`None` from 0 or an empty value, since all of them count as false. Use `is None`."),
    Rule("wrong-brackets", "A[B] -> A(B)", "`{it}` has square brackets. A call needs `( )`."),
    Rule("operator-precedence", "A * B - C -> A * (B - C); A + B * C - D -> A + B * (C - D)",
         "In `{it}`, the `*` comes before the `-`. To subtract first, add parentheses."),
    Rule("lines-swapped", "set(sorted(A)) -> sorted(set(A))", "A set has no order, so `{it}` "
         "loses the sorting. The inner call runs first."),
)

# Where a step can be left out, another operator often has the same effect. So these come later.
ARITHMETIC = (
    Rule("wrong-operator", "A / B <-> A // B; A // B <-> A % B; A / B <-> A * B; A + B <-> A - B; "
         "A + B <-> A * B; VAR += A <-> VAR -= A; A / B -> A % B",
         "`{it}` has the wrong operator. Try it by hand, with small numbers."),
)

# These are about the task more than about Python, so a check that knows the cause says it better.
GUESSES = (
    Rule("wrong-function", "len(ARRAY) -> ARRAY.ndim; A.shape -> A.ndim; A.shape -> A.shape[0]; "
         "len(ARRAY) -> ARRAY.shape[1]; len(ARRAY) -> ARRAY.shape[-1]; A.ndim -> A.shape[0]",
         "`len` is the size of the first axis, `.shape` holds the size of each axis, and `.ndim` "
         "counts the axes. `{it}` is not the one that you need."),
    Rule("off-by-one", "A // B -> -(-A // B); A // B + 1 -> -(-A // B)", "Try `{it}` by hand: once "
         "where the division leaves a rest, and once where it leaves none."),
    Rule("wrong-number", "0 <-> 1; 1 -> 2; 2 -> 1; 0 -> -1; 1 -> -1; 2 -> -1; 2 -> 0; 3 -> 2; "
         "4 -> 3; 256 -> 255; 225 -> 255; 100 -> -100",
         "A number in this line is wrong. Look at the `{it}`."),
    Rule("wrong-type", "SEVERAL -> len(SEVERAL)", "Do you need `{it}` itself here, or its length?"),
    Rule("wrong-variable", "INDEX -> OWN[INDEX]; A[B[C]] -> A[C]", "Look at `{it}`. Do you need a "
         "position here, or the item that a list has at that position?"),
    Rule("wrong-slice", "SEVERAL -> SEVERAL[index]; SEVERAL -> SEVERAL[0]", "`{it}` holds several "
         "things, and this line needs only one of them. Print it. Is it what you expect?"),
    Rule("wrong-shape", "NUMBER -> [NUMBER]", "`{it}` is one number, but this place needs a list."),
    Rule("wrong-shape", "TENSOR -> TENSOR.unsqueeze(0); TENSOR -> TENSOR.unsqueeze(-1)",
         "`{it}` needs one more axis, of size 1."),
    Rule("wrong-dtype", "TENSOR -> TENSOR.float(); TENSOR -> TENSOR.long()", "`{it}` has the wrong "
         "dtype for this place. Print its `.dtype`, and convert it."),
    Rule("wrong-type", "TENSOR -> TENSOR.tolist()", "`{it}` is a tensor, but plain Python numbers "
         "are needed here. Look at `.item()` and `.tolist()`."),
    Rule("wrong-type", "LIST -> torch.tensor(LIST)", "`{it}` is not a tensor yet."),
    Rule("duplicates-kept", "sorted(A) -> sorted(set(A))", "`{it}` keeps every repeat."),
    Rule("wrong-arguments", "A(B, C) <-> A((B, C)); A(B) <-> A(*B); A(B, C, D) -> A((B, C, D)); "
         "A(B, C, D) -> A(B, [C, D])", "In `{it}`, do you need one list or tuple, or several "
         "separate arguments?"),
    Rule("not-sorted", "LOOPED -> sorted(LOOPED)", "In which order does `{it}` give its items?"),
    Rule("wrong-type", "LOOPED -> list(LOOPED); NUMBER -> int(NUMBER); NUMBER -> str(NUMBER); "
         "[] -> {}", "`{it}` has the wrong type for this place. Print its `type`, and convert it."),
)
# fmt: on
