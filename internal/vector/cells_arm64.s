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

// AIM points R10 to R13 at the next probes, and starts a pass over the cells.
#define AIM \
	LDPW.P 8(R6), (R10, R11) \
	LDPW.P 8(R6), (R12, R13) \
	ADD    R5, R10           \
	ADD    R5, R11           \
	ADD    R5, R12           \
	ADD    R5, R13           \
	MOVD   R0, R1            \
	MOVD   R2, R3            \
	MOVD   ZR, R14

// PROBE narrows V0 and V1, which are the cell at R7.
#define PROBE(probe) \
	ADD  R7, probe, R8          \
	VLD1 (R8), [V2.B16, V3.B16] \
	VAND V2.B16, V0.B16, V0.B16 \
	VAND V3.B16, V1.B16, V1.B16

// KEEP stores the cell always, and counts it in R14 only if a bit is left.
#define KEEP \
	ADD  R14<<5, R0, R8         \
	VST1 [V0.B16, V1.B16], (R8) \
	MOVW R7, (R2)(R14<<2)       \
	ANY_BITS(R8)                \
	CINC NE, R14, R14

TEXT ·sift(SB), NOSPLIT, $0-64
	MOVD cells+0(FP), R0
	MOVD at+8(FP), R2
	MOVD count+16(FP), R4
	MOVD planes+24(FP), R5
	MOVD offsets+32(FP), R6
	MOVD passes+40(FP), R9
	MOVBU fresh+48(FP), R15
	AIM
	CBZ  R15, later

first:
	MOVWU.P 4(R3), R7
	ADD     R7, R10, R8
	VLD1    (R8), [V0.B16, V1.B16]
	PROBE(R11)
	PROBE(R12)
	PROBE(R13)
	KEEP
	SUBS    $1, R4
	BNE     first

pass:
	MOVD R14, R4
	CBZ  R4, done
	SUBS $1, R9
	BEQ  done
	AIM

later:
	MOVWU.P 4(R3), R7
	VLD1.P  32(R1), [V0.B16, V1.B16]
	PROBE(R10)
	PROBE(R11)
	PROBE(R12)
	PROBE(R13)
	KEEP
	SUBS    $1, R4
	BNE     later
	B       pass

done:
	MOVD R4, kept+56(FP)
	RET
