package report

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"

	"github.com/disintegration/imaging"

	"vdiff/internal/pix"
)

// A thumbnail fits twice the largest tile of the page, for dense screens.
const thumbnailWidth, thumbnailHeight = 600, 336

// Thumbnail makes a small JPEG of an encoded image.
func Thumbnail(data []byte) ([]byte, error) {
	sample, err := subsample(data)
	if err != nil {
		return nil, err
	}
	small := imaging.Fit(sample, thumbnailWidth, thumbnailHeight, imaging.Box)
	opaque := image.NewRGBA(small.Rect)
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, small, image.Point{}, draw.Over)
	var out bytes.Buffer
	err = jpeg.Encode(&out, opaque, &jpeg.Options{Quality: 85})
	return out.Bytes(), err
}

// subsample keeps two pixels each way for each of a thumbnail's, so that the whole image is never held.
func subsample(data []byte) (*image.NRGBA, error) {
	rows, err := pix.Open(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := rows.Size
	step := max(1, float64(size.X)/(2*thumbnailWidth), float64(size.Y)/(2*thumbnailHeight))
	sample := image.NewNRGBA(image.Rect(0, 0, max(int(float64(size.X)/step+0.5), 1), max(int(float64(size.Y)/step+0.5), 1)))
	columns := make([]int, sample.Rect.Dx())
	for x := range columns {
		columns[x] = x * size.X / len(columns)
	}
	next := 0
	return sample, rows.Each(func(y int, row []byte) bool {
		if y == next*size.Y/sample.Rect.Dy() {
			line := sample.Pix[next*sample.Stride:]
			for x, from := range columns {
				*(*[4]byte)(line[4*x:]) = [4]byte(row[4*from:])
			}
			next++
		}
		return true
	})
}
