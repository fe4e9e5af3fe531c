// Command gen writes the AVX2 kernels of package pix. Their portable twins say what each does.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	withAbove("up", VPADDB)
	withAbove("lessAbove", VPSUBB)
	sub()
	average()
	paeth()
	expand()
	adler()
	differ()
	shade()
	Generate()
}

func function(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, signature)
	Pragma("noescape")
}

func base(slice string) Mem { return Mem{Base: Load(Param(slice).Base(), GP64())} }

// loop emits body for i = start, start+step, ... while i is below the length of slice.
func loop(slice string, start, step int, body func(i Register)) {
	i, n := GP64(), Load(Param(slice).Len(), GP64())
	MOVQ(U32(start), i)
	JMP(LabelRef("test"))
	Label("loop")
	body(i)
	ADDQ(U32(step), i)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
}

func finish() {
	VZEROUPPER()
	RET()
}

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// broadcast fills a vector with a 32-bit register.
func broadcast(r Register) VecVirtual {
	v := YMM()
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func repeated(value uint32) VecVirtual {
	r := GP32()
	MOVL(U32(value), r)
	return broadcast(r)
}

func table(name string, byteAt func(i int) byte) VecVirtual {
	data := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < 32; i += 8 {
		var word uint64
		for j := range 8 {
			word |= uint64(byteAt(i+j)) << (8 * j)
		}
		DATA(i, U64(word))
	}
	v := YMM()
	VMOVDQU(data, v)
	return v
}

func withAbove(name string, combine func(...Op)) {
	function(name, "func(row, above []byte)")
	row, above := base("row"), base("above")
	loop("row", 0, 32, func(i Register) {
		v := YMM()
		VMOVDQU(row.Idx(i, 1), v)
		combine(above.Idx(i, 1), v, v)
		VMOVDQU(v, row.Idx(i, 1))
	})
	finish()
}

// sub is a prefix sum of eight pixels at a time, with one addition between blocks.
func sub() {
	function("sub", "func(row []byte)")
	row, left, last := base("row"), YMM(), repeated(7)
	VPBROADCASTD(row, left)
	loop("row", 4, 32, func(i Register) {
		v, t := YMM(), YMM()
		VMOVDQU(row.Idx(i, 1), v)
		VPSLLDQ(U8(4), v, t)
		VPADDB(t, v, v)
		VPSLLDQ(U8(8), v, t)
		VPADDB(t, v, v)
		VPSHUFD(U8(0xff), v, t)
		VPERM2I128(U8(0x08), t, t, t)
		VPADDB(t, v, v)
		VPERMD(v, last, t)
		VPADDB(left, v, v)
		VPADDB(t, left, left)
		VMOVDQU(v, row.Idx(i, 1))
	})
	finish()
}

// average works on complements, since VPAVGB rounds up and PNG rounds down.
func average() {
	function("average", "func(row, above []byte)")
	row, above, ones, left := base("row"), base("above"), XMM(), XMM()
	VPCMPEQB(ones, ones, ones)
	VMOVD(row, left)
	VPXOR(ones, left, left)
	loop("row", 4, 4, func(i Register) {
		b, x := XMM(), XMM()
		VMOVD(above.Idx(i, 1), b)
		VMOVD(row.Idx(i, 1), x)
		VPXOR(ones, b, b)
		VPAVGB(b, left, left)
		VPSUBB(x, left, left)
		VPXOR(ones, left, x)
		VMOVD(x, row.Idx(i, 1))
	})
	RET()
}

// paeth takes eight pixels at once if nothing is added to them and, in each channel, either the row
// above is flat or the pixel to their left equals the one above it. They then keep that pixel's lead.
func paeth() {
	function("paeth", "func(row, above []byte)")
	row, above, none := base("row"), base("above"), zero()
	lead, level := YMM(), YMM()
	measureLead := func(pixel, up Mem) {
		VPBROADCASTD(pixel, lead)
		VPBROADCASTD(up, level)
		VPSUBB(level, lead, lead)
		VPCMPEQB(none, lead, level)
	}
	measureLead(row, above)
	loop("row", 4, 32, func(i Register) {
		row, above := row.Idx(i, 1), above.Idx(i, 1)
		b, easy, blank, lanes := YMM(), YMM(), YMM(), GP32()
		VMOVDQU(above, b)
		VPCMPEQB(above.Offset(-4), b, easy)
		VPOR(level, easy, easy)
		VPCMPEQB(row, none, blank)
		VPAND(blank, easy, easy)
		VPMOVMSKB(easy, lanes)
		INCL(lanes)
		JNZ(LabelRef("each"))
		VPADDB(lead, b, b)
		VMOVDQU(b, row)
		JMP(LabelRef("done"))

		Label("each")
		a, c := loadPixel(row.Offset(-4)), loadPixel(above.Offset(-4))
		for offset := 0; offset < 32; offset += 4 {
			b := loadPixel(above.Offset(offset))
			paethPixel(row.Offset(offset), a, b, c)
			c = b
		}
		measureLead(row.Offset(28), above.Offset(28))
		Label("done")
	})
	finish()
}

// loadPixel puts the channels of a pixel in 16-bit lanes.
func loadPixel(from Mem) VecVirtual {
	v := XMM()
	VMOVD(from, v)
	VPMOVZXBW(v, v)
	return v
}

// paethPixel leaves its result in a too, and keeps the chain from one pixel to the next short.
// With a to the left, b above and c between them, the predictor is a unless a lies strictly between
// b and 3c-2b; then it is c if a is also beyond (3c-b)/2, and otherwise b.
func paethPixel(row Mem, a, b, c VecVirtual) {
	x := loadPixel(row)
	middle, far, lo, hi, falling := XMM(), XMM(), XMM(), XMM(), XMM()
	VPSUBW(b, c, middle)
	VPADDW(c, middle, middle)
	VPADDW(c, middle, middle) // 3c-b
	VPSUBW(b, middle, far)    // 3c-2b
	VPMINSW(b, far, lo)
	VPMAXSW(b, far, hi)
	VPCMPGTW(c, b, falling)
	VPADDW(falling, middle, middle)
	VPSRAW(U8(1), middle, middle)
	// Of b and c with the residual added, one holds up to middle and the other above it.
	lesser, greater := XMM(), XMM()
	VPMINSW(b, c, lesser)
	VPMAXSW(b, c, greater)
	VPADDB(x, lesser, lesser)
	VPADDB(x, greater, greater)

	inside, below, beyond := XMM(), XMM(), XMM()
	VPCMPGTW(lo, a, inside)
	VPCMPGTW(a, hi, below)
	VPCMPGTW(middle, a, beyond)
	VPADDB(x, a, a)
	VPAND(below, inside, inside)
	VPBLENDVB(beyond, greater, lesser, lesser)
	VPBLENDVB(inside, lesser, a, a)
	VPACKUSWB(a, a, x)
	VMOVD(x, row)
}

func expand() {
	function("expand", "func(row, rgb []byte, alpha uint32)")
	row, rgb, alpha := base("row"), base("rgb"), broadcast(Load(Param("alpha"), GP32()))
	order := table("expandOrder", func(i int) byte {
		if i%4 == 3 {
			return 0x80
		}
		return byte(i%16/4*3 + i%4)
	})
	loop("row", 0, 32, func(i Register) {
		v := YMM()
		VMOVDQU(rgb, v.AsX())
		VINSERTI128(U8(1), rgb.Offset(12), v, v)
		VPSHUFB(order, v, v)
		VPOR(alpha, v, v)
		VMOVDQU(v, row.Idx(i, 1))
		ADDQ(U8(24), rgb.Base)
	})
	finish()
}

// adler returns the sum of the bytes, and their sum weighted by distance from the end.
func adler() {
	function("adler", "func(data []byte) (plain, weighted uint64)")
	data, none, ones := base("data"), zero(), repeated(0x00010001)
	weights := table("adlerWeights", func(i int) byte { return byte(32 - i) })
	plain, earlier, within := zero(), zero(), zero()
	loop("data", 0, 32, func(i Register) {
		v, t := YMM(), YMM()
		VMOVDQU(data.Idx(i, 1), v)
		VPADDQ(plain, earlier, earlier)
		VPSADBW(none, v, t)
		VPADDQ(t, plain, plain)
		VPMADDUBSW(weights, v, v)
		VPMADDWD(ones, v, v)
		VPADDD(v, within, within)
	})
	t := YMM()
	VPSLLQ(U8(5), earlier, earlier)
	VPUNPCKLDQ(none, within, t)
	VPADDQ(t, earlier, earlier)
	VPUNPCKHDQ(none, within, t)
	VPADDQ(t, earlier, earlier)
	for i, v := range []VecVirtual{plain, earlier} {
		total := GP64()
		VEXTRACTI128(U8(1), v, t.AsX())
		VPADDQ(t.AsX(), v.AsX(), v.AsX())
		VPSRLDQ(U8(8), v.AsX(), t.AsX())
		VPADDQ(t.AsX(), v.AsX(), v.AsX())
		VMOVQ(v.AsX(), total)
		Store(total, ReturnIndex(i))
	}
	finish()
}

func differ() {
	function("differ", "func(cells []uint64, line int, a, b []byte, floor uint32)")
	cells, a, b := base("cells"), base("a"), base("b")
	ADDQ(Load(Param("line"), GP64()), cells.Base)
	floor, none := broadcast(Load(Param("floor"), GP32())), zero()
	loop("a", 0, 32, func(i Register) {
		p, q, far, marks := YMM(), YMM(), YMM(), GP32()
		VMOVDQU(a.Idx(i, 1), p)
		VMOVDQU(b.Idx(i, 1), q)
		VPMAXUB(p, q, far)
		VPMINUB(p, q, p)
		VPSUBB(p, far, p)
		VPSUBUSB(floor, p, p)
		VPCMPEQD(none, p, p)
		VPCMPEQB(none, far, far) // the sign of each pixel now says that both are transparent
		VPOR(far, p, p)
		VMOVMSKPS(p, marks)
		NOTL(marks)
		MOVB(marks.As8(), cells)
		ADDQ(U8(8), cells.Base)
	})
	finish()
}

func shade() {
	function("shade", "func(shades, row []byte)")
	shades, row := base("shades"), base("row")
	weights, ones, full := repeated(0x00010201), repeated(0x00010001), repeated(0xffffffff)
	order := table("shadeOrder", func(i int) byte {
		if i%4 != 0 {
			return 0
		}
		return byte(i/8 + i/4%2*4)
	})
	loop("shades", 0, 32, func(i Register) {
		var v [4]VecVirtual
		for j := range v {
			transparency := YMM()
			v[j] = YMM()
			VMOVDQU(row.Idx(i, 4).Offset(32*j), v[j])
			VPXOR(full, v[j], transparency)
			VPSRLD(U8(28), transparency, transparency)
			VPMADDUBSW(weights, v[j], v[j])
			VPMADDWD(ones, v[j], v[j])
			VPSRLD(U8(6), v[j], v[j])
			VPMAXUD(transparency, v[j], v[j])
		}
		VPACKUSDW(v[1], v[0], v[0])
		VPACKUSDW(v[3], v[2], v[2])
		VPACKUSWB(v[2], v[0], v[0])
		VPERMD(v[0], order, v[0])
		VMOVDQU(v[0], shades.Idx(i, 1))
	})
	finish()
}
