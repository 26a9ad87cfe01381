//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// ROWS points R8 to R13 at the rows of a matrix of the tile in R0, which has R1 rows.
// Those beyond the tile's own repeat its last, and so store the same values to the same place.
#define NEXT(n, last, row) ADD R2, last, row; CMP $n, R1; CSEL LE, last, row, row
#define ROWS(base, stride) \
	MOVD base(R0), R8; MOVD stride(R0), R2; \
	NEXT(1, R8, R9); NEXT(2, R9, R10); NEXT(3, R10, R11); NEXT(4, R11, R12); NEXT(5, R12, R13)

#define LOAD(p, a, b, c, d) VLD1 (p), [a.S4, b.S4, c.S4, d.S4]
#define STORE(p, a, b, c, d) VST1 [a.S4, b.S4, c.S4, d.S4], (p)
#define SUM(p, a, b, c, d) \
	VLD1R (p), [V28.S4]; ADD R2, p; \
	VFMLA V24.S4, V28.S4, a.S4; VFMLA V25.S4, V28.S4, b.S4; VFMLA V26.S4, V28.S4, c.S4; VFMLA V27.S4, V28.S4, d.S4
#define EACH(do) \
	do(R8, V0, V1, V2, V3); do(R9, V4, V5, V6, V7); do(R10, V8, V9, V10, V11); \
	do(R11, V12, V13, V14, V15); do(R12, V16, V17, V18, V19); do(R13, V20, V21, V22, V23)

TEXT ·narrow128(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	MOVD tile_rows(R0), R1
	ROWS(tile_from, tile_fromStride)
	EACH(LOAD)
	ROWS(tile_a, tile_aStride)
	MOVD tile_aStep(R0), R2
	MOVD tile_b(R0), R3
	MOVD tile_bStride(R0), R4
	MOVD tile_depth(R0), R5
loop:
	LOAD(R3, V24, V25, V26, V27)
	EACH(SUM)
	ADD  R4, R3
	SUBS $1, R5
	BNE  loop
	ROWS(tile_c, tile_cStride)
	EACH(STORE)
	RET

// SQUARE transposes four rows of four values in place.
#define SQUARE(a, b, c, d) \
	VTRN1 b.S4, a.S4, V16.S4; VTRN2 b.S4, a.S4, V17.S4; VTRN1 d.S4, c.S4, V18.S4; VTRN2 d.S4, c.S4, V19.S4; \
	VTRN1 V18.D2, V16.D2, a.D2; VTRN1 V19.D2, V17.D2, b.D2; VTRN2 V18.D2, V16.D2, c.D2; VTRN2 V19.D2, V17.D2, d.D2
#define READ(v) VLD1 (R5), [v.S4]; ADD R3, R5
#define WRITE(left, right) VST1 [left.S4, right.S4], (R0); ADD R2, R0

TEXT ·transpose8(SB), NOSPLIT, $0-40
	MOVD to+0(FP), R0
	MOVD from+8(FP), R1
	MOVD toStride+16(FP), R2
	MOVD fromStride+24(FP), R3
	MOVD n+32(FP), R4
	LSL  $1, R4
loop:
	MOVD R1, R5
	READ(V0); READ(V2); READ(V4); READ(V6); READ(V1); READ(V3); READ(V5); READ(V7)
	SQUARE(V0, V2, V4, V6)
	SQUARE(V1, V3, V5, V7)
	WRITE(V0, V1); WRITE(V2, V3); WRITE(V4, V5); WRITE(V6, V7)
	ADD  $16, R1
	SUBS $1, R4
	BNE  loop
	RET
