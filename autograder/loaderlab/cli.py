"""The command line."""

import sys


def main() -> int:
    from loaderlab.authoring.chapters import build, chapter_names

    chapters = chapter_names([word for word in sys.argv[2:] if word != "--check"])
    if "--check" not in sys.argv:
        print(build(chapters))
        return 0
    from loaderlab.authoring.prove import prove

    problems = [f"{chapter}: {problem}" for chapter in chapters for problem in prove(chapter)]
    print("\n".join(problems) or "proved")
    return bool(problems)
