package diff

import (
	"image"
	"image/color"
	"sync"
)

const (
	// While fewer tiles than this are kept, every change is.
	denseTiles = 192
	// After that, a band with many changed tiles gives only this many, side by side.
	tilesPerBand = 3
	maxTiles     = 1024
)

// A tile is a square of both images, band pixels on a side.
type tile [2][band * band * 4]byte

// The sides of a tile.
const oldSide, newSide = 0, 1

// tiles keeps the pixels round changes as the images stream by, so that the changes can be
// explained afterwards. Of a vast change it keeps only a sample.
type tiles struct {
	bounds image.Rectangle
	rows   [][]*tile
	count  int
}

// keep saves the changed tiles of the band at row top, and their neighbours.
func (t *tiles) keep(top int, strips [][]uint64, baseline, actual *feed) {
	if top >= t.bounds.Max.Y {
		return
	}
	if t.rows == nil {
		t.rows = make([][]*tile, (t.bounds.Max.Y+band-1)/band)
	}
	across := (t.bounds.Max.X + band - 1) / band
	var columns []int
	for column := range across {
		for _, cells := range strips {
			if first := column * band / cell; cells != nil && anySet(cells[first:min(first+band/cell, len(cells))]) {
				columns = append(columns, column)
				break
			}
		}
	}
	if spare := len(columns) - tilesPerBand; spare > 0 && t.count+len(columns) > denseTiles {
		// The sample moves on every few bands, so that it does not see only one side.
		columns = columns[top/band/8*tilesPerBand%(spare+1):][:tilesPerBand]
	}
	for _, column := range columns {
		for y := max(top/band-1, 0); y <= top/band+1 && y < len(t.rows); y++ {
			if t.rows[y] == nil {
				t.rows[y] = make([]*tile, across)
			}
			for x := max(column-1, 0); x <= column+1 && x < across; x++ {
				if t.rows[y][x] == nil && t.count < maxTiles {
					t.rows[y][x] = copyTile(image.Rect(x*band, y*band, (x+1)*band, (y+1)*band).Intersect(t.bounds), baseline, actual)
					t.count++
				}
			}
		}
	}
}

// spareTiles spares a run of many comparisons the clearing of megabytes for each.
var spareTiles = sync.Pool{New: func() any { return new(tile) }}

// release gives the tiles to the next comparison.
func (t *tiles) release() {
	for _, row := range t.rows {
		for _, kept := range row {
			if kept != nil {
				spareTiles.Put(kept)
			}
		}
	}
	t.rows = nil
}

// copyTile leaves stale pixels outside area.
func copyTile(area image.Rectangle, feeds ...*feed) *tile {
	t := spareTiles.Get().(*tile)
	t[oldSide][0] = 0 // a fresh page that is read first, as by a nil check, faults twice
	for side, f := range feeds {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			copy(t[side][y%band*band*4:], f.row(y)[4*area.Min.X:4*area.Max.X])
		}
	}
	return t
}

// find returns the tile that has a pixel, or nil if it was not kept, and where in it the pixel starts.
func (t *tiles) find(p image.Point) (*tile, uint) {
	x, y := uint(p.X), uint(p.Y)
	if x >= uint(t.bounds.Max.X) || y >= uint(t.bounds.Max.Y) || t.rows == nil || t.rows[y/band] == nil {
		return nil, 0
	}
	return t.rows[y/band][x/band], (y%band*band + x%band) * 4
}

// at returns the old and the new colour of a pixel, if it was kept.
func (t *tiles) at(p image.Point) (before, after color.NRGBA, known bool) {
	found, offset := t.find(p)
	if found == nil {
		return before, after, false
	}
	return colourAt(found[oldSide][offset:]), colourAt(found[newSide][offset:]), true
}

// shows reports whether a pixel was kept, and is within slack of a colour on one side.
func (t *tiles) shows(side int, p image.Point, c color.NRGBA, slack int) bool {
	found, offset := t.find(p)
	return found != nil && distance(colourAt(found[side][offset:]), c) <= slack
}
