//@ from 1.1.0
// Kernels for C++: thin wrappers that throw where the C functions return a status.
#ifndef KERNELS_HPP
#define KERNELS_HPP

#include <stdexcept>
#include <vector>

#include "kernels.h"

namespace kn {

/**
 * Throws an exception unless a status is ::KN_STATUS_SUCCESS.
 * @param status What a C function returned.
 */
inline void check(knStatus_t status) {
  if (status != KN_STATUS_SUCCESS) throw std::runtime_error(knGetErrorString(status));
}

/** Owns a tensor descriptor. */
class Tensor {
 public:
  /**
   * Describes a tensor.
   * @param dims The size of each dimension.
   * @param dtype The type of the elements.
   */
  explicit Tensor(const std::vector<int> &dims, knDataType_t dtype = KN_DTYPE_FLOAT32) {
    check(knCreateTensorDescriptor(&desc_));
    knStatus_t status = knSetTensorDescriptor(desc_, dtype, static_cast<int>(dims.size()), dims.data());
    if (status != KN_STATUS_SUCCESS) knDestroyTensorDescriptor(desc_);
    check(status);
  }
  /** Frees the descriptor. */
  ~Tensor() { knDestroyTensorDescriptor(desc_); }
  Tensor(const Tensor &) = delete;
  Tensor &operator=(const Tensor &) = delete;

  /**
   * Gives the descriptor, for the C functions.
   * @return A descriptor that this object still owns.
   */
  knTensorDescriptor_t get() const { return desc_; }

 private:
  knTensorDescriptor_t desc_ = nullptr;
};

/**
 * Finds the smallest element of a tensor of any data type.
 * @param tensor Describes @p x.
 * @param x The elements.
 * @return The smallest.
 */
inline float min(const Tensor &tensor, const void *x) {
  float result;
  check(knMin(tensor.get(), x, &result));
  return result;
}

/**
 * Finds the smallest element of a vector.
 * @param x The elements.
 * @return The smallest.
 */
inline float min(const std::vector<float> &x) { return min(Tensor({static_cast<int>(x.size())}), x.data()); }
//@ from 2.0.0

/**
 * Convolves an image as ::knDCNForward does, and allocates the workspace itself.
 * @param desc The convolution.
 * @param x_desc, x The input.
 * @param offsets How far each tap moves.
 * @param w_desc, w The filters.
 * @param y The output.
 */
inline void dcn_forward(knDCNDescriptor_t desc, const Tensor &x_desc, const float *x, const float *offsets,
                        const Tensor &w_desc, const float *w, float *y) {
  size_t size;
  check(knGetDCNForwardWorkspaceSize(desc, x_desc.get(), w_desc.get(), &size));
  std::vector<float> workspace(size / sizeof(float) + 1);
  check(knDCNForward(desc, x_desc.get(), x, offsets, w_desc.get(), w, workspace.data(), size, y));
}
//@ from 1.1.0

}  // namespace kn

#endif  // KERNELS_HPP
//@ end
