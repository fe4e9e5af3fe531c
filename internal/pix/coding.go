package pix

// A coding says how a PNG's lines stand for pixels. A line is a filter type and a row as it is stored.
type coding struct {
	lineSize    int
	depth, kind byte
	palette     [256]uint32
}

// restore turns a line into pixels. above is nil for the first row.
func (c *coding) restore(row, above, line []byte) {
	filter, stored := line[0], line[1:]
	if c.kind == grey || c.kind == indexed {
		c.lookUp(row, stored)
		return
	}
	if above == nil {
		above = make([]byte, len(row))
		for i := 3; c.kind == trueColour && i < len(above); i += 4 {
			above[i] = 0xff
		}
	}
	if c.kind == withAlpha {
		copy(row, stored)
	} else {
		// Widen first, with the alpha that the filter turns into 255, so one set of kernels serves both kinds.
		alpha := [...]byte{filterNone: 0xff, filterPaeth: 0}[filter]
		active.expand(row, stored, alpha)
		row[3] = [...]byte{filterNone: 0xff, filterSub: 0xff, filterAverage: 0x80, filterPaeth: 0}[filter]
	}
	unfilterPixels(filter, row, above[:len(row)])
}

func (c *coding) lookUp(row, stored []byte) {
	palette := &c.palette
	if c.depth == 8 {
		for ; len(stored) >= 4 && len(row) >= 16; stored, row = stored[4:], row[16:] {
			le.PutUint64(row, uint64(palette[stored[0]])|uint64(palette[stored[1]])<<32)
			le.PutUint64(row[8:], uint64(palette[stored[2]])|uint64(palette[stored[3]])<<32)
		}
	}
	depth := c.depth
	for _, packed := range stored {
		for bit := byte(0); bit < 8 && len(row) >= 4; bit, row = bit+depth, row[4:] {
			le.PutUint32(row, palette[packed<<(bit&7)>>((8-depth)&7)])
		}
	}
}
