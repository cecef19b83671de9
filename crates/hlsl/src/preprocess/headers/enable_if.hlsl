#pragma once
namespace hlsl {
template <bool Holds, typename Result> struct enable_if {};
template <typename Result> struct enable_if<true, Result> { typedef Result type; };
}
