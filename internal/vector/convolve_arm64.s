#include "textflag.h"
#include "neon.h"

// NEON multiplies only bytes of one kind, so 128 is taken from each input, and Filters.tables gives it back.
// R0 is dst, R1 residual, R2 dstStep, R3 src, R4 srcStep, R5 offsets, R6 groups, R7 weights and R8 factors.
#define ARGUMENTS \
	MOVD  dst+0(FP), R0      \
	MOVD  residual+8(FP), R1 \
	MOVD  dstStep+16(FP), R2 \
	MOVD  src+24(FP), R3     \
	MOVD  srcStep+32(FP), R4 \
	MOVD  offsets+40(FP), R5 \
	MOVD  groups+48(FP), R6  \
	MOVD  weights+56(FP), R7 \
	MOVD  factors+64(FP), R8 \
	VMOVI $128, V31.B16

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16 \
	VMOVI $0, b.B16 \
	VMOVI $0, c.B16 \
	VMOVI $0, d.B16

// START clears the sums, and has R10, R11 and R12 walk the offsets, groups and weights.
#define START \
	CLEAR(V0, V1, V2, V3)     \
	CLEAR(V4, V5, V6, V7)     \
	CLEAR(V8, V9, V10, V11)   \
	CLEAR(V12, V13, V14, V15) \
	MOVD R5, R10              \
	MOVD R6, R11              \
	MOVD R7, R12

// INPUTS spreads a group's inputs over a register, and turns their offset into their address.
#define INPUTS(offset, inputs) \
	ADD   R3, offset            \
	VLD1R (offset), [inputs.S4] \
	VEOR  V31.B16, inputs.B16, inputs.B16

// GROUP loads a group's weights into V16 to V23, and its inputs, from R13, into V24.
#define GROUP \
	MOVW.P 4(R10), R13                                   \
	INPUTS(R13, V24)                                     \
	VLD1.P 64(R12), [V16.B16, V17.B16, V18.B16, V19.B16] \
	VLD1.P 64(R12), [V20.B16, V21.B16, V22.B16, V23.B16]

// EIGHT finishes the eight channels from the given one on. Their sums are in Va and Vb, whose numbers are a and b.
#define EIGHT(channel, Va, Vb, a, b) \
	FLDPQ (384+4*channel)(R8), (F16, F17) \
	VADD  V16.S4, Va.S4, Va.S4            \
	VADD  V17.S4, Vb.S4, Vb.S4            \
	SCVTF_4S(a, a)                        \
	SCVTF_4S(b, b)                        \
	FLDPQ (4*channel)(R8), (F16, F17)     \
	FMUL_4S(a, a, 16)                     \
	FMUL_4S(b, b, 17)                     \
	FLDPQ (128+4*channel)(R8), (F16, F17) \
	FADD_4S(a, a, 16)                     \
	FADD_4S(b, b, 17)                     \
	CBZ   R1, 12(PC)                      \
	FMOVD channel(R1), F18                \
	VUXTL V18.B8, V18.H8                  \
	VUXTL2 V18.H8, V19.S4                 \
	VUXTL V18.H4, V18.S4                  \
	SCVTF_4S(18, 18)                      \
	SCVTF_4S(19, 19)                      \
	FLDPQ (256+4*channel)(R8), (F16, F17) \
	FMUL_4S(18, 18, 16)                   \
	FMUL_4S(19, 19, 17)                   \
	FADD_4S(a, a, 18)                     \
	FADD_4S(b, b, 19)                     \
	FCVTNS_4S(a, a)                       \
	FCVTNS_4S(b, b)                       \
	SQXTUN_4H(16, a)                      \
	SQXTUN2_8H(16, b)                     \
	UQXTN_8B(16, 16)                      \
	FMOVD F16, channel(R0)

#define NEXT_PIXEL \
	ADD R2, R0     \
	ADD R4, R3     \
	CBZ R1, 2(PC)  \
	ADD R2, R1

#define FIRST_PIXEL \
	EIGHT(0, V0, V1, 0, 1)  \
	EIGHT(8, V2, V3, 2, 3)  \
	EIGHT(16, V4, V5, 4, 5) \
	EIGHT(24, V6, V7, 6, 7) \
	NEXT_PIXEL

// PRODUCTS keeps two sums for each of four channels.
#define PRODUCTS(weights, low, high) \
	SMULL_8H(26, weights, 24)  \
	SMULL2_8H(27, weights, 24) \
	SADALP_4S(low, 26)         \
	SADALP_4S(high, 27)

// MORE adds one group's products for eight channels to the sums of 16 bits in V26 to V29.
#define MORE(first, second, inputs) \
	SMLAL_8H(26, first, inputs)  \
	SMLAL2_8H(27, first, inputs) \
	SMLAL_8H(28, second, inputs) \
	SMLAL2_8H(29, second, inputs)

