package diff

import (
	"encoding/binary"
	"image"
)

const (
	patchSide = cell + 2*reach
	// The steps from a byte of a patch to the same channel of a neighbouring pixel.
	right, down = 4, 4 * patchSide
)

// A patch is a cell of both images and the pixels within reach of it, made ready for the
// Visible rule: premultiplied, the same where ignored, and mirrored beyond the images' edges.
type patch struct {
	a, b [patchSide * down]byte
	// rows are those of both images round the strip in hand.
	rows [patchSide][2][]byte
}

// begin prepares to load cells of the strip at row top.
func (p *patch) begin(s *scan, top int) {
	for y := max(top-reach, 0); y < min(top+cell+reach, s.shared.Max.Y); y++ {
		p.rows[y-top+reach] = [2][]byte{s.baseline.row(y), s.actual.row(y)}
	}
}

// patchOffset returns where the pixel with a given bit of the cell starts.
func patchOffset(bit int) int { return (reach+bit/cell)*down + (reach+bit%cell)*right }

func (p *patch) load(s *scan, corner image.Point) {
	area := image.Rect(corner.X-reach, corner.Y-reach, corner.X+cell+reach, corner.Y+cell+reach)
	inside := area.Intersect(s.shared)
	offset := func(x, y int) int { return (y-area.Min.Y)*down + (x-area.Min.X)*right }
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		at, rows := offset(inside.Min.X, y), &p.rows[y-area.Min.Y]
		copy(p.a[at:], rows[0][4*inside.Min.X:4*inside.Max.X])
		copy(p.b[at:], rows[1][4*inside.Min.X:4*inside.Max.X])
	}
	if !s.baseline.Opaque {
		premultiply(p.a[:])
	}
	if !s.actual.Opaque {
		premultiply(p.b[:])
	}
	for _, ignored := range s.ignore {
		ignored = ignored.Intersect(inside)
		for y := ignored.Min.Y; y < ignored.Max.Y; y++ {
			from, to := offset(ignored.Min.X, y), offset(ignored.Max.X, y)
			copy(p.b[from:to], p.a[from:to])
		}
	}
	if area.In(s.shared.Inset(1)) {
		return
	}
	// In an icon the rim is too much of the picture to forgive.
	hasRim := min(s.shared.Dx(), s.shared.Dy()) > 4*cell
	for y := inside.Min.Y; hasRim && y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			if inner := nearest(x, y, s.shared.Inset(1)); inner != image.Pt(x, y) && inner.In(inside) {
				sides := abs(x-inner.X) + abs(y-inner.Y) // a corner bleeds from two
				p.forgiveBleed(offset(x, y), offset(inner.X, inner.Y), sides*rimBleed)
			}
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if edge := nearest(x, y, inside); edge != image.Pt(x, y) {
				mirrored := nearest(2*edge.X-x, 2*edge.Y-y, inside)
				at, from := offset(x, y), offset(mirrored.X, mirrored.Y)
				*(*[4]byte)(p.a[at:]), *(*[4]byte)(p.b[at:]) = [4]byte(p.a[from:]), [4]byte(p.b[from:])
			}
		}
	}
}

func nearest(x, y int, area image.Rectangle) image.Point {
	return image.Pt(min(max(x, area.Min.X), area.Max.X-1), min(max(y, area.Min.Y), area.Max.Y-1))
}

// forgiveBleed undoes a slight change of a pixel on the rim that its inner neighbour does not share.
func (p *patch) forgiveBleed(rim, inner, most int) {
	for c := range 4 {
		if d := abs(p.change(rim + c)); d <= most && d > 2*abs(p.change(inner+c)) {
			p.b[rim+c] = p.a[rim+c]
		}
	}
}

func premultiply(pixels []byte) {
	const opaquePair = 0xff000000ff000000
	for ; len(pixels) >= 8; pixels = pixels[8:] {
		if binary.LittleEndian.Uint64(pixels)&opaquePair == opaquePair {
			continue
		}
		for _, at := range [...]int{0, 1, 2, 4, 5, 6} {
			pixels[at] = byte((uint(pixels[at])*uint(pixels[at|3]) + 127) / 255)
		}
	}
}
