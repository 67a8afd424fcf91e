//@ from 1.1.0
// The C++ wrappers. build.sh leaves this out, so that it needs no C++ compiler.
#include <cassert>

#include "kernels.hpp"

int main() {
  assert(kn::min({3, 1, 2}) == 1);
  kn::Tensor tensor({3});
  assert(tensor.get());
  try {
    kn::check(KN_STATUS_BAD_PARAM);
    assert(false);
  } catch (const std::runtime_error &) {
  }
//@ from 2.0.0

  knDCNDescriptor_t desc;
  kn::check(knCreateDCNDescriptor(&desc));
  const float x[] = {3}, offsets[] = {0, 0}, w[] = {2};
  float y[1];
  kn::dcn_forward(desc, kn::Tensor({1, 1, 1}), x, offsets, kn::Tensor({1, 1, 1, 1}), w, y);
  assert(y[0] == 6);
  knDestroyDCNDescriptor(desc);
//@ from 1.1.0
}
//@ end
