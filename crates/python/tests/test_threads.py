import multiprocessing
import signal
import threading

import pytest

import tacit

#: In qesa this is an hour's work, which takes little memory.
ENDLESS = [b"abc"] * 20_000


def test_other_threads_run_during_a_call_and_ctrl_c_ends_it():
    prover, main = tacit.Prover("sha256:3", system="qesa"), threading.main_thread().ident
    # A background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread needs the GIL to send its signal.
    threading.Timer(0.5, signal.pthread_kill, (main, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        prover.prove_each(ENDLESS)
    made = prover.prove(ENDLESS[0])
    tacit.verify("sha256:3", made.proof, made.public)


def digest_of(secret):
    return tacit.prove("sha256", secret, system="whir").values["digest"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_proves():
    expected = digest_of(b"abc")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest_of, (b"abc",)).get(timeout=300) == expected
