#pragma blockwave unsupported "CUB"
