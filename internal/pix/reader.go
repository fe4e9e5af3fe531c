package pix

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/webp"
)

// The largest image that is read.
const (
	MaxPixels = 1 << 28
	MaxSide   = 1_000_000
)

// CheckSize refuses a size past [MaxPixels] or [MaxSide].
func CheckSize(size image.Point) error {
	if size.X > MaxSide || size.Y > MaxSide || int64(size.X)*int64(size.Y) > MaxPixels {
		return fmt.Errorf("%dx%d is too large: the limits are 268 million pixels, and 1 million on a side", size.X, size.Y)
	}
	return nil
}

// IsImageEnding reports whether a file whose name ends so, dot included, claims
// to be an image that [Open] reads.
func IsImageEnding(ending string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(ending))
}

// A Reader gives the rows of an image from the top down.
type Reader struct {
	Size image.Point
	// Opaque is set if the format rules out transparency.
	Opaque bool
	// Deep is the whole image, if it has 16 bits a channel: rows hold only the upper 8.
	Deep image.Image

	stream *pngStream   // set on the fast path
	whole  *image.NRGBA // set otherwise
}

// Stream reads the header of one of the common kinds of PNG. It returns nil for any other file.
func Stream(file io.Reader) *Reader {
	s := openPNG(bufio.NewReader(file))
	if s == nil {
		return nil
	}
	return &Reader{Size: s.size, Opaque: s.opaque, stream: s}
}

// Open reads a PNG, JPEG or WebP image, whichever the content is.
// What [Stream] does not take is decoded at once.
func Open(file io.ReadSeeker) (*Reader, error) {
	if r := Stream(file); r != nil {
		return r, nil
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	start, err := bufio.NewReader(file).Peek(32)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(start, []byte(pngSignature)):
		return decodeWhole(file, "PNG", png.DecodeConfig, png.Decode)
	case bytes.HasPrefix(start, []byte("\xff\xd8\xff")):
		return decodeWhole(file, "JPEG", jpeg.DecodeConfig, func(r io.Reader) (image.Image, error) {
			return imaging.Decode(r, imaging.AutoOrientation(true))
		})
	case len(start) >= 12 && string(start[:4]) == "RIFF" && string(start[8:12]) == "WEBP":
		return decodeWhole(file, "WebP", webp.DecodeConfig, decodeWebP)
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return nil, errors.New("a Git LFS pointer, not an image: run `git lfs pull`")
	case bytes.HasPrefix(start, []byte(pngSignature[:4])):
		return nil, errors.New("cut or corrupt PNG: its signature is damaged, as when line endings are converted")
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	}
	return nil, errors.New("not a PNG, JPEG or WebP image")
}

func corrupt(format string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("cut or corrupt %s: it ends too soon", format)
	}
	return fmt.Errorf("cut or corrupt %s: %w", format, err)
}

func decodeWhole(file io.ReadSeeker, format string, config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) (*Reader, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	header, err := config(bufio.NewReader(file))
	if err != nil {
		return nil, corrupt(format, err)
	}
	if err := CheckSize(image.Pt(header.Width, header.Height)); err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	img, err := decode(bufio.NewReader(file))
	if err != nil {
		return nil, corrupt(format, err)
	}
	return FromImage(img)
}

// decodeWebP corrects lossy images. Their samples have video's range, 16 to 235,
// but image.YCbCr takes them for JPEG's, 0 to 255, which would wash the colours out.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	lossy, _ := img.(*image.YCbCr)
	if withAlpha, ok := img.(*image.NYCbCrA); ok {
		lossy = &withAlpha.YCbCr
	}
	if err != nil || lossy == nil {
		return img, err
	}
	stretch := func(samples []byte, from, to, steps float32) {
		for i, v := range samples {
			samples[i] = byte(min(max((float32(v)-from)*255/steps+to, 0), 255) + 0.5)
		}
	}
	stretch(lossy.Y, 16, 0, 219)
	stretch(lossy.Cb, 128, 128, 224)
	stretch(lossy.Cr, 128, 128, 224)
	return img, nil
}

// FromImage reads an image in memory, whose top left corner becomes 0,0.
func FromImage(img image.Image) (*Reader, error) {
	if img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	r := &Reader{Size: img.Bounds().Size()}
	if err := CheckSize(r.Size); err != nil {
		return nil, err
	}
	switch img.(type) {
	case *image.RGBA64, *image.NRGBA64, *image.Gray16:
		r.Deep = img
	}
	switch img := img.(type) {
	case *image.NRGBA:
		r.whole = img
	case *image.RGBA:
		r.whole = (*image.NRGBA)(img)
		if r.Opaque = img.Opaque(); !r.Opaque {
			// This rounds as png.Encode does, so an image equals its own file.
			r.whole = image.NewNRGBA(img.Rect)
			draw.Draw(r.whole, img.Rect, img, img.Rect.Min, draw.Src)
		}
	default:
		r.whole = imaging.Clone(img)
	}
	return r, nil
}

// LineSize is the length of a row as the file stores it, or 0 if the image is in memory.
func (r *Reader) LineSize() int {
	if r.stream == nil {
		return 0
	}
	return r.stream.lineSize
}

// ReadLines fills lines with the next rows as they are stored. Reading the last also checks
// the rest of the file. It may run ahead of [Reader.Row], on another goroutine.
func (r *Reader) ReadLines(lines []byte) error {
	if r.stream == nil {
		return nil
	}
	return corrupt("PNG", r.stream.readLines(lines))
}

// Row returns the pixels of row y, given its line and the row above, which is nil for the first.
// They are written to space, unless the image is in memory.
func (r *Reader) Row(y int, line, above, space []byte) []byte {
	if r.stream == nil {
		return r.whole.Pix[y*r.whole.Stride:][:4*r.Size.X]
	}
	r.stream.restore(space[:4*r.Size.X], above, line)
	return space[:4*r.Size.X]
}

// StoresLike reports whether equal lines below equal rows are equal rows in both images.
func (r *Reader) StoresLike(other *Reader) bool {
	return r.stream != nil && other.stream != nil && r.Size.X == other.Size.X && r.stream.coding == other.stream.coding
}

// Each calls use with each row in turn, until it returns false. It must not change them.
func (r *Reader) Each(use func(y int, row []byte) bool) error {
	line, spaces := make([]byte, r.LineSize()), make([]byte, 2*4*r.Size.X)
	var row []byte
	for y := range r.Size.Y {
		if err := r.ReadLines(line); err != nil {
			return err
		}
		if row = r.Row(y, line, row, spaces[y%2*4*r.Size.X:]); !use(y, row) {
			break
		}
	}
	return nil
}

// Verify checks the whole file in place of reading its rows, and is quicker.
func (r *Reader) Verify() error {
	line := make([]byte, r.LineSize())
	for r.stream != nil && r.stream.y < r.Size.Y {
		if err := r.stream.inflate(line); err != nil {
			return corrupt("PNG", err)
		}
	}
	return nil
}
