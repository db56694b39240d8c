package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func threshold() {
	TEXT("threshold", NOSPLIT, "func(dst *uint32, step int, row *byte, words int, level uint8)")
	dst, step, row := argument("dst"), argument("step"), argument("row")
	level := spreadArgument(VPBROADCASTB, "level")
	repeat("word", argument("words"), func() {
		bright, word := YMM(), GP32()
		VPMINUB(at(row, 0), level, bright)
		VPCMPEQB(bright, level, bright)
		VPMOVMSKB(bright, word)
		MOVL(word, at(dst, 0))
		ADDQ(Imm(32), row)
		LEAQ(Mem{Base: dst, Index: step, Scale: 4}, dst)
	})
	leave()
}

func sieve() {
	// The layouts of BitProbe and Tile.
	const probeShift, probeFlip, probeSize, tileAt, tileSize = 24, 28, 32, 64, 96
	TEXT("sieve", NOSPLIT, "func(tiles *byte, count, column int, probes *byte, all uint32) (kept int)")
	src, dst, column, table, kept := argument("tiles"), argument("tiles"), argument("column"), argument("probes"), GP64()
	all, width := spreadArgument(VPBROADCASTD, "all"), dwords(32)
	XORQ(kept, kept)
	var probes [2]struct {
		left, right    GPVirtual
		down, up, flip VecVirtual
	}
	for i := range probes {
		p := &probes[i]
		p.left, p.right, p.down, p.up, p.flip = GP64(), GP64(), YMM(), YMM(), YMM()
		MOVQ(at(table, i*probeSize), p.left)
		LEAQ(Mem{Base: p.left, Index: column, Scale: 4}, p.right)
		VPBROADCASTD(at(table, i*probeSize+probeShift), p.down)
		VPBROADCASTD(at(table, i*probeSize+probeFlip), p.flip)
		VPSUBD(p.down, width, p.up)
	}
	repeat("tile", argument("count"), func() {
		index, next, rows := GP64(), GP64(), []VecVirtual{YMM(), YMM()}
		MOVL(at(src, tileAt), index.As32())
		for half, alive := range rows {
			VPOR(at(src, 32*half), all, alive)
			for _, p := range probes {
				low, high := YMM(), YMM()
				VMOVDQU(Mem{Base: p.left, Index: index, Scale: 4, Disp: 32 * half}, low)
				VMOVDQU(Mem{Base: p.right, Index: index, Scale: 4, Disp: 32 * half}, high)
				VPSRLVD(p.down, low, low)
				VPSLLVD(p.up, high, high)
				VPOR(high, low, low)
				VPXOR(p.flip, low, low)
				VPAND(low, alive, alive)
			}
		}
		Comment("Store always, and step past the tile only if a bit is left.")
		VMOVDQU(rows[0], at(dst, 0))
		VMOVDQU(rows[1], at(dst, 32))
		MOVL(index.As32(), at(dst, tileAt))
		VPOR(rows[0], rows[1], rows[0])
		VPTEST(rows[0], rows[0])
		LEAQ(at(dst, tileSize), next)
		CMOVQNE(next, dst)
		LEAQ(at(kept, 1), next)
		CMOVQNE(next, kept)
		ADDQ(Imm(tileSize), src)
	})
	Store(kept, Return("kept"))
	leave()
}

func narrow() {
	TEXT("narrow", NOSPLIT, "func(dst, src *byte, count int, a, b *byte, last int, bounds uint32) (took, kept int)")
	dst, src, count, a, b, last := argument("dst"), argument("src"), argument("count"), argument("a"), argument("b"), argument("last")
	bounds, took, kept := GP32(), GP64(), GP64()
	Load(Param("bounds"), bounds)
	keep := spread(VPBROADCASTB, bounds)
	SHRL(Imm(8), bounds)
	low := spread(VPBROADCASTB, bounds)
	SHRL(Imm(8), bounds)
	span := spread(VPBROADCASTB, bounds)
	XORQ(took, took)
	XORQ(kept, kept)
	repeat("word", count, func() {
		offset, bits, first, second := GP64(), GP32(), YMM(), YMM()
		MOVL(Mem{Base: src, Index: took, Scale: 8}, offset.As32())
		CMPQ(offset, last)
		JG(LabelRef("done"))
		VMOVDQU(Mem{Base: a, Index: offset, Scale: 1}, first)
		VPAND(Mem{Base: b, Index: offset, Scale: 1}, keep, second)
		VPSUBUSB(second, first, first)
		VPSUBB(low, first, first)
		VPMAXUB(span, first, first)
		VPCMPEQB(span, first, first)
		VPMOVMSKB(first, bits)
		ANDL(Mem{Base: src, Index: took, Scale: 8, Disp: 4}, bits)
		Comment("Store always, and step past the word only if a bit is left.")
		MOVL(offset.As32(), Mem{Base: dst, Index: kept, Scale: 8})
		MOVL(bits, Mem{Base: dst, Index: kept, Scale: 8, Disp: 4})
		NEGL(bits)
		ADCQ(Imm(0), kept)
		INCQ(took)
	})
	Label("done")
	Store(took, Return("took"))
	Store(kept, Return("kept"))
	leave()
}
