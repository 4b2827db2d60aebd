"""Have lmms-eval and VLMEvalKit write the files beside this one. Both must be installed.

    python tests/models/harnesses/write.py

The questions are ours, and the model is a stand-in that gives `REPLIES`.
"""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
THINGS = ("cup", "lamp", "chair", "sofa", "door", "plant")
CHOICES = ("left", "right")
TRUTHS = "ABBABA"
# None is a request that fails.
REPLIES = ("A", "The answer is A.", None, "=> A", "Let me look. " * 3000 + "Answer: B", "#N/A")


def question(thing):
    return f"On which side is the {thing}?"


def reply_to(prompt):
    return next(reply for thing, reply in zip(THINGS, REPLIES, strict=True) if thing in prompt)


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = reply_to(" ".join(p.get("text", "") for p in request["messages"][-1]["content"]))
        choice = {"message": {"role": "assistant", "content": text and text[-40:]}, "index": 0}
        body = json.dumps({"choices": [choice]} if text else {"error": {"message": "Down."}})
        self.send_response(200 if text else 500)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())


def lmms_eval():
    rows = [{"question": question(t), "answer": a} for t, a in zip(THINGS, TRUTHS, strict=True)]
    Path("rows.json").write_text(json.dumps(rows))
    Path("tasks").mkdir()
    Path("tasks/sides.py").write_text("def visual(doc):\n    return []\n")
    Path("tasks/sides.yaml").write_text(
        "task: sides\ndataset_path: json\ndataset_kwargs: {data_files: {test: rows.json}}\n"
        "test_split: test\noutput_type: generate_until\ndoc_to_visual: !function sides.visual\n"
        'doc_to_text: "{{question}}\\nA. left\\nB. right\\nAnswer with the letter."\n'
        "doc_to_target: answer\nmetric_list: [{metric: exact_match, aggregation: mean}]\n"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/v1"
        settings = f"model_version=stand-in,base_url={address},api_key=none,max_retries=1"
        options = (
            "--model openai --tasks sides --include_path tasks --log_samples --output_path out"
        )
        command = [sys.executable, "-m", "lmms_eval", *options.split(), "--model_args", settings]
        subprocess.run(command, check=True)
    shutil.copy(next(Path("out").rglob("*samples*.jsonl")), HERE / "lmms-eval.jsonl")


def vlmevalkit():
    import pandas
    from vlmeval.dataset.image_mcq import CustomMCQDataset
    from vlmeval.inference import infer_data_job
    from vlmeval.vlm.base import BaseModel

    class Model(BaseModel):
        def generate_inner(self, message, dataset=None):
            prompt = " ".join(part["value"] for part in message if part["type"] == "text")
            return reply_to(prompt) or "Failed to obtain answer via API."

    Image.new("RGB", (64, 64), "grey").save(file := io.BytesIO(), "JPEG")
    columns = {"index": range(len(THINGS)), "question": map(question, THINGS)}
    columns |= dict(zip("AB", CHOICES, strict=True)) | {"answer": list(TRUTHS)}
    columns["image"] = base64.b64encode(file.getvalue()).decode()
    pandas.DataFrame(columns).to_csv("sides.tsv", sep="\t", index=False)
    infer_data_job(Model(), ".", "stand-in", CustomMCQDataset("sides"))
    shutil.copy("stand-in_sides.xlsx", HERE / "vlmevalkit.xlsx")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(LMUData=folder, HF_HOME=folder, HF_HUB_OFFLINE="1", WANDB_MODE="disabled")
        lmms_eval()
        vlmevalkit()
