// The runtime's calls for memory, streams, events and launches.
#pragma once

#define CUDART_CB
#define CUDARTAPI
#define __CALL __host__ __native__ cudaError_t

struct CUstream_st;
struct CUevent_st;
typedef CUstream_st *cudaStream_t;
typedef CUevent_st *cudaEvent_t;

// Allocations.
constexpr unsigned cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4;
constexpr unsigned cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1, cudaHostRegisterMapped = 2;
constexpr unsigned cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4;
template <class T> __CALL cudaMalloc(T **pointer, size_t bytes);
template <class T> __CALL cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream);
template <class T> __CALL cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal);
template <class T> __CALL cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0);
template <class T> __CALL cudaHostAlloc(T **pointer, size_t bytes, unsigned flags);
template <class T> __CALL cudaMallocPitch(T **pointer, size_t *pitch, size_t row_bytes, size_t rows);
template <class T> __CALL cudaHostGetDevicePointer(T **pointer, void *host, unsigned flags);
__CALL cudaHostRegister(void *pointer, size_t bytes, unsigned flags);
__CALL cudaHostUnregister(void *pointer);
__CALL cudaFree(void *pointer);
__CALL cudaFreeAsync(void *pointer, cudaStream_t stream);
__CALL cudaFreeHost(void *pointer);
__CALL cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);

enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
struct cudaPointerAttributes { cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
__host__ __native__ cudaMemoryType __memory_type(const void *pointer);
__host__ cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *all, const void *pointer) {
  all->type = __memory_type(pointer);
  all->device = all->type == cudaMemoryTypeUnregistered ? -2 : 0;
  all->devicePointer = all->type == cudaMemoryTypeUnregistered ? (void *)0 : (void *)pointer;
  all->hostPointer = all->type == cudaMemoryTypeDevice ? (void *)0 : (void *)pointer;
  return __answer();
}

// Copies.
enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
__CALL cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
__CALL cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = 0);
__CALL cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind);
__CALL cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                         cudaStream_t stream = 0);
__CALL cudaMemset(void *to, int byte, size_t bytes);
__CALL cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream = 0);
__CALL cudaMemset2D(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows);
__CALL cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows, cudaStream_t stream = 0);
__host__ cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes) {
  return to_device || from_device ? __answer(cudaErrorInvalidDevice) : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

// A symbol is given as the variable itself, or as its address in a `const void *`.
#define __SYMBOL_CALLS(HEAD, SYMBOL)                                                                                              \
  HEAD cudaMemcpyToSymbol(SYMBOL, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice); \
  HEAD cudaMemcpyFromSymbol(void *to, SYMBOL, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost);     \
  HEAD cudaMemcpyToSymbolAsync(SYMBOL, const void *from, size_t bytes, size_t offset = 0,                                         \
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0);                            \
  HEAD cudaMemcpyFromSymbolAsync(void *to, SYMBOL, size_t bytes, size_t offset = 0,                                               \
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0);                          \
  HEAD cudaGetSymbolAddress(void **pointer, SYMBOL);                                                                              \
  HEAD cudaGetSymbolSize(size_t *bytes, SYMBOL);
__SYMBOL_CALLS(template <class T> __CALL, const T &symbol)
__SYMBOL_CALLS(__CALL, const void *symbol)
#undef __SYMBOL_CALLS

// Pitched memory with three axes, as a stack of slices.
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaMemcpy3DParms {
  void *srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
  void *dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height) { return {pointer, pitch, width, height}; }
__host__ char *__slice(cudaPitchedPtr all, cudaPos at, size_t z) { return (char *)all.ptr + ((at.z + z) * all.ysize + at.y) * all.pitch + at.x; }
__host__ cudaError_t cudaMalloc3D(cudaPitchedPtr *made, cudaExtent extent) {
  made->xsize = extent.width, made->ysize = extent.height;
  return cudaMallocPitch(&made->ptr, &made->pitch, extent.width, extent.height * extent.depth);
}
__host__ cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < extent.depth && !error; z++) error = cudaMemset2D(__slice(to, cudaPos{0, 0, 0}, z), to.pitch, byte, extent.width, extent.height);
  return error;
}
__host__ cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < copy->extent.depth && !error; z++)
    error = cudaMemcpy2D(__slice(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch, __slice(copy->srcPtr, copy->srcPos, z), copy->srcPtr.pitch,
                         copy->extent.width, copy->extent.height, copy->kind);
  return error;
}

// Managed memory moves at no cost here, so hints about it change nothing. CUDA 13's forms and the older ones both work.
constexpr int cudaCpuDeviceId = -1, cudaInvalidDeviceId = -2;
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation { cudaMemLocationType type; int id; };
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
__host__ cudaError_t __hint(const void *pointer, int device) {
  return __answer(__memory_type(pointer) != cudaMemoryTypeManaged ? cudaErrorInvalidValue : device > 0 ? cudaErrorInvalidDevice : cudaSuccess);
}
__host__ cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t, int device, cudaStream_t = 0) { return __hint(pointer, device); }
__host__ cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t, cudaMemLocation, unsigned, cudaStream_t = 0) { return __hint(pointer, 0); }
__host__ cudaError_t cudaMemAdvise(const void *pointer, size_t, cudaMemoryAdvise, int device) { return __hint(pointer, device); }
__host__ cudaError_t cudaMemAdvise(const void *pointer, size_t, cudaMemoryAdvise, cudaMemLocation) { return __hint(pointer, 0); }
__host__ cudaError_t cudaStreamAttachMemAsync(cudaStream_t, const void *pointer, size_t = 0, unsigned = cudaMemAttachSingle) { return __hint(pointer, 0); }

