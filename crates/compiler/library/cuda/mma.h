#pragma blockwave unsupported "Tensor cores (wmma)"
