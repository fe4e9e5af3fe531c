package pix

import "encoding/binary"

// The portable kernels treat a uint64 as eight bytes or four 16-bit lanes.
var portable = kernels{
	name: "portable",
	up:   upPortable, sub: subPortable, average: averagePortable, paeth: paethPortable,
	lessAbove: lessAbovePortable, expand: expandPortable, adler: adlerPortable, differ: differPortable, shade: shadePortable,
}

var le = binary.LittleEndian

const (
	highBits  = 0x8080808080808080
	evenBytes = 0x00ff00ff00ff00ff
	eachLane  = 0x0001000100010001
)

func addBytes(a, b uint64) uint64 { return (a&^highBits + b&^highBits) ^ (a^b)&highBits }

func upPortable(row, above []byte) {
	for ; len(row) >= 32 && len(above) >= 32; row, above = row[32:], above[32:] {
		le.PutUint64(row, addBytes(le.Uint64(row), le.Uint64(above)))
		le.PutUint64(row[8:], addBytes(le.Uint64(row[8:]), le.Uint64(above[8:])))
		le.PutUint64(row[16:], addBytes(le.Uint64(row[16:]), le.Uint64(above[16:])))
		le.PutUint64(row[24:], addBytes(le.Uint64(row[24:]), le.Uint64(above[24:])))
	}
	for i := range row {
		row[i] += above[i]
	}
}

func lessAbovePortable(row, above []byte) {
	for ; len(row) >= 8 && len(above) >= 8; row, above = row[8:], above[8:] {
		le.PutUint64(row, ^addBytes(^le.Uint64(row), le.Uint64(above)))
	}
	for i := range row {
		row[i] -= above[i]
	}
}

func subPortable(row []byte) {
	r, g, b, a := row[0], row[1], row[2], row[3]
	for i := 4; i+4 <= len(row); i += 4 {
		p := row[i : i+4 : i+4]
		r, g, b, a = r+p[0], g+p[1], b+p[2], a+p[3]
		p[0], p[1], p[2], p[3] = r, g, b, a
	}
}

func averagePortable(row, above []byte) {
	left := uint64(le.Uint32(row))
	for i := 4; i+4 <= len(row); i += 4 {
		up := uint64(le.Uint32(above[i : i+4]))
		left = addBytes(uint64(le.Uint32(row[i:i+4])), left&up+(left^up)&0xfefefefe>>1)
		le.PutUint32(row[i:i+4], uint32(left))
	}
}

// spread puts the four channels of a pixel in 16-bit lanes, and gather undoes it.
func spread(p uint32) uint64 { return (uint64(p) | uint64(p)<<24) & evenBytes }
func gather(v uint64) uint32 { return uint32(v | v>>24) }

// atLeast is 0x7fff in the lanes where a >= b, and 0 in the others. Lanes are below 0x8000.
func atLeast(a, b uint64) uint64 {
	sign := (a | eachLane<<15 - b) & (eachLane << 15)
	return sign - sign>>15
}

func choose(mask, yes, no uint64) uint64 { return no ^ (yes^no)&mask }

// paethPortable spares the slowest filter most of a drawn picture. Where nothing is added to a block,
// it is a copy of the one above if its left neighbour is too, and of that neighbour if the one above is flat.
func paethPortable(row, above []byte) {
	var nothing [32]byte
	at := 4
	for ; at+len(nothing) <= len(row); at += len(nothing) {
		block, up, left := row[at:at+len(nothing)], above[at-4:at+len(nothing)], le.Uint32(row[at-4:])
		switch blank := [32]byte(block) == nothing; {
		case blank && left == le.Uint32(up):
			copy(block, up[4:])
		case blank && [32]byte(up) == [32]byte(up[4:]):
			for i := 0; i < len(nothing); i += 8 {
				le.PutUint64(block[i:], uint64(left)<<32|uint64(left))
			}
		default:
			paethEachPixel(row[at-4:at+len(nothing)], up)
		}
	}
	paethEachPixel(row[at-4:], above[at-4:])
}

