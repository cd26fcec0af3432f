// Kernels that enqueue kernels. Each leaves what it found in `out`.

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define ID get_global_id(0)
#define QUEUE get_default_queue()
#define ONE ndrange_1D(1)
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define COUNT(place) atomic_inc((volatile global uint *)(place))

// Sums each 16 of `count` words, and has a child do the same to those sums, which follow the words.
void sum_level(global ulong *words, uint count, local ulong *low, local uchar *valid) {
  uint own = get_local_id(0), groups = (count + 15) / 16;
  low[own] = words[ID];
  valid[own] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own != 0) return;
  ulong sum = 0;
  for (uint i = 0; i < get_local_size(0); i++) sum += valid[i] * low[i];
  words[count + get_group_id(0)] = sum;
  if (ID == 0 && groups > 1)
    enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(groups, 16),
                   ^(local void *a, local void *b) { sum_level(words + count, groups, b, a); }, 17u, 128u);
}

kernel void sums(global ulong *words) {
  local ulong low[16];
  local uchar valid[16];
  sum_level(words, get_global_size(0), low, valid);
}

// A child of 4 groups of 8 fills words, and each group enqueues a reader for each flag.
kernel void flags(global ulong *out) {
  enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(32, 8), ^{
    global ulong *words = out + 12, *own = words + 8 * get_group_id(0), *results = out + 3 * get_group_id(0);
    ulong mark = 100 + ID;
    if (get_local_id(0) == 0) {
      enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ results[0] = mark; });
      enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ONE, ^{ for (int i = 0; i < 32; i++) results[1] += words[i]; });
    }
    enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ONE, ^{
      for (int i = 0; i < 8; i++) atomic_add((volatile global uint *)&results[2], own[i]);
    });
    words[ID] = ID + 1;
  });
}

void append(global ulong *out, int digit) { *out = 10 * *out + digit; }

// Every order of digits but 1234567 breaks a rule.
kernel void events(global ulong *out) {
  clk_event_t gate = create_user_event(), both[2], last;
  out[1] = is_valid_event(gate) + 10 * is_valid_event(CLK_NULL_EVENT);
  // It waits for a user event that a later command sets, and is complete only with its grandchild.
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &gate, &both[0], ^{
    append(out, 2);
    enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{
      append(out, 3);
      enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ append(out, 4); });
    });
  });
  capture_event_profiling_info(both[0], CLK_PROFILING_COMMAND_EXEC_TIME, out + 2);
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &both[1], ^{
    append(out, 1);
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
  });
  enqueue_marker(QUEUE, 2, both, &last);
  for (int digit = 5; digit <= 6; digit++) {
    clk_event_t before = last;
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &before, &last, ^(local void *unused) { append(out, digit); }, 4u);
    release_event(before);
  }
  clk_event_t early = both[1];
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &last, NULL, ^{
    append(out, 7);
    capture_event_profiling_info(early, CLK_PROFILING_COMMAND_EXEC_TIME, out + 4);
    release_event(early);
  });
  retain_event(last);
  release_event(last);
  release_event(last);
  release_event(both[0]);
}

// What waits for a failure, however indirectly, does not run. An empty range only passes its event on.
kernel void failure(global ulong *out) {
  clk_event_t doomed = create_user_event(), chain, empty;
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &doomed, &chain, ^{ append(out, 1); });
  clk_event_t first = chain;
  enqueue_marker(QUEUE, 1, &chain, &chain);
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &chain, NULL, ^{ append(out, 2); });
  enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(0), 0, NULL, &empty, ^{ append(out, 3); });
  enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &empty, NULL, ^{ append(out, 4); });
  set_user_event_status(doomed, -7);
  release_event(doomed), release_event(first), release_event(chain), release_event(empty);
}

// Counts the events that can be made, and releases them.
kernel void free_events(global ulong *out) {
  clk_event_t made[1025];
  int count = 0;
  while (count < 1025 && is_valid_event(made[count] = create_user_event())) count++;
  clk_event_t result;
  out[0] = count;
  out[1] = -enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &result, ^{ COUNT(out + 2); });
  while (count--) release_event(made[count]);
}

