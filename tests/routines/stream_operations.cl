// The runtime's functions that HIP 6.3 does not launch, and so `tests/programs/blits.hip` cannot reach.
//
// TARGETS: gfx942 gfx1100
// RUN: %run %s --kernel counts u32[]:7,9 u64[]:0xffffffff | %check --check-prefix COUNTS
// RUN: %run %s --kernel batch --grid 5 --group 1 u64[30] u32[]:0,9 u64[1] | %check --check-prefix BATCH
// RUN: %run %s --kernel copies --grid 8 u32[16]:1.. u32[12] u32[4] | %check --check-prefix COPIES

void __amd_streamOpsIncrement(global uint *, global ulong *, ulong);
void __amd_streamOpsDecrement(global uint *, global ulong *, ulong);
void __amd_batchMemOp(global void *, uint);
void __amd_copyBufferAligned(global uint *, global uint *, ulong, ulong, ulong, uint);

// COUNTS: narrow = 10 9{{$}}
// COUNTS: wide = 4294967298{{$}}
kernel void counts(global uint *narrow, global ulong *wide) {
    __amd_streamOpsIncrement(narrow, 0, 0x100000005);
    __amd_streamOpsDecrement(narrow, 0, 2);
    __amd_streamOpsIncrement(0, wide, 5);
    __amd_streamOpsDecrement(0, wide, 2);
}

// Each wait holds only between the write before it and the one after.
// BATCH: narrow = 4 9{{$}}
// BATCH: wide = 4294967296{{$}}
kernel void batch(global ulong *records, global uint *narrow, global ulong *wide) {
    enum { WAIT_32 = 1, WRITE_32, WAIT_64 = 4, WRITE_64, EQUAL = 1 };
    ulong operations[5][4] = {
        {WRITE_32, (ulong)narrow, 3},       {WAIT_32, (ulong)narrow, 0xff00000003, EQUAL}, {WRITE_32, (ulong)narrow, 4},
        {WRITE_64, (ulong)wide, 1ul << 32}, {WAIT_64, (ulong)wide, 1ul << 32, EQUAL},
    };
    for (int i = 0; i < 20; i++) records[i / 4 * 6 + i % 4] = operations[i / 4][i % 4];
    __amd_batchMemOp(records, 5);
}

// COPIES: wide = 0 0 0 0 9 10 11 12 13 14 15 16{{$}}
// COPIES: narrow = 0 6 7 0{{$}}
kernel void copies(global uint *source, global uint *wide, global uint *narrow) {
    __amd_copyBufferAligned(source, wide, 2, 1, 2, 16);
    __amd_copyBufferAligned(source, narrow, 5, 1, 2, 4);
}
