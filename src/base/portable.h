// For the few headers that a GPU's kernels share with the host. They keep to C++17.
#pragma once

#ifdef __CUDACC__
#define FIRTH_PORTABLE __host__ __device__
#else
#define FIRTH_PORTABLE
#endif