// Counts the successes, the failures with the specified code, and the children that ran.
kernel void crowd(global ulong *out) {
  int status = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ COUNT(out + 2); });
  if (status == CLK_SUCCESS) COUNT(out);
  if (status == CLK_ENQUEUE_FAILURE) COUNT(out + 1);
}

kernel void refusals(global ulong *out, queue_t queue) {
  void (^block)(void) = ^{ COUNT(out); };
  void (^with_memory)(local void *, local void *) = ^(local void *a, local void *b) { COUNT(out); };
  clk_event_t user = create_user_event(), nine[9], null = CLK_NULL_EVENT;
  for (int i = 0; i < 9; i++) nine[i] = user;
  queue_t no_queue = CLK_NULL_QUEUE;
  size_t square[2] = {64, 64};
  struct { char bytes[900]; } large = {{1}};
  int statuses[] = {
      enqueue_kernel(no_queue, NO_WAIT, ONE, block),
      enqueue_kernel(queue, NO_WAIT, ndrange_1D(1ul << 32), block),
      enqueue_kernel(queue, NO_WAIT, ndrange_2D(square, square), block),
      enqueue_kernel(queue, NO_WAIT, ONE, 9, nine, NULL, block),
      enqueue_kernel(queue, NO_WAIT, ONE, 0, nine, NULL, block),
      enqueue_kernel(queue, NO_WAIT, ONE, 1, NULL, NULL, block),
      enqueue_kernel(queue, NO_WAIT, ONE, 1, &null, NULL, block),
      enqueue_kernel(queue, NO_WAIT, ONE, with_memory, 4u, 0u),
      enqueue_kernel(queue, NO_WAIT, ONE, with_memory, 40000u, 40000u),
      enqueue_kernel(queue, NO_WAIT, ONE, ^{ out[0] += large.bytes[out[0]]; }),
      enqueue_marker(queue, 0, NULL, NULL),
      // These two are sound.
      enqueue_kernel(queue, NO_WAIT, ONE, 8, nine, NULL, block),
      enqueue_kernel(queue, NO_WAIT, ONE, with_memory, 32768u, 32768u),
  };
  for (int i = 0; i < 13; i++) out[1 + i] = -statuses[i];
  set_user_event_status(user, CL_COMPLETE);
  release_event(user);
}

// Each work-item of a child counts itself and adds its ids, and the last records its shape.
void survey(global ulong *out) {
  volatile global uint *words = (volatile global uint *)out;
  atomic_inc(words);
  atomic_add(words + 2, get_global_id(0) + get_global_id(1) + get_global_id(2));
  if (get_global_linear_id() + 1 < get_global_size(0) * get_global_size(1) * get_global_size(2)) return;
  out[2] = get_work_dim();
  for (int axis = 0; axis < 3; axis++)
    out[3 + axis] = 1000000 * get_num_groups(axis) + 1000 * get_enqueued_local_size(axis) + get_local_size(axis);
}

kernel void shapes(global ulong *out) {
  size_t offset[3] = {100, 20, 3}, size[3] = {9, 18, 5}, group[3] = {4, 3, 2};
  ndrange_t ranges[] = {
      ndrange_1D(300),  ndrange_1D(10, 4),       ndrange_1D(7, 10, 5),
      ndrange_2D(size), ndrange_2D(size, group), ndrange_2D(offset, size, group),
      ndrange_3D(size), ndrange_3D(size, group), ndrange_3D(offset, size, group),
  };
  for (int i = 0; i < 9; i++) enqueue_kernel(QUEUE, NO_WAIT, ranges[i], ^{ survey(out + 6 * i); });
}

kernel void queries(global ulong *out) {
  void (^block)(void) = ^{ printf("child %u\n", get_max_sub_group_size()); };
  out[0] = get_kernel_work_group_size(block);
  out[1] = get_kernel_preferred_work_group_size_multiple(block);
#ifndef AMD
  out[2] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(1000, 200), block);
  out[3] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(1000, 200), block);
  out[4] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(1000, 20), block);
#endif
  printf("parent\n");
  enqueue_kernel(QUEUE, NO_WAIT, ONE, block);
}
