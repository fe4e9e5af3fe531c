package report

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"

	"vdiff/internal/pix"
)

// A thumbnail fits twice the largest tile of the page, for dense screens.
const thumbnailWidth, thumbnailHeight = 600, 336

// Thumbnail makes a small JPEG of an encoded image.
func Thumbnail(data []byte) ([]byte, error) {
	small, err := shrink(data)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, small, &jpeg.Options{Quality: 85})
	return out.Bytes(), err
}

// shrink lays an image over white, and averages two of its pixels each way for each of a
// thumbnail's. The whole image is never held.
func shrink(data []byte) (*image.RGBA, error) {
	rows, err := pix.Open(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := rows.Size
	step := max(1, float64(size.X)/thumbnailWidth, float64(size.Y)/thumbnailHeight)
	width, height := max(int(float64(size.X)/step+0.5), 1), max(int(float64(size.Y)/step+0.5), 1)
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	columns := make([]int, 2*width)
	for x := range columns {
		columns[x] = x * size.X / len(columns)
	}
	sums, next := make([]darkness, width), 0
	return small, rows.Each(func(y int, row []byte) bool {
		for ; y == next*size.Y/(2*height); next++ {
			for x, from := range columns {
				sums[x/2] += darknessOf(row[4*from:])
			}
			if next%2 == 1 {
				line := small.Pix[next/2*small.Stride:]
				for x, sum := range sums {
					(sum / 4).put(line[4*x:])
				}
				clear(sums)
			}
		}
		return true
	})
}

// darkness is how far a pixel over white is from white, with 16 bits each for red, blue and green.
type darkness uint64

const darkChannels = 0xff_00ff_00ff

func darknessOf(pixel []byte) darkness {
	d := darkness(^binary.LittleEndian.Uint32(pixel))
	return (d&0xff00ff | d&0xff00<<24) * (darkness(pixel[3]) + 1) >> 8 & darkChannels
}

func (d darkness) put(pixel []byte) {
	d &= darkChannels
	binary.LittleEndian.PutUint32(pixel, ^uint32(d|d>>24))
}
