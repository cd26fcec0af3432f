kernel void count(global uchar *bytes, global short *halves) {
    size_t i = get_global_id(0);
    bytes[i] = clz(bytes[i]);
    halves[i] = clz(halves[i]);
}
