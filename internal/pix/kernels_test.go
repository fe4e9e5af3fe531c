package pix

import (
	"bytes"
	"flag"
	"hash/adler32"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// withEachKernel runs test on the portable kernels and on those that this machine would use.
func withEachKernel(t *testing.T, test func(t *testing.T)) {
	for _, k := range slices.Compact([]*kernels{&portable, best()}) {
		t.Run(k.name, func(t *testing.T) {
			active = k
			defer func() { active = best() }()
			test(t)
		})
	}
}

// drawBytes gives runs, near misses and extremes, as pictures have.
func drawBytes(t *rapid.T, n int) []byte {
	value := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{0, 0, 1, 2, 3, 127, 128, 254, 255}))
	var data []byte
	for len(data) < n {
		data = append(data, bytes.Repeat(rapid.SliceOfN(value, 1, 12).Draw(t, "pattern"), rapid.SampledFrom([]int{1, 1, 2, 5, 300}).Draw(t, "times"))...)
	}
	return data[:n:n]
}

func abs(n int) int { return max(n, -n) }

// predict is the PNG specification's own statement of the filters.
func predict(filter, left, up, corner byte) byte {
	a, b, c := int(left), int(up), int(corner)
	pa, pb, pc := abs(b-c), abs(a-c), abs(a+b-2*c)
	paeth := corner
	if pa <= pb && pa <= pc {
		paeth = left
	} else if pb <= pc {
		paeth = up
	}
	return [...]byte{0, left, up, byte((a + b) / 2), paeth}[filter]
}

func unfilterSlowly(filter byte, row, above []byte, step int) []byte {
	row, above = append(make([]byte, step), row...), append(make([]byte, step), above...)
	for i := step; i < len(row); i++ {
		row[i] += predict(filter, row[i-step], above[i], above[i-step])
	}
	return row[step:]
}

func TestFiltersFollowTheSpecification(t *testing.T) {
	withEachKernel(t, rapid.MakeCheck(func(t *rapid.T) {
		n := 4 * rapid.IntRange(1, 300).Draw(t, "pixels")
		stored, above := drawBytes(t, n), drawBytes(t, n)
		for filter := range byte(5) {
			for step, unfilter := range map[int]func(byte, []byte, []byte){1: unfilterBytes, 4: unfilterPixels} {
				row := slices.Clone(stored)
				if unfilter(filter, row, above); !bytes.Equal(row, unfilterSlowly(filter, stored, above, step)) {
					t.Fatalf("filter %d is wrong at %d bytes a pixel", filter, step)
				}
			}
		}
	}))
}

func TestPaethWhereLittleIsAdded(t *testing.T) {
	withEachKernel(t, rapid.MakeCheck(func(t *rapid.T) {
		n := 4 * rapid.IntRange(1, 100).Draw(t, "pixels")
		// Each channel of the row above is flat but for a few steps.
		stored, above := make([]byte, n), make([]byte, n)
		for _, row := range [][]byte{stored, above} {
			for range rapid.IntRange(0, 6).Draw(t, "marks") {
				row[rapid.IntRange(0, n-1).Draw(t, "at")] = rapid.Byte().Draw(t, "value")
			}
		}
		above = unfilterSlowly(filterSub, above, above, 4)
		row := slices.Clone(stored)
		if unfilterPixels(filterPaeth, row, above); !bytes.Equal(row, unfilterSlowly(filterPaeth, stored, above, 4)) {
			t.Fatal("the row is wrong")
		}
	}))
}

func TestFilterUp(t *testing.T) {
	withEachKernel(t, rapid.MakeCheck(func(t *rapid.T) {
		size := rapid.IntRange(2, 100).Draw(t, "line size")
		plain := drawBytes(t, 3*size)
		lines := slices.Clone(plain)
		FilterUp(lines, size)
		want := slices.Clone(plain)
		want[0] = filterNone
		for i := size; i < len(want); i++ {
			if want[i] -= plain[i-size]; i%size == 0 {
				want[i] = filterUp
			}
		}
		if !bytes.Equal(lines, want) {
			t.Fatalf("got %v, want %v", lines, want)
		}
	}))
}

