#pragma once
#include <enable_if>
namespace hlsl {
template <int First, int Count, typename T, int N> vector<T, Count> slice(vector<T, N> whole);
template <int Count, typename T, int N> vector<T, Count> slice(vector<T, N> whole);
}
