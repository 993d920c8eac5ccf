// The device and its properties. There is one, and it is the GPU that the user chose.
#pragma once

// Each attribute's name and number, and the property that holds it.
#define __EACH_ATTRIBUTE(X) \
  X(MaxThreadsPerBlock, 1, maxThreadsPerBlock) \
  X(MaxBlockDimX, 2, maxThreadsDim[0]) \
  X(MaxBlockDimY, 3, maxThreadsDim[1]) \
  X(MaxBlockDimZ, 4, maxThreadsDim[2]) \
  X(MaxGridDimX, 5, maxGridSize[0]) \
  X(MaxGridDimY, 6, maxGridSize[1]) \
  X(MaxGridDimZ, 7, maxGridSize[2]) \
  X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock) \
  X(TotalConstantMemory, 9, totalConstMem) \
  X(WarpSize, 10, warpSize) \
  X(MaxPitch, 11, memPitch) \
  X(MaxRegistersPerBlock, 12, regsPerBlock) \
  X(ClockRate, 13, clockRate) \
  X(TextureAlignment, 14, textureAlignment) \
  X(GpuOverlap, 15, deviceOverlap) \
  X(MultiProcessorCount, 16, multiProcessorCount) \
  X(KernelExecTimeout, 17, kernelExecTimeoutEnabled) \
  X(Integrated, 18, integrated) \
  X(CanMapHostMemory, 19, canMapHostMemory) \
  X(ComputeMode, 20, computeMode) \
  X(MaxTexture1DWidth, 21, maxTexture1D) \
  X(MaxTexture2DWidth, 22, maxTexture2D[0]) \
  X(MaxTexture2DHeight, 23, maxTexture2D[1]) \
  X(MaxTexture3DWidth, 24, maxTexture3D[0]) \
  X(MaxTexture3DHeight, 25, maxTexture3D[1]) \
  X(MaxTexture3DDepth, 26, maxTexture3D[2]) \
  X(MaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0]) \
  X(MaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1]) \
  X(MaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2]) \
  X(SurfaceAlignment, 30, surfaceAlignment) \
  X(ConcurrentKernels, 31, concurrentKernels) \
  X(EccEnabled, 32, ECCEnabled) \
  X(PciBusId, 33, pciBusID) \
  X(PciDeviceId, 34, pciDeviceID) \
  X(TccDriver, 35, tccDriver) \
  X(MemoryClockRate, 36, memoryClockRate) \
  X(GlobalMemoryBusWidth, 37, memoryBusWidth) \
  X(L2CacheSize, 38, l2CacheSize) \
  X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor) \
  X(AsyncEngineCount, 40, asyncEngineCount) \
  X(UnifiedAddressing, 41, unifiedAddressing) \
  X(MaxTexture1DLayeredWidth, 42, maxTexture1DLayered[0]) \
  X(MaxTexture1DLayeredLayers, 43, maxTexture1DLayered[1]) \
  X(PciDomainId, 50, pciDomainID) \
  X(TexturePitchAlignment, 51, texturePitchAlignment) \
  X(ComputeCapabilityMajor, 75, major) \
  X(ComputeCapabilityMinor, 76, minor) \
  X(StreamPrioritiesSupported, 78, streamPrioritiesSupported) \
  X(GlobalL1CacheSupported, 79, globalL1CacheSupported) \
  X(LocalL1CacheSupported, 80, localL1CacheSupported) \
  X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
  X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor) \
  X(ManagedMemory, 83, managedMemory) \
  X(IsMultiGpuBoard, 84, isMultiGpuBoard) \
  X(MultiGpuBoardGroupID, 85, multiGpuBoardGroupID) \
  X(HostNativeAtomicSupported, 86, hostNativeAtomicSupported) \
  X(SingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio) \
  X(PageableMemoryAccess, 88, pageableMemoryAccess) \
  X(ConcurrentManagedAccess, 89, concurrentManagedAccess) \
  X(ComputePreemptionSupported, 90, computePreemptionSupported) \
  X(CanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem) \
  X(CooperativeLaunch, 95, cooperativeLaunch) \
  X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin) \
  X(DirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost) \
  X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor) \
  X(MaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize) \
  X(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock) \
  X(MemoryPoolsSupported, 115, memoryPoolsSupported) \
  X(ClusterLaunch, 120, clusterLaunch)

