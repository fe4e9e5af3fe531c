//go:build !purego

package pix

import "golang.org/x/sys/cpu"

func best() *kernels {
	if cpu.X86.HasAVX2 {
		return &avx2
	}
	return &portable
}

// Each assembly loop takes whole blocks, and leaves the rest of the row to its portable twin.
var avx2 = kernels{
	name: "avx2",
	up: func(row, above []byte) {
		n := len(row) &^ 31
		upAVX2(row[:n], above[:n])
		upPortable(row[n:], above[n:])
	},
	lessAbove: func(row, above []byte) {
		n := len(row) &^ 31
		lessAboveAVX2(row[:n], above[:n])
		lessAbovePortable(row[n:], above[n:])
	},
	sub: func(row []byte) {
		n := (len(row) - 4) &^ 31
		subAVX2(row[:4+n])
		subPortable(row[n:])
	},
	average: func(row, above []byte) { averageAVX2(row, above[:len(row)]) },
	paeth: func(row, above []byte) {
		n := (len(row) - 4) &^ 31
		paethAVX2(row[:4+n], above[:4+n])
		paethEachPixel(row[n:], above[n:])
	},
	expand: func(row, rgb []byte, alpha byte) {
		pixels := max(len(row)/4-2, 0) &^ 7 // a block reads four bytes past its last pixel
		expandAVX2(row[:4*pixels], rgb[:len(row)/4*3], uint32(alpha)<<24)
		expandPortable(row[4*pixels:], rgb[3*pixels:], alpha)
	},
	adler: func(sum uint32, data []byte) uint32 {
		s1, s2 := uint64(sum&0xffff), uint64(sum>>16)
		for len(data) >= 32 {
			n := min(len(data), 1<<16) &^ 31 // the weighted sums stay below 1<<31
			plain, weighted := adlerAVX2(data[:n])
			s1, s2 = (s1+plain)%adlerModulus, (s2+uint64(n)*s1+weighted)%adlerModulus
			data = data[n:]
		}
		return adlerPortable(uint32(s2<<16|s1), data)
	},
	differ: func(cells []uint64, line int, a, b []byte, floor byte) {
		n := len(a) &^ 31
		differAVX2(cells[:n/32], line, a[:n], b[:n], uint32(floor)*0x01010101)
		differPortable(cells[n/32:], line, a[n:], b[n:], floor)
	},
	shade: func(shades, row []byte) {
		n := len(shades) &^ 31
		shadeAVX2(shades[:n], row[:4*n])
		shadePortable(shades[n:], row[4*n:])
	},
}
