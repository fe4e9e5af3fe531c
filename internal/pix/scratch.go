package pix

import "sync"

// Scratch is memory that passes from one job to the next, since fresh pages cost more than decoding
// into them does. It holds whatever its last user left.
type Scratch struct{ Bytes []byte }

var spareScratch sync.Pool

// Borrow returns Scratch of the given size.
func Borrow(size int) *Scratch {
	if s, ok := spareScratch.Get().(*Scratch); ok && cap(s.Bytes) >= size {
		s.Bytes = s.Bytes[:size]
		return s
	}
	return &Scratch{make([]byte, size)}
}

// Return gives s up. Nothing may refer to its bytes afterwards.
func (s *Scratch) Return() { spareScratch.Put(s) }
