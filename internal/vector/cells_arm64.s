#include "textflag.h"
#include "neon.h"

// ANY_BITS sets the flags to NE if V0 or V1 has a bit.
#define ANY_BITS(scratch) \
	VORR V1.B16, V0.B16, V0.B16 \
	UMAXP_4S(0, 0, 0)           \
	VMOV V0.D[0], scratch       \
	CMP  $0, scratch

TEXT ·stack(SB), NOSPLIT, $0-48
	MOVD  dst+0(FP), R0
	MOVD  below+8(FP), R1
	MOVD  pixels+16(FP), R2
	MOVD  cells+24(FP), R3
	MOVBU flip+32(FP), R4
	VDUP  R4, V20.B16
	MOVBU level+33(FP), R4
	VDUP  R4, V21.B16
	MOVD  ZR, R5 // occupied
	MOVD  $1, R6 // this cell's bit

cell:
	VLD1.P 32(R2), [V2.B16, V3.B16]
	VLD1.P 32(R1), [V0.B16, V1.B16]
	VEOR   V20.B16, V2.B16, V2.B16
	VEOR   V20.B16, V3.B16, V3.B16
	CMHS_16B(2, 2, 21)
	CMHS_16B(3, 3, 21)
	VADD   V0.B16, V0.B16, V0.B16
	VADD   V1.B16, V1.B16, V1.B16
	VSUB   V2.B16, V0.B16, V0.B16
	VSUB   V3.B16, V1.B16, V1.B16
	VST1.P [V0.B16, V1.B16], 32(R0)
	ANY_BITS(R4)
	CSEL   NE, R6, ZR, R4
	ORR    R4, R5
	LSL    $1, R6
	SUBS   $1, R3
	BNE    cell
	MOVD   R5, occupied+40(FP)
	RET

// PROBE narrows V0 and V1, which are the cell at R7.
#define PROBE(probe) \
	ADD  R7, probe, R8          \
	VLD1 (R8), [V2.B16, V3.B16] \
	VAND V2.B16, V0.B16, V0.B16 \
	VAND V3.B16, V1.B16, V1.B16

TEXT ·sift(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD step+16(FP), R2
	MOVD at+24(FP), R3
	MOVD count+32(FP), R4
	MOVD planes+40(FP), R5
	MOVD offsets+48(FP), R6
	LDPW (R6), (R10, R11)
	LDPW 8(R6), (R12, R13)
	ADD  R5, R10
	ADD  R5, R11
	ADD  R5, R12
	ADD  R5, R13
	MOVD R3, R5 // the list of survivors
	MOVD ZR, R6 // kept

cell:
	MOVWU.P 4(R3), R7
	VLD1    (R1), [V0.B16, V1.B16]
	ADD     R2, R1
	PROBE(R10)
	PROBE(R11)
	PROBE(R12)
	PROBE(R13)

	// Store always, and step past the cell only if a bit is left.
	ADD  R6<<5, R0, R8
	VST1 [V0.B16, V1.B16], (R8)
	MOVW R7, (R5)(R6<<2)
	ANY_BITS(R8)
	CINC NE, R6, R6
	SUBS $1, R4
	BNE  cell
	MOVD R6, kept+56(FP)
	RET
