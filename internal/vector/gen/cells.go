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
	TEXT("sift", NOSPLIT, "func(cells *byte, at *uint32, count int, planes *byte, offsets *uint32, passes int, fresh bool) (kept int)")
	cells, to, count, offsets, passes, zero := argument("cells"), argument("at"), argument("count"), argument("offsets"), argument("passes"), zeros()
	pass := func(label string, fresh bool) {
		var probes [4]GPVirtual
		planes := argument("planes")
		for i := range probes {
			probes[i] = GP64()
			MOVL(at(offsets, 4*i), probes[i].As32())
			ADDQ(planes, probes[i])
		}
		ADDQ(Imm(4*uint64(len(probes))), offsets)
		Comment("read and kept count in fours, which indexes both lists.")
		read, kept := GP64(), GP64()
		XORQ(read, read)
		XORQ(kept, kept)
		Label(label)
		start, empty, alive := GP64(), GP32(), YMM()
		MOVL(Mem{Base: to, Index: read, Scale: 1}, start.As32())
		VMOVDQU(Mem{Base: probes[0], Index: start, Scale: 1}, alive)
		for _, probe := range probes[1:] {
			VPAND(Mem{Base: probe, Index: start, Scale: 1}, alive, alive)
		}
		if !fresh {
			VPAND(Mem{Base: cells, Index: read, Scale: 8}, alive, alive)
		}
		Comment("Store always, and step past the cell only if a bit is left.")
		VMOVDQU(alive, Mem{Base: cells, Index: kept, Scale: 8})
		MOVL(start.As32(), Mem{Base: to, Index: kept, Scale: 1})
		VPCMPEQB(zero, alive, alive)
		VPMOVMSKB(alive, empty)
		CMPL(empty, I8(-1))
		LEAQ(at(kept, 4), start)
		CMOVQNE(start, kept)
		ADDQ(Imm(4), read)
		CMPQ(read, count)
		JNE(LabelRef(label))
		MOVQ(kept, count)
		TESTQ(count, count)
		JZ(LabelRef("done"))
		DECQ(passes)
	}
	SHLQ(Imm(2), count)
	fresh := GP8()
	Load(Param("fresh"), fresh)
	TESTB(fresh, fresh)
	JZ(LabelRef("pass"))
	pass("first", true)
	JZ(LabelRef("done"))
	Label("pass")
	pass("later", false)
	JNZ(LabelRef("pass"))
	Label("done")
	SHRQ(Imm(2), count)
	Store(count, Return("kept"))
	leave()
}
