// What only OpenCL asks of the runtime's own kernels: the scheduler, fills of images, and arrays of rows.
// Its argument is the directory of enqueue.cl.

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) || (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(3), 0))
#define OK(call) EXPECT((call) == CL_SUCCESS)

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static cl_ulong *run(const char *name, size_t grid, cl_ulong *words, size_t count) {
    size_t group = grid < 16 ? grid : 16;
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8 * count, words, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &grid, &group, 0, NULL, NULL));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8 * count, words, 0, NULL, NULL));
    return words;
}

static void enqueues(void) {
    static cl_ulong words[4483];
    for (int i = 0; i < 4200; i++) words[i] = i + 1;
    EXPECT(run("sums", 4200, words, 4483)[4482] == 2100 * 4201);
    cl_ulong *flags = run("flags", 1, (cl_ulong[44]){0}, 44), *events = run("events", 1, (cl_ulong[6]){0}, 6);
    EXPECT(flags[9] == 124 && flags[10] == 528 && flags[11] == 1824);
    EXPECT(events[0] == 1234567 && events[2] < events[3]);
    EXPECT(run("failure", 1, (cl_ulong[1]){0}, 1)[0] == 4);
    // The smallest queue has 128 slots.
    cl_ulong *crowd = run("crowd", 200, (cl_ulong[3]){0}, 3);
    EXPECT(crowd[0] == 128 && crowd[1] == 72 && crowd[2] == 128);
}

// Fills three of five rows in part, and copies two of those to other rows of a second array.
static void rows(cl_channel_type type, const void *colour, cl_uint texel) {
    cl_image_format format = {CL_RGBA, type};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 7, .image_array_size = 5};
    cl_uint texels[5][7] = {0};
    cl_mem first = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels, NULL);
    cl_mem second = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels, NULL);
    OK(clEnqueueFillImage(queue, first, colour, (size_t[]){2, 1, 0}, (size_t[]){3, 3, 1}, 0, NULL, NULL));
    OK(clEnqueueCopyImage(queue, first, second, (size_t[]){1, 3, 0}, (size_t[]){2, 1, 0}, (size_t[]){5, 2, 1}, 0, NULL, NULL));
    OK(clEnqueueReadImage(queue, second, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){7, 5, 1}, 0, 0, texels, 0, NULL, NULL));
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 7; x++) EXPECT(texels[y][x] == (y == 1 && x >= 3 && x < 6 ? texel : 0));
}

int main(int count, char **arguments) {
    cl_platform_id platform;
    cl_device_id device;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    EXPECT(queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        CL_QUEUE_SIZE, 16 << 10, 0};
    EXPECT(clCreateCommandQueueWithProperties(context, device, on_device, NULL));

    static char text[1 << 16];
    EXPECT(count == 2 && snprintf(text, sizeof text, "-cl-std=CL2.0 -I%s", arguments[1]));
    program = clCreateProgramWithSource(context, 1, (const char *[]){"#include \"enqueue.cl\""}, NULL, NULL);
    if (clBuildProgram(program, 1, &device, text, NULL, NULL) != CL_SUCCESS) {
        OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        EXPECT(!fputs(text, stderr));
    }
    enqueues();
    rows(CL_UNORM_INT8, (float[]){1, 0, 0.2f, 1}, 0xff3300ff);
    rows(CL_SIGNED_INT8, (int[]){-1, 2, -3, 4}, 0x04fd02ff);
    rows(CL_UNSIGNED_INT8, (unsigned[]){1, 2, 3, 200}, 0xc8030201);
    puts("all is well");
}