#define __AS_ENUMERATOR(name, number, property) cudaDevAttr##name = number,
#define __AS_ASSIGNMENT(name, number, property) all->property = __attribute_of_device(number);

enum cudaDeviceAttr { __EACH_ATTRIBUTE(__AS_ENUMERATOR) };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
struct cudaUUID_t { char bytes[16]; };

// It keeps the fields that CUDA 13 removed, such as clockRate, because courses still print them.
struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, memPitch, textureAlignment, surfaceAlignment,
      texturePitchAlignment, sharedMemPerMultiprocessor, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
  int maxThreadsPerBlock, warpSize, regsPerBlock, clockRate, deviceOverlap, multiProcessorCount,
      kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, maxTexture1D, concurrentKernels,
      ECCEnabled, pciBusID, pciDeviceID, tccDriver, memoryClockRate, memoryBusWidth, l2CacheSize,
      maxThreadsPerMultiProcessor, asyncEngineCount, unifiedAddressing, pciDomainID, major, minor,
      streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported, regsPerMultiprocessor,
      managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported,
      singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess,
      computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch,
      directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, persistingL2CacheMaxSize,
      memoryPoolsSupported, clusterLaunch, cooperativeMultiDeviceLaunch;
  int maxThreadsDim[3], maxGridSize[3], maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
      maxTexture2DLayered[3];
};

__host__ __native__ int __attribute_of_device(int attribute);
__host__ __native__ size_t __describe_device(char *name);

__host__ cudaError_t cudaSetDevice(int device) { return __answer(device ? cudaErrorInvalidDevice : cudaSuccess); }
__host__ cudaError_t cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
__host__ cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
__host__ cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *) { return cudaGetDevice(device); }
__host__ cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  if (device) return __answer(cudaErrorInvalidDevice);
  return *value = __attribute_of_device(attribute), cudaSuccess;
}
__host__ cudaError_t cudaGetDeviceProperties(cudaDeviceProp *all, int device) {
  if (device) return __answer(cudaErrorInvalidDevice);
  memset(all, 0, sizeof(cudaDeviceProp));
  all->totalGlobalMem = __describe_device(all->name);
  __EACH_ATTRIBUTE(__AS_ASSIGNMENT)
  return cudaSuccess;
}
#undef __EACH_ATTRIBUTE
#undef __AS_ENUMERATOR
#undef __AS_ASSIGNMENT

#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
__host__ cudaError_t cudaRuntimeGetVersion(int *version) { return *version = CUDART_VERSION, cudaSuccess; }
__host__ cudaError_t cudaDriverGetVersion(int *version) { return *version = CUDA_VERSION, cudaSuccess; }

__host__ __native__ cudaError_t cudaDeviceSynchronize();
__host__ __native__ cudaError_t cudaDeviceReset();
__host__ cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
__host__ cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

enum cudaLimit {
  cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount, cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize
};
__host__ __native__ cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
__host__ __native__ cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);

// These settings are accepted, and change nothing.
constexpr unsigned cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1, cudaDeviceScheduleYield = 2;
constexpr unsigned cudaDeviceScheduleBlockingSync = 4, cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8;
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
__host__ cudaError_t cudaSetDeviceFlags(unsigned) { return __answer(); }
__host__ cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return __answer(); }
__host__ cudaError_t cudaThreadSetCacheConfig(cudaFuncCache) { return __answer(); }
__host__ cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *now) { return *now = cudaFuncCachePreferNone, __answer(); }
__host__ cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) { return __answer(); }
__host__ cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return __answer(); }
__host__ cudaError_t cudaFuncSetSharedMemConfig(const void *, cudaSharedMemConfig) { return __answer(); }
__host__ cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *now) { return *now = cudaSharedMemBankSizeFourByte, __answer(); }
__host__ cudaError_t cudaProfilerStart() { return __answer(); }
__host__ cudaError_t cudaProfilerStop() { return __answer(); }

__host__ cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) { return *can = 0, cudaSetDevice(device | peer); }
__host__ cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) { return __answer(cudaErrorInvalidDevice); }
__host__ cudaError_t cudaDeviceDisablePeerAccess(int) { return __answer(cudaErrorInvalidDevice); }
