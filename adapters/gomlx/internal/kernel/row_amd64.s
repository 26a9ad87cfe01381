//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// Kernels that read 64 weights at SI, in any precision. Each of FLOAT, HALF and
// BYTE8 widens the nth vector of them into w. BYTE8 finds its scales at R8.

// AHEAD is how far before its use a weight is asked for, in bytes.
#define AHEAD 12288

#define FLOAT(n, w) VMOVUPS (n*4*LANES)(SI), w
#define HALF(n, w) VPMOVZXWD (n*2*LANES)(SI), w; VPSLLD $16, w, w
#define BYTE8(n, w) VPMOVSXBD (n*LANES)(SI), w; VCVTDQ2PS w, w; VMULPS (n*4*LANES)(R8), w, w

#define GET(read, n, sum) VMOVUPS (n*4*LANES)(DX), sum
#define PUT(read, n, sum) VMOVUPS sum, (n*4*LANES)(DX)
#define SUM(read, n, sum) read(n, WEIGHT); VFMADD231PS WEIGHT, INPUT, sum
#define COPY(read, n, sum) read(n, sum); PUT(read, n, sum)

// STEP adds one input, at AX, times its weights, which take size bytes.
#define STEP(read, size) \
	VBROADCASTSS (AX), INPUT; EACH(SUM, read); PREFETCHT0 AHEAD(SI); ADDQ BX, AX; ADDQ size, SI; DECQ CX

// ROW is the body of a kernel for the tile in DI and the precision in R9.
#define ROW \
	MOVQ tile_from(DI), DX; EACH(GET, FLOAT); MOVQ tile_c(DI), DX; \
	MOVQ tile_a(DI), AX; MOVQ tile_aStep(DI), BX; MOVQ tile_b(DI), SI; MOVQ tile_depth(DI), CX; \
	CMPQ R9, $const_BFloat16; JEQ halves; JGT block; \
floats: \
	PREFETCHT0 (AHEAD+64)(SI); PREFETCHT0 (AHEAD+128)(SI); PREFETCHT0 (AHEAD+192)(SI); \
	STEP(FLOAT, tile_bStride(DI)); JNZ floats; JMP done; \
halves: \
	PREFETCHT0 (AHEAD+64)(SI); STEP(HALF, $128); JNZ halves; JMP done; \
block: \
	PREFETCHT0 AHEAD(SI); PREFETCHT0 (AHEAD+64)(SI); PREFETCHT0 (AHEAD+128)(SI); PREFETCHT0 (AHEAD+192)(SI); \
	MOVQ SI, R8; ADDQ $byteBlock_levels, SI; MOVQ $const_side, R9; \
bytes: \
	STEP(BYTE8, $64); JZ done; DECQ R9; JNZ bytes; JMP block; \
done: \
	EACH(PUT, FLOAT); VZEROUPPER; RET

// WIDEN is the body of a kernel that copies the block at SI to DX.
#define WIDEN \
	MOVQ $const_side, CX; CMPQ R9, $const_BFloat16; JEQ halves; \
	MOVQ SI, R8; ADDQ $byteBlock_levels, SI; \
bytes: \
	EACH(COPY, BYTE8); PREFETCHT0 AHEAD(SI); ADDQ $64, SI; ADDQ $256, DX; DECQ CX; JNZ bytes; VZEROUPPER; RET; \
halves: \
	EACH(COPY, HALF); PREFETCHT0 AHEAD(SI); PREFETCHT0 (AHEAD+64)(SI); \
	ADDQ $128, SI; ADDQ $256, DX; DECQ CX; JNZ halves; VZEROUPPER; RET

#define LANES 16
#define WEIGHT Z8
#define INPUT Z9
#define EACH(do, read) do(read, 0, Z0); do(read, 1, Z1); do(read, 2, Z2); do(read, 3, Z3)

TEXT ·row512(SB), NOSPLIT, $0-16
	MOVQ t+0(FP), DI
	MOVQ p+8(FP), R9
	ROW

TEXT ·widen512(SB), NOSPLIT, $0-24
	MOVQ p+0(FP), R9
	MOVQ into+8(FP), DX
	MOVQ block+16(FP), SI
	WIDEN

#undef LANES
#undef WEIGHT
#undef INPUT
#undef EACH
#define LANES 8
#define WEIGHT Y8
#define INPUT Y9
#define EACH(do, read) \
	do(read, 0, Y0); do(read, 1, Y1); do(read, 2, Y2); do(read, 3, Y3); \
	do(read, 4, Y4); do(read, 5, Y5); do(read, 6, Y6); do(read, 7, Y7)

TEXT ·row256(SB), NOSPLIT, $0-16
	MOVQ t+0(FP), DI
	MOVQ p+8(FP), R9
	ROW

TEXT ·widen256(SB), NOSPLIT, $0-24
	MOVQ p+0(FP), R9
	MOVQ into+8(FP), DX
	MOVQ block+16(FP), SI
	WIDEN

TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ values_base+0(FP), SI
	MOVQ values_len+8(FP), CX
loop:
	PREFETCHT1 (SI)
	ADDQ $64, SI
	SUBQ $16, CX
	JGT  loop
	RET
