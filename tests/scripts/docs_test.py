"""Runs the commands of the README and the docs.

A ```sh or ```python block must succeed. A ```console block is a command and the start of its output, which
GPUTCO_UPDATE=1 rewrites. A block that follows `<!-- file: NAME -->` is first saved under that name.
A block that follows `<!-- not run: REASON -->` is left to another test.
"""
import os
import re
import sys
import unittest

from support import ROOT, ProgramTest

BLOCK = re.compile(r"(?:<!-- (file|not run): (.+?) -->\n)?```(\w*)\n(.*?)```", re.S)


def as_test_runs_it(script):
    """The set-up script builds the program that is being tested, and runs these very tests."""
    assert "catalog update" not in script, "tests reach no host: mark the block as not run"
    script = re.sub(r"^\./setup\.sh (test|bench|install)\b.*$", "", script, flags=re.M)
    return script.replace("./setup.sh ", "gputco ")


def anchors_of(page):
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)]


class Docs(ProgramTest):
    def check_console(self, page, body):
        command, *shown = body.splitlines()
        status = 1 if command.endswith("# exits 1") else 0
        printed = self.shell(command.removeprefix("$ "), status).stdout.splitlines()[: len(shown)]
        if os.environ.get("GPUTCO_UPDATE"):
            page.write_text(page.read_text().replace(body, "\n".join([command, *printed, ""])))
        else:
            self.assertEqual(printed, shown, "run the tests with GPUTCO_UPDATE=1 to rewrite it")

    def test_every_command_works(self):
        commands = 0
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            (self.folder / "gputco.yaml").unlink(missing_ok=True)
            for mark, name, language, body in BLOCK.findall(page.read_text()):
                with self.subTest(page=page.name, block=body.splitlines()[0]):
                    if mark == "file":
                        (self.folder / name).write_text(body)
                    elif not mark and language == "sh":
                        self.shell(as_test_runs_it(body))
                        commands += 1
                    elif not mark and language == "python":
                        self.assertTrue(self.process([sys.executable, "-c", body]).stdout)
                    elif not mark and language == "console":
                        self.check_console(page, body)
        self.assertGreater(commands, 5)

    def test_every_link_leads_somewhere(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{file}#{heading}"):
                    target = page.parent / (file or page.name)
                    self.assertTrue(target.exists())
                    if heading:
                        self.assertIn(heading, anchors_of(target))

    def test_every_example_in_the_help_works(self):
        overview = self.gputco("--help").stdout.split("Try it")[0]
        names = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", overview, re.M)
        self.assertIn("catalog show", names)
        for name in names:
            with self.subTest(name):
                text = self.gputco(*name.split(), "--help").stdout
                self.assertLessEqual(max(map(len, text.splitlines())), 80)
                if name != "catalog update":  # Tests reach no host; test_update.py has a server for it.
                    self.shell(text.split("Example\n")[1] + "rm -f gputco.yaml")


if __name__ == "__main__":
    unittest.main()
