// The queries of clusters fold to clang's own builtins on gfx1250, and to a cluster of one elsewhere.
//
// TARGETS: gfx1201 gfx1250
// RUN: %clang -O3 -S -emit-llvm -o - %s | %check

uint __ockl_cluster_workgroup_id(uint), __ockl_cluster_num_workgroups(uint), __ockl_cluster_flat_num_workgroups(void);

#ifdef __gfx1250__
#define BUILTIN(name) __builtin_amdgcn_cluster_workgroup_##name()
#else
#define BUILTIN(name) 0
#endif

// CHECK-LABEL: define {{.*}} @agree(
// CHECK:       ret i1 true
bool agree(void) {
    return __ockl_cluster_workgroup_id(0) == BUILTIN(id_x) & __ockl_cluster_workgroup_id(2) == BUILTIN(id_z) &
           __ockl_cluster_num_workgroups(1) == BUILTIN(max_id_y) + 1 &
           __ockl_cluster_flat_num_workgroups() == BUILTIN(max_flat_id) + 1 &
           __ockl_cluster_workgroup_id(3) == 0 & __ockl_cluster_num_workgroups(3) == 1;
}
