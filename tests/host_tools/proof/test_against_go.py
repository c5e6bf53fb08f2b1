"""Our checkpoints and proofs, read by the Go checksum database's own libraries."""

import json
import os
import subprocess
from pathlib import Path

from ballserver.journal.checkpoint import Note
from ballserver.journal.keys import COSIGNS, Signer
from ballserver.proof.make import make_proof
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor
from tests.tools import missing, program

DEBIAN_GOPATH = Path("/usr/share/gocode")


def test_go_verifies_an_export_and_a_proof_and_refuses_changed_ones(tmp_path):
    if not (DEBIAN_GOPATH / "src/golang.org/x/mod/sumdb").is_dir():
        missing("golang-golang-x-mod-dev is not installed")
    offline = {"GO111MODULE": "off", "GOPATH": str(DEBIAN_GOPATH)}
    verifier, source = tmp_path / "verify", Path(__file__).with_name("verify.go")
    building = [program("go"), "build", "-o", verifier, source]
    subprocess.run(building, env=os.environ | offline, check=True)

    with Floor(tmp_path, witness_key=WITNESS_KEY) as floor:
        game, _ = floor.play(), floor.play()
        proof = json.loads(make_proof(floor.hall.store, floor.hall.signer, game.id, "player:2"))
        out = floor.export(floor.out)
    note, witness = (out / "checkpoint").read_bytes(), Signer("w.example", bytes(32), COSIGNS)
    (out / "checkpoint").write_bytes(note + Note.parse(note).cosignature(witness, 1))

    def verify(**changes):
        (tmp_path / "proof").write_text(json.dumps(proof | changes))
        result = subprocess.run([verifier, out, tmp_path / "proof"], capture_output=True, text=True)
        return result.stdout or result.stderr

    assert verify() == "8 lines, 3 faces, 1 book\n"
    assert "line:" in verify(lines=[proof["lines"][0] | {"number": 1}])
    assert "face:" in verify(faces=[proof["faces"][0] | {"text": "1,2,3"}])
    assert "book:" in verify(books=[proof["books"][0] | {"proof": []}])
    assert "checkpoint:" in verify(checkpoint=proof["checkpoint"].replace("\n", "\n1", 1))
    journal = out / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"player:2", b"player:3", 1))
    assert "journal:" in verify()
