#include "textflag.h"
#include "neon.h"

#define SPREAD(value, lanes) \
	MOVD $value, R5 \
	VDUP R5, lanes

// WEIGH leaves in V12 and V13 the rounded 65536ths of a weighted sum, for 16 pixels. Each term is in two registers.
#define WEIGH(a0, a1, aFactor, b0, b1, bFactor) \
	SMULL_4S(8, a0, aFactor)   \
	SMULL2_4S(9, a0, aFactor)  \
	SMULL_4S(10, a1, aFactor)  \
	SMULL2_4S(11, a1, aFactor) \
	SMLAL_4S(8, b0, bFactor)   \
	SMLAL2_4S(9, b0, bFactor)  \
	SMLAL_4S(10, b1, bFactor)  \
	SMLAL2_4S(11, b1, bFactor) \
	RSHRN_4H(12, 8)            \
	RSHRN_4H(13, 10)           \
	RSHRN2_8H(12, 9)           \
	RSHRN2_8H(13, 11)

#define CHROMA(plane) \
	SQXTN_8B(12, 12)                 \
	SQXTN2_16B(12, 13)               \
	VEOR   V22.B16, V12.B16, V12.B16 \
	VST1.P [V12.B16], 16(plane)

// The three factors of color.RGBToYCbCr add up to one for luma and to nothing for chroma.
// So green need not be multiplied, once it has been taken from red and blue.
TEXT ·ycbcr(SB), NOSPLIT, $0-40
	MOVD  y+0(FP), R0
	MOVD  cb+8(FP), R1
	MOVD  cr+16(FP), R2
	MOVD  rgba+24(FP), R3
	MOVD  vectors+32(FP), R4
	SPREAD(-19595, V16.H8)
	SPREAD(-7471, V17.H8)
	SPREAD(11056, V18.H8)
	SPREAD(5328, V19.H8)
	SPREAD(-32768, V20.H8)
	VMOVI $128, V22.B16

vector:
	// The differences are negated, since 16 bits hold -32768 but not 32768.
	VLD4.P 64(R3), [V0.B16, V1.B16, V2.B16, V3.B16]
	USUBL_8H(4, 1, 0)
	USUBL2_8H(5, 1, 0)
	USUBL_8H(6, 1, 2)
	USUBL2_8H(7, 1, 2)
	WEIGH(4, 5, 16, 6, 7, 17)
	VUZP1  V13.B16, V12.B16, V12.B16
	VADD   V1.B16, V12.B16, V12.B16
	VST1.P [V12.B16], 16(R0)
	WEIGH(4, 5, 18, 6, 7, 20)
	CHROMA(R1)
	WEIGH(4, 5, 20, 6, 7, 19)
	CHROMA(R2)
	SUBS   $1, R4
	BNE    vector
	RET
