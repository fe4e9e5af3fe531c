package pix

import (
	"math/bits"
	"sync"
)

// Filtered rows of a drawing are long runs with a few small steps between them. So a quick PNG is
// deflated with runs as its only matches and with one Huffman code, which spares the search and the
// counting. A general deflater takes twice as long over a diff, for a file of about the same size.

const (
	endOfBlock              = 256
	symbols                 = 286
	shortestRun, longestRun = 3, 258
	longestCode             = 12
)

// codeLength gives the lengths of a complete code.
func codeLength(symbol int) int {
	switch step := max(int(int8(symbol)), -int(int8(symbol))); {
	case symbol == symbols-1:
		return 3
	case symbol > endOfBlock:
		return 7
	case symbol == endOfBlock || step > 94:
		return longestCode
	default:
		return [...]int{2, 4, 6, 7, 8, 11, 11, 11}[bits.Len(uint(step))]
	}
}

// A code is some bits, to be written lowest first.
type code struct{ bits, length uint32 }

func huffman(value, length int) code {
	return code{bits.Reverse32(uint32(value)) >> (32 - length), uint32(length)}
}

type codeBook struct {
	symbols [symbols]code
	// runs holds the whole of a match at distance 1, by its length.
	runs [longestRun + 1]code
}

var runCodes = sync.OnceValue(func() *codeBook {
	book, next := new(codeBook), 0
	for length := 1; length <= longestCode; length, next = length+1, 2*next {
		for symbol := range symbols {
			if codeLength(symbol) == length {
				book.symbols[symbol] = huffman(next, length)
				next++
			}
		}
	}
	for beyond := range longestRun - shortestRun + 1 {
		extra := max(bits.Len(uint(beyond))-3, 0)
		symbol := endOfBlock + 1 + 4*extra + beyond>>extra
		if beyond == longestRun-shortestRun {
			symbol, extra = symbols-1, 0
		}
		c := book.symbols[symbol]
		book.runs[shortestRun+beyond] = code{c.bits | uint32(beyond&(1<<extra-1))<<c.length, c.length + uint32(extra) + 1}
	}
	return book
})

// A bitWriter is passed by value, so that it stays in registers.
type bitWriter struct {
	pending   uint64
	count, at uint
}

// put may write eight bytes at w.at.
func (w bitWriter) put(out []byte, c code) bitWriter {
	w.pending |= uint64(c.bits) << (w.count & 63)
	w.count += uint(c.length)
	le.PutUint64(out[w.at:], w.pending)
	return bitWriter{w.pending >> (w.count & 56), w.count & 7, w.at + w.count>>3}
}

// spaceForRuns is the room that deflateRuns may need for so many bytes.
func spaceForRuns(size int) int { return 256 + size*longestCode/8 }

// deflateRuns writes to out a deflate block that ends on a whole byte, and is not the last.
func deflateRuns(out, data []byte) []byte {
	book, w := runCodes(), writeBlockHeader(out)
	for at := 0; at < len(data); {
		value := data[at]
		w = w.put(out, book.symbols[value])
		if at++; at+shortestRun > len(data) || data[at] != value || data[at+1] != value || data[at+2] != value {
			continue
		}
		run := runLength(data[at:], value)
		for at += run; run >= longestRun; run -= longestRun {
			w = w.put(out, book.runs[longestRun])
		}
		if run >= shortestRun {
			w = w.put(out, book.runs[run])
		} else {
			at -= run
		}
	}
	w = w.put(out, book.symbols[endOfBlock])
	// An empty stored block pads the last byte.
	w = w.put(out, code{0, 3})
	return append(out[:w.at+(w.count+7)/8], 0, 0, 0xff, 0xff)
}

func writeBlockHeader(out []byte) (w bitWriter) {
	const dynamic, distances, lengthSymbols, repeatSymbols = 0b100, 2, 19, 3
	w = w.put(out, code{dynamic | (symbols-257)<<3 | (distances-1)<<8 | (lengthSymbols-4)<<13, 17})
	// The lengths themselves take four bits each, and are never repeated.
	w = w.put(out, code{0, 3 * repeatSymbols})
	for range lengthSymbols - repeatSymbols {
		w = w.put(out, code{4, 3})
	}
	for _, c := range runCodes().symbols {
		w = w.put(out, huffman(int(c.length), 4))
	}
	for range distances {
		w = w.put(out, huffman(1, 4))
	}
	return w
}

// runLength counts the bytes that equal value at the start of data.
func runLength(data []byte, value byte) int {
	rest, word := data, uint64(value)*(eachLane<<8|eachLane)
	for ; len(rest) >= 16; rest = rest[16:] {
		if first, second := le.Uint64(rest)^word, le.Uint64(rest[8:])^word; first != 0 {
			return len(data) - len(rest) + bits.TrailingZeros64(first)/8
		} else if second != 0 {
			return len(data) - len(rest) + 8 + bits.TrailingZeros64(second)/8
		}
	}
	for len(rest) > 0 && rest[0] == value {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}
