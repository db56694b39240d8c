package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	convolveSignature = "func(dst, residual *byte, dstStep int, src *byte, srcStep int, offsets *int32, groups int, weights, factors *byte)"
	// A group's weights, and each of the three kinds of factor, take four bytes for each of 32 channels.
	blockBytes = 128
	// The two slices of Filters.tables follow the factors.
	tablesOffset, sliceBytes = 3 * blockBytes, 24
	vectorBytes              = 32
)

// patch is the part of the 8 pixels and 32 channels whose sums fit the registers: two vectors for each pixel.
type patch struct {
	name                           string
	firstPixel, pixels, firstLanes int
	lanes                          int
	vector                         func() VecVirtual
}

// convolveWide uses AVX-512 VNNI.
func convolveWide() {
	TEXT("convolveWide", NOSPLIT, convolveSignature)
	p := patch{name: "all", pixels: 8, lanes: 16, vector: ZMM}
	zero := ZMM()
	VPXORD(zero, zero, zero)
	sums := p.newSums()
	for _, pair := range sums {
		VPXORD(pair[0], pair[0], pair[0])
		VPXORD(pair[1], pair[1], pair[1])
	}
	next := p.groups(sums)
	repeat(p.name, argument("groups"), func() { next(func(weights, inputs, sum VecVirtual) { VPDPBUSD(weights, inputs, sum) }) })
	p.finish(sums, func(pair [2]VecVirtual, dst Register) {
		for half, levels := range pair {
			VPMAXSD(zero, levels, levels)
			VPMOVUSDB(levels, at(dst, half*p.lanes))
		}
	})
	leave()
}

func convolve() {
	TEXT("convolve", NOSPLIT, convolveSignature)
	ones, totals := dwords(0x00010001), GP64()
	LEAQ(AllocLocal(9*vectorBytes).Offset(vectorBytes-1), totals)
	ANDQ(I8(-vectorBytes), totals)
	for quarter := range 4 {
		p := patch{name: fmt.Sprint("quarter", quarter), firstPixel: quarter / 2 * 4, pixels: 4, firstLanes: quarter % 2 * 16, lanes: 8, vector: YMM}
		sums := p.sumInRuns(ones, totals)
		p.finish(sums, func(pair [2]VecVirtual, dst Register) {
			low, high := pair[0], pair[1]
			VPACKSSDW(high, low, low)
			VPERMQ(Imm(0xd8), low, low)
			VEXTRACTI128(Imm(1), low, high.AsX())
			VPACKUSWB(high.AsX(), low.AsX(), low.AsX())
			VMOVDQU(low.AsX(), at(dst, p.firstLanes))
		})
	}
	leave()
}

// sumInRuns adds the products of each run of groups in 16 bits, and then adds those sums to totals of 32 bits in memory.
func (p patch) sumInRuns(ones VecVirtual, totals Register) [][2]VecVirtual {
	sums, zero := p.newSums(), zeros()
	for i := range 2 * len(sums) {
		VMOVDQA(zero, at(totals, i*vectorBytes))
	}
	next, left, runs, length := p.groups(sums), argument("groups"), argument("factors"), GP64()
	MOVQ(at(runs, tablesOffset+p.firstLanes/16*sliceBytes), runs)
	Label(p.name + "Run")
	MOVBQZX(at(runs, 0), length)
	INCQ(runs)
	SUBQ(length, left)
	next(func(weights, inputs, sum VecVirtual) { VPMADDUBSW(weights, inputs, sum) })
	DECQ(length)
	JZ(LabelRef(p.name + "Widen"))
	repeat(p.name, length, func() {
		next(func(weights, inputs, sum VecVirtual) {
			products := YMM()
			VPMADDUBSW(weights, inputs, products)
			VPADDW(products, sum, sum)
		})
	})
	Label(p.name + "Widen")
	for i, pair := range sums {
		for half, sum := range pair {
			total := at(totals, (2*i+half)*vectorBytes)
			VPMADDWD(ones, sum, sum)
			VPADDD(total, sum, sum)
			VMOVDQA(sum, total)
		}
	}
	TESTQ(left, left)
	JNZ(LabelRef(p.name + "Run"))
	return sums
}

// start loads a pointer argument, and moves it to the patch's first pixel.
func (p patch) start(name string, step Register) GPVirtual {
	pointer := argument(name)
	if p.firstPixel > 0 {
		LEAQ(Mem{Base: pointer, Index: step, Scale: uint8(p.firstPixel)}, pointer)
	}
	return pointer
}

func (p patch) newSums() [][2]VecVirtual {
	sums := make([][2]VecVirtual, p.pixels)
	for i := range sums {
		sums[i] = [2]VecVirtual{p.vector(), p.vector()}
	}
	return sums
}

// groups returns what emits the code for the next group of inputs, in which add is given each sum.
func (p patch) groups(sums [][2]VecVirtual) func(add func(weights, inputs, sum VecVirtual)) {
	step, threeSteps := argument("srcStep"), GP64()
	LEAQ(Mem{Base: step, Index: step, Scale: 2}, threeSteps)
	src, offsets, weights := p.start("src", step), argument("offsets"), argument("weights")
	return func(add func(weights, inputs, sum VecVirtual)) {
		group, pair := GP64(), [2]VecVirtual{p.vector(), p.vector()}
		MOVLQSX(at(offsets, 0), group)
		ADDQ(src, group)
		for half, vector := range pair {
			VMOVUPS(at(weights, 4*(p.firstLanes+half*p.lanes)), vector)
		}
		places := []Mem{{Base: group}, {Base: group, Index: step, Scale: 1}, {Base: group, Index: step, Scale: 2}, {Base: group, Index: threeSteps, Scale: 1}}
		for i := range sums {
			if i == len(places) {
				LEAQ(Mem{Base: group, Index: step, Scale: 4}, group)
			}
			inputs := p.vector()
			VPBROADCASTD(places[i%len(places)], inputs)
			add(pair[0], inputs, sums[i][0])
			add(pair[1], inputs, sums[i][1])
		}
		ADDQ(Imm(4), offsets)
		ADDQ(U32(blockBytes), weights)
	}
}

func (p patch) finish(sums [][2]VecVirtual, store func(pair [2]VecVirtual, dst Register)) {
	const scale, bias, carry = 0, 1, 2
	factors, step := argument("factors"), argument("dstStep")
	factor := func(kind, half int) Mem { return at(factors, kind*blockBytes+4*(p.firstLanes+half*p.lanes)) }
	for _, pair := range sums {
		for half, sum := range pair {
			VCVTDQ2PS(sum, sum)
			VMULPS(factor(scale, half), sum, sum)
			VADDPS(factor(bias, half), sum, sum)
		}
	}
	given := argument("residual")
	TESTQ(given, given)
	JZ(LabelRef(p.name + "Store"))
	residual := p.start("residual", step)
	for _, pair := range sums {
		for half, sum := range pair {
			added := p.vector()
			VPMOVZXBD(at(residual, p.firstLanes+half*p.lanes), added)
			VCVTDQ2PS(added, added)
			VMULPS(factor(carry, half), added, added)
			VADDPS(added, sum, sum)
		}
		ADDQ(step, residual)
	}
	Label(p.name + "Store")
	dst := p.start("dst", step)
	for _, pair := range sums {
		VCVTPS2DQ(pair[0], pair[0])
		VCVTPS2DQ(pair[1], pair[1])
		store(pair, dst)
		ADDQ(step, dst)
	}
}
