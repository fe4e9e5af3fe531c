package pix

import (
	"bytes"
	"slices"

	"github.com/klauspost/compress/flate"
)

// deflateQuickly keeps to runs, unless they leave much and a sample shows that it repeats, as tiles do.
func deflateQuickly(space, lines []byte) []byte {
	searched := func(data []byte) []byte {
		var out bytes.Buffer
		_ = flate.StatelessDeflate(&out, data, false, nil) // a bytes.Buffer takes every write
		return out.Bytes()
	}
	runs := bytes.Clone(deflateRuns(space, lines))
	if 20*len(runs) < len(lines) {
		return runs
	}
	// The sample takes a little of each part, as a row with no change filters to nothing.
	sample := make([]byte, 0, len(lines)/8)
	for part := range slices.Chunk(lines, len(lines)/7+1) {
		sample = append(sample, part[len(part)-len(part)/8:]...)
	}
	if 2*len(searched(sample)) < len(deflateRuns(space, sample)) {
		return searched(lines)
	}
	return runs
}

// deflateSmall cannot fail: the level is a known one, and a bytes.Buffer takes every write.
func deflateSmall(lines []byte) []byte {
	var out bytes.Buffer
	deflater, _ := flate.NewWriter(&out, 7)
	_, _ = deflater.Write(lines)
	_ = deflater.Flush()
	return out.Bytes()
}
