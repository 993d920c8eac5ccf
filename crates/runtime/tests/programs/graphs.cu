// Graphs by stream capture: what they compute, and how a wrong capture fails.
#include <stdio.h>

struct Step { int add, times; };

__global__ void apply(int *a, Step step) { a[threadIdx.x] = (a[threadIdx.x] + step.add) * step.times; }
__global__ void sum(int *to, const int *other) { to[threadIdx.x] += other[threadIdx.x]; }

void show(const char *what, cudaError_t error) {
  printf("%s: %s, %s\n", what, cudaGetErrorName(error), cudaGetErrorString(error));
  cudaGetLastError();
}

int main() {
  int *host, *a, *b;
  cudaMallocHost(&host, 8);
  cudaMalloc(&a, 8), cudaMalloc(&b, 8);
  cudaStream_t first, second, later;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaStreamCreate(&later);
  cudaEvent_t fork, join;
  cudaEventCreate(&fork), cudaEventCreate(&join);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCaptureStatus status;
  host[0] = 1, host[1] = 2;

  Step step = {1, 2};
  show("begin", cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  cudaMemcpyAsync(a, host, 8, cudaMemcpyHostToDevice, first);
  cudaEventRecord(fork, first);
  cudaStreamWaitEvent(second, fork);
  cudaStreamIsCapturing(second, &status);
  apply<<<1, 2, 0, first>>>(a, step);
  step.add = 5;
  cudaMemsetAsync(b, 0, 8, second);
  apply<<<1, 2, 0, second>>>(b, step);
  cudaEventRecord(join, second);
  cudaStreamWaitEvent(first, join);
  sum<<<1, 2, 0, first>>>(a, b);
  cudaMemcpyAsync(host, a, 8, cudaMemcpyDeviceToHost, first);
  show("end", cudaStreamEndCapture(first, &graph));
  step.times = 100;
  size_t nodes = 0;
  cudaGraphGetNodes(graph, NULL, &nodes);
  cudaDeviceSynchronize();
  printf("status %d, %d nodes, nothing has run: %d %d\n", (int)status, (int)nodes, host[0], host[1]);
  show("instantiate", cudaGraphInstantiate(&ready, graph, NULL, NULL, 0));
  cudaGraphDestroy(graph);
  for (int i = 0; i < 3; i++) cudaGraphLaunch(ready, later);
  cudaStreamSynchronize(later);
  printf("after three launches: %d %d\n", host[0], host[1]);
  show("destroy", cudaGraphExecDestroy(ready));

  show("the default stream", cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  show("end without a beginning", cudaStreamEndCapture(first, &graph));

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  show("begin twice", cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  show("wait for the stream", cudaStreamSynchronize(first));
  cudaStreamIsCapturing(first, &status);
  show("more work", cudaMemsetAsync(b, 0, 8, first));
  show("end", cudaStreamEndCapture(first, &graph));
  printf("status %d, graph %d\n", (int)status, graph != NULL);

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  show("copy in the default stream", cudaMemcpy(a, host, 8, cudaMemcpyHostToDevice));
  show("end", cudaStreamEndCapture(first, &graph));

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  show("allocate", cudaMalloc(&b, 8));
  show("end", cudaStreamEndCapture(first, &graph));

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  show("wait for the GPU", cudaDeviceSynchronize());
  show("end", cudaStreamEndCapture(first, &graph));

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(fork, first);
  cudaStreamWaitEvent(second, fork);
  apply<<<1, 2, 0, second>>>(a, step);
  show("not joined", cudaStreamEndCapture(first, &graph));
}