func TestPaethOnEveryTriple(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		row, above := make([]byte, 4+32), make([]byte, 4+32) // the kernels' block
		for i := range uint32(1 << 22) {
			a, b, c := byte(i<<2), byte(i>>6), byte(i>>14)
			le.PutUint64(row, uint64(a)*0x01010101+0x03020100)
			le.PutUint64(above, uint64(c)*0x01010101|uint64(b)*0x01010101<<32)
			active.paeth(row, above)
			for j := range 4 {
				if want := predict(filterPaeth, row[j], b, c); row[4+j] != want {
					t.Fatalf("left %d, up %d, corner %d: got %d, want %d", row[j], b, c, row[4+j], want)
				}
			}
		}
	})
}

func TestRowKernels(t *testing.T) {
	withEachKernel(t, rapid.MakeCheck(func(t *rapid.T) {
		n := rapid.IntRange(1, 200).Draw(t, "pixels")
		a, b := drawBytes(t, 4*n), drawBytes(t, 4*n)
		copy(b, a[:rapid.IntRange(0, 4*n).Draw(t, "equal")])
		floor, line := rapid.SampledFrom([]byte{0, 2, 200}).Draw(t, "floor"), rapid.IntRange(0, 7).Draw(t, "line")

		cells, shades, wide := make([]uint64, (n+7)/8), make([]byte, n), make([]byte, 4*n)
		Differ(cells, line, a, b, floor)
		Shade(shades, a)
		active.expand(wide, a[:3*n:3*n], floor)

		wantCells := make([]uint64, len(cells))
		for x := range n {
			p, q := a[4*x:], b[4*x:]
			for c := range 4 {
				if abs(int(p[c])-int(q[c])) > int(floor) && p[3]|q[3] != 0 {
					wantCells[x/8] |= 1 << (8*line + x%8)
				}
			}
			if want := max((int(p[0])+2*int(p[1])+int(p[2]))/4, 255-int(p[3])) / 16; int(shades[x]) != want {
				t.Fatalf("shade %d is %d, want %d", x, shades[x], want)
			}
			if want := [4]byte{a[3*x], a[3*x+1], a[3*x+2], floor}; [4]byte(wide[4*x:]) != want {
				t.Fatalf("pixel %d is %v, want %v", x, wide[4*x:][:4], want)
			}
		}
		if !slices.Equal(cells, wantCells) {
			t.Fatalf("cells are %x, want %x", cells, wantCells)
		}
	}))
}

func TestAdler(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		// The sums are nearest to overflowing on a long run of 255.
		if full := bytes.Repeat([]byte{0xff}, 3<<20+5); active.adler(1, full) != adler32.Checksum(full) {
			t.Error("wrong sum of a long run")
		}
		rapid.Check(t, func(t *rapid.T) {
			data := drawBytes(t, rapid.IntRange(0, 2000).Draw(t, "length"))
			cut := rapid.IntRange(0, len(data)).Draw(t, "cut")
			if got, want := active.adler(active.adler(1, data[:cut]), data[cut:]), adler32.Checksum(data); got != want {
				t.Fatalf("got %x, want %x", got, want)
			}
		})
	})
}

func BenchmarkKernels(b *testing.B) {
	const n = 1170
	row, other, shades, cells := make([]byte, 4*n), make([]byte, 4*n), make([]byte, n), make([]uint64, n/8+1)
	for i := range row {
		row[i], other[i] = byte(i*i>>3), byte(i*i>>5)
	}
	for _, k := range slices.Compact([]*kernels{&portable, best()}) {
		for name, run := range map[string]func(){
			"up": func() { k.up(row, other) }, "sub": func() { k.sub(row) },
			"average": func() { k.average(row, other) }, "paeth": func() { k.paeth(row, other) },
			"expand": func() { k.expand(row, other[:3*n], 0) }, "adler": func() { k.adler(1, row) },
			"differ": func() { k.differ(cells, 0, row, other, 2) }, "shade": func() { k.shade(shades, row) },
		} {
			b.Run(name+"/"+k.name, func(b *testing.B) {
				b.SetBytes(4 * n)
				for b.Loop() {
					run()
				}
			})
		}
	}
}
