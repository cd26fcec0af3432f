// The runtime's fills, copies and stream operations, which are kernels over the set's `__amd_*` functions.
// Each is compared, with all the bytes round it, with what the host makes of the same request.
//
// RUN: %hipcc -O1 %s -I %S -o %t
// RUN: %exec %t | %check
// CHECK: all is well

#include "expect.h"

#include <chrono>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

static std::mt19937 generator(15);

static size_t below(size_t limit) { return generator() % limit; }

// Random bytes on the device, and the host's copy of them.
struct Mirrored {
    std::vector<char> host;
    char *device;

    explicit Mirrored(size_t bytes) : host(bytes), device(zeros<char>(bytes)) {
        for (char &byte : host) byte = generator();
        OK(hipMemcpy(device, host.data(), bytes, hipMemcpyHostToDevice));
    }
    ~Mirrored() { OK(hipFree(device)); }

    bool agrees() const {
        std::vector<char> seen(host.size());
        OK(hipDeviceSynchronize());
        OK(hipMemcpy(seen.data(), device, seen.size(), hipMemcpyDeviceToHost));
        return seen == host;
    }
};

// A box within a buffer, whose start and pitch are multiples of `unit`.
struct Box {
    size_t start, pitch, rows;

    Box(hipExtent size, size_t unit) : start(unit * below(9)), pitch(size.width + unit * (1 + below(5))), rows(size.height + below(3)) {}
    size_t at(size_t y, size_t z) const { return start + pitch * (y + rows * z); }
    size_t bytes(hipExtent size) const { return at(0, size.depth) + 64; }
    hipPitchedPtr in(char *buffer) const { return {buffer + start, pitch, pitch, rows}; }
};

template <class Row> void each_row(hipExtent size, Row row) {
    for (size_t z = 0; z < size.depth; z++)
        for (size_t y = 0; y < size.height; y++) row(y, z);
}

static void boxes(size_t unit, size_t depth) {
    hipExtent size = {unit * (1 + below(37)), 2 + below(18), depth};
    Box from(size, unit), to(size, unit);
    Mirrored source(from.bytes(size)), target(to.bytes(size));
    hipMemcpy3DParms copy = {.srcPtr = from.in(source.device), .dstPtr = to.in(target.device), .extent = size, .kind = hipMemcpyDeviceToDevice};
    OK(hipMemcpy3D(&copy));
    each_row(size, [&](size_t y, size_t z) { memcpy(&target.host[to.at(y, z)], &source.host[from.at(y, z)], size.width); });
    EXPECT(target.agrees());

    OK(hipMemset3D(from.in(source.device), 0x5a, size));
    each_row(size, [&](size_t y, size_t z) { memset(&source.host[from.at(y, z)], 0x5a, size.width); });
    EXPECT(source.agrees());
}

// Only a graph fills a plane with elements of more than a byte. AMD's set then writes beyond each row.
static void wide_elements(unsigned unit) {
    hipExtent size = {unit * (1 + below(15)), 2 + below(18), 1};
    Box box(size, unit);
    box.rows = size.height;
    Mirrored plane(box.bytes(size));
    hipMemsetParams fill = {plane.device + box.start, unit, size.height, box.pitch, 0x12345678u >> (32 - 8 * unit), size.width / unit};
    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphExec_t ready;
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    OK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    OK(hipGraphLaunch(ready, nullptr));
    each_row(size, [&](size_t y, size_t) {
        for (size_t x = 0; x < size.width; x += unit) memcpy(&plane.host[box.at(y, 0) + x], &fill.value, unit);
    });
    EXPECT(plane.agrees());
}