// FOUR_GROUPS is PRODUCTS for eight channels and four groups. MaxWeight lets four products be added before they are widened.
#define FOUR_GROUPS(channel, low0, high0, low1, high1) \
	FLDPQ (4*channel)(R12), (F16, F17)     \
	FLDPQ (128+4*channel)(R12), (F18, F19) \
	FLDPQ (256+4*channel)(R12), (F20, F21) \
	SMULL_8H(26, 16, 22)                   \
	SMULL2_8H(27, 16, 22)                  \
	SMULL_8H(28, 17, 22)                   \
	SMULL2_8H(29, 17, 22)                  \
	FLDPQ (384+4*channel)(R12), (F16, F17) \
	MORE(18, 19, 23)                       \
	MORE(20, 21, 24)                       \
	MORE(16, 17, 25)                       \
	SADALP_4S(low0, 26)                    \
	SADALP_4S(high0, 27)                   \
	SADALP_4S(low1, 28)                    \
	SADALP_4S(high1, 29)

TEXT ·convolve(SB), NOSPLIT, $0-72
	ARGUMENTS
	MOVD $8, R9

pixel:
	START
	SUBS $4, R11
	BLT  rest

four:
	LDPW.P 8(R10), (R13, R14)
	INPUTS(R13, V22)
	INPUTS(R14, V23)
	LDPW.P 8(R10), (R13, R14)
	INPUTS(R13, V24)
	INPUTS(R14, V25)
	FOUR_GROUPS(0, 0, 8, 1, 9)
	FOUR_GROUPS(8, 2, 10, 3, 11)
	FOUR_GROUPS(16, 4, 12, 5, 13)
	FOUR_GROUPS(24, 6, 14, 7, 15)
	ADD    $512, R12
	SUBS   $4, R11
	BGE    four

rest:
	ADDS $4, R11
	BEQ  finish

group:
	GROUP
	PRODUCTS(16, 0, 8)
	PRODUCTS(17, 1, 9)
	PRODUCTS(18, 2, 10)
	PRODUCTS(19, 3, 11)
	PRODUCTS(20, 4, 12)
	PRODUCTS(21, 5, 13)
	PRODUCTS(22, 6, 14)
	PRODUCTS(23, 7, 15)
	SUBS  $1, R11
	BNE   group

finish:
	VADDP V8.S4, V0.S4, V0.S4
	VADDP V9.S4, V1.S4, V1.S4
	VADDP V10.S4, V2.S4, V2.S4
	VADDP V11.S4, V3.S4, V3.S4
	VADDP V12.S4, V4.S4, V4.S4
	VADDP V13.S4, V5.S4, V5.S4
	VADDP V14.S4, V6.S4, V6.S4
	VADDP V15.S4, V7.S4, V7.S4
	FIRST_PIXEL
	SUBS  $1, R9
	BNE   pixel
	RET

#define DOTS(weights, first, second) \
	SDOT_4S(first, weights, 24) \
	SDOT_4S(second, weights, 25)

// LANE loads a group's inputs for two pixels into one lane of V24 and of V25.
#define LANE(offset, lane) \
	ADD    R3, offset                \
	VLD1.P (offset)(R4), V24.S[lane] \
	VLD1   (offset), V25.S[lane]

#define LANE_DOTS(lane, weights, first, second) \
	SDOT_LANE(first, weights, 24, lane) \
	SDOT_LANE(second, weights, 25, lane)

#define LANE_GROUP(lane) \
	VLD1.P 64(R12), [V16.B16, V17.B16, V18.B16, V19.B16] \
	VLD1.P 64(R12), [V20.B16, V21.B16, V22.B16, V23.B16] \
	LANE_DOTS(lane, 16, 0, 8)                            \
	LANE_DOTS(lane, 17, 1, 9)                            \
	LANE_DOTS(lane, 18, 2, 10)                           \
	LANE_DOTS(lane, 19, 3, 11)                           \
	LANE_DOTS(lane, 20, 4, 12)                           \
	LANE_DOTS(lane, 21, 5, 13)                           \
	LANE_DOTS(lane, 22, 6, 14)                           \
	LANE_DOTS(lane, 23, 7, 15)

// convolveWide takes two pixels at a time.
TEXT ·convolveWide(SB), NOSPLIT, $0-72
	ARGUMENTS
	MOVD $4, R9

pair:
	START
	SUBS $4, R11
	BLT  rest

four:
	LDPW.P 8(R10), (R13, R14)
	LANE(R13, 0)
	LANE(R14, 1)
	LDPW.P 8(R10), (R13, R14)
	LANE(R13, 2)
	LANE(R14, 3)
	VEOR   V31.B16, V24.B16, V24.B16
	VEOR   V31.B16, V25.B16, V25.B16
	LANE_GROUP(0)
	LANE_GROUP(1)
	LANE_GROUP(2)
	LANE_GROUP(3)
	SUBS   $4, R11
	BGE    four

rest:
	ADDS $4, R11
	BEQ  finish

group:
	GROUP
	ADD   R4, R13
	VLD1R (R13), [V25.S4]
	VEOR  V31.B16, V25.B16, V25.B16
	DOTS(16, 0, 8)
	DOTS(17, 1, 9)
	DOTS(18, 2, 10)
	DOTS(19, 3, 11)
	DOTS(20, 4, 12)
	DOTS(21, 5, 13)
	DOTS(22, 6, 14)
	DOTS(23, 7, 15)
	SUBS  $1, R11
	BNE   group

finish:
	FIRST_PIXEL
	EIGHT(0, V8, V9, 8, 9)
	EIGHT(8, V10, V11, 10, 11)
	EIGHT(16, V12, V13, 12, 13)
	EIGHT(24, V14, V15, 14, 15)
	NEXT_PIXEL
	SUBS  $1, R9
	BNE   pair
	RET
