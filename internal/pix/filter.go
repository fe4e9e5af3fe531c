package pix

// unfilterPixels undoes a PNG filter on a row of four-byte pixels.
func unfilterPixels(filter byte, row, above []byte) {
	switch filter {
	case filterSub:
		active.sub(row)
	case filterUp:
		active.up(row, above)
	case filterAverage:
		for i := range 4 {
			row[i] += above[i] / 2
		}
		active.average(row, above)
	case filterPaeth:
		upPortable(row[:4], above)
		active.paeth(row, above)
	}
}

// unfilterBytes undoes a PNG filter on a row of at most one byte a pixel.
func unfilterBytes(filter byte, row, above []byte) {
	var left, corner int
	switch above = above[:len(row)]; filter {
	case filterSub:
		for i := range row {
			row[i] += byte(left)
			left = int(row[i])
		}
	case filterUp:
		active.up(row, above)
	case filterAverage:
		for i := range row {
			row[i] += byte((left + int(above[i])) / 2)
			left = int(row[i])
		}
	case filterPaeth:
		for i := range row {
			up := int(above[i])
			if up != corner {
				lo, hi, pivot := min(left, up), max(left, up), 3*corner-left-up
				left = corner
				if hi <= pivot {
					left = lo
				}
				if pivot <= lo {
					left = hi
				}
			}
			row[i] += byte(left)
			left, corner = int(row[i]), up
		}
	}
}

// FilterUp filters unfiltered lines, all but the first, which has none above it.
func FilterUp(lines []byte, lineSize int) {
	lines[0] = filterNone
	for at := len(lines) - lineSize; at > 0; at -= lineSize {
		lines[at] = filterUp
		active.lessAbove(lines[at+1:at+lineSize], lines[at+1-lineSize:at])
	}
}