// From a buffer to an image, from there to a place in a second, and back.
static void images(int channels, int bits, size_t height, size_t depth) {
    hipChannelFormatDesc format = {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, hipChannelFormatKindUnsigned};
    if (bits == 32) format.f = hipChannelFormatKindFloat;
    size_t texel = channels * bits / 8, width = 1 + below(21);
    hipExtent size = {width, height ? height : 1, depth ? depth : 1}, bytes = {width * texel, size.height, size.depth};
    hipArray_t first, second;
    OK(hipMalloc3DArray(&first, &format, {width, height, depth}, 0));
    OK(hipMalloc3DArray(&second, &format, {width + 3, height ? height + 2 : 0, depth ? depth + 1 : 0}, 0));
    hipPos place = {3, height ? 2u : 0, depth ? 1u : 0};
    Box from(bytes, texel), to(bytes, texel);
    Mirrored source(from.bytes(bytes)), target(to.bytes(bytes));
    hipMemcpy3DParms steps[] = {
        {.srcPtr = from.in(source.device), .dstArray = first},
        {.srcArray = first, .dstArray = second, .dstPos = place},
        {.srcArray = second, .srcPos = place, .dstPtr = to.in(target.device)},
    };
    for (hipMemcpy3DParms step : steps) {
        step.extent = size, step.kind = hipMemcpyDeviceToDevice;
        OK(hipMemcpy3D(&step));
    }
    each_row(size, [&](size_t y, size_t z) { memcpy(&target.host[to.at(y, z)], &source.host[from.at(y, z)], bytes.width); });
    EXPECT(target.agrees());
    OK(hipFreeArray(first));
    OK(hipFreeArray(second));
}

// The stream writes 1, waits, and writes 2. `unmet` must hold it, and `met` must let it go on.
template <class Word> void waits(hipStream_t stream, unsigned condition, Word value, Word mask, Word unmet, Word met) {
    volatile Word *words;
    OK(hipHostMalloc((void **)&words, 3 * sizeof(Word), hipHostMallocCoherent));
    words[0] = unmet, words[1] = 0, words[2] = 77;
    void *awaited = (void *)words, *progress = (void *)(words + 1);
    auto write = [&](Word step) { return sizeof(Word) == 4 ? hipStreamWriteValue32(stream, progress, step, 0) : hipStreamWriteValue64(stream, progress, step, 0); };
    OK(write(1));
    OK(sizeof(Word) == 4 ? hipStreamWaitValue32(stream, awaited, value, condition, mask) : hipStreamWaitValue64(stream, awaited, value, condition, mask));
    OK(write(-2));
    while (words[1] == 0) {}
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    EXPECT(words[1] == 1);
    words[0] = met;
    OK(hipStreamSynchronize(stream));
    EXPECT(words[1] == (Word)-2 && words[2] == 77);
}

template <class Word> void each_condition(hipStream_t stream) {
    const Word top = (Word)1 << (8 * sizeof(Word) - 1), mask = ~(Word)2;
    waits<Word>(stream, hipStreamWaitValueGte, top + 1, mask, top + 2, top + 1);
    waits<Word>(stream, hipStreamWaitValueEq, top + 1, mask, top + 5, top + 3);
    waits<Word>(stream, hipStreamWaitValueAnd, top + 2, mask, 7, top);
    waits<Word>(stream, hipStreamWaitValueNor, ~(top + 2), mask, top, 2);
}

int main() {
    for (int round = 0; round < 3; round++)
        for (size_t unit : {1, 4, 16})
            for (size_t depth : {1, 5}) boxes(unit, depth);
#ifndef AMDS_SET
    for (unsigned unit : {1, 2, 4}) wide_elements(unit);
#endif

    int has_images;
    OK(hipDeviceGetAttribute(&has_images, hipDeviceAttributeImageSupport, 0));
    for (int channels : {1, 2, 4})
        for (int bits : {8, 16, 32})
            for (auto [height, depth] : {std::pair{0, 0}, {17, 0}, {9, 5}})
                if (has_images) images(channels, bits, height, depth);

    hipStream_t stream;
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    each_condition<uint32_t>(stream);
    each_condition<uint64_t>(stream);
    puts("all is well");
}