func paethEachPixel(row, above []byte) {
	a, c := spread(le.Uint32(row)), spread(le.Uint32(above))
	for i := 4; i+4 <= len(row); i += 4 {
		b := spread(le.Uint32(above[i : i+4]))
		if b != c {
			// Paeth's choice, restated as where 3c-a-b falls beside the lesser and greater of a and b.
			lo := choose(atLeast(a, b), b, a)
			hi := a ^ b ^ lo
			triple, sum := 3*c, a+b
			a = choose(atLeast(lo+sum, triple), hi, choose(atLeast(triple, hi+sum), lo, c))
		}
		a, c = (a+spread(le.Uint32(row[i:i+4])))&evenBytes, b
		le.PutUint32(row[i:i+4], gather(a))
	}
}

func expandPortable(row, rgb []byte, alpha byte) {
	alphas := uint64(alpha)<<24 | uint64(alpha)<<56
	pair := func(v uint64) uint64 { return v&0xffffff | v<<8&0xffffff00000000 | alphas }
	for ; len(row) >= 32 && len(rgb) >= 26; row, rgb = row[32:], rgb[24:] {
		le.PutUint64(row, pair(le.Uint64(rgb)))
		le.PutUint64(row[8:], pair(le.Uint64(rgb[6:])))
		le.PutUint64(row[16:], pair(le.Uint64(rgb[12:])))
		le.PutUint64(row[24:], pair(le.Uint64(rgb[18:])))
	}
	for ; len(row) >= 4; row, rgb = row[4:], rgb[3:] {
		row[0], row[1], row[2], row[3] = rgb[0], rgb[1], rgb[2], alpha
	}
}

const adlerModulus = 65521

func adlerPortable(sum uint32, data []byte) uint32 {
	s1, s2 := uint64(sum&0xffff), uint64(sum>>16)
	for len(data) > 0 {
		block := data[:min(len(data), 1<<20)] // the sums stay far below 1<<64
		data = data[len(block):]
		for ; len(block) >= 16; block = block[16:] {
			v, w := le.Uint64(block), le.Uint64(block[8:])
			// A multiplication leaves the weighted sum of the lanes in the top one.
			first := v&evenBytes + v>>8&evenBytes
			even := v&evenBytes + w&evenBytes
			all := even + v>>8&evenBytes + w>>8&evenBytes
			s2 += 16*s1 + (all*0x0007000500030001+(even+8*first)*eachLane)>>48
			s1 += all * eachLane >> 48
		}
		for _, v := range block {
			s1 += uint64(v)
			s2 += s1
		}
		s1, s2 = s1%adlerModulus, s2%adlerModulus
	}
	return uint32(s2<<16 | s1)
}

func differPortable(cells []uint64, line int, a, b []byte, floor byte) {
	slack := uint64(floor) * eachLane
	for i := range cells {
		from, to := i*4*CellSize, min((i+1)*4*CellSize, len(a))
		cellA, cellB := a[from:to], b[from:to]
		if string(cellA) == string(cellB) {
			continue
		}
		var marks uint64
		for bit := uint64(1); len(cellA) >= 4 && len(cellB) >= 4; cellA, cellB, bit = cellA[4:], cellB[4:], bit<<1 {
			p, q := le.Uint32(cellA), le.Uint32(cellB)
			u, v := spread(p), spread(q)
			within := ((u + slack) | eachLane<<15 - v) & ((v + slack) | eachLane<<15 - u)
			if ^within&(eachLane<<15) != 0 && (p|q)>>24 != 0 {
				marks |= bit
			}
		}
		cells[i] |= marks << (CellSize * line)
	}
}

func shadePortable(shades, row []byte) {
	for i := range shades {
		p := le.Uint32(row[4*i : 4*i+4])
		light := p&0xff + p>>7&0x1fe + p>>16&0xff
		shades[i] = byte(max(light>>6, ^p>>28))
	}
}
