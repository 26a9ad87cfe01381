//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// Kernels that read weights in any precision. Each of FLOAT, HALF and BYTE8 widens
// the next 16 at R3 into V16 to V19. HALF needs zero in V31, and BYTE8 its scales at R7.

#define FLOAT VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
#define HALF \
	VLD1.P 32(R3), [V20.H8, V21.H8]; \
	VZIP1 V20.H8, V31.H8, V16.H8; VZIP2 V20.H8, V31.H8, V17.H8; VZIP1 V21.H8, V31.H8, V18.H8; VZIP2 V21.H8, V31.H8, V19.H8
#define SCALE(w, scale) VSCVTF w.S4, w.S4; VFMUL scale.S4, w.S4, w.S4
#define BYTE8 \
	VLD1.P 16(R3), [V20.B16]; VLD1.P 64(R7), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VSXTL V20.B8, V21.H8; VSXTL2 V20.B16, V22.H8; \
	VSXTL V21.H4, V16.S4; VSXTL2 V21.H8, V17.S4; VSXTL V22.H4, V18.S4; VSXTL2 V22.H8, V19.S4; \
	SCALE(V16, V24); SCALE(V17, V25); SCALE(V18, V26); SCALE(V19, V27)

#define GET(read, a, b, c, d) VLD1.P 64(R6), [a.S4, b.S4, c.S4, d.S4]
#define PUT(read, a, b, c, d) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(R6)
#define SUM(read, a, b, c, d) \
	read; VFMLA V16.S4, V28.S4, a.S4; VFMLA V17.S4, V28.S4, b.S4; VFMLA V18.S4, V28.S4, c.S4; VFMLA V19.S4, V28.S4, d.S4
#define COPY(read, a, b, c, d) read; PUT(read, V16, V17, V18, V19)
#define EACH(do, read) do(read, V0, V1, V2, V3); do(read, V4, V5, V6, V7); do(read, V8, V9, V10, V11); do(read, V12, V13, V14, V15)

// STEP adds one input, at R1, times its weights.
#define STEP(read) VLD1R (R1), [V28.S4]; ADD R2, R1; EACH(SUM, read); SUBS $1, R5

TEXT ·row128(SB), NOSPLIT, $0-16
	MOVD t+0(FP), R0
	MOVD p+8(FP), R9
	MOVD tile_from(R0), R6
	EACH(GET, FLOAT)
	MOVD tile_a(R0), R1
	MOVD tile_aStep(R0), R2
	MOVD tile_b(R0), R3
	MOVD tile_bStride(R0), R4
	MOVD tile_depth(R0), R5
	SUB  $256, R4
	VEOR V31.B16, V31.B16, V31.B16
	CMP  $const_BFloat16, R9
	BEQ  halves
	BGT  block
floats:
	STEP(FLOAT)
	ADD R4, R3
	BNE floats
	B   done
halves:
	STEP(HALF)
	BNE halves
	B   done
block:
	MOVD R3, R8
	ADD  $byteBlock_levels, R3
	MOVD $const_side, R9
bytes:
	MOVD R8, R7
	STEP(BYTE8)
	BEQ  done
	SUBS $1, R9
	BNE  bytes
	B    block
done:
	MOVD tile_c(R0), R6
	EACH(PUT, FLOAT)
	RET

TEXT ·widen(SB), NOSPLIT, $0-24
	MOVD p+0(FP), R9
	MOVD into+8(FP), R6
	MOVD block+16(FP), R3
	MOVD $const_side, R5
	VEOR V31.B16, V31.B16, V31.B16
	CMP  $const_BFloat16, R9
	BEQ  halves
	MOVD R3, R8
	ADD  $byteBlock_levels, R3
bytes:
	MOVD R8, R7
	EACH(COPY, BYTE8)
	SUBS $1, R5
	BNE  bytes
	RET
halves:
	EACH(COPY, HALF)
	SUBS $1, R5
	BNE  halves
	RET
