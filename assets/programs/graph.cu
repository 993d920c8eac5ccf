// Many tiny kernels: launched one by one, and then all at once as a graph.
#include <stdio.h>

const int STEPS = 40;

__global__ void step(float *a) { a[threadIdx.x] += 1.0f; }

int main() {
  float *a, ms;
  cudaMalloc(&a, 256 * sizeof(float));
  cudaMemset(a, 0, 256 * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  // During a capture, the launches are only written down.
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < STEPS; i++) step<<<1, 256, 0, stream>>>(a);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);

  // The first pass warms a real GPU up.
  for (int pass = 0; pass < 2; pass++) {
    cudaEventRecord(start, stream);
    for (int i = 0; i < STEPS; i++) step<<<1, 256, 0, stream>>>(a);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    if (pass == 1) printf("one by one: %f ms\n", ms);

    cudaEventRecord(start, stream);
    cudaGraphLaunch(ready, stream);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    if (pass == 1) printf("as a graph: %f ms\n", ms);
  }
}
