"""Copy a folder of datasets, adding to each question that a released binary answers the names of that answer's columns.

Usage: promised.py BINARY FROM TO. The fitter counts a reading of such a question as right only if it keeps those names.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def add_columns(binary: str, dataset: Path, workspace: str) -> None:
    subprocess.run([binary, "ingest", *(dataset / "data").iterdir(), "--workspace", workspace], check=True, capture_output=True)
    file = dataset / "questions.jsonl"
    questions = [json.loads(line) for line in file.read_text().splitlines()]
    for question in questions:
        done = subprocess.run([binary, "ask", question["question"], "--workspace", workspace, "--format", "json"], check=False, capture_output=True)
        if done.returncode == 0:
            question["columns"] = [column["name"] for column in json.loads(done.stdout)["columns"]]
    file.write_text("".join(json.dumps(question) + "\n" for question in questions))


def main(binary: str, source: str, target: str) -> None:
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for file in Path(target).glob("*/questions.jsonl"):
        with tempfile.TemporaryDirectory() as workspace:
            add_columns(binary, file.parent, workspace)


if __name__ == "__main__":
    main(*sys.argv[1:])
