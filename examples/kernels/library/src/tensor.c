#include "tensor.h"

#include <stdlib.h>

//@ before 1.1.0
const char *knStatusString(knStatus_t status) {
//@ from 1.1.0
const char *knGetErrorString(knStatus_t status) {
//@ end
  switch (status) {
    case KN_STATUS_SUCCESS: return "success";
    case KN_STATUS_BAD_PARAM: return "bad parameter";
    case KN_STATUS_NOT_SUPPORTED: return "data type not supported";
    case KN_STATUS_ALLOC_FAILED: return "out of memory";
  }
  return "unknown status";
}
//@ from 1.1.0 before 2.0.0

const char *knStatusString(knStatus_t status) { return knGetErrorString(status); }
//@ end

knStatus_t knCreateTensorDescriptor(knTensorDescriptor_t *desc) {
  if (!desc) return KN_STATUS_BAD_PARAM;
  *desc = calloc(1, sizeof **desc);
  return *desc ? KN_STATUS_SUCCESS : KN_STATUS_ALLOC_FAILED;
}

knStatus_t knSetTensorDescriptor(knTensorDescriptor_t desc, knDataType_t dtype, int rank, const int dims[]) {
  if (!desc || !dims || rank < 1 || rank > KN_DIM_MAX) return KN_STATUS_BAD_PARAM;
  struct knTensorStruct tensor = {.dtype = dtype, .rank = rank, .count = 1};
  for (int i = 0; i < rank; i++) {
    if (dims[i] < 1) return KN_STATUS_BAD_PARAM;
    tensor.dims[i] = dims[i];
    tensor.count *= (size_t)dims[i];
  }
  *desc = tensor;
  return KN_STATUS_SUCCESS;
}

knStatus_t knDestroyTensorDescriptor(knTensorDescriptor_t desc) {
  free(desc);
  return KN_STATUS_SUCCESS;
}
