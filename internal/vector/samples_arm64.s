#include "go_asm.h"
#include "textflag.h"
#include "neon.h"

#define ZERO(v) VEOR v.B16, v.B16, v.B16

TEXT ·widen(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD pixels+8(FP), R1
	MOVD hidden+16(FP), R2
	MOVD vectors+24(FP), R3

vector:
	VLD1.P  16(R1), [V4.B16]
	VLD1.P  32(R2), [V2.H8, V3.H8]
	VUSHLL  $4, V4.B8, V0.H8
	VUSHLL2 $4, V4.B16, V1.H8
	BIC(0, 0, 2)
	BIC(1, 1, 3)
	VST1.P  [V0.H8, V1.H8], 32(R0)
	SUBS    $1, R3
	BNE     vector
	RET

TEXT ·dot(SB), NOSPLIT, $0-32
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD vectors+16(FP), R2
	ZERO(V4)
	ZERO(V5)

vector:
	VLD1.P 32(R0), [V0.H8, V1.H8]
	VLD1.P 32(R1), [V2.H8, V3.H8]
	SMLAL_4S(4, 0, 2)
	SMLAL2_4S(5, 0, 2)
	SMLAL_4S(4, 1, 3)
	SMLAL2_4S(5, 1, 3)
	SUBS   $1, R2
	BNE    vector
	SADDLV_4S(4, 4)
	SADDLV_4S(5, 5)
	VADD   V5, V4, V4
	FMOVD  F4, ret+24(FP)
	RET

// TAP adds to V0 and V1 the samples at R7 times a tap, and steps R7 across.
#define TAP(tap) \
	VLD1.P (R7)(R2), [V2.H8, V3.H8] \
	SQRDMULH_8H(2, 2, tap)          \
	SQRDMULH_8H(3, 3, tap)          \
	VADD   V2.H8, V0.H8, V0.H8      \
	VADD   V3.H8, V1.H8, V1.H8

TEXT ·filter(SB), NOSPLIT, $0-56
	MOVD    dst+0(FP), R0
	MOVD    src+8(FP), R1
	MOVD    across+16(FP), R2
	MOVD    down+24(FP), R3
	MOVD    taps+32(FP), R4
	MOVH    offset+40(FP), R5
	MOVD    vectors+48(FP), R6
	LSL     $1, R2
	VDUP    R5, V15.H8
	VLD4R.P 8(R4), [V16.H8, V17.H8, V18.H8, V19.H8]
	VLD4R.P 8(R4), [V20.H8, V21.H8, V22.H8, V23.H8]
	VLD1R   (R4), [V24.H8]

vector:
	MOVD   R1, R7
	VLD1.P (R7)(R2), [V0.H8, V1.H8]
	SQRDMULH_8H(0, 0, 16)
	SQRDMULH_8H(1, 1, 16)
	TAP(17)
	TAP(18)
	ADD    R3<<1, R1, R7
	TAP(19)
	TAP(20)
	TAP(21)
	ADD    R3<<2, R1, R7
	TAP(22)
	TAP(23)
	TAP(24)
	VADD   V0.H8, V0.H8, V0.H8
	VADD   V1.H8, V1.H8, V1.H8
	VADD   V15.H8, V0.H8, V0.H8
	VADD   V15.H8, V1.H8, V1.H8
	VST1.P [V0.H8, V1.H8], 32(R0)
	ADD    $32, R1
	SUBS   $1, R6
	BNE    vector
	RET

// BEYOND replaces eight samples with their excess. It takes register numbers, and then the names of the first two.
#define BEYOND(sample, expected, radius, hidden, Vsample, Vexpected) \
	SMAX_8H(expected, expected, 20)           \
	SMIN_8H(expected, expected, 21)           \
	VSUB Vexpected.H8, Vsample.H8, Vsample.H8 \
	SMAX_8H(radius, radius, hidden)           \
	NEG_8H(hidden, radius)                    \
	SMAX_8H(expected, sample, hidden)         \
	SMIN_8H(expected, expected, radius)       \
	VSUB Vexpected.H8, Vsample.H8, Vsample.H8

TEXT ·excess(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD samples+8(FP), R1
	MOVD expected+16(FP), R2
	MOVD radius+24(FP), R3
	MOVD hidden+32(FP), R4
	MOVD vectors+40(FP), R5
	ZERO(V20)
	MOVD $const_White, R6
	VDUP R6, V21.H8

vector:
	VLD1.P 32(R1), [V0.H8, V1.H8]
	VLD1.P 32(R2), [V2.H8, V3.H8]
	VLD1.P 32(R3), [V4.H8, V5.H8]
	VLD1.P 32(R4), [V6.H8, V7.H8]
	BEYOND(0, 2, 4, 6, V0, V2)
	BEYOND(1, 3, 5, 7, V1, V3)
	VST1.P [V0.H8, V1.H8], 32(R0)
	SUBS   $1, R5
	BNE    vector
	RET

TEXT ·peak(SB), NOSPLIT, $0-32
	MOVD samples+0(FP), R0
	MOVD allowance+8(FP), R1
	MOVD vectors+16(FP), R2
	ZERO(V4)

vector:
	VLD1.P 32(R0), [V0.H8, V1.H8]
	VLD1.P 32(R1), [V2.H8, V3.H8]
	ABS_8H(0, 0)
	ABS_8H(1, 1)
	VSUB   V2.H8, V0.H8, V0.H8
	VSUB   V3.H8, V1.H8, V1.H8
	SMAX_8H(0, 0, 1)
	SMAX_8H(4, 4, 0)
	SUBS   $1, R2
	BNE    vector
	SMAXV_8H(4, 4)
	FMOVD  F4, ret+24(FP)
	RET

TEXT ·clippedSum(SB), NOSPLIT, $0-32
	MOVD samples+0(FP), R0
	MOVH limit+8(FP), R1
	MOVD vectors+16(FP), R2
	VDUP R1, V2.H8
	ZERO(V4)

vector:
	VLD1.P 32(R0), [V0.H8, V1.H8]
	ABS_8H(0, 0)
	ABS_8H(1, 1)
	SMIN_8H(0, 0, 2)
	SMIN_8H(1, 1, 2)
	VADD   V1.H8, V0.H8, V0.H8
	UADALP_4S(4, 0)
	SUBS   $1, R2
	BNE    vector
	SADDLV_4S(4, 4)
	FMOVD  F4, ret+24(FP)
	RET
