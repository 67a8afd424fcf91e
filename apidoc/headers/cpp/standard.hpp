// These stand in for the C++ standard library and for the keywords of CUDA, HIP and BANG. The classes
// have the sizes of libstdc++ on x86-64. Any other name in std is guessed, as a vendor's name is.
#undef NULL
#define NULL __null
#define static_assert(...)
#define __host__ __attribute__((annotate("__host__")))
#define __device__ __attribute__((annotate("__device__")))
#define __global__ __attribute__((annotate("__global__")))
#define __mlu_host__ __attribute__((annotate("__mlu_host__")))
#define __mlu_device__ __attribute__((annotate("__mlu_device__")))
#define __mlu_func__ __attribute__((annotate("__mlu_func__")))
#define __mlu_global__ __attribute__((annotate("__mlu_global__")))
#define __mlu_entry__ __attribute__((annotate("__mlu_entry__")))
#define __forceinline__ inline
#define __forceinline inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define __constant__
#define __managed__
#define __shared__
#define __nram__
#define __wram__
#define __mlu_shared__

#define __APIDOC_CLASS(name, bytes) \
  template <class... A> constexpr name(A &&...) {} \
  long storage[bytes / 8] = {};
#define __APIDOC_RANGE(T) \
  using value_type = T; using size_type = size_t; using difference_type = ptrdiff_t; \
  using reference = T &; using const_reference = const T &; using pointer = T *; using const_pointer = const T *; \
  struct iterator { T *at; }; struct const_iterator { T *at; }; \
  struct reverse_iterator { T *at; }; struct const_reverse_iterator { T *at; };
#define __APIDOC_SEQUENCE(name, bytes) \
  template <class T, class Allocator = allocator<T>> struct name { \
    __APIDOC_CLASS(name, bytes) __APIDOC_RANGE(T) using allocator_type = Allocator; ~name(); };
#define __APIDOC_SET(name, bytes) \
  template <class T, class...> struct name { __APIDOC_CLASS(name, bytes) __APIDOC_RANGE(T) using key_type = T; ~name(); };
#define __APIDOC_MAP(name, bytes) \
  template <class K, class T, class...> struct name { \
    using entry = pair<const K, T>; using key_type = K; using mapped_type = T; \
    using allocator_type = allocator<entry>; struct key_compare {}; struct key_equal {}; struct hasher {}; \
    __APIDOC_CLASS(name, bytes) __APIDOC_RANGE(entry) ~name(); };
#define __APIDOC_ERROR(name, base) struct name : base { using base::base; };
#define __APIDOC_TEST(name) \
  template <class... T> struct name : bool_constant<__##name(T...)> {}; \
  template <class... T> constexpr bool name##_v = __##name(T...);
#define __APIDOC_TEST1(name) \
  template <class T> struct name : bool_constant<__##name(T)> {}; \
  template <class T> constexpr bool name##_v = __##name(T);
#define __APIDOC_TEST2(name) \
  template <class T, class U> struct name : bool_constant<__##name(T, U)> {}; \
  template <class T, class U> constexpr bool name##_v = __##name(T, U);
#define __APIDOC_TRANSFORM(name, builtin) \
  template <class T> struct name { using type = builtin(T); }; \
  template <class T> using name##_t = typename name<T>::type;

