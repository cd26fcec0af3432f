// The kernel that AMD's runtime compiles for itself, and launches after one that enqueues others.

#ifdef __cplusplus
extern "C"
#endif
void __amd_scheduler_rocm(__global void *);

__kernel void __amd_rocclr_scheduler(__global void *parameters) { __amd_scheduler_rocm(parameters); }
