#pragma once
namespace hlsl {
template <bool Answer> struct __answer { static const bool value = Answer; };
template <typename A, typename B> struct is_same : __answer<false> {};
template <typename A> struct is_same<A, A> : __answer<true> {};
template <typename T> struct is_signed
    : __answer<!(is_same<T, uint>::value || is_same<T, uint64_t>::value || is_same<T, min16uint>::value)> {};
template <typename T> struct is_arithmetic
    : __answer<!is_signed<T>::value || is_same<T, int>::value || is_same<T, int64_t>::value ||
               is_same<T, min16int>::value || is_same<T, half>::value || is_same<T, float>::value ||
               is_same<T, double>::value> {};
template <typename T> struct is_vector : __answer<false> {};
template <typename T, int N> struct is_vector<vector<T, N> > : __answer<true> {};
}
namespace hlsl {
template <typename T> struct strip_vector_type { typedef T type; };
template <typename T, int N> struct strip_vector_type<vector<T, N> > { typedef T type; };
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};
}
