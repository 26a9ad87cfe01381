//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// Tiles of six rows. They are assembly because they need every register.

// ROWS points R8 to R13 at the rows of a matrix of the tile in DI. Those beyond the
// tile's own repeat its last, and so store the same values to the same place.
#define NEXT(n, last, row) LEAQ (last)(AX*1), row; CMPQ tile_rows(DI), $n; CMOVQLE last, row
#define ROWS(base, stride) \
	MOVQ base(DI), R8; MOVQ stride(DI), AX; \
	NEXT(1, R8, R9); NEXT(2, R9, R10); NEXT(3, R10, R11); NEXT(4, R11, R12); NEXT(5, R12, R13)

// In the loop, AX is the offset in a's rows, SI is b's row, and CX counts down.
#define BEGIN \
	ROWS(tile_a, tile_aStride); XORQ AX, AX; \
	MOVQ tile_b(DI), SI; MOVQ tile_depth(DI), CX; MOVQ tile_ahead(DI), DX; MOVQ tile_bStride(DI), BX
#define ADVANCE \
	PREFETCHT1 (DX); ADDQ tile_aheadStep(DI), DX; ADDQ tile_aStep(DI), AX; ADDQ BX, SI; DECQ CX

#define LOAD4(p, a, b, c, d) VMOVUPS (p), a; VMOVUPS 64(p), b; VMOVUPS 128(p), c; VMOVUPS 192(p), d
#define STORE4(p, a, b, c, d) VMOVUPS a, (p); VMOVUPS b, 64(p); VMOVUPS c, 128(p); VMOVUPS d, 192(p)
#define SUM4(p, a, b, c, d) \
	VBROADCASTSS (p)(AX*1), Z28; \
	VFMADD231PS Z24, Z28, a; VFMADD231PS Z25, Z28, b; VFMADD231PS Z26, Z28, c; VFMADD231PS Z27, Z28, d
#define EACH4(do) \
	do(R8, Z0, Z1, Z2, Z3); do(R9, Z4, Z5, Z6, Z7); do(R10, Z8, Z9, Z10, Z11); \
	do(R11, Z12, Z13, Z14, Z15); do(R12, Z16, Z17, Z18, Z19); do(R13, Z20, Z21, Z22, Z23)

TEXT ·wide512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	ROWS(tile_from, tile_fromStride)
	EACH4(LOAD4)
	BEGIN
	PCALIGN $64
loop:
	LOAD4(SI, Z24, Z25, Z26, Z27)
	EACH4(SUM4)
	ADVANCE
	JNZ loop
	ROWS(tile_c, tile_cStride)
	EACH4(STORE4)
	VZEROUPPER
	RET

#define LOAD1(p, a) VMOVUPS (p), a
#define STORE1(p, a) VMOVUPS a, (p)
#define SUM1(p, a) VFMADD231PS.BCST (p)(AX*1), Z6, a
#define EACH1(do) do(R8, Z0); do(R9, Z1); do(R10, Z2); do(R11, Z3); do(R12, Z4); do(R13, Z5)

TEXT ·narrow512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	ROWS(tile_from, tile_fromStride)
	EACH1(LOAD1)
	BEGIN
loop:
	LOAD1(SI, Z6)
	EACH1(SUM1)
	ADDQ tile_aStep(DI), AX
	ADDQ BX, SI
	DECQ CX
	JNZ  loop
	ROWS(tile_c, tile_cStride)
	EACH1(STORE1)
	VZEROUPPER
	RET

#define LOAD2(p, a, b) VMOVUPS (p), a; VMOVUPS 32(p), b
#define STORE2(p, a, b) VMOVUPS a, (p); VMOVUPS b, 32(p)
#define SUM2(p, a, b) VBROADCASTSS (p)(AX*1), Y14; VFMADD231PS Y12, Y14, a; VFMADD231PS Y13, Y14, b
#define EACH2(do) do(R8, Y0, Y1); do(R9, Y2, Y3); do(R10, Y4, Y5); do(R11, Y6, Y7); do(R12, Y8, Y9); do(R13, Y10, Y11)

TEXT ·narrow256(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	ROWS(tile_from, tile_fromStride)
	EACH2(LOAD2)
	BEGIN
	PCALIGN $64
loop:
	LOAD2(SI, Y12, Y13)
	EACH2(SUM2)
	ADVANCE
	JNZ loop
	ROWS(tile_c, tile_cStride)
	EACH2(STORE2)
	VZEROUPPER
	RET

// HALVES loads four columns of a row, and of the row four below. SQUARE transposes
// four such pairs into four rows of the result.
#define HALVES(upper, lower, x, y) VMOVUPS upper, x; VINSERTF128 $1, lower, y, y
#define SQUARE(at) \
	HALVES(at(SI), at(R8), X0, Y0); HALVES(at(SI)(BX*1), at(R8)(BX*1), X1, Y1); \
	HALVES(at(SI)(BX*2), at(R8)(BX*2), X2, Y2); HALVES(at(SI)(R9*1), at(R8)(R9*1), X3, Y3); \
	VUNPCKLPS Y1, Y0, Y4; VUNPCKHPS Y1, Y0, Y5; VUNPCKLPS Y3, Y2, Y6; VUNPCKHPS Y3, Y2, Y7; \
	VUNPCKLPD Y6, Y4, Y0; VUNPCKHPD Y6, Y4, Y1; VUNPCKLPD Y7, Y5, Y2; VUNPCKHPD Y7, Y5, Y3; \
	VMOVUPS Y0, (DI); VMOVUPS Y1, (DI)(AX*1); VMOVUPS Y2, (DI)(AX*2); VMOVUPS Y3, (DI)(R10*1); \
	LEAQ (DI)(AX*4), DI

TEXT ·transpose8(SB), NOSPLIT, $0-40
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ toStride+16(FP), AX
	MOVQ fromStride+24(FP), BX
	MOVQ n+32(FP), CX
	LEAQ (SI)(BX*4), R8
	LEAQ (BX)(BX*2), R9
	LEAQ (AX)(AX*2), R10
loop:
	SQUARE(0)
	SQUARE(16)
	ADDQ $32, SI
	ADDQ $32, R8
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET
