#pragma once
#include <type_traits>
#include <vector_utils>
namespace dx { namespace linalg {
struct ComponentType {
  enum ComponentEnum { I16 = 2, U16, I32, U32, I64, U64, F16, F32, F64, I8 = 19, U8, F8_E4M3FN, F8_E5M2, BFloat16 };
};
struct MatrixUse { enum MatrixUseEnum { A, B, Accumulator }; };
struct MatrixScope { enum MatrixScopeEnum { Thread, Wave, ThreadGroup }; };
struct MatrixLayout {
  enum MatrixLayoutEnum {
    RowMajor, ColMajor, MulOptimal, MulOptimalTranspose, OuterProductOptimal, OuterProductOptimalTranspose
  };
};
typedef ComponentType::ComponentEnum ComponentEnum;
typedef MatrixUse::MatrixUseEnum MatrixUseEnum;
typedef MatrixScope::MatrixScopeEnum MatrixScopeEnum;
typedef MatrixLayout::MatrixLayoutEnum MatrixLayoutEnum;
template <int Component, int Length> struct VectorRef { ByteAddressBuffer Buf; uint Offset; };
template <typename T, int Length, int Component> struct InterpretedVector { vector<T, Length> Data; };
template <int Component, int Rows, int Columns, int Use, int Scope> using Matrix = __builtin_LinAlgMatrix;
} }
