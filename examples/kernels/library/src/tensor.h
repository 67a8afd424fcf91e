#ifndef KERNELS_TENSOR_H
#define KERNELS_TENSOR_H

#include "kernels.h"

struct knTensorStruct {
  knDataType_t dtype;
  int rank;
  int dims[KN_DIM_MAX];
  size_t count;
};

#endif
