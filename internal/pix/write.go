package pix

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
)

// A PNG is a file to write. Its rows are made and compressed in pieces, on all cores.
// The bytes do not depend on the number of cores.
type PNG struct {
	Size image.Point
	// Channels is the bytes in a pixel: 1 for an index into Palette, 3 or 4.
	Channels int
	Palette  []color.NRGBA
	// Small trades speed for a smaller file.
	Small bool
	// Signed marks the file as one that vdiff drew: see [IsSigned].
	Signed bool
	// Fill overwrites all of lines with the rows from top on: for each, a filter type and the filtered pixels.
	// It is called from several goroutines at once, with a top that is a multiple of CellSize.
	Fill func(lines []byte, top int)
}

const signature = "Software\x00vdiff"

// IsSigned reports whether file is a [PNG] that was written with Signed set.
func IsSigned(file io.Reader) bool {
	var start [64]byte
	n, _ := io.ReadFull(file, start[:]) // what cannot be read is not signed
	return bytes.Contains(start[:n], []byte("tEXt"+signature))
}

const pieceRows = 4 * CellSize

// bytesPerThread of lines are worth waking a thread for.
const bytesPerThread = 1 << 18

// A piece is a multiple of pieceRows rows, deflated so that pieces can be joined.
type piece struct {
	deflated []byte
	adler    uint32
	length   int
}

// Write writes the file.
func (p PNG) Write(w io.Writer) error {
	file := p.header()
	s1, s2 := uint64(1), uint64(0)
	data := []byte{0x78, 0x01}
	for _, piece := range p.compress() {
		data = append(data, piece.deflated...)
		file, data = appendChunk(file, "IDAT", data), data[:0]
		s2 = (s2 + uint64(piece.length)*s1 + uint64(piece.adler>>16)) % adlerModulus
		s1 = (s1 + uint64(piece.adler&0xffff)) % adlerModulus
		if len(file) >= 1<<16 {
			if _, err := w.Write(file); err != nil {
				return err
			}
			file = file[:0]
		}
	}
	const lastBlock = "\x03\x00"
	file = appendChunk(file, "IDAT", be.AppendUint32([]byte(lastBlock), uint32(s2<<16|s1)))
	_, err := w.Write(appendChunk(file, "IEND", nil))
	return err
}

func (p PNG) header() []byte {
	header := be.AppendUint32(be.AppendUint32(nil, uint32(p.Size.X)), uint32(p.Size.Y))
	header = append(header, 8, [...]byte{1: indexed, 3: trueColour, 4: withAlpha}[p.Channels], 0, 0, 0)
	file := appendChunk([]byte(pngSignature), "IHDR", header)
	if p.Signed {
		file = appendChunk(file, "tEXt", []byte(signature))
	}
	var colours, alphas []byte
	for _, c := range p.Palette {
		colours, alphas = append(colours, c.R, c.G, c.B), append(alphas, c.A)
	}
	if len(colours) > 0 {
		file = appendChunk(file, "PLTE", colours)
	}
	if bytes.Count(alphas, []byte{0xff}) < len(alphas) {
		file = appendChunk(file, "tRNS", alphas)
	}
	return file
}

func (p PNG) compress() []piece {
	pieceSize := 1 << 16
	if p.Small {
		pieceSize = 1 << 21
	}
	stride := 1 + p.Size.X*p.Channels
	rows := min((pieceSize/stride/pieceRows+1)*pieceRows, p.Size.Y)
	pieces := make([]piece, (p.Size.Y+rows-1)/rows)
	spaceSize := 0
	if !p.Small {
		spaceSize = spaceForRuns(rows * stride)
	}
	var taken atomic.Int64
	work := func() {
		memory := Borrow(rows*stride + spaceSize)
		defer memory.Return()
		buffer, space := memory.Bytes[:rows*stride], memory.Bytes[rows*stride:]
		for i := int(taken.Add(1)) - 1; i < len(pieces); i = int(taken.Add(1)) - 1 {
			lines := buffer[:min(rows, p.Size.Y-i*rows)*stride]
			p.Fill(lines, i*rows)
			pieces[i].adler, pieces[i].length = active.adler(0, lines), len(lines)
			if p.Small {
				pieces[i].deflated = deflateSmall(lines)
			} else {
				pieces[i].deflated = deflateQuickly(space, lines)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(pieces), 1+stride*p.Size.Y/bytesPerThread) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return pieces
}
