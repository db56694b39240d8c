// Gen writes the AVX2 kernels of package vector. It is a module of its own, so
// that the product does not depend on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	threshold()
	sieve()
	narrow()
	stack()
	sift()
	widen()
	dot()
	filter()
	excess()
	peak()
	clippedSum()
	ycbcr()
	differ()
	convolve()
	convolveWide()
	Generate()
}

func argument(name string) GPVirtual {
	register := GP64()
	Load(Param(name), register)
	return register
}

func at(base Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func zeros() VecVirtual {
	vector := YMM()
	VPXOR(vector, vector, vector)
	return vector
}

// spread copies the low byte, word or dword of a register to every lane.
func spread(broadcast func(...Op), value GPVirtual) VecVirtual {
	vector := YMM()
	VMOVD(value.As32(), vector.AsX())
	broadcast(vector.AsX(), vector)
	return vector
}

func spreadArgument(broadcast func(...Op), name string) VecVirtual {
	value := GP32()
	Load(Param(name), value)
	return spread(broadcast, value)
}

// repeat runs body count times, which is at least once.
func repeat(label string, count Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

func leave() {
	VZEROUPPER()
	RET()
}
