package pix

import (
	"bufio"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

// PNG colour types.
const (
	grey       = 0
	trueColour = 2
	indexed    = 3
	withAlpha  = 6
)

// PNG filters.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// A pngStream inflates a PNG file a few lines at a time.
type pngStream struct {
	coding
	size   image.Point
	opaque bool

	data     pixelData
	deflated *bufio.Reader
	inflated io.Reader
	adler    uint32
	before   []byte // the last row read, for kinds that go through the palette
	y        int
}

// openPNG reads up to the pixel data. It returns nil for another format, and for an unusual
// or broken header, which is the standard decoder's to deal with.
func openPNG(in *bufio.Reader) *pngStream {
	c, s := &chunks{in: in}, &pngStream{opaque: true, adler: 1}
	var header [13]byte
	if _, err := io.ReadFull(in, c.head[:]); err != nil || string(c.head[:]) != pngSignature || c.next() != nil || c.kind != "IHDR" || c.left != 13 {
		return nil
	}
	if _, err := io.ReadFull(c, header[:]); err != nil || [3]byte(header[10:]) != [3]byte{} {
		return nil
	}
	s.size = image.Pt(int(int32(be.Uint32(header[:]))), int(int32(be.Uint32(header[4:]))))
	s.depth, s.kind = header[8], header[9]
	bits := s.bitsPerPixel()
	if bits == 0 || s.size.X <= 0 || s.size.Y <= 0 || CheckSize(s.size) != nil || !s.readPalette(c) {
		return nil
	}

	s.data.chunks = c
	s.deflated = bufio.NewReaderSize(&s.data, 32<<10)
	zlib, err := s.deflated.Peek(2)
	if err != nil || zlib[0]&0x8f != 8 || zlib[1]&0x20 != 0 || be.Uint16(zlib)%31 != 0 {
		return nil
	}
	_, _ = s.deflated.Discard(2) // they were just seen
	s.inflated = flate.NewReader(s.deflated)
	s.lineSize = 1 + (s.size.X*bits+7)/8
	if bits <= 8 {
		s.before = make([]byte, s.lineSize-1)
	}
	return s
}

// bitsPerPixel is 0 for the kinds that are not streamed.
func (s *pngStream) bitsPerPixel() int {
	switch {
	case s.kind == trueColour && s.depth == 8:
		return 24
	case s.kind == withAlpha && s.depth == 8:
		s.opaque = false
		return 32
	case (s.kind == grey || s.kind == indexed) && (s.depth == 1 || s.depth == 2 || s.depth == 4 || s.depth == 8):
		return int(s.depth)
	}
	return 0
}

// readPalette reads the chunks before the pixel data. Grey gets a palette of its own.
func (s *pngStream) readPalette(c *chunks) bool {
	const black = 0xff000000
	for i := range s.palette {
		s.palette[i] = black
		if s.kind == grey && i < 1<<s.depth {
			s.palette[i] |= uint32(i*255/(1<<s.depth-1)) * 0x010101
		}
	}
	colours := 0
	for c.next() == nil {
		switch c.kind {
		case "IDAT":
			return s.kind != indexed || colours > 0
		case "IHDR", "IEND":
			return false
		case "PLTE":
			if s.kind != indexed || colours > 0 || c.left%3 != 0 || c.left > 3<<s.depth {
				return false
			}
			rgb, err := io.ReadAll(c)
			for ; err == nil && len(rgb) > 0; rgb, colours = rgb[3:], colours+1 {
				s.palette[colours] = black | uint32(rgb[0]) | uint32(rgb[1])<<8 | uint32(rgb[2])<<16
			}
		case "tRNS":
			if colours == 0 || c.left > int64(colours) || !s.opaque {
				return false
			}
			alphas, _ := io.ReadAll(c) // a short read fails the next chunk
			for i, alpha := range alphas {
				s.palette[i] = s.palette[i]&^black | uint32(alpha)<<24
			}
			s.opaque = false
		}
	}
	return false
}

// inflate fills lines with as many as it holds.
func (s *pngStream) inflate(lines []byte) error {
	if _, err := io.ReadFull(s.inflated, lines); err != nil {
		return err
	}
	for at := 0; at < len(lines); at, s.y = at+s.lineSize, s.y+1 {
		if lines[at] > filterPaeth {
			return errors.New("a row has an unknown filter")
		}
	}
	s.adler = active.adler(s.adler, lines)
	if s.y == s.size.Y {
		return s.readTrailer()
	}
	return nil
}

// readLines is inflate, and also unfilters the kinds that go through the palette:
// their filters work on indices, which the pixels above would not give back.
func (s *pngStream) readLines(lines []byte) error {
	if err := s.inflate(lines); err != nil || s.before == nil {
		return err
	}
	above := s.before
	for line := range slices.Chunk(lines, s.lineSize) {
		unfilterBytes(line[0], line[1:], above)
		line[0], above = filterNone, line[1:]
	}
	copy(s.before, above)
	return nil
}

func (s *pngStream) readTrailer() error {
	var sum [4]byte
	if n, err := io.ReadFull(s.inflated, sum[:1]); n > 0 {
		return errors.New("it has more pixels than its header says")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	if _, err := io.ReadFull(s.deflated, sum[:]); err != nil {
		return err
	}
	if be.Uint32(sum[:]) != s.adler {
		return errors.New("the pixels fail their checksum")
	}
	for s.data.err == nil && s.data.kind != "IEND" {
		s.data.err = s.data.next()
	}
	if s.data.err != nil {
		return s.data.err
	}
	return s.data.finish()
}
