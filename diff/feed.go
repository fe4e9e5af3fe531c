package diff

import (
	"bytes"

	"vdiff/internal/pix"
)

const (
	// band is how many rows are read at a time.
	band = 32
	// A scan holds the band that it judges and the one on either side.
	heldRows = 3 * band
	// lead is how many bands a feed may inflate ahead of the scan.
	lead = 4
	// To wake a thread takes as long as to inflate a file whose lines come to this many bytes.
	worthAThread = 1 << 19
)

// A feed holds the last few bands of an image's pixels. It inflates a large file on a goroutine of its own.
type feed struct {
	*input
	// rows may lie in space, in the image itself or in the other feed.
	rows  [heldRows][]byte
	space []byte
	lines []byte // the band in hand, as it is stored
	// memory holds space and all lines.
	memory *pix.Scratch

	// These are nil without a goroutine. When it ends it sets err and closes full.
	empty, full chan []byte
	err         error
}

func startFeed(in *input) *feed {
	f := &feed{input: in}
	bands, bandSize, spaceSize := 1, in.LineSize()*min(in.Size.Y, band), 0
	if in.LineSize()*in.Size.Y > worthAThread {
		bands = lead
	}
	if bandSize > 0 {
		spaceSize = 4 * in.Size.X * min(in.Size.Y, heldRows)
	}
	f.memory = pix.Borrow(spaceSize + bands*bandSize)
	f.space, f.lines = f.memory.Bytes[:spaceSize], f.memory.Bytes[spaceSize:]
	if bands > 1 {
		f.empty, f.full = make(chan []byte, bands), make(chan []byte, bands)
		for i := 1; i < bands; i++ {
			f.empty <- f.lines[i*bandSize:]
		}
		go f.readAhead()
	}
	return f
}

func (f *feed) readBand(lines []byte, top int) error {
	return f.named(f.ReadLines(lines[:min(band, f.Size.Y-top)*f.LineSize()]))
}

func (f *feed) readAhead() {
	defer close(f.full)
	for top := 0; top < f.Size.Y; top += band {
		lines, open := <-f.empty
		if !open {
			return
		}
		if f.err = f.readBand(lines, top); f.err != nil {
			return
		}
		f.full <- lines
	}
}

// take gives up the lines in hand for those of the band at row top, if the image reaches that far.
func (f *feed) take(top int) error {
	switch {
	case top >= f.Size.Y:
		return nil
	case f.full == nil:
		return f.readBand(f.lines, top)
	}
	f.empty <- f.lines
	if f.lines = <-f.full; f.lines == nil {
		return f.err
	}
	return nil
}

func (f *feed) row(y int) []byte { return f.rows[y%heldRows] }

func (f *feed) line(y int) []byte { return f.lines[y%band*f.LineSize():][:f.LineSize()] }

// above is nil for the first row.
func (f *feed) above(y int) []byte { return f.row(y + heldRows - 1) }

// restore works out row y, or borrows it from twin, which may be nil. Two files from one
// encoder store the same pixels in the same way, so most of their rows are worked out once.
func (f *feed) restore(y int, twin *feed) {
	if twin != nil && y < twin.Size.Y && bytes.Equal(f.line(y), twin.line(y)) && bytes.Equal(f.above(y), twin.above(y)) {
		f.rows[y%heldRows] = twin.row(y)
		return
	}
	f.rows[y%heldRows] = f.Row(y, f.line(y), f.above(y), f.space[min(y%heldRows*4*f.Size.X, len(f.space)):])
}

// stop ends the goroutine and waits for it.
func (f *feed) stop() {
	if f.full != nil {
		close(f.empty)
		for range f.full {
		}
	}
	f.memory.Return()
}
