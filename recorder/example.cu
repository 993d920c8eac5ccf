// A kernel of your own, recorded: the Mandelbrot set, whose blocks differ widely in length.
//
//   nvcc -arch=native -run recorder/example.cu
#include "blockwave.cuh"

constexpr int kSide = 1000;
constexpr int kMaxSteps = 4000;

__global__ void mandelbrot(int* steps) {
  BLOCKWAVE_RECORD();  // Added.
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= kSide || row >= kSide) return;
  const float cx = 3.0f * column / kSide - 2.0f, cy = 3.0f * row / kSide - 1.5f;
  float x = 0, y = 0;
  int step = 0;
  for (; step < kMaxSteps && x * x + y * y < 4; ++step) {
    const float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
  }
  steps[row * kSide + column] = step;
}

int main() {
  int* steps = nullptr;
  cudaMalloc(&steps, kSide * kSide * sizeof(int));
  const dim3 block(32, 16);
  const dim3 grid((kSide + block.x - 1) / block.x, (kSide + block.y - 1) / block.y);
  mandelbrot<<<grid, block>>>(steps);  // A first launch also loads the kernel.

  blockwave::Recorder recorder(mandelbrot, grid, block);  // Added.
  mandelbrot<<<grid, block>>>(steps);
  return recorder.save("mandelbrot.recording.json") ? 0 : 1;  // Added.
}
