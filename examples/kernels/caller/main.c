/* A program that was written against Kernels 1.0.0. `apidoc upgrade` finds the lines that 2.0.0 breaks. */
#include <math.h>
#include <stdio.h>

#include "kernels.h"

int main(void) {
  const float x[] = {1, NAN, 3};
  knTensorDescriptor_t desc;
  int found = 0;

  knStatus_t status = knCreateTensorDescriptor(&desc);
  if (status == KN_STATUS_SUCCESS) status = knSetTensorDescriptor(desc, KN_DTYPE_FLOAT32, 1, (int[]){3});
  if (status == KN_STATUS_SUCCESS) status = knHasNan(desc, x, &found);
  printf("%s: the tensor is %s\n", knStatusString(status), found ? "not finite" : "finite");
  knDestroyTensorDescriptor(desc);
  return status != KN_STATUS_SUCCESS;
}
