#include <math.h>

#include "tensor.h"
//@ before 2.0.0

static int has_nan_float32(const float *x, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (isnan(x[i])) return 1;
  return 0;
}

knStatus_t knHasNan(knTensorDescriptor_t x_desc, const void *x, int *found) {
  if (!x_desc || !x || !found) return KN_STATUS_BAD_PARAM;
  if (x_desc->dtype != KN_DTYPE_FLOAT32) return KN_STATUS_NOT_SUPPORTED;
  *found = has_nan_float32(x, x_desc->count);
  return KN_STATUS_SUCCESS;
}
//@ from 1.1.0

static size_t count_not_finite_float32(const float *x, size_t count) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) found += !isfinite(x[i]);
  return found;
}

knStatus_t knCountNotFinite(knTensorDescriptor_t x_desc, const void *x, size_t *count) {
  if (!x_desc || !x || !count) return KN_STATUS_BAD_PARAM;
  if (x_desc->dtype != KN_DTYPE_FLOAT32) return KN_STATUS_NOT_SUPPORTED;
  *count = count_not_finite_float32(x, x_desc->count);
  return KN_STATUS_SUCCESS;
}
//@ end
