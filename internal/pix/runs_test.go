package pix

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func inflatesTo(deflated, want []byte) bool {
	const lastBlock = "\x03\x00"
	got, err := io.ReadAll(flate.NewReader(bytes.NewReader(slices.Concat(deflated, []byte(lastBlock)))))
	return err == nil && bytes.Equal(got, want)
}

func TestRunsOfEveryValueAndLength(t *testing.T) {
	for length := range 2*longestRun + 2*shortestRun {
		var data []byte
		for value := range 256 {
			data = append(data, bytes.Repeat([]byte{byte(value)}, length)...)
		}
		if !inflatesTo(deflateRuns(make([]byte, spaceForRuns(len(data))), data), data) {
			t.Fatalf("runs of %d do not come back", length)
		}
	}
}

func TestRunsFitTheirSpaceAtWorst(t *testing.T) {
	data := bytes.Repeat([]byte{127, 128}, 5000)
	if deflated := deflateRuns(make([]byte, spaceForRuns(len(data))), data); len(deflated) < len(data)*3/2 || !inflatesTo(deflated, data) {
		t.Errorf("%d bytes of the longest codes became %d, or did not come back", len(data), len(deflated))
	}
}

func TestQuickDeflateKeepsTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := drawBytes(t, rapid.IntRange(1, 5000).Draw(t, "length"))
		if !inflatesTo(deflateQuickly(make([]byte, spaceForRuns(len(data))), data), data) {
			t.Fatal("the bytes differ")
		}
	})
}

func TestQuickDeflateFindsTiles(t *testing.T) {
	tile := make([]byte, 48)
	_, _ = rand.NewChaCha8([32]byte{}).Read(tile)
	data := bytes.Repeat(tile, 1500)
	if deflated := deflateQuickly(make([]byte, spaceForRuns(len(data))), data); len(deflated) > len(data)/50 || !inflatesTo(deflated, data) {
		t.Errorf("%d bytes of one tile became %d, or did not come back", len(data), len(deflated))
	}
}
