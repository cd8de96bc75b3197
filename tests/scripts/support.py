"""What the tests of the real program share."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
GPUTCO = os.environ["GPUTCO"]


def closed(schema):
    """The published schemas allow keys that later releases add. Today's outputs must have none."""
    if isinstance(schema, dict):
        schema = {key: closed(value) for key, value in schema.items()}
        if "properties" in schema and "type" in schema:
            schema["additionalProperties"] = False
    return schema


def tool(test, name):
    """Skips the test where a program is missing, unless all are required, as they are in CI."""
    path = shutil.which(name)
    if path is None and ("GPUTCO_REQUIRE_TOOLS" not in os.environ or name in os.environ.get("GPUTCO_MISSING_TOOLS", "").split()):
        print(f"skipped: {name} is not installed")
        test.skipTest(f"{name} is not installed")
    test.assertIsNotNone(path, f"{name} is not installed")
    return path


class ProgramTest(unittest.TestCase):
    """Runs each test in a folder of its own that holds a copy of examples/."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="gputco-test-"))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        self.env = {
            **os.environ,
            "PATH": f"{Path(GPUTCO).parent}:{os.environ['PATH']}",
            "GPUTCO_DATA_DIR": str(self.folder / "data-home"),
        }

    def validator(self, name):
        schema = json.loads(self.gputco("schema", name).stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        return jsonschema.Draft7Validator(closed(schema))

    def shell(self, script, status=0, **options):
        return self.process(["bash", "-e", "-o", "pipefail", "-c", script], status, **options)

    def gputco(self, *words, status=0, **options):
        return self.process([GPUTCO, *map(str, words)], status, **options)

    def process(self, words, status=0, **options):
        options = {"cwd": self.folder, "env": self.env, "encoding": "utf-8", "timeout": 600, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(words, capture_output=True, check=False, **options)
        self.assertEqual(result.returncode, status, f"{words}\n{result.stdout[-2000:]}\n{result.stderr}")
        return result


class GitTest(ProgramTest):
    """The test's folder is a git repository, whatever the user's own settings of git."""

    def setUp(self):
        super().setUp()
        self.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init -q -b main")

    def git(self, words, **options):
        return self.shell(f"git -c user.name=test -c user.email=test@example.invalid {words}", **options).stdout.strip()

    def write(self, files):
        """None deletes a file."""
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text)

    def commit(self, files):
        self.write(files)
        self.git("add -A")
        self.git("commit -q --allow-empty -m change")
        return self.git("rev-parse HEAD")