namespace std {
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::intmax_t, ::uintmax_t;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using nullptr_t = decltype(nullptr);
using streamsize = long;
enum class byte : unsigned char {};

template <class T, T v> struct integral_constant {
  static constexpr T value = v;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class...> using void_t = void;
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool, class T, class F> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
__APIDOC_TEST1(is_void) __APIDOC_TEST1(is_integral) __APIDOC_TEST1(is_floating_point) __APIDOC_TEST1(is_arithmetic)
__APIDOC_TEST1(is_signed) __APIDOC_TEST1(is_unsigned) __APIDOC_TEST1(is_enum) __APIDOC_TEST1(is_class)
__APIDOC_TEST1(is_pointer) __APIDOC_TEST1(is_reference) __APIDOC_TEST1(is_const) __APIDOC_TEST1(is_array)
__APIDOC_TEST1(is_empty) __APIDOC_TEST1(is_final) __APIDOC_TEST1(is_trivially_copyable)
__APIDOC_TEST2(is_same) __APIDOC_TEST2(is_base_of) __APIDOC_TEST2(is_convertible) __APIDOC_TEST(is_constructible)
__APIDOC_TRANSFORM(remove_cv, __remove_cv) __APIDOC_TRANSFORM(remove_const, __remove_const)
__APIDOC_TRANSFORM(remove_reference, __remove_reference_t) __APIDOC_TRANSFORM(remove_cvref, __remove_cvref)
__APIDOC_TRANSFORM(remove_pointer, __remove_pointer) __APIDOC_TRANSFORM(decay, __decay)
__APIDOC_TRANSFORM(make_signed, __make_signed) __APIDOC_TRANSFORM(make_unsigned, __make_unsigned)
__APIDOC_TRANSFORM(underlying_type, __underlying_type)
template <class T> struct negation : bool_constant<!T::value> {};
template <class... T> struct conjunction : true_type {};
template <class T, class... U> struct conjunction<T, U...> : conditional_t<bool(T::value), conjunction<U...>, false_type> {};
template <class... T> struct disjunction : false_type {};
template <class T, class... U> struct disjunction<T, U...> : conditional_t<bool(T::value), true_type, disjunction<U...>> {};
template <class T> constexpr bool negation_v = negation<T>::value;
template <class... T> constexpr bool conjunction_v = conjunction<T...>::value;
template <class... T> constexpr bool disjunction_v = disjunction<T...>::value;
template <class T, class U> concept same_as = __is_same(T, U);
template <class T, class U> concept convertible_to = __is_convertible(T, U);
template <class T, class U> concept derived_from = __is_base_of(U, T) && __is_convertible(const volatile T *, const volatile U *);
template <class T> concept integral = __is_integral(T);
template <class T> concept signed_integral = integral<T> && __is_signed(T);
template <class T> concept unsigned_integral = integral<T> && !signed_integral<T>;
template <class T> concept floating_point = __is_floating_point(T);
template <class T, T...> struct integer_sequence {};
template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
template <class T, T N> using make_integer_sequence = __make_integer_seq<integer_sequence, T, N>;
template <size_t N> using make_index_sequence = make_integer_sequence<size_t, N>;
template <class T> T &&declval() noexcept;
template <class T> constexpr T &&forward(remove_reference_t<T> &value) { return static_cast<T &&>(value); }
template <class T> constexpr remove_reference_t<T> &&move(T &&value) { return static_cast<remove_reference_t<T> &&>(value); }

template <class T> struct numeric_limits {
  static constexpr bool is_signed = __is_signed(T), is_integer = __is_integral(T), is_iec559 = __is_floating_point(T);
  static constexpr int digits = __is_same(T, float) ? 24 : __is_same(T, double) ? 53 : 8 * sizeof(T) - is_signed;
  static constexpr T max() {
    if constexpr (is_integer) return T(~0ULL >> (64 - digits));
    else return sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
  }
  static constexpr T lowest() { return !is_signed ? 0 : -max() - is_integer; }
  static constexpr T min() { return is_integer ? lowest() : sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__; }
  static constexpr T epsilon() { return is_integer ? 0 : sizeof(T) == 4 ? __FLT_EPSILON__ : __DBL_EPSILON__; }
};
template <class T> constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }

template <class T> struct allocator {};
template <class T> struct char_traits {};
template <class T> struct hash;
template <class T> struct default_delete {};
template <class T> class initializer_list { const T *first; size_t length; };
template <class A, class B> struct pair { using first_type = A; using second_type = B; A first; B second; };
template <class T, size_t N> struct array { __APIDOC_RANGE(T) T items[N]; };
template <class... T> struct tuple { __APIDOC_CLASS(tuple, 16777216) };  // its size counts as unknown
template <class T> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <class T, size_t N> struct tuple_size<array<T, N>> : integral_constant<size_t, N> {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t I, class T> struct tuple_element;
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> { using type = __type_pack_element<I, T...>; };
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> : tuple_element<I, tuple<A, B>> {};
template <size_t I, class T, size_t N> struct tuple_element<I, array<T, N>> { using type = T; };
template <size_t I, class T> struct tuple_element<I, const T> { using type = const typename tuple_element<I, T>::type; };
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <class T> struct complex { using value_type = T; constexpr complex(T = T(), T = T()) {} T parts[2] = {}; };
template <class T> struct optional { template <class... A> constexpr optional(A &&...) {} T value; bool is_set; };
template <class T> struct atomic { template <class... A> constexpr atomic(A...) {} atomic(const atomic &) = delete; T value; };
template <class T, size_t = size_t(-1)> struct span { __APIDOC_CLASS(span, 16) __APIDOC_RANGE(T) };
template <class T, class = char_traits<T>> struct basic_string_view { __APIDOC_CLASS(basic_string_view, 16) __APIDOC_RANGE(T) };
template <class T, class Traits = char_traits<T>, class Allocator = allocator<T>> struct basic_string {
  __APIDOC_CLASS(basic_string, 32) __APIDOC_RANGE(T)
  using traits_type = Traits;
  using allocator_type = Allocator;
  static constexpr size_t npos = -1;
  ~basic_string();
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using string_view = basic_string_view<char>;
__APIDOC_SEQUENCE(vector, 24) __APIDOC_SEQUENCE(list, 24) __APIDOC_SEQUENCE(deque, 80)
__APIDOC_SET(set, 48) __APIDOC_SET(unordered_set, 56)
__APIDOC_MAP(map, 48) __APIDOC_MAP(multimap, 48) __APIDOC_MAP(unordered_map, 56)
template <class T> struct shared_ptr { __APIDOC_CLASS(shared_ptr, 16) using element_type = T; ~shared_ptr(); };
template <class T> struct weak_ptr { __APIDOC_CLASS(weak_ptr, 16) ~weak_ptr(); };
template <class T> struct function { __APIDOC_CLASS(function, 32) ~function(); };
template <class T, class Deleter = default_delete<T>> struct unique_ptr {
  __APIDOC_CLASS(unique_ptr, 8)
  using pointer = T *;
  using element_type = T;
  unique_ptr(const unique_ptr &) = delete;
  ~unique_ptr();
  [[no_unique_address]] Deleter deleter;
};
struct mutex { __APIDOC_CLASS(mutex, 40) mutex(const mutex &) = delete; };
struct exception { virtual ~exception(); virtual const char *what() const noexcept; };
struct runtime_error : exception { __APIDOC_CLASS(runtime_error, 8) };
struct logic_error : exception { __APIDOC_CLASS(logic_error, 8) };
__APIDOC_ERROR(invalid_argument, logic_error) __APIDOC_ERROR(out_of_range, logic_error)
}
