"""Real jobs under mpirun, over TCP on loopback."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

MPIRUN = (
    "mpirun --oversubscribe --bind-to none --allow-run-as-root "
    "--mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo -n"
)


def launch(ranks, argv):
    return [*MPIRUN.split(), str(ranks), *argv]


@pytest.fixture
def mpirun(firth):
    def run(ranks, line, status=0, stdin=""):
        argv = launch(ranks, firth.argv(line))
        done = subprocess.run(
            argv, input=stdin, capture_output=True, text=True, timeout=120, check=False
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.mark.parametrize("placement", ["auto", "adaptive", "relocate", "static", "columns"])
def test_ranks_train_one_model_and_print_one_account(firth, mpirun, text, placement):
    Path("text.txt").write_text(text * 20)
    line = f"train words text.txt -o m --dim 16 --placement {placement} --json"
    account = json.loads(mpirun(3, line).stdout)
    assert account["tokens"] == 360_000
    assert account["cluster"]["ranks"] == 3
    assert account["cluster"]["placement"] == placement.replace("auto", "replicate")
    assert account["cluster"]["bytes_sent"] > 0
    neighbours = firth("similar m g2w3").stdout
    assert neighbours.count("g2w") >= 10


def test_topics_from_a_pipe_keep_every_document_in_order(firth, mpirun, text):
    done = mpirun(3, "train topics - -o m --topics 4 --sweeps 40", stdin="\n" + text)
    assert done.stderr.count("no kept word") == 1
    lines = firth("export m --format assignments -o -").stdout.splitlines()
    assert [len(line.split()) for line in lines] == [0] + [12] * 1500


def test_ranks_share_a_folder_and_keep_its_ids(firth, mpirun, text):
    Path("texts").mkdir()
    names = [f"texts/{n:02}" for n in range(40)]
    for name, line in zip(names, text.splitlines(), strict=False):
        Path(name).write_text(line)
    Path("texts/zz").write_bytes(b"\0")
    assert "texts/zz: not text" in mpirun(3, "train topics texts -o m --topics 4 --sweeps 9").stderr
    rows = firth("export m --format doc-topics -o -").stdout.splitlines()
    assert [row.split(",")[0] for row in rows[1:]] == names
    assert json.loads(mpirun(3, "train words texts --dry-run --json").stdout)["records"] == 40


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("train words part{rank} -o m", 1, "rank 2: cannot open part2"),
        ("train words text.txt -o absent/m", 1, "absent"),
        ("train words text.txt -o m --dim 0", 2, "--dim"),
        ("train words text.txt -o m --rate 1e9", 1, "--rate"),
    ],
)
def test_any_rank_s_error_is_one_message(mpirun, text, line, status, message):
    for name in ("part0", "part1"):
        Path(name).write_text(text)
    errors = [x for x in mpirun(3, line, status).stderr.splitlines() if x.startswith("firth:")]
    assert len(errors) == 1
    assert message in errors[0]


@pytest.mark.parametrize(
    "model", ["words --dim 8 --epochs 1000000", "topics --topics 4 --sweeps 1000000"]
)
def test_a_killed_rank_ends_the_job_and_other_ranks_go_on(firth, mpirun, wait_for, text, model):
    line = f"train {model} text.txt -o m --checkpoint c --checkpoint-every 1epoch --quiet"
    note_pid = ["sh", "-c", 'echo $$ > pid$OMPI_COMM_WORLD_RANK; exec "$@"', "sh"]
    with subprocess.Popen(launch(3, note_pid + firth.argv(line)), stdin=subprocess.DEVNULL) as job:
        try:
            wait_for("c")
            os.kill(int(Path("pid1").read_text()), signal.SIGKILL)
            assert job.wait(60) != 0
        finally:
            job.terminate()
    before = firth.json("info c")["account"]
    after = json.loads(mpirun(2, "resume c --max-time 1ms --json").stdout)
    assert after["cluster"]["ranks"] == 2
    assert after["predictions"] + after["sweeps"] > before["predictions"] + before["sweeps"]


def test_the_matrix_factorisation_example_learns(firth):
    argv = launch(3, [str(firth.build / "example_factorise")])
    output = subprocess.run(argv, capture_output=True, text=True, timeout=120, check=True).stdout
    errors = [float(line.split()[-1]) for line in output.splitlines()]
    assert errors[-1] < errors[0] / 5


def test_no_message_is_left_for_ucx_to_complain_of(firth, text):
    if "pml: ucx" not in subprocess.check_output(["ompi_info"], text=True):
        pytest.skip("this Open MPI has no UCX")
    ucx = "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_TLS=sm,self"
    argv = MPIRUN.replace("--mca pml ob1", ucx).split()
    line = firth.argv("train words text.txt -o m --dim 8 --json")
    done = subprocess.run([*argv, "3", *line], capture_output=True, timeout=120, check=True)
    assert json.loads(done.stdout)["cluster"]["ranks"] == 3


def test_srun_without_pmi_is_refused(firth, text):
    slurm = os.environ | {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0"}
    line = firth.argv("train words text.txt -o m")
    done = subprocess.run(line, env=slurm, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "--mpi=pmix" in done.stderr
    assert not Path("m").exists()


def test_a_command_that_does_not_train_runs_once(firth, mpirun, text):
    assert mpirun(3, "vocab text.txt -o - --quiet").stdout == firth("vocab text.txt -o -").stdout


@pytest.mark.parametrize("model", ["words --dim 64 --subsample 0", "topics --topics 4 --sweeps 20"])
def test_a_dry_run_foretells_the_traffic(mpirun, text, model):
    Path("text.txt").write_text(text * 10)
    line = f"train {model} text.txt -o m --threads 1 --json"
    forecast = json.loads(mpirun(2, line + " --dry-run").stdout)["forecast"]
    sent = json.loads(mpirun(2, line).stdout)["cluster"]["bytes_sent"]
    assert sent / 2 < forecast["bytes_sent"] < sent * 3


SCRIPT = """
import firth
lines = open("text.txt").read().splitlines()
words = firth.train_words("text.txt", dim=8, output="m")
topics = firth.train_topics(lines, topics=4, sweeps=5)
if words is None:
    assert topics is None
else:
    print(words.account["cluster"]["ranks"], topics.account["records"], topics.account["tokens"])
"""


def test_python_trains_one_model_and_rank_0_gets_it(firth, text):
    package = firth.build / "python"
    if not any(package.glob("firth/_core*.so")):
        pytest.skip("this build has no Python package")
    argv = launch(3, [sys.executable, "-c", SCRIPT])
    env = os.environ | {"PYTHONPATH": str(package)}
    done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stdout) == (0, "3 1500 18000\n"), done.stderr
