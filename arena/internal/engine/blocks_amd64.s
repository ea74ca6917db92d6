#include "textflag.h"

// NEXTKEY derives a round key from the one in X0, and stores it.
#define NEXTKEY(constant, round) \
	AESKEYGENASSIST $constant, X0, X1; \
	PSHUFD $0xff, X1, X1; \
	MOVOU X0, X2; \
	PSLLO $4, X2; \
	PXOR X2, X0; \
	MOVOU X0, X2; \
	PSLLO $8, X2; \
	PXOR X2, X0; \
	PXOR X1, X0; \
	MOVOU X0, (16*round)(BX)

// func expandKey(key *Key, rounds *roundKeys)
TEXT ·expandKey(SB), NOSPLIT, $0-16
	MOVQ  key+0(FP), AX
	MOVQ  rounds+8(FP), BX
	MOVOU (AX), X0
	MOVOU X0, (BX)
	NEXTKEY(0x01, 1)
	NEXTKEY(0x02, 2)
	NEXTKEY(0x04, 3)
	NEXTKEY(0x08, 4)
	NEXTKEY(0x10, 5)
	NEXTKEY(0x20, 6)
	NEXTKEY(0x40, 7)
	NEXTKEY(0x80, 8)
	NEXTKEY(0x1b, 9)
	NEXTKEY(0x36, 10)
	RET

#define EACH(step) step(X0, 0); step(X1, 16); step(X2, 32); step(X3, 48); \
	step(X4, 64); step(X5, 80); step(X6, 96); step(X7, 112)
#define LOAD(block, offset) MOVOU offset(SI), block; PXOR X8, block
#define ROUND(block, offset) AESENC X8, block
#define LAST(block, offset) AESENCLAST X8, block; MOVOU block, offset(DI)

// func encryptRun(rounds *roundKeys, deal uint64, counters, into *run)
TEXT ·encryptRun(SB), NOSPLIT, $0-32
	MOVQ   rounds+0(FP), AX
	MOVQ   deal+8(FP), BX
	MOVQ   counters+16(FP), SI
	MOVQ   into+24(FP), DI
	BSWAPQ BX
	MOVQ   BX, X9
	MOVOU  (AX), X8
	PXOR   X9, X8
	EACH(LOAD)
	MOVQ   $9, CX

rounds:
	ADDQ  $16, AX
	MOVOU (AX), X8
	EACH(ROUND)
	DECQ  CX
	JNZ   rounds
	MOVOU 16(AX), X8
	EACH(LAST)
	RET
