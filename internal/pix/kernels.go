// Package pix reads and writes images a row at a time, and holds the loops that touch every pixel.
//
// A row is four bytes a pixel: red, green, blue and alpha, not premultiplied.
package pix

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../stubs_amd64.go -pkg pix

// kernels is one implementation of the per-pixel loops.
type kernels struct {
	name string
	// The four that undo PNG filters work in place. For sub, average and paeth,
	// the first pixel of row is already done, and is the left neighbour of the second.
	up      func(row, above []byte)
	sub     func(row []byte)
	average func(row, above []byte)
	paeth   func(row, above []byte)
	// lessAbove is the filter that up undoes.
	lessAbove func(row, above []byte)
	// expand turns three bytes a pixel into four.
	expand func(row, rgb []byte, alpha byte)
	adler  func(sum uint32, data []byte) uint32
	differ func(cells []uint64, line int, a, b []byte, floor byte)
	shade  func(shades, row []byte)
}

var active = best()

// CellSize is the side of a cell: a square of pixels that is held as the bits of a uint64,
// bit 8*y+x for the pixel at x, y.
const CellSize = 8

// Differ marks, on one line of a strip of cells, the pixels where a channel of row a is
// more than floor from that of row b. Two wholly transparent pixels never differ.
// That line of the cells must be clear.
func Differ(cells []uint64, line int, a, b []byte, floor byte) {
	active.differ(cells[:(len(a)/4+CellSize-1)/CellSize], line%CellSize, a, b[:len(a)], floor)
}

// Shades is how many levels of brightness [Shade] tells apart.
const Shades = 16

// Shade writes each pixel's brightness, from 0 to Shades-1. Transparent pixels are bright.
func Shade(shades, row []byte) { active.shade(shades[:len(row)/4], row) }
