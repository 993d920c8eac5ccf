// Valid CUDA that Blockwave doesn't have. A use of one of these names is refused, and the message says why.
#pragma once

__unsupported__("Textures and surfaces") struct texture;
__unsupported__("Textures and surfaces") struct surface;
__unsupported__("Textures and surfaces") struct cudaTextureObject_t;
__unsupported__("Textures and surfaces") struct cudaSurfaceObject_t;
__unsupported__("Textures and surfaces") struct cudaTextureDesc;
__unsupported__("Textures and surfaces") struct cudaResourceDesc;
__unsupported__("Textures and surfaces") struct cudaChannelFormatDesc;
__unsupported__("Textures and surfaces") struct cudaArray;
__unsupported__("Textures and surfaces") struct cudaArray_t;
__unsupported__("Textures and surfaces") void tex1D(...);
__unsupported__("Textures and surfaces") void tex2D(...);
__unsupported__("Textures and surfaces") void tex3D(...);
__unsupported__("Textures and surfaces") void tex1Dfetch(...);
__unsupported__("Textures and surfaces") void surf2Dread(...);
__unsupported__("Textures and surfaces") void surf2Dwrite(...);
__unsupported__("Textures and surfaces") void cudaBindTexture(...);
__unsupported__("Textures and surfaces") void cudaBindTexture2D(...);
__unsupported__("Textures and surfaces") void cudaCreateChannelDesc(...);
__unsupported__("Textures and surfaces") void cudaCreateTextureObject(...);
__unsupported__("Textures and surfaces") void cudaMallocArray(...);

__unsupported__("Graphs that are built or changed node by node") struct cudaKernelNodeParams;
__unsupported__("Graphs that are built or changed node by node") struct cudaMemsetParams;
__unsupported__("Graphs that are built or changed node by node") struct cudaHostNodeParams;
__unsupported__("Graphs that are built or changed node by node") struct cudaGraphExecUpdateResult;
__unsupported__("Graphs that are built or changed node by node") struct cudaGraphExecUpdateResultInfo;
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddKernelNode(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddMemcpyNode(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddMemcpyNode1D(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddMemsetNode(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddEmptyNode(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphAddDependencies(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphExecUpdate(...);
__unsupported__("Graphs that are built or changed node by node") void cudaGraphDebugDotPrint(...);

__unsupported__("Launch attributes and thread block clusters") struct cudaLaunchConfig_t;
__unsupported__("Launch attributes and thread block clusters") struct cudaLaunchAttribute;
__unsupported__("Launch attributes and thread block clusters") struct cudaStreamAttrValue;
__unsupported__("Launch attributes and thread block clusters") void cudaLaunchKernelEx(...);

__unsupported__("Memory pools") struct cudaMemPool_t;

__unsupported__("Sharing memory between processes") struct cudaIpcMemHandle_t;
__unsupported__("Sharing memory between processes") struct cudaIpcEventHandle_t;

__unsupported__("Sharing memory with graphics") struct cudaGraphicsResource;
__unsupported__("Sharing memory with graphics") struct cudaGraphicsResource_t;

__unsupported__("CUDA's driver API") struct CUresult;
__unsupported__("CUDA's driver API") struct CUdevice;
__unsupported__("CUDA's driver API") struct CUcontext;
__unsupported__("CUDA's driver API") struct CUmodule;
__unsupported__("CUDA's driver API") struct CUfunction;
__unsupported__("CUDA's driver API") struct CUdeviceptr;
__unsupported__("CUDA's driver API") void cuInit(...);

__unsupported__("Addresses for PTX") void __cvta_generic_to_shared(...);

__unsupported__("Arithmetic that rounds up, down or toward zero") void __fadd_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fadd_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fadd_rd(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmul_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmul_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmul_rd(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fdiv_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fdiv_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fdiv_rd(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmaf_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmaf_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __fmaf_rd(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dadd_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dadd_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dadd_rd(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dmul_rz(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dmul_ru(...);
__unsupported__("Arithmetic that rounds up, down or toward zero") void __dmul_rd(...);
