package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func stack() {
	TEXT("stack", NOSPLIT, "func(dst, below, pixels *byte, cells int, flip, level uint8) (occupied uint64)")
	dst, below, pixels, x := argument("dst"), argument("below"), argument("pixels"), argument("cells")
	flip, level := spreadArgument(VPBROADCASTB, "flip"), spreadArgument(VPBROADCASTB, "level")
	occupied, some, zero := GP64(), GP32(), zeros()
	XORQ(occupied, occupied)
	SHLQ(Imm(5), x)
	Comment("From right to left, so that each cell's bit is shifted in at the bottom.")
	Label("cell")
	passes, least, rows := YMM(), YMM(), YMM()
	VPXOR(Mem{Base: pixels, Index: x, Scale: 1, Disp: -32}, flip, passes)
	VPMINUB(passes, level, least)
	VPCMPEQB(least, level, passes)
	VMOVDQU(Mem{Base: below, Index: x, Scale: 1, Disp: -32}, rows)
	VPADDB(rows, rows, rows)
	VPSUBB(passes, rows, rows)
	VMOVDQU(rows, Mem{Base: dst, Index: x, Scale: 1, Disp: -32})
	VPCMPEQB(zero, rows, rows)
	VPMOVMSKB(rows, some)
	CMPL(some, I8(-1))
	ADCQ(occupied, occupied)
	SUBQ(Imm(32), x)
	JNZ(LabelRef("cell"))
	Store(occupied, Return("occupied"))
	leave()
}

func sift() {
	TEXT("sift", NOSPLIT, "func(dst, src *byte, step int, at *uint32, count int, planes *byte, offsets *uint32) (kept int)")
	planes, offsets := argument("planes"), argument("offsets")
	var probes [4]GPVirtual
	for i := range probes {
		probes[i] = GP64()
		MOVL(at(offsets, 4*i), probes[i].As32())
		ADDQ(planes, probes[i])
	}
	dst, src, step, from, to, kept, zero := argument("dst"), argument("src"), argument("step"), argument("at"), argument("at"), GP64(), zeros()
	Comment("kept counts in fours, which indexes both lists.")
	XORQ(kept, kept)
	repeat("cell", argument("count"), func() {
		start, empty, alive := GP64(), GP64(), YMM()
		MOVL(at(from, 0), start.As32())
		VMOVDQU(at(src, 0), alive)
		for _, probe := range probes {
			VPAND(Mem{Base: probe, Index: start, Scale: 1}, alive, alive)
		}
		Comment("Store always, and step past the cell only if a bit is left.")
		VMOVDQU(alive, Mem{Base: dst, Index: kept, Scale: 8})
		MOVL(start.As32(), Mem{Base: to, Index: kept, Scale: 1})
		VPCMPEQB(zero, alive, alive)
		VPMOVMSKB(alive, empty.As32())
		CMPL(empty.As32(), I8(-1))
		LEAQ(at(kept, 4), start)
		CMOVQNE(start, kept)
		ADDQ(Imm(4), from)
		ADDQ(step, src)
	})
	SHRQ(Imm(2), kept)
	Store(kept, Return("kept"))
	leave()
}