// Streams.
constexpr unsigned cudaStreamDefault = 0, cudaStreamNonBlocking = 1;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
__CALL cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
__CALL cudaStreamDestroy(cudaStream_t stream);
__CALL cudaStreamSynchronize(cudaStream_t stream);
__CALL cudaStreamQuery(cudaStream_t stream);
__CALL cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
__host__ cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithPriority(stream, 0, 0); }
__host__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return cudaStreamCreateWithPriority(stream, flags, 0); }
__host__ cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = -5;
  return __answer();
}
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated };
__CALL cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status);
// There is only one host thread, so it waits for the stream and then calls back.
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);
typedef void (*cudaHostFn_t)(void *);
__host__ cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned) {
  __note("The host waits for a stream before it runs the stream's callback here. A real one would go on with the program.");
  return callback(stream, cudaStreamSynchronize(stream), data), cudaSuccess;
}
__host__ cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(stream, &status) == cudaSuccess && status)
    return __note("Blockwave can't put a host function into a graph, although CUDA can."), __answer(cudaErrorNotSupported);
  __note("The host waits for a stream before it runs the stream's callback here. A real one would go on with the program.");
  cudaError_t error = cudaStreamSynchronize(stream);
  if (!error) function(data);
  return error;
}

// Events.
constexpr unsigned cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2, cudaEventInterprocess = 4;
__CALL cudaEventCreate(cudaEvent_t *event, unsigned flags = 0);
__CALL cudaEventDestroy(cudaEvent_t event);
__CALL cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0);
__CALL cudaEventSynchronize(cudaEvent_t event);
__CALL cudaEventQuery(cudaEvent_t event);
__CALL cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
__host__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return cudaEventCreate(event, flags); }

// Graphs, which come from capturing a stream.
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
typedef CUgraph_st *cudaGraph_t;
typedef CUgraphExec_st *cudaGraphExec_t;
typedef CUgraphNode_st *cudaGraphNode_t;
__CALL cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal);
__CALL cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
__CALL cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
__CALL cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);
__CALL cudaGraphDestroy(cudaGraph_t graph);
__CALL cudaGraphExecDestroy(cudaGraphExec_t graph);
__CALL __copy_graph(void *to, cudaGraph_t graph);
__CALL __count_nodes(cudaGraph_t graph, size_t *count);
__host__ cudaError_t cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t graph, unsigned long long = 0) { return __copy_graph(made, graph); }
__host__ cudaError_t cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t graph, cudaGraphNode_t *, char *, size_t) { return __copy_graph(made, graph); }
__host__ cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *made, cudaGraph_t graph, unsigned long long = 0) { return __copy_graph(made, graph); }
__host__ cudaError_t cudaGraphClone(cudaGraph_t *made, cudaGraph_t graph) { return __copy_graph(made, graph); }
__host__ cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) { return __answer(); }
__host__ cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  if (nodes) return __note("Blockwave counts a graph's nodes, but can't list them."), __answer(cudaErrorNotSupported);
  return __count_nodes(graph, count);
}

// Launches.
__host__ __native__ void __configure(unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                                     size_t shared_bytes, cudaStream_t stream);
__CALL __launch_with_list(const void *kernel, void **arguments, bool is_cooperative);
__host__ void __configure_launch(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __configure(grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, stream);
}
__host__ cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return __configure_launch(grid, block, shared_bytes, stream), __launch_with_list(kernel, arguments, false);
}
__host__ cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                                 cudaStream_t stream = 0) {
  return __configure_launch(grid, block, shared_bytes, stream), __launch_with_list(kernel, arguments, true);
}

enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100 };
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes, preferredShmemCarveout;
};
__CALL cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value);
__CALL __describe_kernel(const void *kernel, size_t *static_bytes, int *dynamic_bytes, int *threads, int *registers);
__host__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *all, const void *kernel) {
  __note("cudaFuncGetAttributes gives an estimate of a kernel's registers, and 0 for its local memory.");
  memset(all, 0, sizeof(cudaFuncAttributes));
  all->ptxVersion = all->binaryVersion =
      10 * __attribute_of_device(cudaDevAttrComputeCapabilityMajor) + __attribute_of_device(cudaDevAttrComputeCapabilityMinor);
  all->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return __describe_kernel(kernel, &all->sharedSizeBytes, &all->maxDynamicSharedSizeBytes, &all->maxThreadsPerBlock,
                           &all->numRegs);
}

constexpr unsigned cudaOccupancyDefault = 0;
__CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads, size_t shared_bytes);
__CALL cudaOccupancyMaxPotentialBlockSize(int *least_grid, int *threads, const void *kernel, size_t shared_bytes = 0, int most_threads = 0);
__host__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int threads, size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
template <class BytesFor>
__host__ cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *least_grid, int *threads, const void *kernel, BytesFor shared_bytes,
                                                                    int most_threads = 0) {
  int best = *least_grid = *threads = 0, largest = __attribute_of_device(cudaDevAttrMaxThreadsPerBlock);
  for (int size = most_threads > 0 ? min(most_threads, largest) : largest; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes(size));
    if (error) return error;
    if (blocks * size > best) best = blocks * size, *threads = size, *least_grid = blocks * __attribute_of_device(cudaDevAttrMultiProcessorCount);
  }
  return cudaSuccess;
}
#undef __CALL
