// Checks an export and a player's proof with Go's sumdb/note and sumdb/tlog, and none of our code.
//
//	verify EXPORT PROOF
package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type line struct {
	Number int64
	Text   string
	Proof  tlog.RecordProof
}

type proof struct {
	Checkpoint   string
	Lines, Faces []line
	Books        []struct {
		Draw  string
		Root  tlog.Hash
		Proof tlog.TreeProof
	}
}

type entry struct {
	Type, Draw, Witness, Root string
	WitnessKey                string `json:"witness_key"`
	Cards                     json.RawMessage
	number                    int64
}

func check(what string, err error) {
	if err != nil {
		log.Fatalf("%s: %v", what, err)
	}
}

func must[T any](value T, err error) T {
	check("input", err)
	return value
}

func open(signed []byte, key note.Verifier) tlog.Tree {
	opened, err := note.Open(signed, note.VerifierList(key))
	check("checkpoint", err)
	// Go's own checkpoints differ from everyone else's only in their first line.
	text := strings.Replace(opened.Text, key.Name(), "go.sum database tree", 1)
	return must(tlog.ParseTree([]byte(text)))
}

func treeOf(file []byte) tlog.Tree {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, err error) {
		for _, index := range indexes {
			found = append(found, stored[index])
		}
		return
	})
	leaves := bytes.Split(bytes.TrimSuffix(file, []byte("\n")), []byte("\n"))
	for n, leaf := range leaves {
		stored = append(stored, must(tlog.StoredHashes(int64(n), leaf, reader))...)
	}
	size := int64(len(leaves))
	return tlog.Tree{N: size, Hash: must(tlog.TreeHash(size, reader))}
}

func included(what string, each line, tree tlog.Tree) {
	leaf := tlog.RecordHash([]byte(each.Text))
	check(what, tlog.CheckRecord(each.Proof, tree.N, tree.Hash, each.Number-1, leaf))
}

func main() {
	exported := func(name string) []byte { return must(os.ReadFile(filepath.Join(os.Args[1], name))) }
	key := must(note.NewVerifier(strings.TrimSpace(string(exported("hall.vkey")))))
	if open(exported("checkpoint"), key) != treeOf(exported("journal.jsonl")) {
		log.Fatal("journal: it is not the checkpoint's tree")
	}

	var given proof
	check("proof", json.Unmarshal(must(os.ReadFile(os.Args[2])), &given))
	tree, shown := open([]byte(given.Checkpoint), key), map[string]entry{}
	for _, each := range given.Lines {
		included("line", each, tree)
		read := entry{number: each.Number}
		check("line", json.Unmarshal([]byte(each.Text), &read))
		shown[read.Type+read.Draw] = read
	}

	var faces tlog.Tree
	check("perm", json.Unmarshal(shown["perm.registered"].Cards, &faces.N))
	faces.N++
	copy(faces.Hash[:], must(hex.DecodeString(shown["perm.registered"].Root)))
	for _, each := range given.Faces {
		included("face", each, faces)
	}

	for _, book := range given.Books {
		size := shown["draw.closed"+book.Draw].number
		check("book", tlog.CheckTree(book.Proof, tree.N, tree.Hash, size, book.Root))
		witness := must(hex.DecodeString(shown["draw.committed"+book.Draw].WitnessKey))
		signature := must(hex.DecodeString(shown["draw.sealed"+book.Draw].Witness))
		body := fmt.Sprintf("%s\n%d\n%s\n", key.Name(), size, book.Root)
		if !ed25519.Verify(witness, []byte(body), signature) {
			log.Fatal("witness: it did not sign the book")
		}
	}
	fmt.Println(len(given.Lines), "lines,", len(given.Faces), "faces,", len(given.Books), "book")
}
