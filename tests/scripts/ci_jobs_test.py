"""Runs the scripts of the GitHub Action and the GitLab template on a shallow clone of a pull request."""
import hashlib
import json
import os
import re
import shutil
import unittest
from xml.etree import ElementTree

import yaml

from comment_service import TOKEN, CommentService
from support import GPUTCO, ROOT, GitTest, ProgramTest, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = yaml.safe_load((ROOT / "examples/ci/github-actions.yml").read_text())
TEMPLATE = yaml.safe_load((ROOT / "examples/ci/gitlab-ci.yml").read_text())["gpu-budget"]
VERSION = re.search(r"project\(gputco VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
VISION = (ROOT / "examples/company/teams/vision.yaml").read_text()


class PullRequest:
    """The tests that both services pass. `job` runs one's job, and gives its result and its summary."""

    def setUp(self):
        super().setUp()
        self.service = CommentService()
        self.addCleanup(self.service.stop)
        self.publish({"gputco": f'#!/bin/sh\nexec "{GPUTCO}" "$@"\n'.encode(),
                      "gputco-budget-job": (ROOT / "tools/budget_job/gputco-budget-job").read_bytes()})
        # Only the download can supply gputco.
        self.env |= {"PATH": os.environ["PATH"], "no_proxy": "127.0.0.1"}
        shutil.copytree(self.folder / "examples/company", self.folder, dirs_exist_ok=True)
        self.base = self.commit({".gitignore": "runner/\n"})
        self.git("switch -qc proposal")
        self.runner = self.folder / "runner"
        self.clone = self.runner / "clone"

    def publish(self, files):
        sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
        for name, content in {**files, "SHA256SUMS": sums.encode()}.items():
            self.service.files[f"/owner/gputco/releases/download/v{VERSION}/{name}"] = content

    def check_out(self):
        """The cache outlives a checkout."""
        if not self.clone.exists():
            self.git(f"init -q {self.clone}")
            self.git(f"remote add origin file://{self.folder}", cwd=self.clone)
        self.git("fetch -q --depth 1 origin HEAD", cwd=self.clone)
        self.git("checkout -q FETCH_HEAD", cwd=self.clone)

    def propose(self, utilization):
        self.commit({"teams/vision.yaml": VISION.replace("60%", utilization)})

    def test_one_comment_follows_the_pull_request(self):
        self.service.comments += ["Looks good."] * 120
        self.propose("80%")
        _, summary = self.job(1)
        # 16 GPUs x 20% x 8,760 hours x 3.10.
        self.assertIn(r"+\$86,899", summary)
        self.assertIn("Over budget", self.service.comments[120])
        self.service.comments += [f"> {self.service.comments[120]}"] * 120
        downloads = self.service.downloads
        self.propose("62%")
        _, summary = self.job(0)
        self.assertEqual(len(self.service.comments), 241)
        self.assertTrue(self.service.comments[120].endswith(summary) and "Within budget" in summary)
        self.assertEqual(self.service.downloads, downloads)

    def test_a_new_scenario_and_a_renamed_option_pass(self):
        self.commit({"teams/speech.yaml": VISION.replace("Vision", "Speech"),
                     "company.yaml": (self.folder / "company.yaml").read_text().replace("rent", "hire")})
        _, summary = self.job(0)
        self.assertIn("speech.yaml (new)", summary)
        self.assertIn("hire is new, in place of rent", summary)

    def test_an_error_fails_the_job_and_is_the_comment(self):
        self.propose("eighty")
        self.job(2)
        self.assertRegex(self.service.comments[0], r"could not be checked[\s\S]*teams/vision.yaml:4")

    def test_a_comment_that_is_refused_changes_no_result(self):
        self.service.is_read_only = True
        for utilization, status in [("62%", 0), ("80%", 1)]:
            self.propose(utilization)
            self.assertIn("could not be posted", self.job(status)[0].stderr)

    def test_a_long_comment_is_cut(self):
        self.commit({f"teams/{'x' * 240}-{i}.yaml": VISION.replace("16", "0.01").replace("60%", "1%") for i in range(250)})
        self.job(0)
        self.assertTrue(self.service.comments[0].endswith("The job has the rest."))

    def test_a_program_that_fails_its_checksum_is_not_run(self):
        self.propose("62%")
        self.assertIn("FAILED", self.job(1, sha256="0" * 64)[0].stdout)
        self.service.files[f"/owner/gputco/releases/download/v{VERSION}/gputco"] += b"# tampered\n"
        shutil.rmtree(self.runner)
        self.assertIn("FAILED", self.job(1)[0].stdout)
        self.assertEqual(self.service.comments, [])


class GitHub(PullRequest, GitTest):
    def job(self, status, **inputs):
        self.check_out()
        (self.runner / "event.json").write_text(json.dumps({"pull_request": {"number": 7, "base": {"sha": self.base}}}))
        summary = self.runner / "summary.md"
        summary.write_text("")
        inputs = {**{name: one["default"] for name, one in ACTION["inputs"].items()}, "token": TOKEN,
                  **WORKFLOW["jobs"]["budget"]["steps"][-1]["with"], **inputs}
        context = {"github.action_repository": "owner/gputco", **{f"inputs.{name}": value for name, value in inputs.items()}}
        env = self.env | {
            "RUNNER_TEMP": str(self.runner), "GITHUB_PATH": str(self.runner / "path"), "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_EVENT_PATH": str(self.runner / "event.json"), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_REPOSITORY": "acme/plans",
            "GITHUB_SERVER_URL": self.service.url, "GITHUB_API_URL": self.service.url, "GITHUB_REF": "refs/pull/7/merge",
            "GITHUB_SHA": self.git("rev-parse HEAD")}
        script = ""
        for step in (step for step in ACTION["runs"]["steps"] if "run" in step):
            env |= {name: context[value.strip("${} ")] for name, value in step["env"].items()}
            script += f'(\n{step["run"]})\nPATH=$(tail -n 1 "$GITHUB_PATH"):$PATH\n'
        return self.shell(script, status, cwd=self.clone, env=env), summary.read_text()

    def test_a_breach_is_annotated_in_the_teams_file(self):
        self.propose("100%")
        self.assertRegex(self.job(1)[0].stdout, r"::error file=teams/vision.yaml,line=\d+,title=gputco rent max_total::")

    def test_what_the_base_has_gained_meanwhile_is_no_change(self):
        self.commit({"teams/notes.txt": "No change of cost."})
        self.git("switch -q main")
        self.propose("80%")
        self.git("merge -q --no-ff proposal")
        self.job(0)

    def test_inputs_are_words_and_never_commands(self):
        self.git("mv teams 'our teams'")
        self.commit({})
        self.job(0, paths="'our teams'")
        self.job(2, paths="'our teams'", flags="$(touch ran)")
        self.assertFalse((self.clone / "ran").exists())


class GitLab(PullRequest, GitTest):
    def job(self, status, sha256=""):
        self.check_out()
        env = self.env | TEMPLATE["variables"] | {
            "GPUTCO_RELEASES": f"{self.service.url}/owner/gputco/releases/download", "GPUTCO_TOKEN": TOKEN, "GPUTCO_SHA256": sha256,
            "CI_PROJECT_DIR": str(self.clone), "CI_API_V4_URL": f"{self.service.url}/api/v4", "CI_MERGE_REQUEST_PROJECT_ID": "42",
            "CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""}
        result = self.shell("\n".join(TEMPLATE["script"]), status, cwd=self.clone, env=env)
        summary = self.clone / TEMPLATE["artifacts"]["paths"][0]
        return result, summary.read_text() if summary.exists() else ""

    def test_a_breach_is_a_failed_test(self):
        self.propose("100%")
        self.job(1)
        report = ElementTree.parse(self.clone / TEMPLATE["artifacts"]["reports"]["junit"])
        failed = [case.get("name") for case in report.iter("testcase") if case.find("failure") is not None]
        self.assertEqual(failed, ["rent max_total", "rent max_increase"])


class Definitions(ProgramTest):
    def test_each_is_pinned_to_this_version(self):
        self.assertEqual(ACTION["inputs"]["version"]["default"], VERSION)
        self.assertEqual(TEMPLATE["variables"]["GPUTCO_VERSION"], VERSION)
        self.assertEqual(WORKFLOW["jobs"]["budget"]["steps"][-1]["uses"], f"OWNER/gputco@v{VERSION}")

    def test_the_linters_find_nothing(self):
        """actionlint reads only workflows, so the action's steps are put into one, and so is a use of the action."""
        workflows = self.folder / ".github/workflows"
        shutil.copytree(ROOT / ".github/workflows", workflows)
        shutil.copy(ROOT / "action.yml", self.folder)
        example = (ROOT / "examples/ci/github-actions.yml").read_text()
        (workflows / "use.yml").write_text(example.replace(f"OWNER/gputco@v{VERSION}", "./"))
        steps = [*ACTION["runs"]["steps"], {"shell": "bash", "run": "\n".join(TEMPLATE["script"])}]
        (workflows / "steps.yml").write_text(yaml.safe_dump({
            "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}},
            "jobs": {"steps": {"runs-on": "ubuntu-24.04", "steps": steps}}}))
        self.shell("git init -q")
        self.assertEqual(self.process([tool(self, "actionlint"), "-shellcheck", tool(self, "shellcheck")]).stdout, "")

    def test_a_hostile_name_stays_text(self):
        name = '<b a="x">&\\n::error::x'
        scenario = "workload: {gpu: H100, gpus: 1, utilization: 1}\n"
        scenario += f"options: {{\"{name.replace(chr(34), chr(39))}\": {{type: cloud, price_per_gpu_hour: 2}}}}"
        xml = self.gputco("check", "-", "--max-total", 1, "--format", "junit", input=scenario, status=1).stdout
        self.assertEqual(next(ElementTree.fromstring(xml).iter("testcase")).get("name"), "<b a='x'>& ::error::x max_total")
        annotations = self.gputco("check", "-", "--max-total", 1, "--format", "github", input=scenario, status=1).stdout
        self.assertEqual(len(annotations.splitlines()), 2)


if __name__ == "__main__":
    unittest.main()
