package diff

import (
	"encoding/binary"
	"slices"

	"vdiff/internal/pix"
)

// block is how many shades of a row are stored or skipped together.
const block = 64

// A backdrop is the brightness of an image, which the highlighted picture shows behind the changes.
// Fresh memory costs more than decoding does, so each band holds only what differs from
// the row above: for each row, the offset and content of those blocks, and then endOfRow.
type backdrop struct {
	width int
	bands [][]byte

	row, above, open []byte // while it is being built
}

const endOfRow = 1<<32 - 1

func newBackdrop(width int) *backdrop {
	padded := (width + block - 1) / block * block
	return &backdrop{width: width, row: make([]byte, padded), above: make([]byte, padded), open: make([]byte, 0, band*padded)}
}

// add takes the image's rows in order.
func (b *backdrop) add(y int, pixels []byte) {
	pix.Shade(b.row, pixels)
	if y%band == 0 {
		b.bands, b.open = append(b.bands, nil), b.open[:0]
		clear(b.above)
	}
	if string(b.row) != string(b.above) {
		for at := 0; at < len(b.row); at += block {
			if shades := b.row[at : at+block]; string(shades) != string(b.above[at:at+block]) {
				b.open = append(binary.LittleEndian.AppendUint32(b.open, uint32(at)), shades...)
			}
		}
	}
	b.open = binary.LittleEndian.AppendUint32(b.open, endOfRow)
	b.bands[y/band] = b.open
	if y%band == band-1 {
		b.bands[y/band] = slices.Clone(b.open)
	}
	b.row, b.above = b.above, b.row
}

// replay calls use with the shades of each row from top up to bottom.
func (b *backdrop) replay(top, bottom int, use func(y int, shades []byte)) {
	row := make([]byte, len(b.row))
	var stored []byte
	for y := top / band * band; y < bottom; y++ {
		if y%band == 0 {
			stored = b.bands[y/band]
			clear(row)
		}
		for ; binary.LittleEndian.Uint32(stored) != endOfRow; stored = stored[4+block:] {
			*(*[block]byte)(row[binary.LittleEndian.Uint32(stored):]) = [block]byte(stored[4:])
		}
		if stored = stored[4:]; y >= top {
			use(y, row[:b.width])
		}
	}
}
