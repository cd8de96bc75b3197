"""The installed program, the packages and the library work away from the sources."""
import os
import re
import shutil
import unittest

from support import ROOT, ProgramTest, tool

BUILD = os.environ["GPUTCO_BUILD_DIR"]


class Install(ProgramTest):
    def assert_works(self, prefix):
        self.assertIn("is cheapest", self.process([prefix / "bin/gputco", "compare"], cwd="/").stdout)
        self.process([prefix / "bin/gputco", "report", "-o", "book.xlsx"])
        self.assertTrue((self.folder / "book.xlsx").read_bytes().startswith(b"PK"))
        for name in ["bin/gputco-fetch", "share/man/man1/gputco.1", "share/bash-completion/completions/gputco"]:
            self.assertTrue((prefix / name).exists(), name)

    def test_the_installed_program_and_library_work(self):
        prefix = self.folder / "prefix"
        self.process(["cmake", "--install", BUILD, "--prefix", prefix])
        self.assert_works(prefix)
        self.process(["cmake", "-S", ROOT / "tests/consumer", "-B", "consumer", f"-DCMAKE_PREFIX_PATH={prefix}"])
        self.process(["cmake", "--build", "consumer"])
        # 8 GPUs x 2 an hour x 8,760 hours.
        self.assertEqual(self.process(["consumer/consumer"]).stdout, "rent 140160\nrefused\nran\n")

    def test_the_deb_and_the_tarball_work(self):
        tool(self, "dpkg-shlibdeps")
        self.process(["cpack", "--config", f"{BUILD}/CPackConfig.cmake", "-B", self.folder])
        (deb,), (tarball,) = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        self.assertIn("libyaml-cpp", self.process(["dpkg-deb", "--field", deb, "Depends"]).stdout)
        self.process(["dpkg-deb", "--extract", deb, "deb"])
        self.assert_works(self.folder / "deb/usr")
        self.process(["tar", "-xf", tarball])
        self.assert_works(self.folder / tarball.name.removesuffix(".tar.gz"))

    def test_the_single_file_needs_nothing_but_glibc(self):
        self.process(["cmake", "--build", BUILD, "--target", "gputco_single_file"])
        root = self.folder / "root"
        shutil.copytree(self.folder / "examples/company", root)
        program = shutil.copy(f"{BUILD}/packages/gputco", root)
        libraries = re.findall(r"/\S+", self.process(["ldd", program]).stdout)
        self.assertEqual([name for name in libraries if not re.search(r"/(libc|libm|ld-linux[^/]*)\.so", name)], [])
        self.process(["cp", "--parents", "--dereference", *libraries, root])
        # Only root may enter a folder that holds nothing else.
        bare = ["chroot", root, "/gputco"] if os.geteuid() == 0 else ["./gputco"]
        (root / "latin.yaml").write_bytes("extends: teams/vision.yaml\nname: Zoë, 5 €\n".encode("cp1252"))
        for words in [["compare", "--gpus", "64"], ["check", "teams"], ["compare", "latin.yaml", "--json"]]:
            self.assertEqual(self.process([*bare, *words], cwd=root).stdout, self.gputco(*words, cwd=root).stdout)
        self.assertIn("libxlsxwriter", self.process([*bare, "report", "-o", "book.xlsx"], 3, cwd=root).stderr)
        no_fetcher = {"PATH": "/absent", "GPUTCO_DATA_DIR": str(self.folder / "data")}
        self.assertIn("libcurl", self.process([program, "catalog", "update"], 3, env=no_fetcher).stderr)

    def test_the_manual_page_has_every_command(self):
        page = self.process([tool(self, "man"), "--warnings", "-l", f"{BUILD}/gputco.1"], env=self.env | {"MANWIDTH": "100"})
        self.assertEqual(page.stderr, "")
        commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +[A-Z]", self.gputco("--help").stdout, re.MULTILINE)
        self.assertGreater(len(commands), 20)
        for command in commands:
            self.assertRegex(page.stdout, f"(?m)^   {command}\\b")


class Completion(ProgramTest):
    CASES = {"bre": "breakeven", "catalog im": "import", "catalog import --prov": "--provider", "risk --dr": "--draws",
             "check --format ju": "junit", "fit --gpu L40S": "L40S"}

    def assert_completes(self, complete):
        for typed, expected in self.CASES.items():
            with self.subTest(typed):
                self.assertIn(expected, complete(f"gputco {typed}").split())

    def test_bash(self):
        script = ('source <(gputco completion bash); COMP_WORDS=({0}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); '
                  'set +e; _gputco; echo "${{COMPREPLY[@]}}"')
        self.assert_completes(lambda line: self.shell(script.format(line)).stdout)

    def test_zsh(self):
        zsh = tool(self, "zsh")
        script = ('compdef() {{ :; }}; compadd() {{ print -r -- "$@"; }}; source <(gputco completion zsh); '
                  'words=({0}); CURRENT=$#words; _gputco')
        self.assert_completes(lambda line: self.process([zsh, "-f", "-c", script.format(line)]).stdout)

    def test_fish(self):
        fish = tool(self, "fish")
        script = "gputco completion fish | source; complete -C '{0}'"
        self.assert_completes(lambda line: self.process([fish, "--no-config", "-c", script.format(line)]).stdout)


if __name__ == "__main__":
    unittest.main()
