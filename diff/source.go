package diff

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"

	"vdiff/internal/pix"
)

// A Source is an image to read. It can be read any number of times.
type Source struct {
	name   string
	onDisk bool
	data   []byte
	img    image.Image
}

// File is the PNG, JPEG or WebP file at path, whatever its name ends in.
func File(path string) Source { return Source{name: path, onDisk: true} }

// Bytes is an encoded PNG, JPEG or WebP image, which is not copied. Errors call it name.
func Bytes(name string, data []byte) Source { return Source{name: name, data: data} }

// Image is an image in memory. Its top left corner is taken as 0,0.
func Image(img image.Image) Source { return Source{name: "image", img: img} }

// An input is an open Source.
type input struct {
	*pix.Reader
	name    string
	encoded *io.SectionReader // nil for an image in memory
	file    *os.File
}

func (s Source) open() (*input, error) {
	in := &input{name: s.name}
	err := in.load(s)
	if err == nil {
		if s.img != nil {
			in.Reader, err = pix.FromImage(s.img)
		} else {
			in.Reader, err = pix.Open(in.encoded)
		}
		err = in.named(err)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// stream is open for a file that needs no decoding at once. It returns nil for any other.
func (s Source) stream() *input {
	in := &input{name: s.name}
	if in.load(s) == nil && in.encoded != nil {
		if in.Reader = pix.Stream(in.encoded); in.Reader != nil {
			return in
		}
	}
	in.close()
	return nil
}

func (in *input) load(s Source) (err error) {
	if s.onDisk {
		if in.file, err = os.Open(s.name); err != nil {
			return err
		}
		info, err := in.file.Stat()
		switch {
		case err != nil:
			return err
		case info.IsDir():
			return in.named(errors.New("a folder, not an image"))
		case !info.Mode().IsRegular():
			return in.named(errors.New("not an ordinary file: save the image to one first"))
		}
		in.encoded = io.NewSectionReader(in.file, 0, info.Size())
	} else if s.img == nil {
		in.encoded = io.NewSectionReader(bytes.NewReader(s.data), 0, int64(len(s.data)))
	}
	return nil
}

func (in *input) close() {
	if in.file != nil {
		in.file.Close()
	}
}

func (in *input) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", in.name, err)
}

// sameBytes reports whether two inputs are copies of one file. A failed read is left for decoding to find.
func sameBytes(a, b *input) bool {
	if a.encoded == nil || b.encoded == nil || a.encoded.Size() != b.encoded.Size() {
		return false
	}
	const block = 32 << 10
	p, q := make([]byte, block), make([]byte, block)
	for at := int64(0); at < a.encoded.Size(); at += block {
		want := int(min(block, a.encoded.Size()-at))
		n, _ := a.encoded.ReadAt(p[:want], at)
		m, _ := b.encoded.ReadAt(q[:want], at)
		if n < want || m < want || !bytes.Equal(p[:want], q[:want]) {
			return false
		}
	}
	return true
}

// Size returns the size of src. For the common kinds of PNG it reads only the header.
func Size(src Source) (image.Point, error) {
	in, err := src.open()
	if err != nil {
		return image.Point{}, err
	}
	defer in.close()
	return in.Size, nil
}

// Verify reports whether src can be read to its end, and is quicker than [Decode].
func Verify(src Source) error {
	in, err := src.open()
	if err != nil {
		return err
	}
	defer in.close()
	return in.named(in.Verify())
}

// Decode returns the pixels of src, at 8 bits a channel and with their origin at 0,0.
// Wholly transparent pixels are zero.
func Decode(src Source) (*image.NRGBA, error) {
	in, err := src.open()
	if err != nil {
		return nil, err
	}
	defer in.close()
	return in.decode()
}

func (in *input) decode() (*image.NRGBA, error) {
	img := image.NewNRGBA(image.Rectangle{Max: in.Size})
	err := in.Each(func(y int, row []byte) bool {
		out := img.Pix[y*img.Stride:][:len(row)]
		copy(out, row)
		for i := 0; !in.Opaque && i < len(out); i += 4 {
			if out[i+3] == 0 {
				clear(out[i : i+4])
			}
		}
		return true
	})
	if err != nil {
		return nil, in.named(err)
	}
	return img, nil
}

// Flat reports whether src is all one colour, and which. It stops at the first row that is not.
func Flat(src Source) (colour color.NRGBA, flat bool, err error) {
	in, err := src.open()
	if err != nil {
		return colour, false, err
	}
	defer in.close()
	var plain []byte
	cells := make([]uint64, cellsAcross(in.Size.X))
	err = in.Each(func(y int, row []byte) bool {
		if y == 0 {
			plain, colour = bytes.Repeat(row[:4], in.Size.X), colourAt(row)
		}
		pix.Differ(cells, 0, row, plain, 0)
		flat = !anySet(cells)
		return flat
	})
	if err != nil || !flat {
		return color.NRGBA{}, false, in.named(err)
	}
	return colour, true, nil
}

// colourAt returns the first pixel of row. Under zero alpha there is no colour.
func colourAt(row []byte) color.NRGBA {
	if row[3] == 0 {
		return color.NRGBA{}
	}
	return color.NRGBA{R: row[0], G: row[1], B: row[2], A: row[3]}
}

// Canonical encodes src as an ordinary PNG that is small and quick to read.
// The same pixels give the same bytes, however they were encoded before.
func Canonical(src Source) ([]byte, error) {
	in, err := src.open()
	if err != nil {
		return nil, err
	}
	defer in.close()
	var out bytes.Buffer
	if deep := needsSixteenBits(in.Deep); deep != nil {
		err = png.Encode(&out, deep)
		return out.Bytes(), err
	}
	img, err := in.decode()
	if err != nil {
		return nil, err
	}
	err = pix.Canonical(img).Write(&out)
	return out.Bytes(), err
}
